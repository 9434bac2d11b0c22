package revision

import (
	"cmp"
	"slices"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
)

// Node is a commit in a walk.
type Node struct {
	*repo.Commit
	// Links are its parents, as far as the walk has simplified them.
	Links []*Node
	// Children are known only if an option asked for them.
	Children []*Node
	// Source is the name of the tip from which it was reached.
	Source                     string
	Left, Boundary, Equivalent bool

	excluded, bottom bool // it is left out, and was named for that
	seen, expanded   bool
	linked, shown    bool
	// same is set if the commit changes none of the paths.
	same       bool
	childShown bool
}

// Excluded reports whether the commit is in the history that is left out.
func (n *Node) Excluded() bool { return n.excluded }

// relevant tells the commits that count when the history is simplified.
func (n *Node) relevant() bool { return !n.excluded || n.bottom }

// Walk lists commits.
type Walk struct {
	*Arguments
	Options
	// Spec limits the history to the commits that change some paths.
	Spec       pattern.Pathspec
	UseMailmap bool
	// Move is the entry of a ref's log that the last commit came from.
	Move *Move

	nodes map[*repo.Commit]*Node
	queue Queue[*Node]
	// list holds all commits in order, if they had to be found before the first could be given.
	list             []*Node
	moves            []Move
	started, limited bool
	reversed         []*Node
	edge             []*Node // parents of listed commits
	atEdge           bool
}

// NewWalk returns a walk without tips.
func NewWalk(r *repo.Repo) *Walk {
	return &Walk{Arguments: NewArguments(r), Options: defaultOptions(), nodes: map[*repo.Commit]*Node{}}
}

// Node returns a commit's node.
func (w *Walk) Node(id gitobject.ID) *Node {
	commit := w.r.Commit(id)
	n := w.nodes[commit]
	if n == nil {
		n = &Node{Commit: commit}
		w.nodes[commit] = n
	}
	return n
}

// Linked returns a node's links, reading its parents if that is still to do.
func (w *Walk) Linked(n *Node) []*Node {
	if !n.linked {
		n.linked, n.Links = true, make([]*Node, len(n.Parents))
		for i, id := range n.Parents {
			n.Links[i] = w.Node(id)
		}
	}
	return n.Links
}

// prunes reports whether commits are left out for what they change.
func (w *Walk) prunes() bool { return !w.Spec.IsEmpty() || w.Decorated != nil }

// start queues the tips, and reads the history ahead if the options need all of it before the first commit.
func (w *Walk) start() {
	w.started = true
	w.filter.compile(w.IgnoreCase)
	if w.Reflog {
		for _, tip := range w.Tips {
			w.moves = interleave(w.moves, movesOf(w.r, tip.Name))
		}
		return
	}
	if w.simplifyMerges && w.Order == NewestFirst {
		w.Order = Topological
	}
	w.limited = w.Order != NewestFirst || w.ancestryPath || w.leftOnly || w.rightOnly || w.cherryPick || w.CherryMark || w.children
	tips := w.tipNodes()
	if w.NoWalk && !w.Unsorted {
		slices.SortStableFunc(tips, func(a, b *Node) int { return cmp.Compare(b.Time(), a.Time()) })
	}
	if w.NoWalk {
		w.list, w.limited = tips, true
		for _, n := range tips {
			w.simplify(n)
		}
		return
	}
	for _, n := range tips {
		w.queue.Push(n, n.Time())
	}
	if w.limited {
		w.limit()
	}
}

func (w *Walk) tipNodes() (tips []*Node) {
	for _, tip := range w.Tips {
		commit := w.r.CommitOf(tip.ID)
		if commit == nil {
			continue
		}
		n := w.Node(commit.ID)
		n.Left, n.Source = n.Left || tip.Left, cmp.Or(n.Source, tip.Name)
		if tip.Excluded {
			n.bottom, w.limited, w.NoWalk = true, true, false
			if tip.IsBase {
				w.linkRead(n)
			}
			w.exclude(n)
		}
		if !n.seen {
			n.seen, tips = true, append(tips, n)
		}
	}
	return tips
}

// linkRead links the history that the search for a merge base has read, which git then leaves out from the start.
func (w *Walk) linkRead(top *Node) {
	for stack := []*Node{top}; len(stack) > 0; {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if n.linked {
			continue
		}
		for _, id := range n.Parents {
			if w.r.WasRead(id) {
				stack = append(stack, w.Node(id))
			}
		}
		w.Linked(n)
	}
}

