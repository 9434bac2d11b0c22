package wasm

import (
	"cmp"
	"errors"
	"slices"
)

// Segment is a part of a module's initial memory.
type Segment struct {
	Address int64
	Data    []byte
}

// Segments returns the data of a module that Go has linked, in order of address.
func (m *Module) Segments() ([]Segment, error) {
	r := &Reader{Rest: m[DataSection]}
	var segments []Segment
	for range r.Count() {
		flags, at, end, data := r.Byte(), r.Instruction(), r.Byte(), r.Sized()
		if flags != 0 || at.Op != I32Const || end != End {
			return nil, errors.New("the data segments are not laid out as Go's linker does it")
		}
		segments = append(segments, Segment{at.Arg, data})
	}
	slices.SortFunc(segments, func(a, b Segment) int { return cmp.Compare(a.Address, b.Address) })
	return segments, r.Err
}
