package patch

import (
	"slices"
	"strings"
)

// Matching says how a hunk's place is found.
type Matching struct {
	// MinContext, unless negative, lets the context shrink to so many lines.
	MinContext int
	// WithoutContext is for patches made with -U0, where a lack of context does not mean an end of the file.
	WithoutContext bool
	// Normalize, unless nil, gives the form in which lines are compared when they differ as they are.
	Normalize func(line string) string
}

// Text is a file that is being patched.
type Text struct {
	lines []string
	// patched marks the lines that a hunk has put there, which no other may match.
	patched []bool
}

// NewText returns a file's content, ready for hunks.
func NewText(data []byte) *Text {
	lines := slices.Collect(strings.Lines(string(data)))
	return &Text{lines, make([]bool, len(lines))}
}

// Bytes returns the content.
func (t *Text) Bytes() []byte { return []byte(strings.Join(t.lines, "")) }

// DropLast removes lines at the end.
func (t *Text) DropLast(count int) {
	kept := len(t.lines) - count
	t.lines, t.patched = t.lines[:kept], t.patched[:kept]
}

// Placement tells where a hunk went.
type Placement struct {
	// Line counts from 1, and Offset from where the hunk said.
	Line, Offset int
	// Reduced is set if it matched only with less context, of which Before and After are left.
	Reduced       bool
	Before, After int
	AtEnd         bool
}

// Old returns the lines that a hunk expects.
func Old(lines []Line) (old []string) {
	for _, line := range lines {
		if line.Sign != '+' {
			old = append(old, line.Text)
		}
	}
	return old
}

// Apply changes the text at the nearest place where a hunk matches, and reports whether there is one.
func (t *Text) Apply(h Hunk, m Matching) (Placement, bool) {
	lines, expected := h.Lines, max(h.NewStart-1, 0)
	var p Placement
	for p.Before < len(lines) && lines[p.Before].Sign == ' ' {
		p.Before++
	}
	for p.Before+p.After < len(lines) && lines[len(lines)-1-p.After].Sign == ' ' {
		p.After++
	}
	atStart, atEnd := h.OldStart == 0 || (h.OldStart == 1 && !m.WithoutContext), p.After == 0 && !m.WithoutContext
	for {
		at := t.find(Old(lines), expected, atStart, atEnd, m.Normalize)
		switch {
		case at >= 0:
			p.Line, p.Offset, p.AtEnd = at+1, at-expected, t.replace(at, lines)
			return p, true
		case m.MinContext < 0 || max(p.Before, p.After) <= m.MinContext:
			return p, false
		case atStart || atEnd:
			atStart, atEnd = false, false
			continue
		}
		p.Reduced = true
		if p.Before >= p.After {
			lines, p.Before, expected = lines[1:], p.Before-1, expected+1
		}
		if p.After > p.Before {
			lines, p.After = lines[:len(lines)-1], p.After-1
		}
	}
}

// find returns the match that is nearest to a line, the later of two, or -1.
func (t *Text) find(old []string, near int, atStart, atEnd bool, normalize func(string) string) int {
	last := len(t.lines) - len(old)
	matches := func(at int) bool {
		if at < 0 || at > last || (atStart && at != 0) || (atEnd && at != last) {
			return false
		}
		for i, wanted := range old {
			line := t.lines[at+i]
			if t.patched[at+i] || (line != wanted && (normalize == nil || normalize(line) != normalize(wanted))) {
				return false
			}
		}
		return true
	}
	near = min(near, len(t.lines))
	for distance := range len(t.lines) + 1 {
		if matches(near + distance) {
			return near + distance
		}
		if matches(near - distance) {
			return near - distance
		}
	}
	return -1
}

// replace keeps the context as the file has it, and reports whether the hunk reaches the file's end.
func (t *Text) replace(at int, lines []Line) bool {
	var result []string
	end := at
	for _, line := range lines {
		switch line.Sign {
		case '+':
			result = append(result, line.Text)
			continue
		case ' ':
			result = append(result, t.lines[end])
		}
		end++
	}
	atEnd := end == len(t.lines)
	t.lines = slices.Replace(t.lines, at, end, result...)
	t.patched = slices.Replace(t.patched, at, end, slices.Repeat([]bool{true}, len(result))...)
	return atEnd
}