// exclude leaves out a commit, and its history as far as that is known.
func (w *Walk) exclude(n *Node) {
	n.excluded = true
	for stack := slices.Clone(w.Linked(n)); len(stack) > 0; {
		n, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if !n.excluded {
			n.excluded, stack = true, append(stack, n.Links...)
		}
	}
}

// expand queues a commit's parents.
func (w *Walk) expand(n *Node) {
	if n.expanded {
		return
	}
	n.expanded = true
	if !n.excluded {
		w.simplify(n)
	}
	for i, parent := range w.Linked(n) {
		if n.excluded {
			w.exclude(parent)
		} else if i > 0 && w.FirstParent {
			break
		}
		parent.Left, parent.Source = parent.Left || (n.Left && !n.excluded), cmp.Or(parent.Source, n.Source)
		if !parent.seen {
			parent.seen = true
			w.queue.Push(parent, parent.Time())
		}
	}
}

// lists reports whether a commit is one to list.
func (w *Walk) lists(n *Node) bool {
	parents := len(w.Linked(n))
	switch {
	case n.shown || n.excluded || n.Time() > w.until || n.Time() < w.listedSince:
		return false
	case parents < w.minParents || (w.maxParents >= 0 && parents > w.maxParents) || !w.passesFilter(n):
		return false
	case n.same && !w.sparse:
		return w.Rewrite && w.Changes == nil && len(relevantOf(n.Links)) > 1 // a merge that ties listed commits together
	}
	return true
}

// Draws reports whether a graph has a line to a commit.
func (w *Walk) Draws(n *Node) bool { return (w.boundary && n.childShown) || w.lists(n) }

func (w *Walk) candidate() *Node {
	for {
		switch {
		case len(w.moves) > 0:
			w.Move, w.moves = &w.moves[0], w.moves[1:]
			n := w.Node(w.Move.New)
			n.shown = false
			w.simplify(n)
			return n
		case len(w.list) > 0:
			n := w.list[0]
			w.list = w.list[1:]
			return n
		case w.limited || w.queue.Len() == 0:
			return nil
		}
		if n := w.queue.Pop(); n.Time() >= w.since {
			w.expand(n)
			return n
		}
	}
}

func (w *Walk) forward() *Node {
	for w.MaxCount != 0 && !w.atEdge {
		n := w.candidate()
		if n == nil {
			break
		}
		if w.Changes != nil && !w.Rewrite {
			n.same = n.excluded || !w.Changes(n)
		}
		if !w.lists(n) {
			continue
		}
		if w.Rewrite && (w.prunes() || w.Changes != nil) && !w.sparse {
			w.rewriteLinks(n)
		}
		if w.skip > 0 {
			w.skip--
			continue
		}
		n.shown, w.MaxCount = true, max(w.MaxCount-1, -1)
		w.noteEdge(n)
		return n
	}
	return w.nextAtEdge()
}

func (w *Walk) noteEdge(n *Node) {
	for _, parent := range n.Links {
		if w.boundary && !parent.childShown && !parent.shown {
			parent.childShown, w.edge = true, append(w.edge, parent)
		}
	}
}

func (w *Walk) nextAtEdge() *Node {
	if !w.atEdge && w.boundary {
		w.edge = slices.DeleteFunc(w.edge, func(n *Node) bool { return n.shown })
		slices.Reverse(w.edge)
		w.edge, w.atEdge = w.sorted(w.edge), true
	}
	if len(w.edge) == 0 {
		return nil
	}
	n := w.edge[0]
	n.Boundary, n.shown, w.edge = true, true, w.edge[1:]
	return n
}

// Next returns the next commit, or nil.
func (w *Walk) Next() *Node {
	if !w.started {
		w.start()
		for w.Reverse {
			n := w.forward()
			if n == nil {
				break
			}
			w.reversed = append(w.reversed, n)
		}
	}
	if !w.Reverse {
		return w.forward()
	}
	if len(w.reversed) == 0 {
		return nil
	}
	n := w.reversed[len(w.reversed)-1]
	w.reversed = w.reversed[:len(w.reversed)-1]
	return n
}

// Uncount takes back that the last commit counts against a limit on their number.
func (w *Walk) Uncount() {
	if w.MaxCount >= 0 {
		w.MaxCount++
	}
}
