package stage

import (
	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
)

// indexUpdater is one run of git update-index. An option counts for the paths after it.
type indexUpdater struct {
	r *repo.Repo
	// mark, unless nil, changes an entry's flags, and its file is not looked at.
	mark func(*index.Entry)
	mode gitobject.Mode

	adds, removes, forcesRemoval, quiet bool
}

// UpdateIndex is git update-index.
func UpdateIndex(r *repo.Repo, args []string) {
	u, p := &indexUpdater{r: r}, opts.New("update-index [<options>] [--] [<file>...]")
	p.Operand = u.update
	p.Bool(&u.adds, "add")
	p.Bool(&u.removes, "remove")
	p.Bool(&u.forcesRemoval, "force-remove")
	p.Bool(&u.quiet, "q")
	p.Value("chmod", func(change string) { u.mode = modeFor(change) })
	for prefix, on := range map[string]bool{"": true, "no-": false} {
		opts.Assign(p, &u.mark, func(e *index.Entry) { e.AssumeUnchanged = on }, prefix+"assume-unchanged")
		opts.Assign(p, &u.mark, func(e *index.Entry) { e.SkipWorktree = on }, prefix+"skip-worktree")
	}
	p.Flag("refresh,really-refresh", u.refresh)
	p.NoEffect("ignore-submodules")
	for _, name := range p.Parse(args).Paths {
		u.update(name)
	}
	r.SaveIndex()
}

// modeFor reads a value of --chmod.
func modeFor(change string) gitobject.Mode {
	if opts.Choice("--chmod", change, "+x -x") == "+x" {
		return gitobject.ModeExecutable
	}
	return gitobject.ModeFile
}

func (u *indexUpdater) refresh() {
	last := ""
	for _, p := range diff.Unstaged(u.r, worktree.Inspect(u.r), pattern.Pathspec{}) {
		switch {
		case p.Status == diff.Unmerged:
			u.r.Println(p.New.Path + ": needs merge")
			u.r.Status, last = fail.StatusError, p.New.Path
		case !u.quiet && p.New.Path != last:
			u.r.Println(p.New.Path + ": needs update")
			u.r.Status = fail.StatusError
		}
	}
}

func (u *indexUpdater) update(name string) {
	x, w, path := u.r.Index(), worktree.Inspect(u.r), u.r.Resolve(name)
	_, exists := w.Stage(x, path, true)
	e := x.Find(path, 0)
	switch {
	case u.mark != nil && e == nil:
		fail.Fatalf("Unable to mark file %s", path)
	case u.mark != nil:
		u.mark(e)
	case u.forcesRemoval:
		x.Remove(path)
	case !exists && !u.removes:
		fail.Fatalf("Unable to process path %s: it is no file, and --remove was not given", path)
	case exists && !x.Has(path) && !u.adds:
		fail.Fatalf("Unable to process path %s: it is not in the index, and --add was not given", path)
	default:
		w.Stage(x, path, false)
	}
	if u.mode == 0 {
		return
	}
	isFile := setMode(x, path, u.mode)
	if !isFile {
		fail.Fatalf("git update-index: cannot chmod '%s'", path)
	}
}

// setMode reports whether the path is a tracked file, which can have the mode.
func setMode(x *index.Index, path string, mode gitobject.Mode) bool {
	e := x.Find(path, 0)
	if e == nil || !e.Mode.IsFile() {
		return false
	}
	changed := *e
	changed.Mode = mode
	x.Set(&changed)
	return true
}
