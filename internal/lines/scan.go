package lines

import (
	"math/bits"
	"unsafe"
)

// The standard library's searches go a byte at a time in wasm. These go a word at a time.

const (
	everyByte = 0x0101010101010101
	lowSeven  = 0x7f7f7f7f7f7f7f7f
)

// word loads eight bytes at i, which the caller has checked. encoding/binary
// would load them one by one in wasm. Every supported machine is little-endian.
func word(p []byte, i int) uint64 {
	return *(*uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(p)), i))
}

// zeroBytes sets the top bit of each byte of w that is zero.
func zeroBytes(w uint64) uint64 { return ^((w&lowSeven + lowSeven) | w | lowSeven) }

// Index returns the position of the first b in p, or -1.
func Index(p []byte, b byte) int {
	pattern, i := everyByte*uint64(b), 0
	for ; i+16 <= len(p); i += 16 {
		first, second := zeroBytes(word(p, i)^pattern), zeroBytes(word(p, i+8)^pattern)
		if first != 0 {
			return i + bits.TrailingZeros64(first)>>3
		}
		if second != 0 {
			return i + 8 + bits.TrailingZeros64(second)>>3
		}
	}
	for ; i < len(p); i++ {
		if p[i] == b {
			return i
		}
	}
	return -1
}

// LastIndex returns the position of the last b in p, or -1.
func LastIndex(p []byte, b byte) int {
	pattern, i := everyByte*uint64(b), len(p)
	for ; i >= 8; i -= 8 {
		if found := zeroBytes(word(p, i-8) ^ pattern); found != 0 {
			return i - 1 - bits.LeadingZeros64(found)>>3
		}
	}
	for i--; i >= 0 && p[i] != b; i-- {
	}
	return i
}

// Count returns how often b occurs in p.
func Count(p []byte, b byte) int {
	pattern, i, n := everyByte*uint64(b), 0, 0
	for ; i+32 <= len(p); i += 32 {
		n += bits.OnesCount64(zeroBytes(word(p, i)^pattern) | zeroBytes(word(p, i+8)^pattern)>>1 |
			zeroBytes(word(p, i+16)^pattern)>>2 | zeroBytes(word(p, i+24)^pattern)>>3)
	}
	for ; i < len(p); i++ {
		if p[i] == b {
			n++
		}
	}
	return n
}
