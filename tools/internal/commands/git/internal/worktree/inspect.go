// Package worktree compares the files of a work tree with the index, lists the untracked ones, and checks files out.
package worktree

import (
	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/sys"
)

// Inspector looks at the files of a work tree. It assumes that folders do not turn into links meanwhile.
type Inspector struct {
	r                    *repo.Repo
	trustModes, hasLinks bool
	realDirs             map[string]bool
	// IgnoreInSubmodules is a value of --ignore-submodules, or "".
	IgnoreInSubmodules string
	// SkipsUntracked does not look for untracked files in submodules.
	SkipsUntracked bool
	// GoesBySize takes a file of another size for changed, as status does, even if only its line ends differ.
	GoesBySize bool
}

// Inspect returns an inspector.
func Inspect(r *repo.Repo) *Inspector {
	return &Inspector{
		r: r, trustModes: r.Config.Bool("core.filemode", true), hasLinks: r.Config.Bool("core.symlinks", true),
		realDirs: map[string]bool{"": true},
	}
}

// isRealDir reports whether a folder, whose path ends in a slash, exists and is reached through no link.
func (w *Inspector) isRealDir(dir string) bool {
	isReal, known := w.realDirs[dir]
	if !known {
		info, err := sys.Lstat(w.r.Abs(dir[:len(dir)-1]))
		isReal = err == nil && info.Mode.IsDir() && w.isRealDir(pattern.Parent(dir))
		w.realDirs[dir] = isReal
	}
	return isReal
}

// Lstat describes the file at a path, if there is one.
func (w *Inspector) Lstat(path string) (sys.Info, bool) {
	if dir, _ := pattern.SplitDir(path); !w.isRealDir(dir) {
		return sys.Info{}, false
	}
	info, err := sys.Lstat(w.r.Abs(path))
	if err != nil && err != sys.ENOENT && err != sys.ENOTDIR {
		fail.Fatalf("unable to stat '%s': %v", path, err)
	}
	return info, err == nil
}

// Occupant returns what is at a path, or the file that stands in the place of one of its folders, or "".
func (w *Inspector) Occupant(path string) (string, sys.Info) {
	for end := range len(path) + 1 {
		if end < len(path) && path[end] != '/' {
			continue
		}
		if info, exists := w.Lstat(path[:end]); exists && (end == len(path) || !info.Mode.IsDir()) {
			return path[:end], info
		}
	}
	return "", sys.Info{}
}

// modeOf returns the mode that a file would be added with, given the one that it has in the index, or 0.
func (w *Inspector) modeOf(info sys.Info, staged gitobject.Mode) gitobject.Mode {
	switch {
	case info.Mode.IsSymlink():
		return gitobject.ModeLink
	case info.Mode.IsDir():
		return gitobject.ModeSubmodule
	case !info.Mode.IsRegular():
		return 0
	case (staged == gitobject.ModeLink && !w.hasLinks) || (staged.IsFile() && !w.trustModes):
		return staged
	case !w.trustModes:
		return gitobject.ModeFile
	}
	return gitobject.Mode(info.Mode).Canonical()
}

func statOf(info sys.Info) index.Stat {
	return index.Stat{Changed: index.StampOf(info.Ctime), Modified: index.StampOf(info.Mtime), Size: uint32(info.Size)}
}

// looksUnchanged trusts a size and a time that are older than the index. The host's files come without
// the time of their last change. One that has it was moved or given its time in the sandbox.
func (w *Inspector) looksUnchanged(e *index.Entry, info sys.Info) bool {
	now := statOf(info)
	return now.Modified == e.Stat.Modified && now.Size == e.Stat.Size && e.Stat != index.Stat{} &&
		(now.Changed == now.Modified || now.Changed == e.Stat.Changed) && now.Modified.Before(w.r.Index().Written)
}

// File is what the work tree has at a path.
type File struct {
	Mode gitobject.Mode // 0 if there is nothing that git could track
	ID   gitobject.ID
	// Modified and Untracked tell of changes inside a submodule.
	Modified, Untracked bool

	stat index.Stat
}

// Matches reports whether the file has an entry's content and mode.
func (f File) Matches(e *index.Entry) bool { return f.ID == e.ID && f.Mode == e.Mode }

// Entry returns an entry of the index for the file.
func (f File) Entry(path string) *index.Entry {
	return &index.Entry{Path: path, ID: f.ID, Mode: f.Mode, Stat: f.stat, Checked: true}
}

