package linediff

// run is a stretch of changed elements, ids[start:end], that can move over equal ones.
type run struct {
	ids            []int32
	changed, other []bool
	start, end     int
	facing         int // the unchanged element of the other side that pairs with ids[end]
}

// slide settles the changes whose place is ambiguous. A run joins its neighbours if it
// can, and rests opposite a change of the other side, or else as far down as it goes.
func slide(ids []int32, changed, other []bool) {
	r := run{ids: ids, changed: changed, other: other, facing: -1}
	for r.faceNext(); r.end < len(ids); {
		if !changed[r.end] {
			r.end++
			r.faceNext()
			continue
		}
		r.start = r.end
		r.absorbBelow()
		r.settle()
	}
}

func (r *run) settle() {
	rest := 0
	for size := 0; size != r.end-r.start; {
		size = r.end - r.start
		for r.start > 0 && r.ids[r.start-1] == r.ids[r.end-1] {
			for r.up(); r.start > 0 && r.changed[r.start-1]; {
				r.start--
			}
		}
		for rest = len(r.ids); ; r.down() {
			if r.facing > 0 && r.other[r.facing-1] {
				rest = r.end
			}
			if r.end == len(r.ids) || r.ids[r.start] != r.ids[r.end] {
				break
			}
		}
	}
	for r.end > rest {
		r.up()
	}
}

func (r *run) up() {
	r.start, r.end = r.start-1, r.end-1
	r.changed[r.start], r.changed[r.end] = true, false
	for r.facing--; r.other[r.facing]; {
		r.facing--
	}
}

func (r *run) down() {
	r.changed[r.start], r.changed[r.end] = false, true
	r.start++
	r.absorbBelow()
	r.faceNext()
}

func (r *run) absorbBelow() {
	for r.end < len(r.ids) && r.changed[r.end] {
		r.end++
	}
}

func (r *run) faceNext() {
	for r.facing++; r.facing < len(r.other) && r.other[r.facing]; {
		r.facing++
	}
}
