package tr

import (
	"unsafe"

	"github.com/leash/leash/internal/lines"
)

// In wasm a turn of a loop costs more than its work, and a call more still, so
// these handle many bytes a turn, in place, and never branch on one.

const each, top = 0x0101010101010101, 0x8080808080808080

// translator returns a step that applies a table. Most tables only shift one
// range of ASCII, as from a-z to A-Z, which arithmetic does faster.
func translator(table *[256]byte) func(block []byte) []byte {
	first, last, count := 0, 0, 0
	for b := 255; b >= 0; b-- {
		if int(table[b]) != b {
			first, last = b, max(last, b)
		}
	}
	delta := int(table[first]) - first
	for b := first; b <= last && b < 0x80 && int(table[b]) == b+delta; b++ {
		count++
	}
	if count <= last-first {
		return func(block []byte) []byte { return translate(block, table) }
	}
	return func(block []byte) []byte {
		translate(shift(block, uint64(first), uint64(last), uint64(delta)), table)
		return block
	}
}

// shift adds delta to the bytes from first to last, and returns the end of the block that it left.
func shift(block []byte, first, last, delta uint64) (rest []byte) {
	atLeast, beyond := (0x80-first)*each, (0x7f-last)*each
	for rest = block; len(rest) >= 32; rest = rest[32:] {
		p := (*[4]uint64)(unsafe.Pointer(&rest[0]))
		p[0] += between(p[0], atLeast, beyond) * delta
		p[1] += between(p[1], atLeast, beyond) * delta
		p[2] += between(p[2], atLeast, beyond) * delta
		p[3] += between(p[3], atLeast, beyond) * delta
	}
	return rest
}

// between has 1 in each ASCII byte that overflows into its top bit with atLeast added, but not with beyond.
func between(w, atLeast, beyond uint64) uint64 {
	return (w&^top + atLeast) &^ (w&^top + beyond) &^ w & top >> 7
}

func translate(block []byte, t *[256]byte) []byte {
	rest := block
	for ; len(rest) >= 8; rest = rest[8:] {
		p := (*[8]byte)(rest)
		p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7] = t[p[0]], t[p[1]], t[p[2]], t[p[3]], t[p[4]], t[p[5]], t[p[6]], t[p[7]]
	}
	for i, b := range rest {
		rest[i] = t[b]
	}
	return block
}

// put stores b at n, which is within the block, and moves on unless drop is 1.
func put(block []byte, n int, b, drop byte) int {
	*(*byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(block)), n)) = b
	return n + int(drop^1)
}

func without(block []byte, in *[256]byte) []byte {
	n, rest := 0, block
	for ; len(rest) >= 8; rest = rest[8:] {
		p := (*[8]byte)(rest)
		n = put(block, put(block, n, p[0], in[p[0]]), p[1], in[p[1]])
		n = put(block, put(block, n, p[2], in[p[2]]), p[3], in[p[3]])
		n = put(block, put(block, n, p[4], in[p[4]]), p[5], in[p[5]])
		n = put(block, put(block, n, p[6], in[p[6]]), p[7], in[p[7]])
	}
	for _, b := range rest {
		n = put(block, n, b, in[b])
	}
	return block[:n]
}

const noByte = 256

type squeezer struct {
	members  *[256]byte
	previous int
}

// squeeze moves a whole word when none of its bytes repeats the one before.
func (s *squeezer) squeeze(block []byte) []byte {
	n, previous := 0, s.previous
	for i := 0; i < len(block); {
		if i+8 <= len(block) {
			w := lines.Word(block, i)
			if x := w ^ (w<<8 | uint64(byte(previous))); (x-each)&^x&top == 0 {
				*(*uint64)(unsafe.Pointer(&block[n])) = w
				n, i, previous = n+8, i+8, int(w>>56)
				continue
			}
		}
		for stop := min(i+8, len(block)); i < stop; i++ {
			b := block[i]
			repeats := byte(uint64(int(b)^previous-1) >> 63)
			n, previous = put(block, n, b, repeats&s.members[b]), int(b)
		}
	}
	s.previous = previous
	return block[:n]
}
