package vfs

import (
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"

	"github.com/leash/leash/internal/errno"
)

const (
	// maxHashed is the size up to which a stamp holds a hash. Beyond it, size and time have to do.
	maxHashed = 16 << 20
	// maxSeen bounds how many reads are remembered for finding conflicts.
	maxSeen = 100_000
)

type digest [sha256.Size]byte

// stamp identifies the state of a source's entry. The zero stamp is "absent".
type stamp struct {
	exists   bool
	mode     fs.FileMode
	size     int64
	modified int64
	hash     digest // of a file's bytes or a link's text; zero if unknown
}

// takeover records what the source held when the overlay took over a path.
type takeover struct {
	base    stamp
	version Version
}

func stampOf(mode fs.FileMode, size, modified int64) stamp {
	if mode.IsDir() {
		size, modified = 0, 0
	}
	return stamp{exists: true, mode: mode & (fs.ModeType | permBits), size: size, modified: modified}
}

func (n *node) stamp() stamp { return stampOf(n.mode, n.sourceSize, n.modified.UnixNano()) }

// same reports whether nothing but the time differs, as far as can be told.
func (s stamp) same(other stamp) bool {
	if s.hash != (digest{}) && other.hash != (digest{}) {
		return s.mode == other.mode && s.hash == other.hash
	}
	s.hash, other.hash = digest{}, digest{}
	return s == other
}

// withHash adds the hash of the source's entry, where it can be read.
func (m *mount) withHash(name string, s stamp) stamp {
	switch {
	case s.exists && s.mode&fs.ModeSymlink != 0:
		if target, err := m.readlink(name); err == nil {
			s.hash = sha256.Sum256([]byte(target))
		}
	case s.exists && s.mode.IsRegular() && s.size <= maxHashed:
		s.hash, _ = m.hashFile(name) // an unreadable file is known by its size and time
	}
	return s
}

func (m *mount) hashFile(name string) (digest, error) {
	file, err := m.open(name)
	if err != nil {
		return digest{}, err
	}
	sum, err := hashReader(file)
	return sum, errors.Join(err, file.Close())
}

func hashReader(r io.Reader) (digest, error) {
	h := sha256.New()
	if _, err := io.Copy(h, r); err != nil {
		return digest{}, errno.Of(err)
	}
	return digest(h.Sum(nil)), nil
}

// noteRead remembers the state of a file that the sandbox reads, since an edit may be made from it.
func (m *mount) noteRead(name string, n *node) {
	if m.ReadOnly {
		return
	}
	if m.seen == nil || len(m.seen) >= maxSeen {
		m.seen = map[string]stamp{}
	}
	m.seen[name] = n.stamp()
}

// take records that the overlay decides what is at a place from now on. Call it before the change.
func (f *FS) take(at place) {
	m := at.mount()
	if m == nil {
		return
	}
	name := at.path()
	t, known := m.taken[name]
	if n := at.node; !known && n != nil && !n.owned && (n.dir == nil || n.dir.merged) {
		if read, wasRead := m.seen[name]; wasRead && read != n.stamp() {
			t.base = read
		} else {
			t.base = m.withHash(name, n.stamp())
		}
		delete(m.seen, name)
	}
	f.version++
	t.version = f.version
	m.taken[name] = t
}
