package textdiff

import (
	"math"
	"slices"
)

const (
	// A search that has cost patientCost may settle for a path that has just passed longSnake equal lines,
	// if it has come progressPerCost times as far as it has cost.
	patientCost     = 256
	longSnake       = 20
	progressPerCost = 4
)

// box is the part of the edit graph from (x0, y0) to (x1, y1).
type box struct{ x0, x1, y0, y1 int }

// cut is a point through which the path is to go, and whether the parts before and after it need a shortest path.
type cut struct {
	x, y                    int
	exactBefore, exactAfter bool
}

// frontier is how far a search from one corner has come on each diagonal x-y between low and high.
type frontier struct {
	reach             []int
	origin, low, high int
}

func (f *frontier) at(diagonal int) int { return f.reach[f.origin+diagonal] }

func (f *frontier) start(diagonal, x int) {
	f.low, f.high, f.reach[f.origin+diagonal] = diagonal, diagonal, x
}

// widen moves on to the next diagonals, and fences them with a value that is never chosen.
func (f *frontier) widen(b box, fence int) {
	if f.low > b.x0-b.y1 {
		f.low--
		f.reach[f.origin+f.low-1] = fence
	} else {
		f.low++
	}
	if f.high < b.x1-b.y0 {
		f.high++
		f.reach[f.origin+f.high+1] = fence
	} else {
		f.high--
	}
}

type search struct {
	a, b              *sequence
	forward, backward frontier
	maxCost           int
	sawLongSnake      bool
}

// myers marks changed lines by Myers's algorithm in linear space. Unless exact is set, it limits its effort.
func myers(first, second side, exact bool) {
	a, b := prepare(first, second)
	diagonals := len(a.classes) + len(b.classes) + 3
	s := &search{a: a, b: b, maxCost: max(roughRoot(diagonals), patientCost)}
	s.forward = frontier{reach: make([]int, diagonals), origin: len(b.classes) + 1}
	s.backward = frontier{reach: make([]int, diagonals), origin: len(b.classes) + 1}
	s.mark(box{0, len(a.classes), 0, len(b.classes)}, exact)
}

func (s *search) mark(b box, exact bool) {
	for xs, ys := s.a.classes, s.b.classes; ; {
		for b.x0 < b.x1 && b.y0 < b.y1 && xs[b.x0] == ys[b.y0] {
			b.x0, b.y0 = b.x0+1, b.y0+1
		}
		for b.x0 < b.x1 && b.y0 < b.y1 && xs[b.x1-1] == ys[b.y1-1] {
			b.x1, b.y1 = b.x1-1, b.y1-1
		}
		if b.x0 == b.x1 || b.y0 == b.y1 {
			s.a.mark(b.x0, b.x1)
			s.b.mark(b.y0, b.y1)
			return
		}
		c := s.divide(b, exact)
		s.mark(box{b.x0, c.x, b.y0, c.y}, c.exactBefore)
		b.x0, b.y0, exact = c.x, c.y, c.exactAfter
	}
}

func (s *search) divide(b box, exact bool) cut {
	s.forward.start(b.x0-b.y0, b.x0)
	s.backward.start(b.x1-b.y1, b.x1)
	odd := (s.forward.low-s.backward.low)&1 != 0
	for cost := 1; ; cost++ {
		s.sawLongSnake = false
		c, found := s.advance(b, odd)
		if !found {
			c, found = s.retreat(b, !odd)
		}
		if !found && !exact && s.sawLongSnake && cost > patientCost {
			c, found = s.promising(b, cost)
		}
		if found {
			return c
		}
		if !exact && cost >= s.maxCost {
			return s.furthest(b)
		}
	}
}

func (s *search) advance(b box, mayMeet bool) (cut, bool) {
	f, other, xs, ys := &s.forward, &s.backward, s.a.classes[:b.x1], s.b.classes[:b.y1]
	f.widen(b, -1)
	for d := f.high; d >= f.low; d -= 2 {
		from := max(f.at(d-1)+1, f.at(d+1))
		x := from
		for x < len(xs) && x-d < len(ys) && xs[x] == ys[x-d] {
			x++
		}
		f.reach[f.origin+d], s.sawLongSnake = x, s.sawLongSnake || x-from > longSnake
		if mayMeet && other.low <= d && d <= other.high && other.at(d) <= x {
			return cut{x, x - d, true, true}, true
		}
	}
	return cut{}, false
}

func (s *search) retreat(b box, mayMeet bool) (cut, bool) {
	f, other, xs, ys := &s.backward, &s.forward, s.a.classes, s.b.classes
	f.widen(b, math.MaxInt32)
	for d := f.high; d >= f.low; d -= 2 {
		from := min(f.at(d-1), f.at(d+1)-1)
		x := from
		for x > b.x0 && x-d > b.y0 && xs[x-1] == ys[x-d-1] {
			x--
		}
		f.reach[f.origin+d], s.sawLongSnake = x, s.sawLongSnake || from-x > longSnake
		if mayMeet && other.low <= d && d <= other.high && x <= other.at(d) {
			return cut{x, x - d, true, true}, true
		}
	}
	return cut{}, false
}

func (s *search) snakeAt(x, y int) bool {
	return slices.Equal(s.a.classes[x:x+longSnake], s.b.classes[y:y+longSnake])
}

func distance(a, b int) int { return max(a-b, b-a) }

// promising looks for a path that has come far, near its corner's diagonal, and ends in a long snake.
func (s *search) promising(b box, cost int) (c cut, found bool) {
	best := progressPerCost * cost
	for d := s.forward.high; d >= s.forward.low; d -= 2 {
		x := s.forward.at(d)
		y := x - d
		progress := x - b.x0 + y - b.y0 - distance(d, b.x0-b.y0)
		inside := b.x0+longSnake <= x && x < b.x1 && b.y0+longSnake <= y && y < b.y1
		if progress > best && inside && s.snakeAt(x-longSnake, y-longSnake) {
			best, c, found = progress, cut{x, y, true, false}, true
		}
	}
	if found {
		return c, true
	}
	for d := s.backward.high; d >= s.backward.low; d -= 2 {
		x := s.backward.at(d)
		y := x - d
		progress := b.x1 - x + b.y1 - y - distance(d, b.x1-b.y1)
		inside := b.x0 < x && x <= b.x1-longSnake && b.y0 < y && y <= b.y1-longSnake
		if progress > best && inside && s.snakeAt(x, y) {
			best, c, found = progress, cut{x, y, false, true}, true
		}
	}
	return c, found
}

// furthest gives up, and cuts where either search has come furthest.
func (s *search) furthest(b box) cut {
	ahead, behind := cut{x: -1, exactBefore: true}, cut{x: math.MaxInt32, exactAfter: true}
	for d := s.forward.high; d >= s.forward.low; d -= 2 {
		if x := min(s.forward.at(d), b.x1, b.y1+d); 2*x-d > ahead.x+ahead.y {
			ahead.x, ahead.y = x, x-d
		}
	}
	for d := s.backward.high; d >= s.backward.low; d -= 2 {
		if x := max(s.backward.at(d), b.x0, b.y0+d); 2*x-d < behind.x+behind.y {
			behind.x, behind.y = x, x-d
		}
	}
	if b.x1+b.y1-behind.x-behind.y < ahead.x+ahead.y-b.x0-b.y0 {
		return ahead
	}
	return behind
}
