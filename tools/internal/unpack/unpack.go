// Package unpack creates files under a directory from names that cannot be trusted.
//
// Nothing is made, linked to or changed through a symbolic link that leads out
// of the directory, whoever made the link, and a name's last component is
// replaced rather than followed.
package unpack

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// ErrEscapes is returned for a name that leads out of the target.
var ErrEscapes = errors.New("path leads outside the target directory")

// Target is a directory to extract into. Names are relative to the working directory.
type Target struct {
	root    string
	checked string // the last parent that was found inside
	dirs    []directory
}

// Stamp is a file's permissions and modification time, which may be [sys.KeepTime].
type Stamp struct {
	Perm  sys.Mode
	Mtime int64
	// Atime is left alone if it is 0.
	Atime int64
}

type directory struct {
	name string
	Stamp
}

// Into returns the target for a directory.
func Into(dir string) (*Target, error) {
	root, err := paths.Resolve(dir, paths.All, true)
	return &Target{root: root}, err
}

func (t *Target) contains(dir string) error {
	resolved, err := paths.Resolve(dir, paths.None, true)
	if err == nil && !paths.Within(resolved, t.root) {
		return ErrEscapes
	}
	return err
}

// prepare makes the directories that lead to name.
func (t *Target) prepare(name string) error {
	parent := paths.Dir(name)
	if parent == t.checked {
		return nil
	}
	if err := t.contains(parent); err != nil {
		return err
	}
	for _, dir := range paths.Prefixes(name) {
		if _, err := sys.Lstat(dir); err == nil {
			continue
		}
		// A link may lead out and a later one back in, so each new directory is checked.
		if err := t.contains(dir); err != nil {
			return err
		} else if err := sys.Mkdir(dir, 0o777); err != nil {
			return err
		}
	}
	t.checked = parent
	return nil
}

// place runs create for name. What is there already goes only once its successor is whole.
func (t *Target) place(name string, create func(name string) error) error {
	if err := t.prepare(name); err != nil {
		return err
	}
	old, err := sys.Lstat(name)
	if err != nil {
		return create(name)
	}
	t.checked = ""
	draft := paths.Join(paths.Dir(name), ".unpack"+paths.RandomLetters(8))
	if err := create(draft); err != nil {
		return err
	}
	defer func() { _ = sys.Unlink(draft) }() // it is gone unless the rename failed or had nothing to do
	if old.Mode.IsDir() && sys.Rmdir(name) != nil {
		return sys.EEXIST
	}
	return sys.Rename(draft, name)
}

// Write makes a new file from what fill writes, and removes it if that fails.
func Write(name string, stamp Stamp, fill func(io.Writer) error) error {
	f, err := sys.OpenFile(name, sys.WriteOnly|sys.Creat|sys.Excl, 0o600)
	if err != nil {
		return err
	}
	err = fill(f)
	f.Release()
	if err == nil {
		err = stamp.apply(name)
	}
	if err != nil {
		_ = sys.Unlink(name) // the first error is the one to report
	}
	return err
}

func (s Stamp) apply(name string) error {
	return cmp.Or(sys.Chmod(name, s.Perm), sys.SetTimes(name, cmp.Or(s.Atime, sys.KeepTime), s.Mtime, false))
}

// File makes or replaces a regular file.
func (t *Target) File(name string, stamp Stamp, fill func(io.Writer) error) error {
	return t.place(name, func(name string) error { return Write(name, stamp, fill) })
}

// Pipe makes a named pipe.
func (t *Target) Pipe(name string, stamp Stamp) error {
	return t.place(name, func(name string) error {
		if err := sys.Mkfifo(name, 0o600); err != nil {
			return err
		}
		return stamp.apply(name)
	})
}

// Symlink makes a symbolic link. It may point anywhere, as nothing is written through it.
func (t *Target) Symlink(name, text string, mtime int64) error {
	defer func() { t.checked = "" }()
	return t.place(name, func(name string) error {
		if err := sys.Symlink(text, name); err != nil {
			return err
		}
		return sys.SetTimes(name, sys.KeepTime, mtime, false)
	})
}

// Link makes a hard link to a file inside the target.
func (t *Target) Link(name, existing string) error {
	defer func() { t.checked = "" }()
	if err := t.contains(paths.Dir(existing)); err != nil {
		return err
	}
	return t.place(name, func(name string) error { return sys.Link(existing, name) })
}

// Dir makes a directory, which gets its stamp from [Target.Finish].
func (t *Target) Dir(name string, stamp Stamp) error {
	info, err := sys.Lstat(name)
	if err != nil || !info.Mode.IsDir() {
		if err := t.prepare(name); err != nil {
			return err
		}
		if err == nil {
			t.checked = ""
			_ = sys.Unlink(name) // if it stays, Mkdir fails
		}
		if err := sys.Mkdir(name, 0o700); err != nil && (err != sys.EEXIST || paths.Base(name) != ".") {
			return err
		}
	}
	resolved, err := paths.Resolve(name, paths.All, true)
	if err != nil {
		return err
	} else if !paths.Within(resolved, t.root) {
		return ErrEscapes
	}
	t.dirs = append(t.dirs, directory{resolved, stamp})
	return nil
}

// Finish stamps the directories, now that their content no longer changes.
func (t *Target) Finish(failed func(name string, err error)) {
	for _, dir := range slices.Backward(t.dirs) {
		if info, err := sys.Lstat(dir.name); err != nil || !info.Mode.IsDir() || t.contains(dir.name) != nil {
			continue // a later entry took its place
		}
		if err := dir.apply(dir.name); err != nil {
			failed(dir.name, err)
		}
	}
	t.dirs = nil
}
