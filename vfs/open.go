package vfs

import (
	"io/fs"

	"context"
	"github.com/leash/leash/internal/content"
	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/openflag"
)

// maxOpenSources keeps one overlay from using up the descriptors of the whole process.
const maxOpenSources = 2048

// OpenHandle is OpenFile that returns the concrete type.
func (f *FS) OpenHandle(name string, flag int, perm fs.FileMode) (file *File, err error) {
	err = f.locked("open", name, func() error {
		creates := flag&openflag.Create != 0
		exclusive := creates && flag&openflag.Exclusive != 0
		at, wantsDir, err := f.resolve(name, !exclusive)
		switch {
		case err != nil:
			return err
		case creates && wantsDir:
			return errno.EISDIR
		case at.node == nil && !creates:
			f.noteAbsent(at, flag)
			return errno.ENOENT
		case at.node == nil:
			file, err = f.createFile(at, name, flag, perm)
			return err
		case exclusive:
			return errno.EEXIST
		case wantsDir && at.node.dir == nil:
			return errno.ENOTDIR
		}
		file, err = f.open(at, name, flag)
		return err
	})
	return file, err
}

func (f *FS) createFile(at place, name string, flag int, perm fs.FileMode) (*File, error) {
	if err := mayChange(at.parent); err != nil {
		return nil, err
	}
	n := f.newNode(perm & permBits)
	if err := f.create(at, n, 0); err != nil {
		return nil, err
	}
	at.node = n
	return f.newFile(at, name, flag), nil
}

func (f *FS) newFile(at place, name string, flag int) *File {
	at.node.opens++
	return &File{fs: f.WithContext(context.Background()), at: at, name: name, flag: flag}
}

func reads(flag int) bool  { return flag&openflag.WriteOnly == 0 }
func writes(flag int) bool { return flag&(openflag.WriteOnly|openflag.ReadWrite) != 0 }

func mayOpen(at place, flag int) error {
	n := at.node
	switch {
	case n.dir != nil && (writes(flag) || flag&openflag.Create != 0):
		return errno.EISDIR
	case n.dir == nil && !n.mode.IsRegular() && !n.isPipe():
		return errno.ENXIO // a source's FIFO or device is never opened
	case writes(flag) && at.mount().writable() != nil:
		return errno.EROFS
	case writes(flag) && n.mode&mayWrite == 0, reads(flag) && n.mode&mayRead == 0:
		return errno.EACCES
	case n.isPipe():
		return errno.ENOTSUP
	}
	return nil
}

func (f *FS) open(at place, name string, flag int) (*File, error) {
	if err := mayOpen(at, flag); err != nil {
		return nil, err
	}
	n := at.node
	if writes(flag) {
		if err := f.prepareToWrite(at, flag&openflag.Truncate != 0); err != nil {
			return nil, err
		}
	}
	if n.dir != nil || n.data != nil {
		return f.newFile(at, name, flag), nil
	}
	if f.openSources == maxOpenSources {
		return nil, errno.EMFILE
	}
	source, sourcePath, err := openBorrowed(at)
	if err != nil {
		return nil, err
	}
	if !n.owned {
		f.noteRead(at, flag)
		// Others who open this name must find the same node, to share a later copy-up.
		at.parent.dir.put(at.name, n)
	}
	file := f.newFile(at, name, flag)
	file.source, file.sourcePath = source, sourcePath
	f.openSources++
	return file, nil
}

func (f *FS) prepareToWrite(at place, truncate bool) error {
	if !truncate {
		return f.copyUp(at)
	}
	if err := f.own(at); err != nil {
		return err
	}
	n := at.node
	f.modify(n)
	if n.isBorrowed() {
		f.keepBase(at.mount(), at.path())
		f.keepOrigin(n)
	}
	f.used -= n.held()
	n.data = &content.Content{}
	return nil
}

// Reopen opens the same file again with an offset of its own, as /dev/fd/N does.
func (h *File) Reopen(flag int) (file *File, err error) {
	err = h.fs.locked("open", h.name, func() (err error) {
		n := h.at.node
		if h.closed.Load() || (n.links == 0 && n.data == nil) {
			return errno.ENOENT
		}
		at := h.at
		if len(n.paths) > 0 {
			at = h.fs.cached(n.paths[0]) // it may have moved
		}
		file, err = h.fs.open(at, h.name, flag|openflag.Unnamed)
		return err
	})
	return file, err
}
