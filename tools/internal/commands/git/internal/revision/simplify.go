package revision

import (
	"slices"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
)

func (w *Walk) differs(n *Node, parentTree gitobject.ID) bool {
	if w.Decorated != nil && (w.Decorated(n.ID) || (w.Spec.IsEmpty() && !parentTree.IsZero())) {
		return w.Decorated(n.ID)
	}
	return len(diff.TreeComparison{Repo: w.r, Spec: w.Spec, FirstOnly: true}.Run(parentTree, n.Tree)) > 0
}

// simplify finds out whether a commit changes the paths. Of a merge that has them from one parent, it keeps only that.
func (w *Walk) simplify(n *Node) {
	if !w.prunes() {
		return
	}
	parents := w.Linked(n)
	if len(parents) == 0 {
		n.same = !w.differs(n, gitobject.ID{})
		return
	}
	considered := parents
	if w.FirstParent {
		parents, considered = parents[:1], parents[:min(len(parents), 2)] // git notes the second before it stops
	}
	changed := map[bool]bool{} // by whether the parent is relevant
	for _, parent := range parents {
		if w.differs(n, parent.Tree) {
			changed[parent.relevant()] = true
		} else if parent.relevant() && !w.FullHistory {
			n.Links, n.same = []*Node{parent}, true
			return
		}
	}
	n.same = !changed[slices.ContainsFunc(considered, (*Node).relevant)]
}

func relevantOf(nodes []*Node) []*Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *Node) bool { return !n.relevant() })
}

// soleParent returns the one parent that counts, or nil.
func (w *Walk) soleParent(n *Node) *Node {
	if len(n.Links) == 1 || (len(n.Links) > 1 && w.FirstParent) {
		return n.Links[0]
	}
	if relevant := relevantOf(n.Links); len(relevant) == 1 {
		return relevant[0]
	}
	return nil
}

// rewriteLinks passes over the parents that change nothing.
func (w *Walk) rewriteLinks(n *Node) {
	var links []*Node
	for i, parent := range n.Links {
		isUnwalked := i > 0 && w.FirstParent && !parent.expanded
		if !isUnwalked {
			parent = w.nearestChange(parent)
		}
		if parent != nil && !slices.Contains(links, parent) {
			links = append(links, parent)
		}
	}
	n.Links = links
}

func (w *Walk) nearestChange(n *Node) *Node {
	for {
		if !w.limited {
			w.expand(n)
		}
		if n.excluded || !n.same {
			return n
		}
		if len(n.Links) == 0 {
			return nil
		}
		next := w.soleParent(n)
		if next == nil {
			return n
		}
		n = next
	}
}

// dropNeedlessMerges replaces each commit, oldest first, by the one that it comes down to.
func (w *Walk) dropNeedlessMerges() {
	becomes := map[*Node]*Node{}
	for _, n := range slices.Backward(w.list) {
		becomes[n] = n
		if n.excluded || len(n.Links) == 0 {
			continue
		}
		w.reduceLinks(n, becomes)
		if parent := w.soleParent(n); parent != nil && n.same {
			becomes[n] = parent
		}
	}
	w.list = slices.DeleteFunc(w.list, func(n *Node) bool { return becomes[n] != n })
}

// reduceLinks drops the parents that others descend from, but keeps one that has the paths as the commit does.
func (w *Walk) reduceLinks(n *Node, becomes map[*Node]*Node) {
	var links []*Node
	unchanged := map[*Node]bool{}
	for i, parent := range n.Links {
		if i > 0 && w.FirstParent {
			links = append(links, parent)
			continue
		}
		same := len(n.Links) > 1 && !w.differs(n, parent.Tree)
		if replacement := becomes[parent]; replacement != nil {
			parent = replacement
		}
		if !slices.Contains(links, parent) {
			links, unchanged[parent] = append(links, parent), same
		}
	}
	if len(n.Links) == 1 || w.FirstParent {
		n.Links = links
		return
	}
	kept := slices.DeleteFunc(slices.Clone(links), func(parent *Node) bool {
		descends := func(other *Node) bool { return other != parent && IsAncestor(w.r, parent.Commit, other.Commit) }
		return (parent.same && len(parent.Links) == 0) || slices.ContainsFunc(links, descends)
	})
	isUnchanged := func(parent *Node) bool { return unchanged[parent] }
	if first := slices.IndexFunc(links, isUnchanged); first >= 0 && !slices.ContainsFunc(kept, isUnchanged) {
		kept = slices.DeleteFunc(slices.Clone(links), func(parent *Node) bool { return parent != links[first] && !slices.Contains(kept, parent) })
	}
	n.Links, n.same = kept, !slices.ContainsFunc(kept, func(parent *Node) bool { return !unchanged[parent] })
}
