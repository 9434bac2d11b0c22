package vfs

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/hostpath"
	"github.com/spf13/afero"
)

// HostDir is a folder of the host as an afero.Fs, for use as a mount's source.
//
// It follows no symbolic link in any component, opens only regular files and
// folders, and knows each file by its exact name alone, even where the host
// ignores case. It does not guard against hard links or bind mounts, which
// the host's own user placed in the folder.
type HostDir struct {
	handles
	canonical string
}

var (
	_ afero.Fs        = (*HostDir)(nil)
	_ afero.Symlinker = (*HostDir)(nil)
)

// OpenHostDir opens a folder of the host. Close it when no mount uses it any more.
func OpenHostDir(dir string) (*HostDir, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return newHostDir(osFolder{root}), nil
}

func newHostDir(root hostFolder) *HostDir {
	return &HostDir{handles{root: root, foldsCase: foldsCase(root)}, hostpath.Canonical(root.Name())}
}

// holds returns a path of the host, absolute or from this folder, as it is from this folder, if it lies inside.
func (h *HostDir) holds(name string) (relative string, inside bool) {
	if !filepath.IsAbs(name) {
		name = h.canonical + "/" + name
	}
	return hostpath.Within(h.canonical, hostpath.Canonical(name))
}

func (h *HostDir) fullPath() string { return filepath.ToSlash(h.canonical) }

func isAbsoluteOnHost(name string) bool { return filepath.IsAbs(name) }

// Close closes the folder.
func (h *HostDir) Close() error {
	h.dropHandles()
	return h.root.Close()
}

// Name returns the folder's path on the host.
func (h *HostDir) Name() string { return h.root.Name() }

// LstatIfPossible describes an entry.
func (h *HostDir) LstatIfPossible(name string) (info fs.FileInfo, _ bool, err error) {
	err = h.in(name, func(dir *folder, base string) error {
		info, err = h.lstat(dir, base)
		return err
	})
	if err != nil {
		return nil, true, err
	}
	return withPortableMode(info), true, nil
}

// Stat is LstatIfPossible: no link is followed.
func (h *HostDir) Stat(name string) (fs.FileInfo, error) {
	info, _, err := h.LstatIfPossible(name)
	return info, err
}

// ReadlinkIfPossible returns the text of a symbolic link, with forward slashes.
func (h *HostDir) ReadlinkIfPossible(name string) (target string, err error) {
	err = h.existing(name, func(dir *folder, base string, info fs.FileInfo) error {
		target, err = dir.Readlink(base)
		if err == nil && isJunction(info.Mode()) {
			// A junction is always absolute, which means nothing in the sandbox.
			if inner, inside := h.holds(target); inside {
				target, err = filepath.Rel(filepath.Dir(strings.TrimLeft(name, "/")), inner)
			}
		}
		return err
	})
	return filepath.ToSlash(target), err
}

// Open opens a regular file or a folder for reading.
func (h *HostDir) Open(name string) (afero.File, error) { return h.OpenFile(name, os.O_RDONLY, 0) }

// Create makes a file that does not exist yet.
func (h *HostDir) Create(name string) (afero.File, error) {
	return h.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
}

