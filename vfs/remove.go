package vfs

import "github.com/leash/leash/internal/errno"

// Unlink removes anything but a folder. A file that is open lives on without a name.
func (f *FS) Unlink(name string) error { return f.unlink(name, true) }

// unlink keeps a small file's content, if keep is set, so that a diff can show it even after the source has changed.
func (f *FS) unlink(name string, keep bool) error {
	return f.locked("unlink", name, func() error {
		at, wantsDir, err := f.resolve(name, false)
		switch {
		case err != nil:
			return err
		case at.node == nil:
			return errno.ENOENT
		case at.node.dir != nil:
			return errno.EISDIR
		case wantsDir:
			return errno.ENOTDIR
		}
		if err := mayChange(at.parent); err != nil {
			return err
		}
		f.remove(at, keep)
		return nil
	})
}

// Rmdir removes an empty folder.
func (f *FS) Rmdir(name string) error {
	return f.locked("rmdir", name, func() error {
		at, _, err := f.resolve(name, false)
		switch {
		case err != nil:
			return err
		case at.node == nil:
			return errno.ENOENT
		case at.name == ".":
			return errno.EINVAL
		case at.name == "..":
			return errno.ENOTEMPTY
		}
		if err := mayChange(at.parent); err != nil {
			return err
		}
		if err := f.removableFolder(at.node); err != nil {
			return err
		}
		f.remove(at, false)
		return nil
	})
}

func (f *FS) removableFolder(n *node) error {
	switch {
	case n.dir == nil:
		return errno.ENOTDIR
	case n == f.root || n.isMountPoint():
		return errno.EBUSY
	}
	entries, err := f.list(n)
	if len(entries) > 0 {
		return errno.ENOTEMPTY
	}
	return err
}

func (f *FS) remove(at place, keep bool) {
	n := at.node
	f.journal.noteNames(n)
	f.vacate(at)
	if !n.owned && (n.isSymlink() || (keep && n.mode.IsRegular() && f.mayKeep.spend(n.sourceSize))) {
		f.keepBase(at.mount(), at.path())
	}
	f.dropName(at)
	f.modify(at.parent)
}

// vacate takes a node out of its folder, and leaves the source's entry masked.
func (f *FS) vacate(at place) {
	name, m := at.path(), at.mount()
	f.take(at)
	masks := m != nil && m.taken[name].base.Exists
	if !masks {
		f.dropTaken(m, name)
		f.journal.noteGone(name)
	}
	detach(at)
}

// dropName gives back what a name that is gone counted against the quota.
func (f *FS) dropName(at place) {
	n := at.node
	if n.owned {
		f.used -= nameCost(at.path())
	}
	n.links--
	if n.dir != nil {
		n.links, n.dir.merged = 0, false
	}
	f.collect(n)
}

// collect frees a node's bytes once it has neither a name nor a handle.
func (f *FS) collect(n *node) {
	if n.links == 0 && n.opens == 0 {
		f.used -= n.held()
	}
}
