// Package checkout moves the index and the work tree to other versions: git checkout, switch, restore and reset.
package checkout

import (
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
)

// change is what becomes of a path. Without an entry it goes.
type change struct {
	path  string
	entry *index.Entry
}

// Update changes tracked files, unless that would lose work that is in no commit.
type Update struct {
	r       *repo.Repo
	w       *worktree.Inspector
	changes []change
	// modified has the paths whose own changes are in the way.
	modified []string
}

// NewUpdate returns an update that changes nothing yet.
func NewUpdate(r *repo.Repo) *Update { return &Update{r: r, w: worktree.Inspect(r)} }

// set plans to put an entry at a path, or to remove the path if that is nil.
func (u *Update) set(path string, e *index.Entry) { u.changes = append(u.changes, change{path, e}) }

// Between plans what differs between two trees, and keeps what is staged in the other files.
func (u *Update) Between(from, to gitobject.ID) {
	x := u.r.Index()
	for _, p := range diff.Trees(u.r, from, to, pattern.Pathspec{}) {
		path := p.New.Path
		old, wanted, staged := EntryOf(p.Old), EntryOf(p.New), x.Find(path, 0)
		switch {
		case staged != nil && index.Same(staged, wanted):
		case index.Same(staged, old) || (staged == nil && wanted == nil):
			u.set(path, wanted)
		default:
			u.modified = append(u.modified, path)
		}
	}
}

// EntryOf returns an entry of the index for a version of a file, or nil if it does not exist.
func EntryOf(f diff.File) *index.Entry {
	if !f.Exists() {
		return nil
	}
	return &index.Entry{Path: f.Path, ID: f.ID, Mode: f.Mode}
}

// isClean reports whether a tracked file has nothing that the index lacks.
func (u *Update) isClean(staged *index.Entry) bool {
	if staged.Mode == gitobject.ModeSubmodule || staged.Stage != 0 {
		return true
	}
	unassuming := *staged
	unassuming.AssumeUnchanged, unassuming.SkipWorktree = false, false
	_, exists := u.w.Lstat(staged.Path)
	return !exists || u.w.Look(&unassuming).Matches(staged)
}

// obstacles is what an update would lose.
type obstacles struct{ folders, overwritten, removed []string }

// findObstacles returns the untracked files that the update would lose, and notes the modified ones in u.modified.
func (u *Update) findObstacles() (o obstacles) {
	x, ignorer, going := u.r.Index(), u.r.Ignorer(), map[string]bool{}
	for _, c := range u.changes {
		going[c.path] = c.entry == nil
	}
	for _, c := range u.changes {
		if stages := x.Stages(c.path); len(stages) > 0 {
			if !u.isClean(stages[0]) {
				u.modified = append(u.modified, c.path)
			}
			if _, exists := u.w.Lstat(c.path); exists || c.entry == nil {
				continue
			}
		}
		if c.entry != nil {
			u.modified = append(u.modified, stagedInWay(x, c.path, going)...)
		}
		path, info := u.w.Occupant(c.path)
		switch {
		case path == "" || x.Has(path) || ignorer.Ignores(path, info.Mode.IsDir()):
		case info.Mode.IsDir():
			inside := worktree.List(u.r, worktree.Listing{Spec: pattern.Literal(path + "/"), Ignorer: ignorer})
			if len(inside.Untracked) > 0 && c.entry != nil && c.entry.Mode != gitobject.ModeSubmodule {
				o.folders = append(o.folders, path)
			}
		case c.entry == nil:
			o.removed = append(o.removed, path)
		default:
			o.overwritten = append(o.overwritten, path)
		}
	}
	return o
}

// stagedInWay returns the tracked paths that stay, although they are below a new file or are one of its folders.
func stagedInWay(x *index.Index, path string, going map[string]bool) (paths []string) {
	for _, e := range x.Below(path + "/") {
		paths = append(paths, e.Path)
	}
	for i := range len(path) {
		if path[i] == '/' && x.Has(path[:i]) {
			paths = append(paths, path[:i])
		}
	}
	return slices.DeleteFunc(paths, func(other string) bool { return going[other] })
}

