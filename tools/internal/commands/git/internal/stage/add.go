// Package stage has the commands that add, remove and move files in the index, and the one that removes those outside it.
package stage

import (
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
)

type adder struct {
	r    *repo.Repo
	w    *worktree.Inspector
	spec pattern.Pathspec

	dry, verbose, force, all, trackedOnly, keepsRemoved bool
	intent, renormalize, refresh, ignoresMissing        bool
	mode                                                gitobject.Mode
}

func (a *adder) declare(p *opts.Parser) {
	p.Bool(&a.dry, "n,dry-run")
	p.Bool(&a.verbose, "v,verbose")
	p.Bool(&a.force, "f,force")
	p.Bool(&a.trackedOnly, "u,update")
	p.Flag("A,all,no-ignore-removal", func() { a.all, a.keepsRemoved = true, false })
	p.Flag("ignore-removal,no-all", func() { a.all, a.keepsRemoved = false, true })
	p.Bool(&a.intent, "N,intent-to-add")
	p.Bool(&a.renormalize, "renormalize")
	p.Bool(&a.refresh, "refresh")
	p.Bool(&a.ignoresMissing, "ignore-missing")
	p.Value("chmod", func(change string) { a.mode = modeFor(change) })
	p.NoEffect("ignore-errors,warn-embedded-repo")
	p.Refuse("p,patch,i,interactive,e,edit,sparse")
	p.PathFile()
}

// Add is git add.
func Add(r *repo.Repo, args []string) {
	a, p := &adder{r: r, w: worktree.Inspect(r)}, opts.New("add [<options>] [--] <pathspec>...")
	a.declare(p)
	a.spec = r.Parse(p.ParseWithPathFile(args).All())
	switch {
	case a.all && a.trackedOnly:
		fail.Fatalf("options '-A' and '-u' cannot be used together")
	case a.ignoresMissing && !a.dry:
		fail.Fatalf("the option '--ignore-missing' requires '--dry-run'")
	case a.spec.IsEmpty() && !a.all && !a.trackedOnly:
		r.Stderrf("Nothing specified, nothing added.\nhint: Maybe you wanted to say 'git add .'?\n")
		return
	}
	tracked, untracked := Tracked(r.Index(), a.spec), a.untracked()
	a.checkPathspec()
	if a.refresh {
		return
	}
	for _, path := range tracked {
		a.update(path)
	}
	for _, path := range untracked {
		a.addNew(path)
	}
	if a.mode != 0 {
		for _, path := range Tracked(r.Index(), a.spec) {
			isFile := setMode(r.Index(), path, a.mode)
			if !isFile {
				r.Complain("cannot chmod '%s'", path)
			}
		}
	}
	if !a.dry {
		r.SaveIndex()
	}
}

// Tracked returns the paths of an index that a pathspec selects.
func Tracked(x *index.Index, spec pattern.Pathspec) (paths []string) {
	for _, e := range x.Entries {
		if repo.Selects(spec, e.Path, e.Mode) {
			paths = append(paths, e.Path)
		}
	}
	return slices.Compact(paths)
}

func (a *adder) addsNew() bool { return !a.trackedOnly && !a.renormalize && !a.refresh }

func (a *adder) untracked() []string {
	if !a.addsNew() {
		return nil
	}
	listing := worktree.Listing{Spec: a.spec.Clone(), Ignorer: a.r.Ignorer()}
	if a.force {
		listing.Ignorer = &pattern.Ignorer{}
	}
	// Only now are the items marked as used, so that an ignored file does not count.
	return slices.DeleteFunc(worktree.List(a.r, listing).Untracked, func(path string) bool { return !a.spec.Matches(path) })
}

