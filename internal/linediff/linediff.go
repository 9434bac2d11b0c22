// Package linediff finds a shortest edit script between two sequences, by
// Myers's algorithm in linear space. It imports nothing, so the host and the
// commands can both use it.
package linediff

// Edit replaces old[Old:OldEnd] by new[New:NewEnd]. Either range may be empty.
type Edit struct{ Old, OldEnd, New, NewEnd int }

// Lines compares two lists of lines. See [Compare] for effort.
func Lines(before, after []string, effort int) []Edit {
	classes := Classes{}
	return Compare(classes.Of(before), classes.Of(after), effort)
}

// Classes gives equal lines equal small numbers, which are quicker to compare.
type Classes map[string]int32

// Of returns the number of each line.
func (c Classes) Of(lines []string) []int32 {
	ids := make([]int32, len(lines))
	for i, line := range lines {
		id, known := c[line]
		if !known {
			id = int32(len(c))
			c[line] = id
		}
		ids[i] = id
	}
	return ids
}

// Compare compares two sequences of small numbers. If effort is not 0, a search
// that goes that many edits deep settles for a script that may be longer.
func Compare(before, after []int32, effort int) []Edit {
	return compare(before, after, effort, func(own, other []int32) []bool { return unmatched(own, tally(other)) })
}

// Arrange is [Compare] with the choices of GNU diff. Unless minimal is set, it does
// not line up very common lines in the midst of new text, and limits its effort.
func Arrange(before, after []int32, minimal bool) []Edit {
	if minimal {
		return compare(before, after, 0, func(own, _ []int32) []bool { return make([]bool, len(own)) })
	}
	const effort = 4096
	return compare(before, after, effort, distracting)
}

func compare(before, after []int32, effort int, setAside func(own, other []int32) []bool) []Edit {
	a, b := newSide(before, setAside(before, after)), newSide(after, setAside(after, before))
	size := len(a.ids) + len(b.ids) + 3
	s := search{a: a, b: b, effort: effort, forward: make([]int, size), backward: make([]int, size), origin: len(b.ids) + 1}
	s.mark(0, len(a.ids), 0, len(b.ids))
	slide(before, a.changed, b.changed)
	slide(after, b.changed, a.changed)
	return Edits(a.changed, b.changed)
}

// Edits turns the marks on the changed elements of two sequences into edits.
func Edits(before, after []bool) (edits []Edit) {
	for i, j := 0, 0; i < len(before) || j < len(after); i, j = i+1, j+1 {
		e := Edit{Old: i, New: j}
		for i < len(before) && before[i] {
			i++
		}
		for j < len(after) && after[j] {
			j++
		}
		e.OldEnd, e.NewEnd = i, j
		if i > e.Old || j > e.New {
			edits = append(edits, e)
		}
	}
	return edits
}

// side is a sequence without the elements that are taken for changes from the start.
type side struct {
	ids      []int32
	position []int
	changed  []bool
}

func newSide(own []int32, changed []bool) side {
	s := side{changed: changed}
	for i, id := range own {
		if !changed[i] {
			s.ids, s.position = append(s.ids, id), append(s.position, i)
		}
	}
	return s
}

func (s side) markRange(from, to int) {
	for _, i := range s.position[from:to] {
		s.changed[i] = true
	}
}

type search struct {
	a, b   side
	effort int
	// The furthest x reached on each diagonal x-y, stored at origin plus the diagonal.
	forward, backward []int
	origin            int
}

func (s *search) mark(x0, x1, y0, y1 int) {
	for a, b := s.a.ids, s.b.ids; ; {
		for x0 < x1 && y0 < y1 && a[x0] == b[y0] {
			x0, y0 = x0+1, y0+1
		}
		for x0 < x1 && y0 < y1 && a[x1-1] == b[y1-1] {
			x1, y1 = x1-1, y1-1
		}
		if x0 == x1 || y0 == y1 {
			s.a.markRange(x0, x1)
			s.b.markRange(y0, y1)
			return
		}
		x, y := s.middle(x0, x1, y0, y1)
		s.mark(x0, x, y0, y)
		x0, y0 = x, y
	}
}

// middle returns a point on a shortest path, where the searches from both corners meet.
func (s *search) middle(x0, x1, y0, y1 int) (x, y int) {
	a, b, o := s.a.ids, s.b.ids, s.origin
	lowest, highest := x0-y1, x1-y0
	fLow, fHigh, bLow, bHigh := x0-y0, x0-y0, x1-y1, x1-y1
	odd := (fLow-bLow)&1 != 0
	s.forward[o+fLow], s.backward[o+bLow] = x0, x1
	for depth := 1; ; depth++ {
		fLow, fHigh = widen(s.forward, o, fLow, fHigh, lowest, highest, -1)
		bestX, bestY := x0, y0
		for k := fHigh; k >= fLow; k -= 2 {
			x = max(s.forward[o+k-1]+1, s.forward[o+k+1])
			for y = x - k; x < x1 && y < y1 && a[x] == b[y]; {
				x, y = x+1, y+1
			}
			s.forward[o+k] = x
			if odd && bLow <= k && k <= bHigh && s.backward[o+k] <= x {
				return x, y
			}
			if x <= x1 && y <= y1 && x+y > bestX+bestY {
				bestX, bestY = x, y
			}
		}
		if depth == s.effort {
			return bestX, bestY
		}
		bLow, bHigh = widen(s.backward, o, bLow, bHigh, lowest, highest, x1+2)
		for k := bHigh; k >= bLow; k -= 2 {
			x = min(s.backward[o+k-1], s.backward[o+k+1]-1)
			for y = x - k; x > x0 && y > y0 && a[x-1] == b[y-1]; {
				x, y = x-1, y-1
			}
			s.backward[o+k] = x
			if !odd && fLow <= k && k <= fHigh && x <= s.forward[o+k] {
				return x, y
			}
		}
	}
}

// widen moves a search on to the next diagonals, and fences them with a value that is never chosen.
func widen(reach []int, origin, low, high, lowest, highest, fence int) (int, int) {
	low++
	if low-1 > lowest {
		low -= 2
		reach[origin+low-1] = fence
	}
	high--
	if high+1 < highest {
		high += 2
		reach[origin+high+1] = fence
	}
	return low, high
}
