package vfs

import (
	"errors"
	"io"

	"github.com/leash/leash/internal/content"
	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/record"
)

// own makes the node at a place the overlay's. A file's bytes stay in the source.
func (f *FS) own(at place) error {
	n := at.node
	if err := at.mount().writable(); err != nil || n.owned {
		return err
	}
	if n.dir == nil && !n.mode.IsRegular() && !n.isSymlink() {
		return errno.EPERM
	}
	name, target := at.path(), ""
	if n.isSymlink() {
		var err error
		target, err = readlink(at)
		if err != nil {
			return err
		}
	}
	if err := f.charge(nameCost(name) + int64(len(target))); err != nil {
		return err
	}
	f.take(at)
	if n.isSymlink() {
		f.rebase(at.mount(), name, n.stamp(), content.Of([]byte(target)))
	}
	n.owned, n.target = true, target
	if n.dir == nil {
		attach(at, n)
	}
	return nil
}

// copyUp makes a node the overlay's, with its bytes. If it fails, nothing has changed.
func (f *FS) copyUp(at place) error {
	n, m := at.node, at.mount()
	if !n.isBorrowed() {
		return f.own(at)
	}
	if err := m.writable(); err != nil {
		return err
	}
	if n.sourceSize > f.quota-f.used {
		return f.noSpace()
	}
	from, found, data, err := f.readBorrowed(m, at.path(), n)
	if err != nil {
		return err
	}
	if err := f.own(at); err != nil {
		f.used -= data.Size()
		return err
	}
	f.journal.noteNames(n)
	// The edit starts from these bytes, whatever was read before.
	f.rebase(m, from, found, data)
	if n.origin != nil && n.origin.Path == from {
		n.origin = &record.Origin{Path: from, Stamp: found}
	}
	n.data = data
	return nil
}

// readBorrowed reads and charges the bytes of a file that are still the source's, and says where they were.
func (f *FS) readBorrowed(m *mount, name string, n *node) (from string, found stamp, data *content.Content, err error) {
	from, found = name, n.stamp()
	if n.owned {
		from, found, err = m.view().locate(name, n)
		if err != nil {
			return "", found, nil, err
		}
	}
	file, err := m.open(from)
	if err != nil {
		return "", found, nil, err
	}
	data, err = f.readContent(file, found.Size)
	err = errors.Join(err, file.Close())
	if err != nil {
		f.used -= data.Size()
	}
	return from, found, data, err
}

// readContent reads and charges all of r, or nothing.
func (f *FS) readContent(r io.Reader, expected int64) (*content.Content, error) {
	before := f.used
	data, err := content.Read(f.ctx, r, expected, f.charge)
	if err != nil {
		f.used = before
		return nil, errors.Join(f.interrupted(), err)
	}
	return data, nil
}

// pinIfVolatile keeps a node's bytes in this process if they go where no state file holds them.
func (f *FS) pinIfVolatile(n *node, to place) error {
	if !f.journal.isVolatile(to.path(), to.mount()) {
		return nil
	}
	err := n.data.Pin(f.ctx)
	if n.dir != nil {
		walkCached(n, func(at place) bool {
			if err == nil {
				err = at.node.data.Pin(f.ctx)
			}
			return err == nil
		})
	}
	if err != nil {
		return errors.Join(f.interrupted(), err)
	}
	return nil
}
