package vfs

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/leash/leash/internal/errno"
	"math/rand/v2"
)

// mayChange checks that entries can be added to or removed from a folder.
func mayChange(dir *node) error {
	if err := dir.dir.mount.writable(); err != nil {
		return err
	}
	if dir.mode&mayWrite == 0 {
		return errno.EACCES
	}
	return nil
}

// vacant resolves a name that is to be made.
func (f *FS) vacant(name string, forDir bool) (place, error) {
	at, wantsDir, err := f.resolve(name, false)
	switch {
	case err != nil:
		return at, err
	case at.node != nil:
		return at, errno.EEXIST
	case wantsDir && !forDir:
		return at, errno.ENOENT
	}
	return at, mayChange(at.parent)
}

// create puts a node at a vacant place, and charges for the name and extra bytes.
func (f *FS) create(at place, n *node, extra int64) error {
	if err := f.charge(nameCost(at.path()) + extra); err != nil {
		return err
	}
	f.insert(at, n)
	f.modify(at.parent)
	return nil
}

func (f *FS) insert(at place, n *node) {
	f.take(at)
	if n.data != nil || n.origin != nil || n.isSymlink() {
		f.keepBase(at.mount(), at.path())
	}
	attach(at, n)
	f.touch(n)
}

// Mkdir makes a folder.
func (f *FS) Mkdir(name string, perm fs.FileMode) error {
	return f.locked("mkdir", name, func() error {
		at, err := f.vacant(name, true)
		if err != nil {
			return err
		}
		return f.create(at, f.newNode(fs.ModeDir|perm&permBits), 0)
	})
}

// Mkfifo makes a named pipe. It is only a name for a sandbox's processes to meet at: opening
// it here is ENOTSUP, and [FS.Changes], apply and [FS.Save] take it for absent.
func (f *FS) Mkfifo(name string, perm fs.FileMode) error {
	return f.locked("mkfifo", name, func() error {
		at, err := f.vacant(name, false)
		if err != nil {
			return err
		}
		return f.create(at, f.newNode(fs.ModeNamedPipe|perm&permBits), 0)
	})
}

// Symlink makes a symbolic link that holds target.
func (f *FS) Symlink(target, name string) error {
	return f.locked("symlink", name, func() error {
		switch {
		case target == "":
			return errno.ENOENT
		case len(target) > maxPath:
			return errno.ENAMETOOLONG
		case strings.IndexByte(target, 0) >= 0:
			return errno.EINVAL
		}
		at, err := f.vacant(name, false)
		if err != nil {
			return err
		}
		n := f.newNode(fs.ModeSymlink | fs.ModePerm)
		n.target = target
		return f.create(at, n, n.held())
	})
}

// Link makes a hard link, to the link itself if existing is a symbolic one.
func (f *FS) Link(existing, name string) error {
	return f.locked("link", name, func() error {
		from, err := f.existing(existing, false)
		if err != nil {
			return err
		}
		to, err := f.vacant(name, false)
		switch {
		case err != nil:
			return err
		case from.node.dir != nil:
			return errno.EPERM
		case from.mount().writable() != nil:
			return errno.EXDEV
		}
		if err := f.copyUp(from); err != nil {
			return err
		}
		if err := errors.Join(f.pinIfVolatile(from.node, from), f.pinIfVolatile(from.node, to)); err != nil {
			return err
		}
		if err := f.create(to, from.node, 0); err != nil {
			return err
		}
		from.node.links++
		if from.node.linkID == 0 {
			from.node.linkID = newLinkID()
		}
		return nil
	})
}

// newLinkID returns a number that no other process that shares a state file has used.
func newLinkID() uint64 { return rand.Uint64() | 1 }
