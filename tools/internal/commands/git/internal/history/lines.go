package history

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/linerange"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
)

// lineSet has the lines that are followed in each file of a commit.
type lineSet map[string][]linerange.Range

// lineChange is how a commit changed a file in the lines that are followed.
type lineChange struct {
	*diff.Pair
	ranges []linerange.Range
	edits  []textdiff.Edit // those that touch the ranges
}

// lineTracker is git log -L. It carries ranges of lines from each commit to its parents.
type lineTracker struct {
	*lister
	followed map[*revision.Node]lineSet
	changes  map[*revision.Node][]lineChange
}

func (l *lister) listLines() {
	if len(l.walk.Paths) > 0 {
		fail.Fatalf("-L<range>:<file> cannot be used with pathspec")
	}
	l.settle(diff.Patch)
	if l.diff.Format&^(diff.Patch|diff.Nothing) != 0 {
		fail.Fatalf("-L does not yet support diff formats besides -p and -s")
	}
	tips := slices.DeleteFunc(slices.Clone(l.walk.Tips), func(tip revision.Tip) bool { return tip.Excluded })
	if len(tips) != 1 {
		fail.Fatalf("-L needs exactly one commit to dig from")
	}
	start := l.walk.Node(revision.MustCommit(l.r, tips[0].ID.String()).ID)
	t := &lineTracker{l, map[*revision.Node]lineSet{start: l.readRanges(start.Tree)}, map[*revision.Node][]lineChange{}}
	l.walk.Changes, l.walk.Order = t.track, cmp.Or(l.walk.Order, revision.Topological)
	l.each(func(n *revision.Node) bool {
		l.printCommit(n, nil)
		if l.showsChanges() {
			l.diff.Out.Byte('\n')
			for _, change := range t.changes[n] {
				t.print(change)
			}
			l.flushChanges()
		}
		return true
	})
}

func (l *lister) readRanges(tree gitobject.ID) lineSet {
	set, files := lineSet{}, map[string]*linerange.File{}
	for _, arg := range l.ranges {
		spec, rest := linerange.Cut(arg)
		name, hasName := strings.CutPrefix(rest, ":")
		if !hasName || name == "" || spec == "" {
			fail.Fatalf("-L argument not 'start,end:file' or ':funcname:file': %s", arg)
		}
		name = l.r.Resolve(name)
		if files[name] == nil {
			e := l.r.Lookup(tree, name)
			if e.Mode == 0 || e.Mode.Kind() != gitobject.KindBlob {
				fail.Fatalf("There is no path %s in the commit", name)
			}
			l.r.RefuseWithheld(name, e.ID)
			files[name] = &linerange.File{Repo: l.r, Path: name, Lines: textdiff.Split(l.r.Blob(e.ID))}
		}
		found, _ := files[name].Find(spec) // it was cut to a valid one
		set[name] = linerange.Joined(append(set[name], found))
	}
	return set
}

// track reports whether a commit changes the lines. Of a merge that has them from one parent, it keeps only that.
func (t *lineTracker) track(n *revision.Node) bool {
	set, parents := t.followed[n], t.walk.Linked(n)
	delete(t.followed, n)
	if len(set) == 0 {
		return false
	}
	if len(parents) == 0 {
		_, t.changes[n] = t.carry(set, gitobject.ID{}, n.Tree)
		return len(t.changes[n]) > 0
	}
	isMerge := len(parents) > 1
	if t.walk.FirstParent {
		parents = parents[:1]
	}
	var older []lineSet
	for _, parent := range parents {
		carried, changes := t.carry(set, parent.Tree, n.Tree)
		if len(changes) == 0 {
			n.Links = []*revision.Node{parent}
			t.follow(parent, carried)
			return false
		}
		older = append(older, carried)
		if !isMerge {
			t.changes[n] = changes
		}
	}
	for i, parent := range parents {
		t.follow(parent, older[i])
	}
	return true
}

func (t *lineTracker) follow(n *revision.Node, set lineSet) {
	for name, ranges := range t.followed[n] {
		set[name] = linerange.Joined(slices.Concat(set[name], ranges))
	}
	t.followed[n] = set
}

// pairsOf returns how the files of a set differ between two trees, with the renames that gave them their names.
func (t *lineTracker) pairsOf(set lineSet, before, after gitobject.ID) []*diff.Pair {
	pairs := diff.Trees(t.r, before, after, pattern.Literal(slices.Collect(maps.Keys(set))...))
	if slices.ContainsFunc(pairs, func(p *diff.Pair) bool { return p.Status == diff.Added }) {
		pairs = slices.DeleteFunc(diff.Trees(t.r, before, after, pattern.Pathspec{}), func(p *diff.Pair) bool {
			return p.Status != diff.Deleted && set[p.New.Path] == nil
		})
		pairs = t.diff.Renames.Detect(t.r, pairs)
	}
	return slices.DeleteFunc(pairs, func(p *diff.Pair) bool { return set[p.New.Path] == nil })
}

// carry returns where a set's lines are in an older tree, and how they were changed.
func (t *lineTracker) carry(set lineSet, before, after gitobject.ID) (older lineSet, changes []lineChange) {
	older = maps.Clone(set)
	for _, p := range t.pairsOf(set, before, after) {
		t.r.RefuseWithheld(p.Old.Path, p.Old.ID)
		old, current := textdiff.DropCommonTail(p.Old.Content(t.r), p.New.Content(t.r))
		edits := textdiff.Compare(textdiff.Split(old), textdiff.Split(current), textdiff.Options{NoIndentHeuristic: true})
		ranges, touching := linerange.Carry(set[p.New.Path], edits)
		delete(older, p.New.Path)
		if len(ranges) > 0 {
			older[p.Old.Path] = ranges
		}
		if len(touching) > 0 {
			changes = append(changes, lineChange{p, set[p.New.Path], touching})
		}
	}
	return older, changes
}

func (t *lineTracker) print(c lineChange) {
	out, oldName := t.diff.Out, "a/"+c.Old.Path
	out.String("diff --git " + oldName + " b/" + c.New.Path + "\n")
	if !c.Old.Exists() {
		oldName = "/dev/null"
	}
	out.String("--- " + oldName + "\n+++ b/" + c.New.Path + "\n")
	old, current := textdiff.Split(c.Old.Content(t.r)), textdiff.Split(c.New.Content(t.r))
	for _, r := range c.ranges {
		h, touched := linerange.Hunk(r, c.edits)
		if !touched {
			continue
		}
		c.edits = c.edits[len(h.Edits):] // git shows an edit only with the first range that it touches
		oldStart := h.Old + 1
		if h.OldEnd == 0 {
			oldStart = 0
		}
		out.Printf("@@ -%d,%d +%d,%d @@\n", oldStart, h.OldEnd-h.Old, h.New+1, h.NewEnd-h.New)
		h.Each(old, current, func(sign byte, line string) {
			out.String(string(sign) + line)
			if !strings.HasSuffix(line, "\n") {
				out.String("\n\\ No newline at end of file\n")
			}
		})
	}
}
