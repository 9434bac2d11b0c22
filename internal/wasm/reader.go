// Package wasm reads and writes as much of the WebAssembly 2.0 binary format as rewriting a module needs.
package wasm

import (
	"encoding/binary"
	"errors"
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