// OpenFile opens an existing file for reading, or makes a new one with O_EXCL.
// Files are replaced by renaming, never written in place.
func (h *HostDir) OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error) {
	var file *os.File
	var err error
	switch {
	case flag == os.O_RDONLY:
		err = h.existing(name, func(dir *folder, base string, info fs.FileInfo) error {
			file, err = openVerified(dir, base, info)
			return err
		})
	case flag&os.O_CREATE != 0 && flag&os.O_EXCL != 0:
		err = h.changing(name, func(dir *folder, base string) error {
			file, err = dir.OpenFile(base, flag, perm)
			return err
		})
	default:
		err = pathError("open", name, errno.ENOTSUP)
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}

// openVerified opens what info describes, and fails if something else was swapped in since.
func openVerified(dir hostFolder, base string, info fs.FileInfo) (*os.File, error) {
	if !info.Mode().IsRegular() && !info.IsDir() {
		return nil, errno.ENXIO
	}
	file, err := dir.OpenFile(base, os.O_RDONLY|nonBlocking, 0)
	if err != nil {
		return nil, err
	}
	if opened, err := file.Stat(); err != nil || !os.SameFile(info, opened) || opened.Mode().Type() != info.Mode().Type() {
		return nil, errors.Join(errno.EAGAIN, file.Close())
	}
	if info.IsDir() {
		return forListing(file)
	}
	return file, nil
}

// Mkdir makes a folder.
func (h *HostDir) Mkdir(name string, perm fs.FileMode) error {
	return h.changing(name, func(dir *folder, base string) error { return dir.Mkdir(base, perm) })
}

// SymlinkIfPossible makes a symbolic link.
func (h *HostDir) SymlinkIfPossible(target, name string) error {
	return h.changing(name, func(dir *folder, base string) error { return dir.Symlink(filepath.FromSlash(target), base) })
}

// Remove removes a file, a link or an empty folder.
func (h *HostDir) Remove(name string) error {
	h.dropHandle(path.Clean(strings.TrimLeft(name, "/")))
	return h.changing(name, func(dir *folder, base string) error { return dir.Remove(base) })
}

// Rename renames an entry within its folder.
func (h *HostDir) Rename(oldName, newName string) error {
	if path.Dir(oldName) != path.Dir(newName) {
		return pathError("rename", oldName, errno.EXDEV)
	}
	return h.changing(newName, func(dir *folder, base string) error {
		return replace(dir, path.Base(oldName), base)
	})
}

// link gives a regular file a second name, in any folder.
func (h *HostDir) link(existing, name string) error {
	original, err := h.Stat(existing)
	if err != nil {
		return err
	}
	// This follows links that are swapped in on the way, so the result is checked.
	err = h.changing(name, func(*folder, string) error { return h.root.Link(existing, name) })
	if err != nil {
		return err
	}
	made, err := h.Stat(name)
	if err != nil || !os.SameFile(nativeInfo(original), nativeInfo(made)) {
		return errors.Join(errno.EAGAIN, h.root.Remove(name))
	}
	return nil
}

// keepAttributes gives a new file what an original has besides its content and mode: its owner, ACL and extended attributes.
func (h *HostDir) keepAttributes(original, replacement string) error {
	from, err := h.Open(original)
	if errors.Is(err, fs.ErrPermission) {
		return hostProblem("its ACL and extended attributes cannot be read, so they could not be kept")
	} else if err != nil {
		return err
	}
	to, err := h.Open(replacement)
	if err != nil {
		return errors.Join(err, from.Close())
	}
	if err := copyAttributes(from.(*os.File), to.(*os.File)); err != nil {
		_, _ = from.Close(), to.Close() // neither was written through
		return hostProblem("its ACL or extended attributes cannot be kept: " + errno.Text(err))
	}
	return errors.Join(from.Close(), to.Close())
}

// Chmod sets the permissions of a regular file or a folder.
func (h *HostDir) Chmod(name string, mode fs.FileMode) error {
	return h.existing(name, func(dir *folder, base string, info fs.FileInfo) error {
		return chmodVerified(dir, base, info, mode)
	})
}

// MkdirAll is not supported: applying changes makes folders one by one.
func (h *HostDir) MkdirAll(name string, _ fs.FileMode) error {
	return pathError("mkdirall", name, errno.ENOTSUP)
}

// RemoveAll is not supported: applying changes deletes only entries that were seen.
func (h *HostDir) RemoveAll(name string) error { return pathError("removeall", name, errno.ENOTSUP) }

// Chown is not supported.
func (h *HostDir) Chown(name string, _, _ int) error { return pathError("chown", name, errno.ENOTSUP) }

// Chtimes sets the times of a regular file.
func (h *HostDir) Chtimes(name string, accessed, modified time.Time) error {
	return h.existing(name, func(dir *folder, base string, info fs.FileInfo) error {
		if !info.Mode().IsRegular() {
			return errno.ENOTSUP
		}
		return dir.Chtimes(base, accessed, modified)
	})
}
