package reflow

import (
	"errors"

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
		gap := s.Address - start - int64(len(pending))
		if gap < 0 {
			return errors.New("the data segments overlap")
		}
		if gap > maxGap {
			flush()
			start, gap = s.Address, 0
		}
		pending = append(append(pending, make([]byte, gap)...), s.Data...)
	}
	flush()
	m.Module[wasm.DataSection] = append(wasm.AppendUint(nil, count), segments...)
	return nil
}
