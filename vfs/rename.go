package vfs

import (
	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/record"
)

// Rename is rename(2), and works across mounts. Within a mount it copies no
// folder's contents. What leaves its mount is copied, and has to fit the quota.
func (f *FS) Rename(oldName, newName string) error {
	return f.locked("rename", oldName, func() error {
		from, fromWantsDir, err := f.resolve(oldName, false)
		if err != nil {
			return err
		}
		to, toWantsDir, err := f.resolve(newName, false)
		switch {
		case err != nil:
			return err
		case from.isAlias() || to.isAlias():
			return errno.EBUSY
		case from.node == nil:
			return errno.ENOENT
		case from.node.dir == nil && (fromWantsDir || toWantsDir):
			return errno.ENOTDIR
		case from.node == to.node || from.path() == to.path():
			return nil
		}
		if err := f.mayRename(from, to); err != nil {
			return err
		}
		if err := f.prepareToMove(from, to); err != nil {
			return err
		}
		var replacedOrigin *record.Origin
		if to.node != nil {
			replacedOrigin = to.node.origin
			f.keepOrigin(to.node)
			f.remove(to, false)
		}
		f.move(from, place{to.parent, to.name, nil})
		// Editors replace a file by a new one, which is still that half of a move.
		if n := from.node; n.origin == nil && n.data != nil {
			n.origin = replacedOrigin
		}
		f.modify(from.parent)
		f.modify(to.parent)
		return nil
	})
}

func (f *FS) mayRename(from, to place) error {
	switch {
	case within(to.path(), from.path()):
		return errno.EINVAL
	case within(from.path(), to.path()):
		return errno.ENOTEMPTY
	case f.holdsMount(from.path()):
		return errno.EBUSY
	}
	for _, dir := range [...]*node{from.parent, to.parent} {
		if err := mayChange(dir); err != nil {
			return err
		}
	}
	switch {
	case to.node == nil:
	case from.node.dir != nil:
		return f.removableFolder(to.node)
	case to.node.dir != nil:
		return errno.EISDIR
	}
	return nil
}

// chargeForMove accounts for every moved path getting longer or shorter.
func (f *FS) chargeForMove(from, to place) error {
	growth := len(to.path()) - len(from.path())
	names, longest := 1, len(from.path())
	if from.node.dir != nil {
		walkCached(from.node, func(at place) bool {
			if at.node.owned {
				names, longest = names+1, max(longest, len(at.path()))
			}
			return true
		})
	}
	if longest+growth > maxPath {
		return errno.ENAMETOOLONG
	}
	return f.charge(int64(names) * int64(growth))
}

// move puts an owned tree at a vacant place, one entry at a time, so that each old path is masked.
func (f *FS) move(from, to place) {
	n := from.node
	if n.dir == nil {
		f.moveFile(from, to)
		return
	}
	f.vacate(from)
	oldDir := *n.dir
	old := &node{dir: &oldDir}
	n.dir.entries, n.links = nil, 2
	f.insert(to, n)
	for name, child := range oldDir.entries {
		if child.owned {
			f.move(place{old, name, child}, place{n, name, nil})
		}
	}
}

func (f *FS) moveFile(from, to place) {
	n, m := from.node, from.mount()
	f.journal.noteNames(n)
	unmerged := m != nil && m.taken[from.path()].unmerged
	f.vacate(from)
	if m != nil {
		m.noteDeparture(n, from.path())
	}
	if n.origin != nil && n.origin.Path == to.path() && n.origin.Via == "" {
		n.origin = nil
	}
	f.insert(to, n)
	if unmerged && to.mount() != nil {
		f.markUnmerged(to.mount(), to.path())
	}
}

// noteDeparture ties a node to a path that it leaves, if the source has a file or a link there.
func (m *mount) noteDeparture(n *node, name string) {
	base := m.taken[name].base
	switch {
	case !base.Exists || base.Mode.IsDir():
		return
	case n.origin == nil:
		n.origin = &record.Origin{Path: name, Stamp: base.Unhashed()}
	case n.data != nil:
		n.origin = n.origin.Through(name)
	}
	m.hasMoves = true
}
