package vfs

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"

	"github.com/leash/leash/internal/content"
	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/record"
	"github.com/spf13/afero"
)

// maxCompared is the size up to which a file is hashed, kept, shown and merged. Beyond it, size and time have to do.
const maxCompared = 16 << 20

type stamp = record.Stamp

func stampOf(mode fs.FileMode, size, modified int64) stamp {
	if mode.IsDir() {
		size, modified = 0, 0
	}
	return stamp{Exists: true, Mode: mode & storedBits, Size: size, Modified: modified}
}

// stamp describes a node that is not owned.
func (n *node) stamp() stamp { return stampOf(n.mode, n.sourceSize, n.modified.UnixNano()) }

func isLink(s stamp) bool { return s.Exists && s.Mode&fs.ModeSymlink != 0 }

// sourceView reads a source as the sandbox may: not through links, and without what is hidden.
type sourceView struct {
	*mount
	folders map[string]bool
}

func (m *mount) view() sourceView { return sourceView{m, map[string]bool{}} }

// views holds one for each mount, so that a folder is looked at once for all its files.
type views map[*mount]sourceView

func (all views) of(m *mount) sourceView {
	if all[m].mount == nil {
		all[m] = m.view()
	}
	return all[m]
}

func (v sourceView) stamp(name string) (stamp, error) {
	if name != v.Target {
		dir := parentOf(name)
		if _, known := v.folders[dir]; !known {
			above, err := v.stamp(dir)
			if err != nil {
				return stamp{}, err
			}
			v.folders[dir] = above.Mode.IsDir()
		}
		if !v.folders[dir] || v.hides(name) {
			return stamp{}, nil
		}
	}
	info, err := v.lstat(name)
	if errors.Is(err, errno.ENOENT) {
		return stamp{}, nil
	} else if err != nil {
		return stamp{}, err
	}
	return stampOf(info.Mode(), info.Size(), info.ModTime().UnixNano()), nil
}

// stillHolds reports whether the source's entry, which now has one stamp, is what an earlier one describes.
func (m *mount) stillHolds(name string, now, earlier stamp) bool {
	if earlier.Hashed() && now.Size == earlier.Size {
		now = m.withHash(name, now)
	}
	return now.Same(earlier)
}

// locate finds the bytes of an owned file that are still the source's. A state
// file may name any origin, so this is also what keeps those from a hidden one.
func (v sourceView) locate(name string, n *node) (at string, found stamp, err error) {
	at = name
	if n.origin != nil {
		at = n.origin.Path
	}
	found, err = v.stamp(at)
	if err == nil && !found.Exists && n.origin != nil {
		// An apply that was cut short may have finished this move.
		arrived, _ := v.stamp(name)
		if arrived.Size == n.origin.Stamp.Size && arrived.Modified == n.origin.Stamp.Modified {
			at, found = name, arrived
		}
	}
	if err == nil && !found.IsFile() {
		err = errno.ENOENT
	}
	return at, found, err
}

// openBorrowed opens the source's file that holds a node's bytes, and returns its path.
func openBorrowed(at place) (file afero.File, name string, err error) {
	m, name := at.mount(), at.path()
	if at.node.owned {
		name, _, err = m.view().locate(name, at.node)
		if err != nil {
			return nil, "", err
		}
	} else {
		file = m.walk.takeFile(name, at.node)
	}
	if file == nil {
		file, err = m.open(name)
	}
	return file, name, err
}

// withHash adds the hash of the source's entry, where it can be read.
func (m *mount) withHash(name string, s stamp) stamp {
	switch {
	case isLink(s):
		if target, err := m.readlink(name); err == nil {
			s.Hash = sha256.Sum256([]byte(target))
		}
	case s.IsFile() && s.Size <= maxCompared:
		s.Hash, _ = m.hashFile(context.Background(), name) // an unreadable file is known by its size and time
	}
	return s
}

func (m *mount) hashFile(ctx context.Context, name string) (content.Sum, error) {
	file, err := m.open(name)
	if err != nil {
		return content.Sum{}, err
	}
	h := sha256.New()
	err = errors.Join(copyUntil(ctx, h, file), file.Close())
	if err != nil {
		return content.Sum{}, errno.Of(err)
	}
	return content.Sum(h.Sum(nil)), nil
}

// copyUntil is io.Copy that stops with EINTR when ctx ends.
func copyUntil(ctx context.Context, w io.Writer, r io.Reader) error {
	const stride = 4 << 20
	for ctx.Err() == nil {
		_, err := io.CopyN(w, r, stride)
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
	return errno.EINTR
}

// readEntry returns a link's text, or the bytes of a file of at most maxCompared.
func (m *mount) readEntry(name string, s stamp) (*content.Content, error) {
	if isLink(s) {
		target, err := m.readlink(name)
		return content.Of([]byte(target)), err
	}
	if !s.IsFile() {
		return nil, errno.ENXIO
	}
	if s.Size > maxCompared {
		return nil, errno.EFBIG
	}
	file, err := m.open(name)
	if err != nil {
		return nil, err
	}
	data, err := content.Read(context.Background(), io.LimitReader(file, maxCompared+1), s.Size, uncharged)
	if data.Size() > maxCompared {
		err = errno.EFBIG
	}
	return data, errors.Join(err, file.Close())
}

func uncharged(int64) error { return nil }