// Refusal returns the error that names what would be lost, or "". The command is "checkout" or "merge".
func (u *Update) Refusal(command string) (text string) {
	o := u.findObstacles()
	before := " before you " + map[string]string{"checkout": "switch branches", "merge": "merge"}[command] + "."
	section := func(paths []string, heading, advice string) {
		slices.Sort(paths)
		if len(paths) > 0 {
			text += "error: " + heading + ":\n\t" + strings.Join(slices.Compact(paths), "\n\t") + "\n" + advice + "\n"
		}
	}
	section(u.modified, "Your local changes to the following files would be overwritten by "+command, "Please commit your changes or stash them"+before)
	section(o.folders, "Updating the following directories would lose untracked files in them", "")
	section(o.overwritten, "The following untracked working tree files would be overwritten by "+command, "Please move or remove them"+before)
	section(o.removed, "The following untracked working tree files would be removed by "+command, "Please move or remove them"+before)
	if text != "" {
		text += "Aborting"
	}
	return text
}

// Run makes the changes, in the work tree and in the index in memory.
func (u *Update) Run() {
	r, x := u.r, u.r.Index()
	// What cannot be written must show before the first file is touched.
	for _, c := range u.changes {
		if !gitobject.SafePath(c.path) {
			fail.Fatalf("invalid path '%s'", c.path)
		}
		if c.entry != nil && c.entry.Mode != gitobject.ModeSubmodule {
			worktree.RefuseFiltered(r, c.path)
			if !r.Has(c.entry.ID) {
				r.Blob(c.entry.ID)
			}
		}
	}
	for _, c := range u.changes {
		if c.entry == nil && x.Has(c.path) {
			worktree.Remove(r, c.path)
			x.Remove(c.path)
		}
	}
	// The new attributes say how the other files are written.
	for _, rules := range [...]bool{true, false} {
		for _, c := range u.changes {
			if c.entry != nil && rules == (path.Base(c.path) == ".gitattributes") {
				x.Set(worktree.Checkout(r, keepingSparse(x, c.entry)))
			}
		}
		r.ForgetAttributes()
	}
}

// keepingSparse keeps a file out of the work tree that a sparse checkout has left out.
func keepingSparse(x *index.Index, e *index.Entry) *index.Entry {
	if old := x.Find(e.Path, 0); old == nil || !old.SkipWorktree {
		return e
	}
	return &index.Entry{Path: e.Path, ID: e.ID, Mode: e.Mode, SkipWorktree: true}
}

// Force makes the selected files of the index and the work tree those of a tree, whatever that loses.
func Force(r *repo.Repo, tree gitobject.ID, spec pattern.Pathspec) {
	u := NewUpdate(r)
	diff.Join(r.Index().Entries, r.Flatten(tree, spec).Entries, func(path string, staged, wanted *index.Entry) {
		if wanted == nil && !repo.Selects(spec, path, staged.Mode) {
			return
		}
		if !index.Same(staged, wanted) || staged.Stage != 0 || staged.IntentToAdd || !u.w.Look(staged).Matches(staged) {
			u.set(path, wanted)
		}
	})
	u.Run()
}

// Unstage makes the selected files of the index in memory those of a tree. With intent, others stay as files to be added.
func Unstage(r *repo.Repo, tree gitobject.ID, spec pattern.Pathspec, intent bool) {
	x := r.Index()
	diff.Join(slices.Clone(x.Entries), r.Flatten(tree, spec).Entries, func(path string, staged, wanted *index.Entry) {
		switch {
		case wanted != nil:
			if !index.Same(staged, wanted) || staged.Stage != 0 || staged.IntentToAdd {
				x.Set(keepingSparse(x, wanted))
			}
		case !repo.Selects(spec, path, staged.Mode):
		case intent:
			x.Set(&index.Entry{Path: path, Mode: staged.Mode, ID: r.Store(gitobject.KindBlob, nil), IntentToAdd: true})
		default:
			x.Remove(path)
		}
	})
}

// sourceTree returns the tree of an object whose files are to be copied. A folder's would come out under
// other names, so it must hold none that is hidden.
func sourceTree(r *repo.Repo, source revision.Object, spec pattern.Pathspec) gitobject.ID {
	tree, isTree := r.Peel(source.ID, gitobject.KindTree)
	if !isTree {
		fail.Fatalf("reference is not a tree: %s", source.ID)
	}
	if source.Path != "" {
		for _, e := range r.Flatten(tree, spec).Entries {
			r.RefuseWithheld(path.Join(source.Path, e.Path), e.ID)
		}
	}
	return tree
}
