package reflow

import (
	"cmp"
	"errors"
	"slices"

	"github.com/leash/leash/internal/wasm"
)

// maxGap is how many zeros are stored rather than start another segment.
const maxGap = 24

// mergeData joins the data segments. Go's linker makes tens of thousands to
// skip a few zeros each, and wazero spends time on every one at each load.
func (m *module) mergeData() error {
	r := &wasm.Reader{Rest: m.Module[wasm.DataSection]}
	type dataSegment struct {
		address int64
		data    []byte
	}
	var original []dataSegment
	for range r.Count() {
		flags, at, end, data := r.Byte(), r.Instruction(), r.Byte(), r.Sized()
		if flags != 0 || at.Op != wasm.I32Const || end != wasm.End {
			return errors.New("the data segments are not laid out as Go's linker does it")
		}
		original = append(original, dataSegment{at.Arg, data})
	}
	slices.SortFunc(original, func(a, b dataSegment) int { return cmp.Compare(a.address, b.address) })
	var segments, pending []byte
	var count uint32
	var start int64
	flush := func() {
		if len(pending) > 0 {
			segments = wasm.AppendSized(append(wasm.Const(append(segments, 0), int32(start)), wasm.End), pending)
			pending, count = pending[:0], count+1
		}
	}
	for _, s := range original {
		gap := s.address - start - int64(len(pending))
		if gap < 0 {
			return errors.New("the data segments overlap")
		}
		if gap > maxGap {
			flush()
			start, gap = s.address, 0
		}
		pending = append(append(pending, make([]byte, gap)...), s.data...)
	}
	flush()
	m.Module[wasm.DataSection] = append(wasm.AppendUint(nil, count), segments...)
	return r.Err
}
