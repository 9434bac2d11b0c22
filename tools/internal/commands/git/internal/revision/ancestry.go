package revision

import (
	"slices"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
)

// paint says from where a commit was reached.
type paint uint8

const (
	fromOne paint = 1 << iota
	fromOthers
	belowCommon
)

// paintDown walks from two sides until all that is left lies below a common ancestor. It returns those, newest first.
func paintDown(r *repo.Repo, one *repo.Commit, others []*repo.Commit) (common []*repo.Commit, paints map[*repo.Commit]paint) {
	paints = map[*repo.Commit]paint{one: fromOne}
	var queue Queue[*repo.Commit]
	queue.Push(one, one.Time())
	for _, other := range others {
		paints[other] |= fromOthers
		queue.Push(other, other.Time())
	}
	for queue.Any(func(c *repo.Commit) bool { return paints[c]&belowCommon == 0 }) {
		c := queue.Pop()
		colour := paints[c]
		if colour == fromOne|fromOthers {
			if !slices.Contains(common, c) {
				common = append(common, c)
			}
			colour |= belowCommon
		}
		for _, id := range c.Parents {
			if parent := r.Commit(id); paints[parent]&colour != colour {
				paints[parent] |= colour
				queue.Push(parent, parent.Time())
			}
		}
	}
	return slices.DeleteFunc(common, func(c *repo.Commit) bool { return paints[c]&belowCommon != 0 }), paints
}

// MergeBases returns the best common ancestors of a commit and a merge of the others.
func MergeBases(r *repo.Repo, one *repo.Commit, others ...*repo.Commit) []*repo.Commit {
	common, _ := paintDown(r, one, others)
	return Independent(r, common)
}

// Independent drops the commits that others of the list descend from.
func Independent(r *repo.Repo, commits []*repo.Commit) (kept []*repo.Commit) {
	for _, c := range commits {
		descends := func(other *repo.Commit) bool { return other != c && IsAncestor(r, c, other) }
		if !slices.Contains(kept, c) && !slices.ContainsFunc(commits, descends) {
			kept = append(kept, c)
		}
	}
	return kept
}

// IsAncestor reports whether a commit is another, or in its history.
func IsAncestor(r *repo.Repo, ancestor, descendant *repo.Commit) bool {
	_, paints := paintDown(r, ancestor, []*repo.Commit{descendant})
	return paints[ancestor]&fromOthers != 0
}

// Distance counts the commits that each of two has and the other lacks.
func Distance(r *repo.Repo, ours, theirs gitobject.ID) (ahead, behind int) {
	count := func(from, without gitobject.ID) (n int) {
		w := NewWalk(r)
		w.Include(from)
		w.Exclude(without)
		for w.Next() != nil {
			n++
		}
		return n
	}
	if ours == theirs {
		return 0, 0
	}
	return count(ours, theirs), count(theirs, ours)
}

// Containment answers, for many commits, whether any of a few is in their history.
type Containment struct {
	r     *repo.Repo
	known map[gitobject.ID]bool
}

// Containing returns a test for histories that hold any of some commits.
func Containing(r *repo.Repo, wanted []*repo.Commit) Containment {
	c := Containment{r, map[gitobject.ID]bool{}}
	for _, commit := range wanted {
		c.known[commit.ID] = true
	}
	return c
}

// In reports whether a commit's history holds a wanted one.
func (c Containment) In(tip gitobject.ID) bool {
	for stack := []gitobject.ID{tip}; len(stack) > 0; {
		id := stack[len(stack)-1]
		holds, decided := c.known[id]
		for _, parent := range c.r.Commit(id).Parents {
			if decided || holds {
				break
			}
			var parentDecided bool
			holds, parentDecided = c.known[parent]
			if !parentDecided {
				stack = append(stack, parent)
				break
			}
		}
		if stack[len(stack)-1] == id {
			c.known[id], stack = holds, stack[:len(stack)-1]
		}
	}
	return c.known[tip]
}
