package wasi

import (
	"bytes"
	"slices"
)

// snapshot is all of an instance's state. About half of its memory is zeros,
// which are cleared rather than copied.
type snapshot struct {
	size    int
	filled  []span
	globals []uint64
}

type span struct {
	start int
	data  []byte
}

func takeSnapshot(in *instance) snapshot {
	const unit = 16 << 10
	var zeros [unit]byte
	memory := in.memory.bytes()
	s := snapshot{size: len(memory)}
	for start := 0; start < len(memory); start += unit {
		end := start
		for end < len(memory) && !bytes.Equal(memory[end:end+unit], zeros[:]) {
			end += unit
		}
		if end > start {
			s.filled = append(s.filled, span{start, slices.Clone(memory[start:end])})
		}
		start = end
	}
	for _, global := range in.globals {
		s.globals = append(s.globals, global.Get())
	}
	return s
}

func (s *snapshot) restore(in *instance) {
	memory, done := in.memory.bytes(), 0
	for _, part := range s.filled {
		clear(memory[done:part.start])
		done = part.start + copy(memory[part.start:], part.data)
	}
	clear(memory[done:])
	for i, global := range in.globals {
		global.Set(s.globals[i])
	}
}
