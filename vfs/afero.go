package vfs

import (
	"errors"
	"io/fs"
	"path"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/openflag"
	"github.com/spf13/afero"
)

var (
	_ afero.Fs        = (*FS)(nil)
	_ afero.Symlinker = (*FS)(nil)
)

// Name names the kind of filesystem.
func (f *FS) Name() string { return "leash overlay" }

// Open opens a file or a folder for reading.
func (f *FS) Open(name string) (afero.File, error) { return f.OpenFile(name, openflag.ReadOnly, 0) }

// Create makes or empties a file, and opens it for reading and writing.
func (f *FS) Create(name string) (afero.File, error) {
	return f.OpenFile(name, openflag.ReadWrite|openflag.Create|openflag.Truncate, 0o644)
}

// OpenFile is os.OpenFile without a umask.
func (f *FS) OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error) {
	file, err := f.OpenHandle(name, flag, perm)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Stat describes a file, following symbolic links.
func (f *FS) Stat(name string) (fs.FileInfo, error) { return f.stat(name, true) }

// LstatIfPossible describes a file, or the link itself if name is one.
func (f *FS) LstatIfPossible(name string) (fs.FileInfo, bool, error) {
	info, err := f.stat(name, false)
	return info, true, err
}

func (f *FS) stat(name string, follow bool) (fs.FileInfo, error) {
	info, err := f.Info(name, follow)
	if err != nil {
		return nil, err
	}
	return fileInfo{path.Base(name), info}, nil
}

// SymlinkIfPossible is Symlink under afero's name.
func (f *FS) SymlinkIfPossible(target, name string) error { return f.Symlink(target, name) }

// ReadlinkIfPossible is Readlink under afero's name.
func (f *FS) ReadlinkIfPossible(name string) (string, error) { return f.Readlink(name) }

// MkdirAll makes a folder and any that are missing above it.
func (f *FS) MkdirAll(name string, perm fs.FileMode) error {
	err := f.Mkdir(name, perm)
	if parent := path.Dir(path.Clean(name)); errors.Is(err, errno.ENOENT) && name != "" && parent != name {
		err = f.MkdirAll(parent, perm)
		if err == nil {
			err = f.Mkdir(name, perm)
		}
	}
	if info, statErr := f.Info(name, true); err != nil && statErr == nil && info.Mode.IsDir() {
		return nil
	}
	return err
}

// Remove removes a file or an empty folder.
func (f *FS) Remove(name string) error {
	if err := f.Unlink(name); !errors.Is(err, errno.EISDIR) {
		return err
	}
	return f.Rmdir(name)
}

// RemoveAll removes a file, or a folder and all that it holds. A missing one is no error.
func (f *FS) RemoveAll(name string) error {
	info, err := f.Info(name, false)
	switch {
	case errors.Is(err, errno.ENOENT):
		return nil
	case err != nil:
		return err
	case info.Mode.IsDir():
		return f.removeTree(name)
	}
	return f.Unlink(name)
}

func (f *FS) removeTree(dir string) error {
	entries, err := f.Entries(dir)
	for _, e := range entries {
		name := dir + "/" + e.Name
		if stop := f.interrupted(); stop != nil {
			return pathError("remove", name, stop)
		}
		if e.Type.IsDir() {
			err = errors.Join(err, f.removeTree(name))
		} else {
			err = errors.Join(err, f.unlink(name, false))
		}
	}
	if err != nil {
		return err
	}
	return f.Rmdir(dir)
}

// Chown fails with EPERM: every file belongs to the one user.
func (f *FS) Chown(name string, _, _ int) error { return pathError("chown", name, errno.EPERM) }
