package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
)

// comparer is one run of git diff, or of one of its lower-level forms.
type comparer struct {
	*diff.Options
	r                 *repo.Repo
	parser            *opts.Parser
	arguments         *revision.Arguments
	spec              pattern.Pathspec
	cached, mergeBase bool
	// combines shows a file that is in conflict against both sides.
	combines bool
}

func newComparer(r *repo.Repo, usage string) *comparer {
	c := &comparer{Options: diff.NewOptions(r), r: r, parser: opts.New(usage), arguments: revision.NewArguments(r)}
	c.Declare(c.parser)
	c.parser.Bool(&c.cached, "cached,staged")
	c.parser.Bool(&c.mergeBase, "merge-base")
	c.parser.NoEffect("r,m,q,cc")
	return c
}

func (c *comparer) parse(args []string, byDefault diff.Format) {
	c.arguments.Parse(c.parser, args)
	c.spec = c.r.Parse(c.arguments.Paths)
	c.Settle(byDefault)
}

// Diff is git diff.
func Diff(r *repo.Repo, args []string) {
	c := newComparer(r, "diff [<options>] [--cached] [<commit> [<commit>]] [--] [<path>...]")
	if r.Missing != nil || slices.Contains(args, "--no-index") || namesOutsideFiles(r, args) {
		c.compareFiles(args)
		return
	}
	c.combines = true
	c.parse(args, diff.Patch)
	tips := c.arguments.Tips
	if base := slices.IndexFunc(tips, func(tip revision.Tip) bool { return tip.IsBase }); base >= 0 {
		tips = []revision.Tip{tips[base], tips[len(tips)-1]}
	} else if len(tips) == 2 && tips[0].Left {
		fail.Fatalf("%s...%s: no merge base", tips[0].Name, tips[1].Name)
	} else if len(tips) == 2 && tips[1].Excluded && !tips[0].Excluded {
		tips[0], tips[1] = tips[1], tips[0]
	}
	if len(tips) > 0 && r.Kind(tips[0].ID) == gitobject.KindBlob {
		c.compareBlobs(tips)
	} else {
		c.compare(tips)
	}
	c.Finish()
}

func (c *comparer) treeOf(tip revision.Tip) gitobject.ID {
	tree, isTree := c.r.Peel(tip.ID, gitobject.KindTree)
	if !isTree {
		c.parser.Usage()
	}
	return tree
}

// compare chooses the two sides from the number of revisions and --cached, and shows their difference.
func (c *comparer) compare(tips []revision.Tip) {
	var trees []gitobject.ID
	for _, tip := range tips {
		trees = append(trees, c.treeOf(tip))
	}
	if c.mergeBase && len(tips) > 0 {
		other := "HEAD"
		if len(tips) > 1 {
			other = tips[1].Name
		}
		bases := revision.MergeBases(c.r, revision.MustCommit(c.r, tips[0].Name), revision.MustCommit(c.r, other))
		if len(bases) != 1 {
			fail.Fatalf("there is not exactly one merge base")
		}
		trees[0] = bases[0].Tree
	}
	switch {
	case len(trees) > 1 && c.cached:
		c.parser.Usage()
	case len(trees) > 2:
		result := slices.IndexFunc(tips, func(tip revision.Tip) bool { return !tip.Excluded })
		printMerged(c.Options, slices.Delete(slices.Clone(trees), result, result+1), trees[result], c.spec, true)
	case len(trees) == 2:
		c.show(diff.Trees(c.r, trees[0], trees[1], c.spec), trees[0], "a/b/")
	case c.cached:
		tree := append(trees, c.r.HeadTree())[0]
		c.show(diff.Staged(c.r, tree, c.spec), tree, "c/i/")
	case len(trees) == 1:
		c.show(diff.Uncommitted(c.r, c.inspector(), trees[0], c.spec), trees[0], "c/w/")
	default:
		c.show(c.withoutConflicts(diff.Unstaged(c.r, c.inspector(), c.spec)), c.r.HeadTree(), "i/w/")
	}
}

func (c *comparer) inspector() *worktree.Inspector {
	c.r.NeedWorkTree()
	w := worktree.Inspect(c.r)
	w.IgnoreInSubmodules, w.SkipsUntracked = c.IgnoreSubmodules, c.IgnoreSubmodules == ""
	return w
}

// show prints pairs. mnemonics has the two prefixes that say where the versions are from.
func (c *comparer) show(pairs []*diff.Pair, oldTree gitobject.ID, mnemonics string) {
	if c.r.Config.Bool("diff.mnemonicprefix", false) && c.OldPrefix+c.NewPrefix == "a/b/" {
		c.OldPrefix, c.NewPrefix = mnemonics[:2], mnemonics[2:]
	}
	c.Print(c.Refine(pairs, oldTree))
}

