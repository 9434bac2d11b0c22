package reflow

import (
	"maps"
	"slices"
)

// region is the whole function or a loop, which is entered only at its header.
type region struct {
	header  int
	parent  *region
	members map[int]bool
	// switches is set if a goroutine can resume inside it, past the header.
	switches bool
}

// findLoops assigns each reachable segment its region and returns the outermost.
// It fails if a loop has several entries, which only goto makes.
func (f *function) findLoops() (*region, bool) {
	const unseen, active, finished = 0, 1, 2
	state, isRoot := make([]int, len(f.segments)), map[int]bool{}
	predecessors, latches := map[int][]int{}, map[int][]int{}
	top := &region{members: map[int]bool{}}
	var visit func(int)
	visit = func(i int) {
		state[i], top.members[i], f.segments[i].region = active, true, top
		for _, next := range f.segments[i].successors {
			predecessors[next] = append(predecessors[next], i)
			switch state[next] {
			case unseen:
				visit(next)
			case active:
				latches[next] = append(latches[next], i)
			}
		}
		state[i] = finished
	}
	for i, s := range f.segments {
		if (i == 0 || s.resumable) && state[i] == unseen {
			isRoot[i] = true
			visit(i)
		}
	}
	var loops []*region
	for _, header := range slices.Sorted(maps.Keys(latches)) {
		loop := &region{header: header, members: map[int]bool{header: true}}
		for work := latches[header]; len(work) > 0; work = work[1:] {
			if i := work[0]; !loop.members[i] {
				if isRoot[i] {
					return nil, false
				}
				loop.members[i], loop.switches = true, loop.switches || f.segments[i].resumable
				work = append(work, predecessors[i]...)
			}
		}
		loops = append(loops, loop)
	}
	slices.SortStableFunc(loops, func(a, b *region) int { return len(b.members) - len(a.members) })
	for _, loop := range loops {
		loop.parent = f.segments[loop.header].region
		for i := range loop.members {
			f.segments[i].region = loop
		}
	}
	return top, true
}

// childOf returns the child of r that holds a segment: the segment itself, or the header of a loop around it.
func (f *function) childOf(r *region, index int) int {
	for inner := f.segments[index].region; inner != r; inner = inner.parent {
		index = inner.header
	}
	return index
}

// order returns the children of r so that every jump goes forward, or back to
// the header, and otherwise as the compiler laid them out.
func (f *function) order(r *region) (children []int) {
	waitingFor, after := map[int]int{}, map[int][]int{}
	for i := range r.members {
		from := f.childOf(r, i)
		waitingFor[from] += 0
		for _, next := range f.segments[i].successors {
			if !r.members[next] || (r.parent != nil && next == r.header) {
				continue
			}
			if to := f.childOf(r, next); to != from {
				waitingFor[to]++
				after[from] = append(after[from], to)
			}
		}
	}
	var ready []int
	for child, count := range waitingFor {
		if count == 0 {
			ready = append(ready, child)
		}
	}
	for len(ready) > 0 {
		slices.Sort(ready)
		children, ready = append(children, ready[0]), ready[1:]
		for _, next := range after[children[len(children)-1]] {
			waitingFor[next]--
			if waitingFor[next] == 0 {
				ready = append(ready, next)
			}
		}
	}
	return children
}
