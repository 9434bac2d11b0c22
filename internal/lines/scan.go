package lines

import "bytes"

// The functions of this package that are marked noinline are the plain versions of kernels:
// in a module, the builder puts vector code in their place. See wasmbin/internal/kernel.

// Index returns the position of the first b in p, or -1.
func Index(p []byte, b byte) int { return bytes.IndexByte(p, b) }

// LastIndex returns the position of the last b in p, or -1.
//
//go:noinline
func LastIndex(p []byte, b byte) int { return bytes.LastIndexByte(p, b) }

// Count returns how often b occurs in p.
//
//go:noinline
func Count(p []byte, b byte) int { return bytes.Count(p, []byte{b}) }

// Mismatch returns the first position from i on where x and y differ, or the length of x. y is at least as long.
func Mismatch(x, y []byte, i int) int { return i + commonPrefix(x[i:], y[i:len(x)]) }

//go:noinline
func commonPrefix(x, y []byte) (n int) {
	for n < len(x) && x[n] == y[n] {
		n++
	}
	return n
}

// PlainPrefix returns how many bytes at the start of p are ASCII and not NUL.
//
//go:noinline
func PlainPrefix(p []byte) (n int) {
	for n < len(p) && int8(p[n]) > 0 {
		n++
	}
	return n
}

// Set is a set of ASCII characters. A character's low four bits choose a byte, and the others a bit of it.
type Set [16]byte

// NewSet returns the set of the ASCII characters that pass a test.
func NewSet(has func(b byte) bool) (s Set) {
	for b := range byte(len(s) * 8) {
		if has(b) {
			s[b&15] |= 1 << (b >> 4)
		}
	}
	return s
}

// Span returns how many bytes at the start of p are in the set.
//
//go:noinline
func Span(p []byte, s *Set) (n int) {
	for n < len(p) && s[p[n]&15]>>(p[n]>>4)&1 != 0 {
		n++
	}
	return n
}

// MarksSize is how many bytes Marks looks at.
const MarksSize = 64

// Marks has a bit for each of the first bytes of p, from the lowest up, which is set where that is b.
//
//go:noinline
func Marks(p []byte, b byte) (marks uint64) {
	for i := range min(len(p), MarksSize) {
		if p[i] == b {
			marks |= 1 << i
		}
	}
	return marks
}

// ReplaceNULs puts b in the place of each NUL.
//
//go:noinline
func ReplaceNULs(p []byte, b byte) {
	for i := range p {
		if p[i] == 0 {
			p[i] = b
		}
	}
}
