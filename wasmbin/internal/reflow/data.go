package reflow

import (
	"bytes"
	"encoding/binary"

	"github.com/leash/leash/internal/wasm"
)

// maxGap is how many zeros are stored rather than start another segment.
const maxGap = 24

// mergeData joins the data segments. Go's linker makes tens of thousands to
// skip a few zeros each, and wazero spends time on every one at each load.
func (m *module) mergeData() error {
	original, err := m.Segments()
	if err != nil {
		return err
	}
	var memory []byte
	for _, s := range original {
		memory = append(memory, make([]byte, max(0, int(s.Address)+len(s.Data)-len(memory)))...)
		copy(memory[s.Address:], s.Data)
	}
	thinFunctionTable(memory)
	var segments []byte
	var count uint32
	gap := make([]byte, maxGap+1)
	for rest := memory; ; count++ {
		rest = bytes.TrimLeft(rest, "\x00")
		if len(rest) == 0 {
			break
		}
		start := len(memory) - len(rest)
		data, after, _ := bytes.Cut(rest, gap)
		segments = wasm.AppendSized(append(wasm.Const(append(segments, 0), int32(start)), wasm.End), data)
		rest = after
	}
	m.Module[wasm.DataSection] = append(wasm.AppendUint(nil, count), segments...)
	return nil
}

// thinFunctionTable clears most of the table that leads from an address to its function, which is a fifth of
// a module. It has the same entry 16 times for each function, and on wasm runtime.findfunc reads only the first.
// An entry only says where to start searching, so one of zeros would still give the right answer.
func thinFunctionTable(memory []byte) {
	const entrySize, copies = 20, 16
	entries := func(function uint32) []byte {
		entry := make([]byte, entrySize)
		binary.LittleEndian.PutUint32(entry, function)
		return bytes.Repeat(entry, copies)
	}
	at := bytes.Index(memory, append(entries(1), entries(2)...))
	for function := uint32(1); at >= 0 && bytes.HasPrefix(memory[at:], entries(function)); function++ {
		clear(memory[at+entrySize : at+entrySize*copies])
		at += entrySize * copies
	}
}
