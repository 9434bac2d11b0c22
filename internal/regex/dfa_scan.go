package regex

import (
	"unsafe"

	"github.com/leash/leash/internal/lines"
)

// quietStep is d.quiet[offset/4+column[byte(word)]], without the checks of bounds.
func quietStep(quiet, columns unsafe.Pointer, offset uint32, word uint64) uint32 {
	column := *(*uint16)(unsafe.Add(columns, 2*(word&0xff)))
	return *(*uint32)(unsafe.Add(unsafe.Add(quiet, 4*uint64(column)), offset))
}

// scan returns the end of the preferred match in text[from:], or -1.
func (d *dfa) scan(text []byte, from int) int {
	a := d.alphabet
	row := d.starts[columnEnd]
	if from > 0 {
		row = d.starts[a.column[text[from-1]]]
	}
	if row == unknown {
		class, _ := a.classBefore(text, from)
		row = d.start(class)
	}
	column, end := &a.column, -1
	for at := from; ; {
		// The common case takes eight steps without a branch. Any other
		// transition leads to row 0, which leads only to itself.
		quiet, columns := unsafe.Pointer(unsafe.SliceData(d.quiet)), unsafe.Pointer(column)
		for s0 := 4 * uint32(row); at+8 <= len(text); at += 8 {
			word := lines.Word(text, at)
			s1 := quietStep(quiet, columns, s0, word)
			s2 := quietStep(quiet, columns, s1, word>>8)
			s3 := quietStep(quiet, columns, s2, word>>16)
			s4 := quietStep(quiet, columns, s3, word>>24)
			s5 := quietStep(quiet, columns, s4, word>>32)
			s6 := quietStep(quiet, columns, s5, word>>40)
			s7 := quietStep(quiet, columns, s6, word>>48)
			s8 := quietStep(quiet, columns, s7, word>>56)
			if s8 == 0 {
				taken := min(s1, 1) + min(s2, 1) + min(s3, 1) + min(s4, 1) + min(s5, 1) + min(s6, 1) + min(s7, 1)
				row, at = int32([...]uint32{s0, s1, s2, s3, s4, s5, s6, s7}[taken&7]/4), at+int(taken)
				break
			}
			s0, row = s8, int32(s8/4)
		}
		// Where a match may end at each character, as within [0-9]+, single steps are quicker.
		table := d.table
		for ; at < len(text) && d.prefer != preferAny; at++ {
			t := table[row+int32(column[text[at]])]
			if t == -dead {
				return at
			} else if t >= unknown {
				break
			}
			row, end = -t, at
		}
		t, size := table[row+columnEnd], 1
		if at < len(text) {
			t = table[row+int32(column[text[at]])]
		}
		if t == unknown {
			var class int32
			class, size = a.classAt(text, at)
			t = d.transition(row, class)
		}
		if t < 0 {
			end, t = at, -t
			if d.prefer == preferAny {
				return end
			}
		}
		if t == dead {
			return end
		}
		row = t
		at += size
	}
}

// scanBack runs a reversed program from the end of a match, and returns the
// earliest start that is not before from.
func (d *dfa) scanBack(text []byte, from, end int) int {
	a := d.alphabet
	row, start := d.starts[columnEnd], -1
	if end < len(text) {
		row = d.starts[a.column[text[end]]]
	}
	if row == unknown {
		class, _ := a.classAt(text, end)
		row = d.start(class)
	}
	for at := end; at >= from; {
		t, size := d.table[row+columnEnd], 1
		if at > 0 {
			t = d.table[row+int32(a.column[text[at-1]])]
		}
		if t == unknown {
			var class int32
			class, size = a.classBefore(text, at)
			if at-size < from && at > from {
				// The search began inside this character, so it saw stray bytes.
				class, size = a.wideClass(strayByte+rune(text[at-1])), 1
			}
			t = d.transition(row, class)
		}
		if t < 0 {
			start, t = at, -t
		}
		if t == dead {
			break
		}
		row = t
		at -= size
	}
	return start
}
