// Package wasm reads and writes as much of the WebAssembly 2.0 binary format as rewriting a module needs.
package wasm

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// Reader decodes bytes. After an error it is empty and returns zeros, so callers check once at the end.
type Reader struct {
	Rest []byte
	Err  error
}

// Fail records the first error.
func (r *Reader) Fail(err error) {
	if r.Err == nil {
		r.Err = err
	}
	r.Rest = nil
}

var errTruncated = errors.New("it ends too early")

// More reports whether anything is left.
func (r *Reader) More() bool { return len(r.Rest) > 0 }

// Bytes reads n bytes.
func (r *Reader) Bytes(n uint32) []byte {
	if uint64(n) > uint64(len(r.Rest)) {
		r.Fail(errTruncated)
		return nil
	}
	read := r.Rest[:n:n]
	r.Rest = r.Rest[n:]
	return read
}

// Byte reads one byte.
func (r *Reader) Byte() byte {
	if b := r.Bytes(1); b != nil {
		return b[0]
	}
	return 0
}

// Uint reads an unsigned number of up to 32 bits.
func (r *Reader) Uint() uint32 {
	v, n := binary.Uvarint(r.Rest)
	if n <= 0 || n > 5 || v>>32 != 0 {
		r.Fail(errors.New("a number is malformed"))
		return 0
	}
	r.Rest = r.Rest[n:]
	return uint32(v)
}

// Int reads a signed number of up to 64 bits.
func (r *Reader) Int() int64 {
	var v int64
	for shift := 0; shift < 70; shift += 7 {
		b := r.Byte()
		v |= int64(b&0x7f) << shift
		if b&0x80 == 0 {
			if b&0x40 != 0 {
				v |= -1 << (shift + 7)
			}
			return v
		}
	}
	r.Fail(errors.New("a number is malformed"))
	return 0
}

// Count reads the length of a vector, which cannot exceed the bytes that are left.
func (r *Reader) Count() uint32 {
	n := r.Uint()
	if uint64(n) > uint64(len(r.Rest)) {
		r.Fail(errTruncated)
		return 0
	}
	return n
}

// Sized reads a length and that many bytes.
func (r *Reader) Sized() []byte { return r.Bytes(r.Uint()) }

// Since returns what was read since Rest was mark.
func (r *Reader) Since(mark []byte) []byte { return mark[:len(mark)-len(r.Rest)] }

// AppendUint encodes an unsigned number.
func AppendUint(b []byte, v uint32) []byte { return binary.AppendUvarint(b, uint64(v)) }

// AppendInt encodes a signed number.
func AppendInt(b []byte, v int64) []byte {
	for v < -64 || v > 63 {
		b, v = append(b, byte(v)|0x80), v>>7
	}
	return append(b, byte(v)&0x7f)
}

// AppendSized encodes data after its length.
func AppendSized(b, data []byte) []byte { return append(AppendUint(b, uint32(len(data))), data...) }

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
func Decode(data []byte) (*Module, error) {
	r := Reader{Rest: data}
	if string(r.Bytes(uint32(len(header)))) != header {
		return nil, errors.New("it is not a WebAssembly core module")
	}
	var m Module
	for r.More() {
		switch id, content := r.Byte(), r.Sized(); {
		case id == 0:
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
