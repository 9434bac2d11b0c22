// Package rewrite replaces a file's content all at once, so that an edit that
// fails leaves the file whole.
package rewrite

import (
	"errors"

	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// errNotRegular is returned for a directory or a device.
var errNotRegular = errors.New("not a regular file")

// File is a file whose new content is being written.
type File struct {
	Name   string   // the file that will be replaced
	Output sys.File // takes the new content
	draft  string
}

// Begin starts an empty draft beside the file, with the same permissions.
// Unless followLinks is set, a symbolic link is itself replaced.
func Begin(name string, followLinks bool) (*File, error) {
	info, err := sys.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode.IsRegular() {
		return nil, errNotRegular
	}
	if followLinks {
		name, err = paths.Resolve(name, paths.All, true)
		if err != nil {
			return nil, err
		}
	}
	f := &File{Name: name, draft: paths.Join(paths.Dir(name), "edit"+paths.RandomLetters(8))}
	f.Output, err = sys.OpenFile(f.draft, sys.WriteOnly|sys.Creat|sys.Excl, 0o600)
	if err != nil {
		return nil, err
	}
	if err := sys.Chmod(f.draft, info.Mode.Perm()); err != nil {
		f.Abandon()
		return nil, err
	}
	return f, nil
}

// Commit puts the draft in the file's place, after moving the file to backup
// unless that is empty. If it fails, call Abandon.
func (f *File) Commit(backup string) error {
	if backup != "" {
		if err := sys.Rename(f.Name, backup); err != nil {
			return err
		}
	}
	err := sys.Rename(f.draft, f.Name)
	if err == nil {
		f.Output.Release()
	} else if backup != "" {
		_ = sys.Rename(backup, f.Name) // failing that, the content is safe in the backup
	}
	return err
}

// Abandon removes the draft.
func (f *File) Abandon() {
	f.Output.Release()
	_ = sys.Unlink(f.draft) // the error that led here is the one to report
}
