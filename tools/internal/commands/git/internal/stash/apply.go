package stash

import (
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/checkout"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/status"
	"github.com/leash/leash/tools/internal/commands/git/internal/threeway"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
)

func applyOrPop(r *repo.Repo, command string, args []string) {
	var withIndex, quiet bool
	p := opts.New("stash " + command + " [--index] [-q] [<stash>]")
	p.Bool(&withIndex, "index")
	p.Bool(&quiet, "q,quiet")
	e := find(r, p.Parse(args).All())
	if command == "apply" {
		e.apply(r, withIndex, quiet)
		return
	}
	e.mustBeListed()
	applied := e.apply(r, withIndex, quiet)
	if applied {
		e.drop(r, quiet)
	} else {
		r.Println("The stash entry is kept in case you need it again.")
	}
}

// apply brings back an entry's changes, and reports whether all went well.
func (e entry) apply(r *repo.Repo, withIndex, quiet bool) bool {
	if failure := fail.Catch(func() { refuseUnmerged(r) }); failure != nil {
		r.Status = failure.Status
		return false
	}
	base, current := e.treeOf(r, baseParent), r.WriteTree(r.Index())
	labels := threeway.Labels{Ours: "Updated upstream", Theirs: "Stashed changes"}
	var staged *threeway.Result
	if stashed := e.treeOf(r, indexParent); withIndex && stashed != base && stashed != current {
		staged = threeway.Trees(r, base, current, stashed, labels)
		if len(staged.Conflicts) > 0 || hasAnyChange(r, current, base, stashed) {
			r.Complain("conflicts in index. Try without --index.")
			return false
		}
		if current != r.HeadTree() {
			r.Complain("Your staged changes would be overwritten. Commit or stash them, or try without --index.")
			return false
		}
		checkout.ResetTo(r, "HEAD", "mixed", false)
	}
	merged := threeway.Trees(r, base, current, e.Tree, labels)
	if e.Tree == base && !quiet {
		r.Println("Already up to date.")
	}
	clean := bringIn(r, current, merged, quiet)
	switch {
	case !clean && withIndex:
		r.Stderrf("Index was not unstashed.\n")
	case !clean:
	case staged != nil:
		checkout.Unstage(r, r.WriteTree(staged.Files), pattern.Pathspec{}, false)
	default:
		unstageUnlessNew(r, current)
	}
	r.SaveIndex()
	e.restoreUntracked(r)
	if !quiet {
		status.NewReport(r).Print()
	}
	return r.Status == 0
}

// hasAnyChange reports whether a tree has a file as the change between two others leaves it. git cannot stage that again.
func hasAnyChange(r *repo.Repo, tree, before, after gitobject.ID) bool {
	return slices.ContainsFunc(diff.Trees(r, before, after, pattern.Pathspec{}), func(p *diff.Pair) bool {
		e := r.Lookup(tree, p.New.Path)
		return e.ID == p.New.ID && e.Mode == p.New.Mode
	})
}

// bringIn checks out a merge, and reports whether it could and there was no conflict.
func bringIn(r *repo.Repo, current gitobject.ID, merged *threeway.Result, quiet bool) bool {
	u := checkout.NewUpdate(r)
	u.Between(current, r.WriteTree(merged.Files))
	if refusal := u.Refusal("merge"); refusal != "" {
		r.Complain("%s", strings.TrimPrefix(refusal, "error: "))
		return false
	}
	u.Run()
	if !quiet || len(merged.Conflicts) > 0 {
		r.Out.String(merged.Messages)
	}
	for _, stages := range merged.Conflicts {
		r.Index().Set(stages...)
		r.Status = fail.StatusError
	}
	return len(merged.Conflicts) == 0
}

// unstageUnlessNew puts the index back to a tree, but keeps new files, which would otherwise be untracked.
func unstageUnlessNew(r *repo.Repo, tree gitobject.ID) {
	for _, p := range diff.Staged(r, tree, pattern.Pathspec{}) {
		if p.Old.Exists() {
			r.Index().Set(checkout.EntryOf(p.Old))
		}
	}
}

func (e entry) restoreUntracked(r *repo.Repo) {
	restored := true
	for _, file := range r.Flatten(e.treeOf(r, untrackedParent), pattern.Pathspec{}).Entries {
		if path, _ := worktree.Inspect(r).Occupant(file.Path); path != "" {
			r.Stderrf("%s already exists, no checkout\n", path)
			restored = false
		} else {
			worktree.Checkout(r, file)
		}
	}
	if !restored {
		r.Complain("could not restore untracked files from stash")
	}
}
