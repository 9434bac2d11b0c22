package worktree

import (
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/sys"
)

// Checkout writes an entry's file in the place of whatever is there, and returns the entry with its new
// stat. A hidden file is left alone, since its content would then be there to read.
func Checkout(r *repo.Repo, e *index.Entry) *index.Entry {
	written := &index.Entry{Path: e.Path, ID: e.ID, Mode: e.Mode, SkipWorktree: e.SkipWorktree}
	switch {
	case e.SkipWorktree:
	case r.Withholds(e.Path, e.ID):
		_ = sys.Unlink(r.Abs(e.Path)) // only a file that the sandbox put in its place can go
	case e.Mode == gitobject.ModeSubmodule:
		makeWay(r, e.Path+"/")
	default:
		RefuseFiltered(r, e.Path)
		written.Stat, written.Checked = Write(r, e.Path, e.Mode, r.Blob(e.ID)), true
	}
	return written
}

// Write puts content in its stored form at a path, in the place of whatever is there.
func Write(r *repo.Repo, path string, mode gitobject.Mode, data []byte) index.Stat {
	makeWay(r, path)
	name := r.Abs(path)
	if mode != gitobject.ModeLink {
		data = ToWorking(r, path, data)
	}
	err := put(name, mode, data, r.Config.Bool("core.symlinks", true))
	var info sys.Info
	if err == nil {
		info, err = sys.Lstat(name)
	}
	if err != nil {
		fail.Fatalf("unable to write file '%s': %v", path, err)
	}
	return statOf(info)
}

// put makes a file or a link. A file that is there keeps those of its permissions that git does not know of.
func put(name string, mode gitobject.Mode, data []byte, hasLinks bool) error {
	const executeBits, ownerWrites, ownerExecutes = 0o111, 0o200, 0o100
	isLink, executable := mode == gitobject.ModeLink && hasLinks, mode == gitobject.ModeExecutable
	old, err := sys.Lstat(name)
	overwritable := old.Mode.IsRegular() && old.Links <= 1 && old.Mode&ownerWrites != 0
	if err == nil && (isLink || !overwritable || executable != (old.Mode&ownerExecutes != 0)) {
		if err := RemoveAll(name); err != nil {
			return err
		}
	}
	if isLink {
		return sys.Symlink(string(data), name)
	}
	perm := sys.Mode(0o666)
	if executable {
		perm |= executeBits
	}
	f, err := sys.OpenFile(name, sys.WriteOnly|sys.Creat|sys.Trunc, perm)
	if err != nil {
		return err
	}
	defer f.Release()
	_, err = f.Write(data)
	return err
}

// makeWay makes the folders above a path, in the place of any file or link, so that no write goes through one.
func makeWay(r *repo.Repo, path string) {
	if !gitobject.SafePath(strings.TrimSuffix(path, "/")) {
		fail.Fatalf("invalid path '%s'", path)
	}
	for i := range len(path) {
		if path[i] != '/' {
			continue
		}
		name := r.Abs(path[:i])
		info, err := sys.Lstat(name)
		if err == nil && info.Mode.IsDir() {
			continue
		}
		_ = sys.Unlink(name) // if something stays in the way, Mkdir says so
		if err := sys.Mkdir(name, 0o777); err != nil {
			fail.Fatalf("cannot create directory at '%s': %v", path[:i], err)
		}
	}
}

// RemoveAll removes a file, or a folder with all in it.
func RemoveAll(name string) error {
	if info, err := sys.Lstat(name); err != nil || !info.Mode.IsDir() {
		return sys.Unlink(name)
	}
	entries, err := sys.ReadDir(name)
	for _, e := range entries {
		if err == nil {
			err = RemoveAll(name + "/" + e.Name)
		}
	}
	if err != nil {
		return err
	}
	return sys.Rmdir(name)
}

// Remove deletes a tracked file, and the folders that this leaves empty, but for the current one.
func Remove(r *repo.Repo, path string) {
	if !gitobject.SafePath(path) {
		fail.Fatalf("invalid path '%s'", path)
	}
	info, exists := Inspect(r).Lstat(path)
	if exists && info.Mode.IsDir() {
		_ = sys.Rmdir(r.Abs(path)) // a submodule's files stay
	} else if exists {
		if err := sys.Unlink(r.Abs(path)); err != nil {
			fail.Fatalf("unable to unlink '%s': %v", path, err)
		}
	}
	dir, _ := pattern.SplitDir(path)
	for dir != "" && dir != r.Prefix && sys.Rmdir(r.Abs(dir[:len(dir)-1])) == nil {
		dir = pattern.Parent(dir)
	}
}
