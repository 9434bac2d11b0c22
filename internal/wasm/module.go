package wasm

import (
	"errors"
	"fmt"
	"slices"
)

// The sections' ids.
const (
	TypeSection = iota + 1
	ImportSection
	FunctionSection
	TableSection
	MemorySection
	GlobalSection
	ExportSection
	StartSection
	ElementSection
	CodeSection
	DataSection
	DataCountSection
)

const header = "\x00asm\x01\x00\x00\x00"

// Module holds the content of each section by its id. Custom sections are dropped.
type Module [DataCountSection + 1][]byte

// Decode splits a module into sections.
func Decode(data []byte) (*Module, error) { return decode(data, func(*Reader) {}) }

// DecodeNamed is Decode that also returns the functions' names, by index.
func DecodeNamed(data []byte) (*Module, map[uint32]string, error) {
	const functionNames = 1
	names := map[uint32]string{}
	m, err := decode(data, func(custom *Reader) {
		if string(custom.Sized()) != "name" || custom.Byte() != functionNames {
			return
		}
		list := Reader{Rest: custom.Sized()}
		for range list.Count() {
			index := list.Uint()
			names[index] = string(list.Sized())
		}
	})
	return m, names, err
}

func decode(data []byte, custom func(*Reader)) (*Module, error) {
	r := Reader{Rest: data}
	if string(r.Bytes(uint32(len(header)))) != header {
		return nil, errors.New("it is not a WebAssembly core module")
	}
	var m Module
	for r.More() {
		switch id, content := r.Byte(), r.Sized(); {
		case id == 0:
			custom(&Reader{Rest: content})
		case int(id) >= len(m) || m[id] != nil:
			r.Fail(fmt.Errorf("section %d is unknown or repeated", id))
		default:
			m[id] = content
		}
	}
	return &m, r.Err
}

// Encode joins the sections into a module.
func (m *Module) Encode() []byte {
	out := []byte(header)
	for _, id := range [...]byte{1, 2, 3, 4, 5, 6, 7, 8, 9, DataCountSection, CodeSection, DataSection} {
		if m[id] != nil {
			out = AppendSized(append(out, id), m[id])
		}
	}
	return out
}

// Rewrite replaces each item of a section by what edit appends for it, adds
// further items at the end, and returns how many there were before.
func (m *Module) Rewrite(id int, edit func(r *Reader, out []byte) []byte, added ...[]byte) (uint32, error) {
	r, count := &Reader{Rest: m[id]}, uint32(0)
	if m[id] != nil {
		count = r.Count()
	} else if len(added) == 0 {
		return 0, nil
	}
	out := AppendUint(make([]byte, 0, len(m[id])+len(m[id])/4), count+uint32(len(added)))
	for i := uint32(0); i < count && r.Err == nil; i++ {
		out = edit(r, out)
	}
	if r.More() {
		r.Fail(fmt.Errorf("section %d is longer than its items", id))
	}
	for _, item := range added {
		out = append(out, item...)
	}
	m[id] = out
	return count, r.Err
}

// Count returns how many items a section has.
func (m *Module) Count(id int) uint32 { return (&Reader{Rest: m[id]}).Uint() }

// Append adds an item to a section.
func (m *Module) Append(id int, item []byte) {
	r := Reader{Rest: m[id]}
	count := r.Uint()
	m[id] = slices.Concat(AppendUint(nil, count+1), r.Rest, item)
}
