package history

import (
	"crypto/sha1"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/pretty"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

// listAll prints the commits of the walk.
func (l *lister) listAll() { l.each(l.list) }

// each passes the commits of the walk to list, which reports whether it printed one.
func (l *lister) each(list func(*revision.Node) bool) {
	l.checkColor()
	if l.graph != nil {
		l.diff.Out = cli.NewWriter(&graphWriter{l: l}, fail.Check)
	}
	for n := l.walk.Next(); n != nil; n = l.walk.Next() {
		l.pretty.Move = l.walk.Move
		l.advanceGraph(n)
		if !list(n) {
			l.walk.Uncount()
		}
	}
	l.diff.Finish()
}

// checkColor refuses colours where git would use more of them than there are here.
func (l *lister) checkColor() {
	switch {
	case l.graph != nil:
		l.diff.RefuseColor("--graph")
	case len(l.ranges) > 0:
		l.diff.RefuseColor("-L")
	case strings.Contains(l.pretty.Template, "%C"):
		l.diff.RefuseColor("a format")
	case l.walk.FiltersText() && l.pretty.Name != pretty.Oneline && l.pretty.Name != pretty.Custom:
		l.diff.RefuseColor("what --grep, --author or --committer matches")
	}
}

// list prints a commit, and reports whether it was one to print.
func (l *lister) list(n *revision.Node) bool {
	l.walk.Linked(n)
	shown := (l.diff.Format != 0 || l.onlyWithChanges) && l.listWithChanges(n)
	if !shown && !l.onlyWithChanges {
		l.printCommit(n, nil)
		return true
	}
	return shown
}

func (l *lister) listWithChanges(n *revision.Node) (shown bool) {
	parents := n.Links
	if l.fullDiff {
		parents = nil
		for _, id := range n.Parents {
			parents = append(parents, l.walk.Node(id))
		}
	}
	switch {
	case len(parents) < 2 && l.onlyMergesDiffer:
	case len(parents) == 0:
		return l.showRoot && l.printChanges(n, nil, gitobject.ID{})
	case len(parents) == 1 || l.merges == mergesFirstParent:
		return l.printChanges(n, nil, parents[0].Tree)
	case l.merges == mergesCombined || l.merges == mergesDense:
		l.printMerge(n, parents)
		return true
	case l.merges == mergesSeparate:
		for _, parent := range parents {
			shown = l.printChanges(n, parent, parent.Tree) || shown
		}
	}
	return shown
}

func (l *lister) changes(before, after gitobject.ID) []*diff.Pair {
	l.trees.Repo, l.trees.Spec = l.r, l.spec
	pairs := l.trees.Run(before, after)
	if !l.follow || len(pairs) != 1 || pairs[0].Status != diff.Added || pairs[0].New.Path != l.spec.Items[0].Path || before.IsZero() {
		return l.diff.Refine(pairs, before)
	}
	// The file that is followed is new here, so it may have had another name.
	added := pairs[0]
	all := slices.DeleteFunc(diff.Trees(l.r, before, after, pattern.Pathspec{}), func(p *diff.Pair) bool { return p.Status == diff.Added })
	renames := diff.Renames{Find: true, Copies: true, MinScore: l.diff.Renames.MinScore, Unchanged: l.diff.Unchanged(before, all)}
	renames.Detect(l.r, append(all, added))
	l.spec = pattern.Literal(added.Old.Path)
	return l.diff.Select(pairs)
}

func (l *lister) showsChanges() bool { return l.diff.Format&^diff.Nothing != 0 }

func (l *lister) printChanges(n, from *revision.Node, parentTree gitobject.ID) bool {
	pairs := l.changes(parentTree, n.Tree)
	if len(pairs) == 0 {
		return false
	}
	l.printCommit(n, from)
	if l.showsChanges() && l.pretty.Name != pretty.Oneline && !l.pretty.IsEmpty() && !l.onlyIDs {
		if l.diff.Format.Has(diff.Stat) && l.diff.Format.Has(diff.Patch) {
			l.diff.Out.String("---")
		}
		l.diff.Out.Byte('\n')
	}
	l.diff.Print(pairs)
	l.flushChanges()
	return true
}

func (l *lister) printMerge(n *revision.Node, parents []*revision.Node) {
	l.printCommit(n, nil)
	if !l.showsChanges() {
		return
	}
	if !l.pretty.IsEmpty() && !l.onlyIDs {
		l.diff.Out.Byte(l.diff.LineEnd())
	}
	var trees []gitobject.ID
	for _, parent := range parents {
		trees = append(trees, parent.Tree)
	}
	printMerged(l.diff, trees, n.Tree, l.spec, l.merges == mergesDense)
	l.flushChanges()
}

// printMerged shows a merge's tables against its first parent, and the rest against all.
func printMerged(o *diff.Options, parents []gitobject.ID, tree gitobject.ID, spec pattern.Pathspec, dense bool) {
	tables := *o
	tables.Format &= diff.Stat | diff.NumStat | diff.ShortStat | diff.DirStat | diff.Summary
	if tables.Format != 0 {
		tables.Print(o.Refine(diff.Trees(o.Repo, parents[0], tree, spec), parents[0]))
	}
	o.PrintMerged(o.MergedFiles(parents, tree, spec), dense)
}

// parentTree returns the tree of a commit's first parent, or the zero ID.
func (l *lister) parentTree(n *revision.Node) gitobject.ID {
	if len(n.Parents) == 0 {
		return gitobject.ID{}
	}
	return l.r.Commit(n.Parents[0]).Tree
}

// changeID names what a commit changes, apart from line numbers and white space.
func (l *lister) changeID(n *revision.Node) gitobject.ID {
	var patch strings.Builder
	o := diff.NewOptions(l.r)
	o.Out, o.Format, o.Color = cli.NewWriter(&patch, fail.Check), diff.Patch, false
	o.Print(diff.Trees(l.r, l.parentTree(n), n.Tree, l.spec))
	o.Out.Flush()
	var essence []byte
	for line := range strings.Lines(patch.String()) {
		if !strings.HasPrefix(line, "@@") && !strings.HasPrefix(line, "index ") {
			essence = append(essence, strings.Join(strings.Fields(line), "")...)
		}
	}
	return sha1.Sum(essence)
}
