package lines

import "strings"

// MaxLiteral is the length of the longest Literal.
const MaxLiteral = 32

// caseBit tells a small ASCII letter from its capital.
const caseBit = 0x20

// Literal is a short text to search for, laid out for the kernel.
type Literal struct {
	// A byte matches if, with the ignored bits set, it is that of text. Past size, all bits are ignored.
	text, ignored    [MaxLiteral]byte
	size             int32
	offset1, offset2 int32 // of the two bytes that are looked for first
	// Those two bytes, and the bits to set before comparing with them, each once for every byte of a vector.
	probe1, probe2, probeFold [16]byte
}

// NewLiteral takes from 1 to MaxLiteral bytes, and for each whether it is a letter that matches in either case.
func NewLiteral(text []byte, folded []bool) Literal {
	l := Literal{size: int32(len(text))}
	for i := range l.text {
		switch {
		case i >= len(text):
			l.text[i], l.ignored[i] = 0xff, 0xff
		case folded[i]:
			l.text[i], l.ignored[i] = text[i]|caseBit, caseBit
		default:
			l.text[i] = text[i]
		}
	}
	l.offset1, l.offset2 = rarestTwo(l.text[:len(text)])
	fold := l.ignored[l.offset1] | l.ignored[l.offset2]
	for i := range l.probeFold {
		l.probe1[i], l.probe2[i], l.probeFold[i] = l.text[l.offset1]|fold, l.text[l.offset2]|fold, fold
	}
	return l
}

// rarestTwo guesses which two bytes of a text are least often seen together. Neighbours go together more often than others.
func rarestTwo(text []byte) (first, second int32) {
	const commonestLast, forNeighbours = "bvwygfpmuhdlc:./-543210rsnioate ", 8
	commonness := func(i int) int { return strings.IndexByte(commonestLast, text[i]) }
	least := 3 * len(commonestLast)
	for i := range text {
		for j := len(text) - 1; j > i; j-- {
			sum := commonness(i) + commonness(j)
			if j == i+1 {
				sum += forNeighbours
			}
			if sum < least {
				least, first, second = sum, int32(i), int32(j)
			}
		}
	}
	return first, second
}

// Len returns the literal's length.
func (l *Literal) Len() int { return int(l.size) }

func (l *Literal) begins(p []byte) bool {
	if len(p) < l.Len() || p[l.offset1]|l.probeFold[0] != l.probe1[0] {
		return false
	}
	n := 0
	for n < l.Len() && p[n]|l.ignored[n] == l.text[n] {
		n++
	}
	return n == l.Len()
}

// IndexLiterals returns the first position in p at which one of the literals starts, or -1.
//
//go:noinline
func IndexLiterals(p []byte, literals []Literal) int {
	for at := range p {
		for i := range literals {
			if literals[i].begins(p[at:]) {
				return at
			}
		}
	}
	return -1
}
