package stage

import (
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
	"github.com/leash/leash/tools/internal/sys"
)

// Cleaner finds and removes files that are not in the index.
type Cleaner struct {
	Repo    *repo.Repo
	Spec    pattern.Pathspec
	Ignorer *pattern.Ignorer
	// Folders also takes the folders without tracked files, and Repositories those that have a repository of their own.
	Folders, Repositories bool
	// OnlyIgnored takes the ignored files, and not the others.
	OnlyIgnored bool
}

// Clean is git clean.
func Clean(r *repo.Repo, args []string) {
	var dry, quiet, ignoredToo bool
	var excluded []string
	c, force := Cleaner{Repo: r, Ignorer: r.Ignorer()}, 0
	p := opts.New("clean [-d] [-f] [-n] [-q] [-e <pattern>] [-x | -X] [--] [<pathspec>...]")
	p.Bool(&dry, "n,dry-run")
	p.Bool(&quiet, "q,quiet")
	p.Flag("f,force", func() { force++ })
	p.Bool(&c.Folders, "d")
	p.Bool(&ignoredToo, "x")
	p.Bool(&c.OnlyIgnored, "X")
	p.List(&excluded, "e,exclude")
	p.Refuse("i,interactive")
	paths := p.Parse(args).All()
	switch {
	case ignoredToo && c.OnlyIgnored:
		fail.Fatalf("-x and -X cannot be used together")
	case force == 0 && !dry && r.Config.Bool("clean.requireforce", true):
		fail.Fatalf("clean.requireForce defaults to true and neither -i, -n, nor -f given; refusing to clean")
	case ignoredToo:
		c.Ignorer = &pattern.Ignorer{}
	}
	c.Ignorer.First = pattern.ParseIgnore(strings.Join(excluded, "\n"), "--exclude option", "", false)
	c.Spec, c.Folders, c.Repositories = r.Parse(paths), c.Folders || len(paths) > 0, force > 1
	if len(paths) == 0 && r.Prefix != "" {
		c.Spec = pattern.Literal(r.Prefix)
	}
	c.clean(dry, quiet)
}

func (c Cleaner) clean(dry, quiet bool) {
	r, removes, refuses := c.Repo, "Removing ", "Refusing"
	if dry {
		removes, refuses = "Would remove ", "Would refuse"
	}
	remove := func(path, shown string) {
		goes := dry || c.Remove(path)
		if goes && !quiet {
			r.Println(removes + r.Quote(shown))
		}
	}
	for _, path := range c.findWhole() {
		if !c.holdsCurrent(path) {
			remove(path, r.Relative(path))
			continue
		}
		r.Println(refuses + " to remove current working directory")
		for _, inner := range c.aroundCurrent(path) {
			remove(inner, r.Relative(path)+inner[len(path):])
		}
	}
}

func (c Cleaner) holdsCurrent(path string) bool {
	return strings.HasSuffix(path, "/") && strings.HasPrefix(c.Repo.Prefix, path)
}

// aroundCurrent returns all that is in a folder, but for the current one and those that lead to it.
func (c Cleaner) aroundCurrent(dir string) (paths []string) {
	entries, _ := sys.ReadDir(c.Repo.Abs(dir)) // the search has just read it
	for _, e := range entries {
		path := dir + e.Name
		if c.holdsCurrent(path + "/") {
			paths = append(paths, c.aroundCurrent(path+"/")...)
		} else {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// Find returns what there is to remove, in order. A folder that goes whole ends in a slash.
func (c Cleaner) Find() (found []string) {
	for _, path := range c.findWhole() {
		if c.holdsCurrent(path) {
			found = append(found, c.aroundCurrent(path)...)
		} else {
			found = append(found, path)
		}
	}
	return found
}

// findWhole is Find without regard for the current folder, which has to stay.
func (c Cleaner) findWhole() []string {
	found, _ := c.search("")
	slices.Sort(found)
	return found
}

// Remove deletes what Find has found, and reports whether it could.
func (c Cleaner) Remove(path string) bool {
	err := worktree.RemoveAll(c.Repo.Abs(strings.TrimSuffix(path, "/")))
	if err != nil {
		c.Repo.Stderrf("warning: failed to remove %s: %v\n", c.Repo.Relative(path), err)
		c.Repo.Status = fail.StatusError
	}
	return err == nil
}

// search also reports whether nothing in the folder stays.
func (c Cleaner) search(dir string) (found []string, whole bool) {
	entries, err := sys.ReadDir(c.Repo.Abs(dir))
	whole = err == nil
	for _, e := range entries {
		path := dir + e.Name
		var inside []string
		switch {
		case e.Name == ".git" || c.Repo.Index().Has(path):
		case e.Type.IsDir():
			inside = c.searchFolder(path)
		case c.Spec.Matches(path) && c.Ignorer.Ignores(path, false) == c.OnlyIgnored:
			inside = []string{path}
		}
		found, whole = append(found, inside...), whole && len(inside) == 1 && strings.TrimSuffix(inside[0], "/") == path
	}
	return found, whole
}

func (c Cleaner) searchFolder(path string) []string {
	r, dir := c.Repo, path+"/"
	ignored := c.Ignorer.Ignores(path, true)
	tracked := len(r.Index().Below(dir)) > 0
	switch {
	case !c.Spec.Enters(dir):
		return nil
	case tracked:
	case (ignored && !c.OnlyIgnored) || (!c.Folders && !c.OnlyIgnored):
		return nil
	case worktree.IsRepository(r, path):
		if c.Repositories && c.Folders && ignored == c.OnlyIgnored && c.Spec.Matches(dir) {
			return []string{dir}
		}
		return nil
	}
	found, whole := c.search(dir)
	switch {
	case tracked || !whole || !c.Spec.Matches(dir) || (c.OnlyIgnored && !ignored && len(found) == 0):
		return found
	case !c.Folders:
		return nil
	}
	return []string{dir}
}
