package checkout

import (
	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
	"github.com/leash/leash/tools/internal/sys"
)

// Reset is git reset.
func Reset(r *repo.Repo, args []string) {
	var quiet, intent bool
	mode, p := "mixed", opts.New("reset [--soft | --mixed | --hard | --merge | --keep] [-q] [<commit>] | [<tree>] [--] <pathspec>...")
	for _, name := range [...]string{"soft", "mixed", "hard", "merge", "keep"} {
		opts.Assign(p, &mode, name, name)
	}
	p.Bool(&quiet, "q,quiet")
	p.Bool(&intent, "N,intent-to-add")
	p.NoEffect("refresh,no-recurse-submodules")
	p.Refuse("p,patch,recurse-submodules")
	p.PathFile()
	target, paths := splitTarget(r, p.ParseWithPathFile(args))
	spec := r.Parse(paths)
	switch {
	case intent && mode != "mixed":
		fail.Fatalf("the option '-N' requires '--mixed'")
	case spec.IsEmpty():
		ResetTo(r, target, mode, intent)
	case mode != "mixed":
		fail.Fatalf("Cannot do %s reset with paths.", mode)
	default:
		tree := r.HeadTree()
		if target != "HEAD" {
			tree = sourceTree(r, revision.MustResolve(r, target), spec)
		}
		Unstage(r, tree, spec, intent)
		r.SaveIndex()
	}
	switch {
	case quiet:
	case mode == "hard" && r.Head() != nil:
		r.Println("HEAD is now at " + r.Short(r.Head().ID) + " " + r.Head().Subject())
	case mode == "mixed":
		printUnstaged(r)
	}
}

func splitTarget(r *repo.Repo, operands opts.Operands) (target string, paths []string) {
	paths = operands.All()
	if len(operands.Words) == 0 {
		return "HEAD", paths
	}
	first := paths[0]
	_, isObject := revision.Resolve(r, first)
	if operands.Dashes && len(operands.Words) == 1 {
		return first, paths[1:]
	}
	if !isObject {
		revision.VerifyPath(r, first)
		return "HEAD", paths
	}
	if _, err := sys.Lstat(first); err == nil {
		fail.Fatalf("ambiguous argument '%s': both revision and filename\nUse '--' to separate paths from revisions", first)
	}
	return first, paths[1:]
}

// ResetTo moves the current branch, and what a mode such as "hard" moves with it.
func ResetTo(r *repo.Repo, target, mode string, intent bool) {
	old, commit, tree := r.Head(), revision.TryCommit(r, target), gitobject.EmptyTree
	if commit != nil {
		tree = commit.Tree
	} else if target != "HEAD" {
		fail.Fatalf("Failed to resolve '%s' as a valid revision.", target)
	}
	if (mode == "soft" || mode == "keep") && (r.Operation() == "merge" || len(r.Index().Unmerged()) > 0) {
		fail.Fatalf("Cannot do a %s reset in the middle of a merge.", mode)
	}
	switch mode {
	case "hard":
		Force(r, tree, pattern.Pathspec{})
	case "merge", "keep":
		resetCarefully(r, tree, mode, target)
	}
	if mode == "mixed" || mode == "keep" {
		Unstage(r, tree, pattern.Pathspec{}, intent)
	}
	r.SaveIndex()
	if commit != nil {
		if old != nil {
			r.SetRef("ORIG_HEAD", old.ID.String())
		}
		r.UpdateRef("HEAD", commit.ID, "reset: moving to "+target)
	}
	r.EndMerge()
}

func resetCarefully(r *repo.Repo, tree gitobject.ID, mode, target string) {
	u := NewUpdate(r)
	if mode == "keep" {
		u.Between(r.HeadTree(), tree)
	} else {
		diff.Join(r.Index().Entries, r.Flatten(tree, pattern.Pathspec{}).Entries, func(path string, staged, wanted *index.Entry) {
			if !index.Same(staged, wanted) || staged.Stage != 0 {
				u.set(path, wanted)
			}
		})
	}
	if refusal := u.Refusal("merge"); refusal != "" {
		fail.With(fail.StatusFatal, "%s\nfatal: Could not reset index file to revision '%s'.", refusal, target)
	}
	u.Run()
}

func printUnstaged(r *repo.Repo) {
	heading, last := "Unstaged changes after reset:\n", ""
	for _, p := range diff.Unstaged(r, worktree.Inspect(r), pattern.Pathspec{}) {
		if p.New.Path != last && (p.Old.ID != p.New.ID || !p.New.Dirty) {
			r.Println(heading + string(p.Status) + "\t" + p.New.Path)
			heading, last = "", p.New.Path
		}
	}
}

// ReadTree is git read-tree, for one tree.
func ReadTree(r *repo.Repo, args []string) {
	var empty bool
	p := opts.New("read-tree (--empty | <tree>)")
	p.Bool(&empty, "empty")
	p.NoEffect("reset,q,quiet")
	p.Refuse("m,u,prefix")
	operands, tree := p.Parse(args).All(), gitobject.EmptyTree
	switch {
	case len(operands) == 1 && !empty:
		tree = sourceTree(r, revision.MustResolve(r, operands[0]), pattern.Pathspec{})
	case len(operands) > 0 || !empty:
		p.Usage()
	}
	Unstage(r, tree, pattern.Pathspec{}, false)
	r.SaveIndex()
}
