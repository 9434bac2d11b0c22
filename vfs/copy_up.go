package vfs

import (
	"errors"
	"io"

	"github.com/leash/leash/internal/errno"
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
	target := ""
	if n.isSymlink() {
		var err error
		if target, err = readlink(at); err != nil {
			return err
		}
	}
	if err := f.charge(nameCost(at.path()) + int64(len(target))); err != nil {
		return err
	}
	f.take(at)
	n.owned, n.target = true, target
	if n.dir == nil {
		at.parent.dir.put(at.name, n)
	}
	return nil
}

// copyUp makes a node the overlay's, with its bytes. If it fails, nothing has changed.
func (f *FS) copyUp(at place) error {
	n, m := at.node, at.mount()
	if !n.mode.IsRegular() || n.data != nil {
		return f.own(at)
	}
	if err := m.writable(); err != nil {
		return err
	}
	if n.sourceSize > f.quota-f.used {
		return errno.ENOSPC
	}
	file, err := m.open(at.path())
	if err != nil {
		return err
	}
	data, err := f.readContent(file, n.sourceSize)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	// The edit starts from these bytes, whatever was read before.
	delete(m.seen, at.path())
	if err := f.own(at); err != nil {
		f.used -= data.size
		return err
	}
	n.data = data
	return nil
}

// readContent reads and charges all of r, or nothing.
func (f *FS) readContent(r io.Reader, expected int64) (*content, error) {
	data := &content{}
	buf := make([]byte, min(max(expected, 0)+1, chunkSize))
	for {
		n, err := r.Read(buf)
		if full := f.resize(data, data.size+int64(n)); full != nil {
			err = full
		} else {
			data.writeAt(buf[:n], data.size-int64(n))
		}
		if err == io.EOF {
			return data, nil
		} else if err != nil {
			f.used -= data.size
			return nil, err
		}
	}
}

// copyUpTree copies up a node and all that is visible below it, before a
// rename. If that fails, what it copied is given back to the source.
func (f *FS) copyUpTree(at place) error {
	var copied []place
	err := f.copyUpBelow(at, &copied)
	if err != nil {
		for _, at := range copied {
			f.disown(at)
		}
	}
	return err
}

func (f *FS) copyUpBelow(at place, copied *[]place) error {
	wasOwned := at.node.owned
	if err := f.copyUp(at); err != nil {
		return err
	}
	if !wasOwned {
		*copied = append(*copied, at)
	}
	if at.node.dir == nil {
		return nil
	}
	entries, err := list(at.node)
	for _, e := range entries {
		var n *node
		if n, err = f.child(at.node, e.Name); n != nil {
			err = f.copyUpBelow(place{at.node, e.Name, n}, copied)
		}
		if err != nil {
			break
		}
	}
	return err
}

// disown undoes own and copyUp for a node that was not changed since.
func (f *FS) disown(at place) {
	n := at.node
	f.used -= nameCost(at.path()) + n.held()
	delete(at.mount().taken, at.path())
	n.owned, n.data, n.target = false, nil, ""
	if n.dir != nil {
		f.cachedDirs++
	} else if n.opens == 0 {
		delete(at.parent.dir.entries, at.name)
	}
}
