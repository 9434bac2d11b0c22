package vfs

import (
	"io/fs"
	"time"
)

// Chmod sets the permissions of a file, following symbolic links.
func (f *FS) Chmod(name string, mode fs.FileMode) error {
	return f.setAttributes("chmod", name, true, func(n *node) { n.mode = n.mode.Type() | mode&permBits })
}

// Chtimes sets the times of a file, following symbolic links. A zero time is left as it is.
func (f *FS) Chtimes(name string, accessed, modified time.Time) error {
	return f.setAttributes("chtimes", name, true, func(n *node) { n.setTimes(accessed, modified) })
}

// Lchtimes is Chtimes for a symbolic link itself.
func (f *FS) Lchtimes(name string, accessed, modified time.Time) error {
	return f.setAttributes("lchtimes", name, false, func(n *node) { n.setTimes(accessed, modified) })
}

func (n *node) setTimes(accessed, modified time.Time) {
	if !accessed.IsZero() {
		n.accessed = accessed
	}
	if !modified.IsZero() {
		n.modified = modified
	}
}

func (f *FS) setAttributes(op, name string, follow bool, set func(*node)) error {
	return f.locked(op, name, func() error {
		at, err := f.existing(name, follow)
		if err == nil {
			err = f.own(at)
		}
		if err == nil {
			f.touch(at.node)
			set(at.node)
		}
		return err
	})
}
