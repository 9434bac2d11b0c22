package stage

import (
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
	"github.com/leash/leash/tools/internal/sys"
)

// Remove is git rm.
func Remove(r *repo.Repo, args []string) {
	var dry, quiet, cached, force, recursive, ignoresUnmatched bool
	p := opts.New("rm [-f] [-n] [-r] [--cached] [--ignore-unmatch] [-q] [--] <pathspec>...")
	p.Bool(&dry, "n,dry-run")
	p.Bool(&quiet, "q,quiet")
	p.Bool(&cached, "cached")
	p.Bool(&force, "f,force")
	p.Bool(&recursive, "r")
	p.Bool(&ignoresUnmatched, "ignore-unmatch")
	p.PathFile()
	spec := r.Parse(p.ParseWithPathFile(args).All())
	if spec.IsEmpty() {
		fail.Fatalf("No pathspec was given. Which files should I remove?")
	}
	paths := Tracked(r.Index(), spec)
	for _, item := range spec.Items {
		switch {
		case item.Excludes:
		case !item.Used && !ignoresUnmatched:
			fail.Fatalf("pathspec '%s' did not match any files", item.Original)
		case item.Used && !recursive && !item.HasWildcard() && !r.Index().Has(strings.TrimSuffix(item.Path, "/")):
			fail.Fatalf("not removing '%s' recursively without -r", item.Original)
		}
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return staysBehind(r, spec, path) })
	if !force {
		refuseLoss(r, paths, cached)
	}
	for _, path := range paths {
		if !cached && worktree.IsRepository(r, path) {
			fail.Unsupported("removing the submodule '" + path + "' without --cached")
		}
	}
	for _, path := range paths {
		if !quiet {
			r.Println("rm '" + path + "'")
		}
		r.Index().Remove(path)
		if !dry && !cached {
			worktree.Remove(r, path)
		}
	}
	if !dry {
		r.SaveIndex()
	}
}

// staysBehind keeps a hidden file that is not named itself, since no `git add` could bring it back.
func staysBehind(r *repo.Repo, spec pattern.Pathspec, path string) bool {
	if !r.Hidden(path) || slices.ContainsFunc(spec.Items, func(item *pattern.Item) bool { return item.Path == path }) {
		return false
	}
	if _, err := sys.Lstat(r.Abs(path)); err == nil {
		return false
	}
	r.Stderrf("warning: '%s' stays in the index: the sandbox's policy hides it\n", path)
	return true
}

// refuseLoss ends the command if removing files would lose a version that is in no commit.
func refuseLoss(r *repo.Repo, paths []string, cached bool) {
	var both, staged, local []string
	w := worktree.Inspect(r)
	for _, path := range paths {
		e := r.Index().Find(path, 0)
		if info, exists := w.Lstat(path); e == nil || !exists || (info.Mode.IsDir() && e.Mode != gitobject.ModeSubmodule) {
			continue
		}
		committed := r.Lookup(r.HeadTree(), path)
		isStaged, isLocal := committed.ID != e.ID || committed.Mode != e.Mode, e.IntentToAdd || !w.Look(e).Matches(e)
		switch {
		case isStaged && isLocal && (!cached || !e.IntentToAdd):
			both = append(both, path)
		case cached:
		case isStaged:
			staged = append(staged, path)
		case isLocal:
			local = append(local, path)
		}
	}
	complain := func(paths []string, what, advice string) {
		subject := "files have"
		if len(paths) == 1 {
			subject = "file has"
		}
		if len(paths) > 0 {
			r.Complain("the following %s %s:\n    %s\n(use %s-f to force removal)", subject, what, strings.Join(paths, "\n    "), advice)
		}
	}
	complain(both, "staged content different from both the\nfile and the HEAD", "")
	complain(staged, "changes staged in the index", "--cached to keep the file, or ")
	complain(local, "local modifications", "--cached to keep the file, or ")
	if r.Status != 0 {
		fail.Quietly(r.Status)
	}
}