// withoutConflicts prints the files in conflict against both sides, if a patch is wanted, and returns the others.
func (c *comparer) withoutConflicts(pairs []*diff.Pair) []*diff.Pair {
	printed := map[string]bool{}
	for _, p := range pairs {
		if p.Status != diff.Unmerged || !c.combines || !c.Format.Has(diff.Patch) {
			continue
		}
		var sides diff.Merged
		for _, e := range c.r.Index().Stages(p.New.Path) {
			if e.Stage != index.StageBase {
				result := diff.File{Path: e.Path, Mode: p.New.Mode, InWorkTree: true}
				sides = append(sides, &diff.Pair{Old: diff.File{Path: e.Path, Mode: e.Mode, ID: e.ID}, New: result, Status: diff.Modified})
			}
		}
		if len(sides) == 2 {
			c.PrintMerged([]diff.Merged{sides}, true)
			printed[p.New.Path] = true
		}
	}
	return slices.DeleteFunc(pairs, func(p *diff.Pair) bool { return printed[p.New.Path] })
}

func (c *comparer) compareBlobs(tips []revision.Tip) {
	var files []diff.File
	for _, tip := range tips {
		files = append(files, diff.File{Path: cmp.Or(tip.Path, tip.Name), Mode: cmp.Or(tip.Mode, gitobject.ModeFile), ID: tip.ID})
	}
	if len(files) == 1 && len(c.spec.Items) == 1 {
		files = append(files, diff.Working(c.inspector(), &index.Entry{Path: c.spec.Items[0].Path}))
	}
	if len(files) != 2 || !files[1].Exists() {
		c.parser.Usage()
	}
	if files[0].ID != files[1].ID || files[0].Mode != files[1].Mode {
		c.Print(c.Refine([]*diff.Pair{diff.NewPair(files[0], files[1])}, gitobject.ID{}))
	}
}

func newPlumbing(r *repo.Repo, usage string) *comparer {
	c := newComparer(r, usage)
	c.Renames.Find, c.Abbrev = false, 0
	return c
}

// DiffFiles is git diff-files.
func DiffFiles(r *repo.Repo, args []string) {
	c := newPlumbing(r, "diff-files [<options>] [<path>...]")
	c.parse(args, diff.Raw)
	c.compare(nil)
	c.Finish()
}

// DiffIndex is git diff-index.
func DiffIndex(r *repo.Repo, args []string) {
	c := newPlumbing(r, "diff-index [<options>] [--cached] <tree-ish> [<path>...]")
	c.parse(args, diff.Raw)
	if len(c.arguments.Tips) != 1 {
		c.parser.Usage()
	}
	c.compare(c.arguments.Tips)
	c.Finish()
}

// DiffTree is git diff-tree.
func DiffTree(r *repo.Repo, args []string) {
	l := newLister(r)
	l.diff.Renames.Find, l.diff.Abbrev, l.showRoot, l.onlyWithChanges, l.pretty.Mailmap = false, 0, false, true, false
	p := l.parser("diff-tree [<options>] <tree-ish> [<tree-ish>] [<path>...]")
	var recursive, noID bool
	p.Bool(&recursive, "r")
	p.Flag("t", func() { recursive, l.trees.WithTrees = true, true })
	p.Bool(&noID, "no-commit-id")
	l.walk.Parse(p, args)
	l.settle(diff.Raw)
	l.trees.Shallow = !recursive && l.diff.Format&^(diff.Raw|diff.NameOnly|diff.NameStatus|diff.Nothing) == 0
	l.onlyIDs = !l.formatGiven
	if noID {
		l.onlyIDs = false
		l.pretty.SetFormat("")
	}
	c := comparer{r: r, parser: p}
	switch tips := l.walk.Tips; {
	case len(tips) == 1:
		l.list(l.walk.Node(revision.MustCommit(r, tips[0].Name).ID))
	case len(tips) == 2:
		l.diff.Print(l.changes(c.treeOf(tips[0]), c.treeOf(tips[1])))
	default:
		p.Usage()
	}
	l.diff.Finish()
}

// namesOutsideFiles reports whether a command line ends in two paths of which one is outside the work tree.
func namesOutsideFiles(r *repo.Repo, args []string) bool {
	operands := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	isOutside := func(arg string) bool { return fail.Catch(func() { r.Resolve(arg) }) != nil }
	return len(operands) == 2 && slices.ContainsFunc(operands, isOutside)
}
