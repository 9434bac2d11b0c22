package regex

import (
	"math/bits"
	"strings"
	"unsafe"
)

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080

	// A longer literal is cut, since each near miss would cost its length.
	maxLiteralSize = 64
)

// load8 reads eight bytes that the caller has checked. Every supported machine is little-endian.
func load8(base unsafe.Pointer, at int) uint64 { return *(*uint64)(unsafe.Add(base, at)) }

func baseOf(text []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(text)) }

// probe tests eight offsets at once for two rare bytes of a literal.
type probe struct {
	offset1, offset2 int
	want1, want2     uint64
	fold             uint64
}

// hits sets the top bit of a byte for each offset that passes, and of some after it.
func (p *probe) hits(base unsafe.Pointer, at int) uint64 {
	differs := (load8(base, at+p.offset1) | p.fold ^ p.want1) | (load8(base, at+p.offset2) | p.fold ^ p.want2)
	return (differs - lowBits) &^ differs & highBits
}

// head is the first eight bytes of a literal, to compare in one step.
type head struct{ want, fold, used uint64 }

// prefilter finds the literals of a requirement, a word at a time.
type prefilter struct {
	requirement
	probes [maxLiterals]probe
	heads  [maxLiterals]head
	reach  int // bytes that a stride may read
	tail   [maxLiteralSize + 72]byte
}

func newPrefilter(r requirement, backtracks bool) *prefilter {
	f := &prefilter{requirement: r}
	f.exact = f.exact && !backtracks
	for i := range f.probes {
		l := &f.literals[min(i, len(f.literals)-1)]
		if len(l.text) > maxLiteralSize {
			l.text, f.exact = l.text[:maxLiteralSize], false
		}
		f.probes[i], f.reach = newProbe(l), max(f.reach, len(l.text)+31, 39)
		for j := range min(len(l.text), 8) {
			h, shift := &f.heads[i], 8*j
			*h = head{h.want | uint64(l.text[j])<<shift, h.fold | uint64(l.mask[j])<<shift, h.used | 0xff<<shift}
		}
	}
	return f
}

func newProbe(l *literal) probe {
	const commonestLast = "bvwygfpmuhdlc:./-543210rsnioate "
	commonness := func(i int) int { return strings.IndexByte(commonestLast, l.text[i]) }
	var p probe
	for i := range l.text {
		p.fold |= lowBits * uint64(l.mask[i])
		if commonness(i) < commonness(p.offset1) {
			p.offset1 = i
		}
	}
	for i := range l.text {
		if i != p.offset1 && (p.offset2 == p.offset1 || commonness(i) <= commonness(p.offset2)) {
			p.offset2 = i
		}
	}
	p.want1 = lowBits*uint64(l.text[p.offset1]) | p.fold
	p.want2 = lowBits*uint64(l.text[p.offset2]) | p.fold
	return p
}

// find returns the bounds of the first literal in text[from:], or -1, -1. Jumps
// are dear in WebAssembly, so it takes strides of four words.
func (f *prefilter) find(text []byte, from int) (start, end int) {
	base, last := baseOf(text), len(text)-f.reach
	p, q, r := &f.probes[0], &f.probes[1], &f.probes[2]
	for ; from < len(text); from += 32 {
		at, stop := from, last
		if from > last {
			// The probes would overrun the text. What follows it in the copy does no harm.
			copy(f.tail[:], text[from:])
			base, at, stop = unsafe.Pointer(&f.tail), 0, min(len(text)-from-1, 32)
		}
		from -= at
		var found uint64 // each byte has a bit for each of the four words
		switch len(f.literals) {
		case 1:
			for ; found == 0 && at <= stop; at += 32 {
				found = p.hits(base, at)>>3 | p.hits(base, at+8)>>2 | p.hits(base, at+16)>>1 | p.hits(base, at+24)
			}
		case 2:
			for ; found == 0 && at <= stop; at += 32 {
				found = p.hits(base, at)>>3 | p.hits(base, at+8)>>2 | p.hits(base, at+16)>>1 | p.hits(base, at+24) |
					q.hits(base, at)>>3 | q.hits(base, at+8)>>2 | q.hits(base, at+16)>>1 | q.hits(base, at+24)
			}
		default:
			for ; found == 0 && at <= stop; at += 32 {
				found = p.hits(base, at)>>3 | p.hits(base, at+8)>>2 | p.hits(base, at+16)>>1 | p.hits(base, at+24) |
					q.hits(base, at)>>3 | q.hits(base, at+8)>>2 | q.hits(base, at+16)>>1 | q.hits(base, at+24) |
					r.hits(base, at)>>3 | r.hits(base, at+8)>>2 | r.hits(base, at+16)>>1 | r.hits(base, at+24)
			}
		}
		at -= 32
		from += at
		offsets := gather(found>>4) | gather(found>>5)<<8 | gather(found>>6)<<16 | gather(found>>7)<<24
		for ; offsets != 0; offsets &= offsets - 1 {
			offset := bits.TrailingZeros64(offsets)
			word := load8(base, at+offset)
			for i := range f.literals {
				h, l := &f.heads[i], &f.literals[i]
				start, end = from+offset, from+offset+len(l.text)
				if (word|h.fold)&h.used == h.want && end <= len(text) && (len(l.text) <= 8 || l.begins(text[start:])) {
					return start, end
				}
			}
		}
	}
	return -1, -1
}

// gather packs the lowest bit of each byte into one byte.
func gather(word uint64) uint64 { return word & lowBits * 0x0102040810204080 >> 56 }

// begins compares a literal of more than eight bytes with a text that is long enough.
func (l *literal) begins(text []byte) bool {
	at, base := 0, baseOf(text)
	for ; at+8 < len(l.text); at += 8 {
		if load8(base, at)|load8(baseOf(l.mask), at) != load8(baseOf(l.text), at) {
			return false
		}
	}
	at = len(l.text) - 8
	return load8(base, at)|load8(baseOf(l.mask), at) == load8(baseOf(l.text), at)
}
