package regex

import (
	"strings"
	"unsafe"
)

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080

	// A prefilter earns a credit for each byte that it skips, and pays this for
	// each line that it stops on. Without credit it rests for a while.
	candidateCost = 24
	initialCredit = 64 * candidateCost
	restingLines  = 2048
)

// load8 reads text[at:at+8], which the caller has checked, in the machine's byte order.
func load8(text []byte, at int) uint64 {
	return *(*uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(text)), at))
}

func zeroBytes(word uint64) uint64 { return (word - lowBits) &^ word & highBits }

func hasZeroByte(word uint64) bool { return zeroBytes(word) != 0 }

// probe tests eight offsets at once for two rare bytes of a literal.
type probe struct {
	offset1, offset2 int
	want1, want2     uint64
	fold             uint64
}

func (p *probe) hits(text []byte, at int) uint64 {
	return zeroBytes((load8(text, at+p.offset1) | p.fold ^ p.want1) | (load8(text, at+p.offset2) | p.fold ^ p.want2))
}

// prefilter finds the literals of a requirement, eight bytes at a time.
type prefilter struct {
	requirement
	probes          [maxLiterals]probe
	starts          [256]bool // the bytes that begin a literal
	reach           int       // bytes that the probes may read
	credit, resting int
}

func newPrefilter(tree *node, irregular bool) *prefilter {
	r := required(tree)
	if len(r.literals) == 0 {
		return nil
	}
	f := &prefilter{requirement: r, credit: initialCredit}
	if irregular {
		f.exact, f.prefix = false, false
	}
	for i := range f.probes {
		l := &f.literals[min(i, len(f.literals)-1)]
		// A long literal costs its length at each near miss; the DFA does not.
		if limit := 64; len(l.text) > limit {
			l.text, f.exact = l.text[:limit], false
		}
		f.probes[i] = newProbe(l)
		f.starts[l.text[0]], f.starts[l.text[0]^l.mask[0]] = true, true
		f.reach = max(f.reach, len(l.text)+7)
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

// pays reports whether looking for the literals first has been saving time.
func (f *prefilter) pays() bool {
	if f.credit > 0 {
		return true
	}
	if f.resting++; f.resting == restingLines {
		f.credit, f.resting = initialCredit, 0
	}
	return false
}

// find returns the bounds of the first literal in text[from:], or -1, -1.
func (f *prefilter) find(text []byte, from int) (start, end int) {
	last := len(text) - f.reach
	p, q, r := &f.probes[0], &f.probes[1], &f.probes[2]
	for at := from; at < len(text); {
		if len(f.literals) == 1 {
			for at+8 <= last && p.hits(text, at)|p.hits(text, at+8) == 0 {
				at += 16
			}
			if at <= last && p.hits(text, at) == 0 {
				at += 8
			}
		} else {
			for at <= last && p.hits(text, at)|q.hits(text, at)|r.hits(text, at) == 0 {
				at += 8
			}
		}
		for stop := min(at+8, len(text)); at < stop; at++ {
			if !f.starts[text[at]] {
				continue
			}
			for i := range f.literals {
				if l := &f.literals[i]; l.begins(text[at:]) {
					return at, at + len(l.text)
				}
			}
		}
	}
	return -1, -1
}

func (l *literal) begins(text []byte) bool {
	if len(text) < len(l.text) {
		return false
	}
	for i, c := range l.text {
		if text[i]|l.mask[i] != c {
			return false
		}
	}
	return true
}