// Look returns what the work tree has for an entry. A hidden file counts as unchanged.
func (w *Inspector) Look(e *index.Entry) File {
	unchanged := File{Mode: e.Mode, ID: e.ID, stat: e.Stat}
	if e.AssumeUnchanged || e.SkipWorktree {
		return unchanged
	}
	info, exists := w.Lstat(e.Path)
	if !exists {
		if e.Mode != 0 && w.r.Hidden(e.Path) {
			return unchanged
		}
		return File{}
	}
	f := File{Mode: w.modeOf(info, e.Mode), ID: e.ID, stat: statOf(info)}
	switch {
	case f.Mode == 0:
		return File{}
	case f.Mode == gitobject.ModeSubmodule:
		return w.lookAtSubmodule(e)
	case e.IntentToAdd || e.Stage != 0 || f.Mode.Type() != e.Mode.Type() || !w.looksUnchanged(e, info):
		f.ID = gitobject.Sum(gitobject.KindBlob, Read(w.r, e.Path))
		if f.Matches(e) {
			e.Stat, e.Checked = f.stat, true
		}
	}
	return f
}

func (w *Inspector) lookAtSubmodule(e *index.Entry) File {
	f := File{Mode: gitobject.ModeSubmodule, ID: e.ID}
	sub := w.r.Submodule(e.Path)
	if sub == nil || sub.Head() == nil {
		if e.Mode == gitobject.ModeSubmodule {
			return f // it is not checked out
		}
		return File{}
	}
	ignore := w.ignoredIn(e.Path)
	if ignore == "all" && e.Mode == gitobject.ModeSubmodule {
		return f
	}
	f.ID = sub.Head().ID
	if ignore == "dirty" {
		return f
	}
	inner, committed := Inspect(sub), sub.Flatten(sub.HeadTree(), pattern.Pathspec{})
	f.Modified = len(committed.Entries) != len(sub.Index().Entries)
	for i, staged := range sub.Index().Entries {
		f.Modified = f.Modified || !index.Same(staged, committed.Entries[i]) || !inner.Look(staged).Matches(staged)
	}
	if ignore != "untracked" && !w.SkipsUntracked {
		f.Untracked = len(List(sub, Listing{Ignorer: sub.Ignorer(), Folders: true}).Untracked) > 0
	}
	return f
}

func (w *Inspector) ignoredIn(path string) string {
	if w.IgnoreInSubmodules != "" {
		return w.IgnoreInSubmodules
	}
	config := append(repo.ConfigOf(repo.ReadText(w.r.Abs(".gitmodules")), "", ".gitmodules"), w.r.Config...)
	for _, name := range config.Subsections("submodule") {
		if config.Get("submodule."+name+".path") == path && config.Get("submodule."+name+".ignore") != "" {
			return config.Get("submodule." + name + ".ignore")
		}
	}
	return config.Get("diff.ignoresubmodules")
}

// Read returns the content of a file or a link as git would store it.
func Read(r *repo.Repo, path string) []byte {
	if target, err := sys.Readlink(r.Abs(path)); err == nil {
		return []byte(target)
	}
	data, err := sys.ReadFile(r.Abs(path))
	if err != nil {
		fail.Fatalf("unable to read '%s': %v", path, err)
	}
	return ToStored(r, path, data)
}

// Stage brings an index's entry for a path up to date with the work tree, and reports whether that changed it.
// Unless dry is set, it stores the content.
func (w *Inspector) Stage(x *index.Index, path string, dry bool) (changed, exists bool) {
	old := &index.Entry{Path: path}
	if stages := x.Stages(path); len(stages) > 0 {
		old = stages[0]
	}
	f := w.Look(old)
	changed = !f.Matches(old) || old.Stage != 0 || old.IntentToAdd
	switch {
	case dry || !changed:
	case f.Mode == 0:
		x.Remove(path)
	case !gitobject.SafePath(path):
		fail.Fatalf("invalid path '%s'", path)
	default:
		if f.Mode != gitobject.ModeSubmodule && (f.ID != old.ID || old.IntentToAdd || !w.r.Has(f.ID)) {
			RefuseFiltered(w.r, path)
			data := Read(w.r, path)
			if f.Mode.IsFile() {
				warnOfLineEnds(w.r, path, data)
			}
			f.ID = w.r.Store(gitobject.KindBlob, data)
		}
		x.Set(f.Entry(path))
	}
	return changed, f.Mode != 0
}

// Renormalize stages a file afresh, as if its line ends had never been committed otherwise.
func (w *Inspector) Renormalize(x *index.Index, path string, dry bool) {
	old := x.Find(path, 0)
	if info, _ := w.Lstat(path); dry || !info.Mode.IsRegular() || old == nil || !old.Mode.IsFile() {
		return
	}
	RefuseFiltered(w.r, path)
	x.Set(&index.Entry{Path: path, Mode: old.Mode, ID: gitobject.EmptyBlob})
	x.Set(&index.Entry{Path: path, Mode: old.Mode, ID: w.r.Store(gitobject.KindBlob, Read(w.r, path))})
}
