package textdiff

import (
	"slices"
	"strings"
)

// Hunk is edits that are shown together, and the ranges of lines that this takes with their context.
type Hunk struct {
	Edit
	Edits   []Edit
	Heading string // the function that it is in
}

// Layout says how edits are gathered into hunks.
type Layout struct {
	Context, Gap   int
	WholeFunctions bool
	// Heading returns the text of a line that begins a function.
	Heading func(line string) (string, bool)
	// Trivial, unless nil, picks the lines whose changes are shown only if others are near.
	Trivial func(line string) bool
}

type gatherer struct {
	Layout
	before, after []string
}

// Hunks gathers the edits of a text.
func (l Layout) Hunks(before, after []string, edits []Edit) (hunks []Hunk) {
	g := gatherer{l, before, after}
	heading, searched := "", -1
	for edits = g.dropTrivial(edits); len(edits) > 0; edits = g.dropTrivial(edits) {
		h := g.hunk(edits)
		if at := g.findHeading(h.Old-1, searched, -1); at >= 0 {
			heading, _ = g.Heading(before[at])
		}
		h.Heading, searched = heading, h.Old-1
		hunks, edits = append(hunks, h), edits[len(h.Edits):]
	}
	return hunks
}

func (g gatherer) isTrivial(e Edit) bool {
	matters := func(line string) bool { return !g.Trivial(line) }
	return g.Trivial != nil && !slices.ContainsFunc(g.before[e.Old:e.OldEnd], matters) && !slices.ContainsFunc(g.after[e.New:e.NewEnd], matters)
}

// dropTrivial drops the trivial edits at the start that are far from the next.
func (g gatherer) dropTrivial(edits []Edit) []Edit {
	first := 0
	for i := 0; i < len(edits) && g.isTrivial(edits[i]); i++ {
		if i+1 == len(edits) || edits[i+1].Old-edits[i].OldEnd >= g.Context {
			first = i + 1
		}
	}
	return edits[first:]
}

// lastNear returns the last edit that is near enough to share a hunk with the first.
func (g gatherer) lastNear(edits []Edit) (last int) {
	reach, skipped := 2*g.Context+g.Gap, 0
	for i := 1; i < len(edits); i++ {
		e := edits[i]
		gap, trivial, unbroken := e.Old-edits[i-1].OldEnd, g.isTrivial(e), last == i-1
		switch {
		case gap > reach:
			return last
		case gap < g.Context && (!trivial || unbroken):
			last, skipped = i, 0
		case gap >= g.Context && !unbroken && e.Old+skipped-edits[last].OldEnd > reach:
			return last
		case trivial:
			skipped += e.NewEnd - e.New
		default:
			last, skipped = i, 0
		}
	}
	return last
}

func (g gatherer) hunk(edits []Edit) Hunk {
	first, last := edits[0], g.lastNear(edits)
	start := max(first.Old-g.Context, 0)
	if g.WholeFunctions {
		start = min(start, g.functionStart(first))
	}
	end := g.endAfter(edits[last])
	for g.WholeFunctions && last+1 < len(edits) {
		next := min(edits[last+1].Old, len(g.before)-1)
		if next-g.Context > end && g.findHeading(next, end, -1) >= 0 {
			break
		}
		last++
		end = g.endAfter(edits[last])
	}
	final := edits[last]
	newEnd := min(final.NewEnd+end-final.OldEnd, len(g.after))
	return Hunk{Edit: Edit{Old: start, OldEnd: end, New: max(first.New-first.Old+start, 0), NewEnd: newEnd}, Edits: edits[:last+1]}
}

func (g gatherer) isHeading(line string) bool {
	_, is := g.Heading(line)
	return is
}

// findHeading searches the old text from a line towards a limit, which it leaves out. It returns -1 for none.
func (g gatherer) findHeading(from, limit, step int) int {
	for i := from; i != limit && i >= 0 && i < len(g.before); i += step {
		if g.isHeading(g.before[i]) {
			return i
		}
	}
	return -1
}

// IsBlank reports whether a line holds only white space.
func IsBlank(line string) bool { return strings.TrimLeft(line, Space) == "" }

// functionStart returns where the function around an edit begins, with the comment above it.
func (g gatherer) functionStart(e Edit) int {
	if e.Old >= len(g.before) && slices.ContainsFunc(g.after[e.New:], g.isHeading) {
		return e.Old // a whole function was appended
	}
	at := g.findHeading(min(e.Old, len(g.before)-1), -1, -1)
	for at > 0 && !IsBlank(g.before[at-1]) && !g.isHeading(g.before[at-1]) {
		at--
	}
	return max(at, 0)
}

func (g gatherer) endAfter(e Edit) int {
	end := e.OldEnd + min(g.Context, len(g.before)-e.OldEnd, len(g.after)-e.NewEnd)
	if !g.WholeFunctions {
		return end
	}
	next := g.findHeading(e.OldEnd, len(g.before), 1)
	if next < 0 {
		return len(g.before)
	}
	for next > 0 && IsBlank(g.before[next-1]) {
		next--
	}
	return max(end, next)
}

// Each passes the lines of a hunk to use, with ' ', '-' or '+'.
func (h Hunk) Each(before, after []string, use func(sign byte, line string)) {
	each := func(sign byte, text []string) {
		for _, line := range text {
			use(sign, line)
		}
	}
	at := h.New
	for _, e := range h.Edits {
		each(' ', after[at:e.New])
		each('-', before[e.Old:e.OldEnd])
		each('+', after[e.New:e.NewEnd])
		at = e.NewEnd
	}
	each(' ', after[at:h.NewEnd])
}
