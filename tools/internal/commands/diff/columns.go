package diff

import (
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/tools/internal/width"
)

const gutter = 3

// columns prints two files side by side.
type columns struct {
	*differ
	half, right int // a column's width, and where the second starts
}

func (d *differ) printColumns(p *pair, changes []change) {
	stop := d.tabSize
	if d.expandTabs {
		stop = 1
	}
	s := columns{differ: d, right: (d.columns + stop + gutter) / (2 * stop) * stop}
	s.half = max(0, min(s.right-gutter, d.columns-s.right))
	if s.half == 0 {
		s.right = d.columns
	}
	a, b, i, j := p.old.lines, p.new.lines, 0, 0
	for _, c := range changes {
		s.common(a[i:c.Old], b[j:c.New])
		i, j = c.OldEnd, c.NewEnd
		s.rows(a[c.Old:i], b[c.New:j], "<|>")
	}
	s.common(a[i:], b[j:])
}

func (s columns) common(left, right []string) {
	if s.leftColumn {
		right = nil
	}
	if !s.hideCommon {
		s.rows(left, right, "( )")
	}
}

// rows pairs lines off. marks holds the signs for a left line, a pair and a right line.
func (s columns) rows(left, right []string, marks string) {
	for i := range max(len(left), len(right)) {
		switch {
		case i >= len(right):
			s.row(left[i], marks[0], "")
		case i >= len(left):
			s.row("", marks[2], right[i])
		default:
			s.row(left[i], marks[1], right[i])
		}
	}
}

func (s columns) row(left string, mark byte, right string) {
	left, leftEnds := strings.CutSuffix(left, "\n")
	right, rightEnds := strings.CutSuffix(right, "\n")
	switch {
	case s.color && mark == '<':
		s.Out.String(red)
		defer s.Out.String(reset)
	case s.color && mark == '>':
		s.Out.String(green)
		defer s.Out.String(reset)
	case mark == '|' && leftEnds && !rightEnds:
		mark = '/'
	case mark == '|' && rightEnds && !leftEnds:
		mark = '\\'
	}
	at := s.cell(left, 0)
	if mark != ' ' {
		at = s.pad(at, (s.half+s.right-1)/2) + 1
		s.Out.Byte(mark)
	}
	if right != "" {
		s.cell(right, s.pad(at, s.right))
	}
	if leftEnds || rightEnds {
		s.Out.Byte('\n')
	}
}

func (s columns) pad(from, to int) int {
	for stop := from + s.tabSize - from%s.tabSize; !s.expandTabs && stop <= to; stop += s.tabSize {
		s.Out.Byte('\t')
		from = stop
	}
	s.Out.Repeat(' ', to-from)
	return to
}

// cell prints as much of text as fits a column, and returns the width of that.
func (s columns) cell(text string, indent int) (printed int) {
	for read := 0; text != ""; {
		r, size := utf8.DecodeRuneInString(text)
		switch r {
		case '\t':
			stop := read + s.tabSize - read%s.tabSize
			if read == printed && s.expandTabs {
				s.Out.Repeat(' ', min(stop, s.half)-printed)
				printed = min(stop, s.half)
			} else if read == printed && stop < s.half {
				s.Out.Byte('\t')
				printed = stop
			}
			read = stop
		case '\r':
			s.Out.Byte('\r')
			s.pad(0, indent)
			read, printed = 0, 0
		default:
			if r != utf8.RuneError || size > 1 {
				read += width.Rune(r)
			}
			if read <= s.half {
				s.Out.String(text[:size])
				printed = read
			}
		}
		text = text[size:]
	}
	return printed
}
