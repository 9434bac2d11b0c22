package wasi

import (
	"bytes"
	"slices"
)

const snapshotUnit = 16 << 10

// snapshot is all of an instance's state.
type snapshot struct {
	size int
	// units holds the memory in pieces. About half are zeros, which are nil here.
	units   [][]byte
	globals []uint64
}

func takeSnapshot(in *instance) snapshot {
	var zeros [snapshotUnit]byte
	s := snapshot{size: in.memory.size}
	for unit := range slices.Chunk(in.memory.bytes(), snapshotUnit) {
		if bytes.Equal(unit, zeros[:]) {
			unit = nil
		}
		s.units = append(s.units, bytes.Clone(unit))
	}
	for _, global := range in.globals {
		s.globals = append(s.globals, global.Get())
	}
	return s
}

func (s *snapshot) restore(in *instance) {
	if !in.writes.restoreWritten(s, in.memory.bytes()) {
		s.restoreRange(in.memory.bytes(), 0, s.size)
	}
	for i, global := range in.globals {
		global.Set(s.globals[i])
	}
}

func (s *snapshot) restoreRange(memory []byte, start, end int) {
	for start < end {
		unit, offset := s.units[start/snapshotUnit], start%snapshotUnit
		part := memory[start:min(end, start-offset+snapshotUnit)]
		if unit == nil {
			clear(part)
		} else {
			copy(part, unit[offset:])
		}
		start += len(part)
	}
}
