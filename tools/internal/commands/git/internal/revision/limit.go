package revision

import (
	"math"
	"slices"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
)

// limit finds all commits to list, and puts them in order.
func (w *Walk) limit() {
	// Clocks can be wrong, so the walk goes on for a few commits after all seem to be left out.
	const margin = 5
	oldest, left := int64(math.MaxInt64), margin
	for w.queue.Len() > 0 && left > 0 {
		n := w.queue.Pop()
		n.excluded = n.excluded || n.Time() < w.since
		w.expand(n)
		switch {
		case !n.excluded && n.Time() <= w.until:
			oldest, w.list = n.Time(), append(w.list, n)
		case !n.excluded:
		case w.queue.Any(func(n *Node) bool { return !n.excluded || n.Time() >= oldest }):
			left = margin
		default:
			left--
		}
	}
	if w.cherryPick || w.CherryMark {
		w.findEquivalents()
	}
	for _, n := range w.list {
		n.shown = (w.cherryPick && n.Equivalent) || (w.leftOnly && !n.Left) || (w.rightOnly && n.Left)
	}
	if w.ancestryPath {
		w.keepDescendants()
	}
	if w.Order != NewestFirst {
		w.list = w.sorted(w.list)
	}
	if w.simplifyMerges && w.prunes() {
		w.dropNeedlessMerges()
	}
	for _, n := range w.list {
		if w.Changes != nil && w.Rewrite { // links cannot be rewritten until all is known
			n.same = !w.Changes(n)
		}
		for i := 0; w.children && i < len(n.Links); i++ {
			n.Links[i].Children = slices.Insert(n.Links[i].Children, 0, n)
		}
	}
}

func (w *Walk) findEquivalents() {
	byChange := map[gitobject.ID][]*Node{}
	for _, n := range w.list {
		if len(n.Parents) <= 1 && !n.excluded {
			change := w.Equivalence(n)
			byChange[change] = append(byChange[change], n)
		}
	}
	for _, alike := range byChange {
		for _, n := range alike {
			n.Equivalent = slices.ContainsFunc(alike, func(other *Node) bool { return other.Left != n.Left })
		}
	}
}

// keepDescendants leaves out what does not descend from a commit that was excluded by name.
func (w *Walk) keepDescendants() {
	if !slices.ContainsFunc(w.Tips, func(tip Tip) bool { return tip.Excluded }) {
		fail.Fatalf("--ancestry-path given but there are no bottom commits")
	}
	descends := map[*Node]bool{}
	for progress := true; progress; {
		progress = false
		for _, n := range slices.Backward(w.list) {
			if !descends[n] && !n.excluded && slices.ContainsFunc(n.Links, func(p *Node) bool { return p.bottom || descends[p] }) {
				descends[n], progress = true, true
			}
		}
	}
	for _, n := range w.list {
		n.excluded = !descends[n]
	}
}

// sorted returns commits with no parent before its children.
func (w *Walk) sorted(list []*Node) (sorted []*Node) {
	waitsFor := make(map[*Node]int, len(list)) // one more than the children that are still to come
	for _, n := range list {
		waitsFor[n] = 1
	}
	for _, n := range list {
		for _, parent := range w.Linked(n) {
			if waitsFor[parent] > 0 {
				waitsFor[parent]++
			}
		}
	}
	var ready Queue[*Node]
	push := func(n *Node, depth int) {
		ready.Push(n, [...]int64{NewestFirst: int64(depth), ByDate: n.Time(), ByAuthorDate: n.Author.Time, Topological: int64(depth)}[w.Order])
	}
	for _, n := range list {
		if waitsFor[n] == 1 {
			push(n, 0)
		}
	}
	for pushed := 0; ready.Len() > 0; {
		n := ready.Pop()
		for _, parent := range n.Links {
			waitsFor[parent]--
			if waitsFor[parent] == 1 {
				pushed++
				push(parent, pushed)
			}
		}
		sorted = append(sorted, n)
	}
	return sorted
}