// checkPathspec refuses what names nothing, and complains of what is named although it is ignored.
func (a *adder) checkPathspec() {
	var ignored []string
	ignorer := a.r.Ignorer()
	for _, item := range a.spec.Items {
		name := strings.TrimSuffix(item.Path, "/")
		if item.Excludes || name == "" {
			continue
		}
		a.refuseBeyondTree(item)
		_, exists := a.w.Lstat(name)
		if !item.Used && !exists && !a.ignoresMissing {
			fail.Fatalf("pathspec '%s' did not match any files", item.Original)
		}
		if top := a.ignoredPart(ignorer, name); top != "" && !a.force && a.addsNew() {
			ignored = append(ignored, top)
		}
	}
	if len(ignored) > 0 {
		slices.Sort(ignored)
		a.r.Stderrf("The following paths are ignored by one of your .gitignore files:\n%s\nhint: Use -f if you really want to add them.\n",
			strings.Join(slices.Compact(ignored), "\n"))
		a.r.Status = fail.StatusError
	}
}

func (a *adder) refuseBeyondTree(item *pattern.Item) {
	for dir := pattern.Parent(strings.TrimSuffix(item.Path, "/") + "/"); dir != ""; dir = pattern.Parent(dir) {
		name := dir[:len(dir)-1]
		if e := a.r.Index().Find(name, 0); e != nil && e.Mode == gitobject.ModeSubmodule {
			fail.Fatalf("Pathspec '%s' is in submodule '%s'", item.Original, name)
		}
		if info, exists := a.w.Lstat(name); exists && info.Mode.IsSymlink() {
			fail.Fatalf("pathspec '%s' is beyond a symbolic link", item.Original)
		}
	}
}

// ignoredPart returns the topmost folder of a path that is ignored, or the path if only that is, or "".
func (a *adder) ignoredPart(ignorer *pattern.Ignorer, name string) string {
	for end := range len(name) + 1 {
		if end < len(name) && name[end] != '/' {
			continue
		}
		info, exists := a.w.Lstat(name[:end])
		if (exists || a.ignoresMissing) && !a.r.Index().Has(name[:end]) && ignorer.Ignores(name[:end], info.Mode.IsDir()) {
			return name[:end]
		}
	}
	return ""
}

func (a *adder) report(verb, path string) {
	if a.dry || a.verbose {
		a.r.Println(verb + " '" + path + "'")
	}
}

func (a *adder) update(path string) {
	x := a.r.Index()
	if !x.Has(path) {
		return // a file has taken the place of its folder
	}
	if a.renormalize {
		a.w.Renormalize(x, path, a.dry)
		return
	}
	changed, exists := a.w.Stage(x, path, true)
	switch {
	case !changed || (exists && a.intent) || (!exists && a.keepsRemoved):
		return
	case exists:
		a.report("add", path)
	default:
		a.report("remove", path)
	}
	a.w.Stage(x, path, a.dry)
}

func (a *adder) addNew(listed string) {
	path, isRepository := strings.CutSuffix(listed, "/")
	if isRepository {
		if sub := a.r.Submodule(path); sub == nil || sub.Head() == nil {
			fail.With(fail.StatusFatal, "error: '%s' does not have a commit checked out\nfatal: adding files failed", listed)
		}
		a.r.Stderrf("warning: adding embedded git repository: %s\n", path)
	}
	a.report("add", listed)
	if !a.intent {
		a.w.Stage(a.r.Index(), path, a.dry)
	} else if !a.dry {
		mode := a.w.Look(&index.Entry{Path: path}).Mode
		a.r.Index().Set(&index.Entry{Path: path, Mode: mode, ID: a.r.Store(gitobject.KindBlob, nil), IntentToAdd: true})
	}
}

// RefuseUnknown ends the command if an item of a pathspec has matched nothing.
func RefuseUnknown(r *repo.Repo, spec pattern.Pathspec) {
	unused := spec.Unused()
	for _, item := range unused {
		r.Complain("pathspec '%s' did not match any file(s) known to git", item.Original)
	}
	if len(unused) > 0 {
		fail.Quietly(fail.StatusError)
	}
}
