package vfs

import (
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/internal/errno"
)

// Hidden reports whether a mount's hidden paths cover an absolute path that is
// free of links, or a relative one from the top of any mount. It does not tell
// whether the source has a file there.
func (f *FS) Hidden(name string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	name = path.Clean(name)
	if !path.IsAbs(name) {
		return slices.ContainsFunc(f.mounts, func(m *mount) bool {
			inside := path.Join(m.Target, name)
			return within(inside, m.Target) && m.hiddenBelowTarget(inside)
		})
	}
	m := f.mountOf(name)
	return m != nil && m.hiddenBelowTarget(name)
}

// Protected reports whether a mount's protected paths cover an absolute path that is free of links.
func (f *FS) Protected(name string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.refresh()
	name = path.Clean(name)
	m := f.mountOf(name)
	return m != nil && m.protects(name)
}

// ReadHidden reads a source's regular file of at most limit bytes, whether or
// not it is hidden or replaced. No link is followed. What it returns must not reach a script as it is.
func (f *FS) ReadHidden(name string, limit int64) (data []byte, err error) {
	name = path.Clean(name)
	err = f.locked("read", name, func() error {
		m := f.mountOf(name)
		if m == nil {
			return errno.ENOENT
		}
		file, err := m.open(name)
		if err != nil {
			return err
		}
		data, err = io.ReadAll(io.LimitReader(file, limit+1))
		if int64(len(data)) > limit {
			data, err = nil, errno.EFBIG
		}
		return errors.Join(err, file.Close())
	})
	return data, err
}

// hides reports whether a path is hidden, given that its folder is not.
func (m *mount) hides(name string) bool {
	return m.hidden.match(name, m.Target) || strings.HasPrefix(path.Base(name), stagingPrefix) || m.hidesByAlias(name)
}

func (m *mount) hiddenBelowTarget(name string) bool {
	for ; len(name) > len(m.Target); name = parentOf(name) {
		if m.hides(name) {
			return true
		}
	}
	return false
}

// protects reports whether a path, or a folder above it, is protected.
func (m *mount) protects(name string) bool {
	return m.protected.covers(name, m.Target) || m.protectsByAlias(name)
}
