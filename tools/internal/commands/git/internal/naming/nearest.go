package naming

import (
	"slices"

	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

// candidate is a tag in the history, and how many commits were seen that it lacks.
type candidate struct {
	label
	depth int
	bit   uint64
}

// descent walks down from a commit, and notes for each which candidates have it.
type descent struct {
	*describer
	queue  revision.Queue[*repo.Commit]
	heldBy map[*repo.Commit]uint64
}

func (w *descent) queueParents(c *repo.Commit, onlyFirst bool) {
	for i, id := range c.Parents {
		if i > 0 && onlyFirst {
			break
		}
		parent := w.r.Commit(id)
		if _, seen := w.heldBy[parent]; !seen {
			w.queue.Push(parent, parent.Time())
		}
		w.heldBy[parent] |= w.heldBy[c]
	}
}

// nearest returns, of the newest few tags in a commit's history, the one that lacks the fewest commits.
func (d *describer) nearest(start *repo.Commit) *candidate {
	const mostCandidates = 26
	w := &descent{describer: d, heldBy: map[*repo.Commit]uint64{start: 0}}
	w.queue.Push(start, start.Time())
	var found []*candidate
	for seen := 0; w.queue.Len() > 0; seen++ {
		c := w.queue.Pop()
		if l, usable := d.labelOf(c); usable && len(found) == min(d.candidates, mostCandidates) {
			w.queue.Push(c, c.Time())
			break
		} else if usable {
			w.heldBy[c] |= 1 << len(found)
			found = append(found, &candidate{l, seen, 1 << len(found)})
		}
		for _, other := range found {
			if w.heldBy[c]&other.bit == 0 {
				other.depth++
			}
		}
		if len(found) > 0 && w.queue.Len() == 0 && w.heldBy[c]&shallowest(found).bit != 0 {
			break // all that is left is in its history
		}
		w.queueParents(c, d.follows)
	}
	if len(found) == 0 {
		return nil
	}
	best := shallowest(found)
	w.finishCounting(best)
	return best
}

func shallowest(found []*candidate) *candidate {
	return slices.MinFunc(found, func(a, b *candidate) int { return a.depth - b.depth })
}

func (w *descent) finishCounting(best *candidate) {
	isLacking := func(c *repo.Commit) bool { return w.heldBy[c]&best.bit == 0 }
	for w.queue.Any(isLacking) {
		c := w.queue.Pop()
		if isLacking(c) {
			best.depth++
		}
		w.queueParents(c, false)
	}
}
