package vfs

import (
	"crypto/sha256"
	"io/fs"
	"iter"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/leash/leash/internal/content"
)

// difference is a path that the overlay has taken over, as it was at one moment.
type difference struct {
	path  string
	mount *mount
	takeover
	// source is what the source holds now, while base is what the edit started from.
	source stamp
	want   *node // a copy; nil if the overlay has nothing there
	kind   Kind  // "" if there turns out to be no difference
	// halves holds the other ends of the moves that it is part of, and movedFrom is the one that its content came from.
	halves    []*difference
	movedFrom *difference
	// early is set if the source's entry is in the way of a new one, and has to go before that is written.
	early bool
}

func (d *difference) wantsDir() bool { return d.want != nil && d.want.mode.IsDir() }

// replacesType reports whether a folder takes the place of something else, or the reverse.
func (d *difference) replacesType() bool {
	return d.want != nil && d.source.Exists && d.wantsDir() != d.source.Mode.IsDir()
}

func (d *difference) deletes() bool { return d.kind == Deleted || (d.kind != "" && d.replacesType()) }

func (d *difference) listing() (Change, bool) {
	return Change{d.kind, d.path}, d.wantsDir() || (d.want == nil && d.source.Mode.IsDir())
}

func (f *FS) lastTouched(name string, t takeover) (*node, Version) {
	if n := f.cached(name).node; n != nil && n.lasts() {
		return n, max(t.version, n.version)
	}
	return nil, t.version
}

// candidates returns paths among which are all that the mount has taken over since a version.
func (f *FS) candidates(m *mount, since Version) iter.Seq[string] {
	if j := f.journal; j != nil && since >= j.since && since > 0 {
		return maps.Keys(j.before)
	}
	return maps.Keys(m.taken)
}

// selected returns the taken paths that a selection picks, git's among them, not yet compared with the sources.
func (f *FS) selected(which Selection) []*difference {
	var found []*difference
	for _, m := range f.mounts {
		unwanted := len(which.Mounts) > 0 && !slices.Contains(which.Mounts, m.Target)
		if unwanted || len(m.taken) == 0 || f.version <= which.Since {
			continue
		}
		for name := range f.candidates(m, which.Since) {
			if !which.has(name) {
				continue
			}
			if d := f.differenceAt(m, name); d != nil && d.version > which.Since {
				found = append(found, d)
			}
		}
	}
	return found
}

// differenceAt returns nil unless the path is taken.
func (f *FS) differenceAt(m *mount, name string) *difference {
	t, taken := m.taken[name]
	if !taken {
		return nil
	}
	n, version := f.lastTouched(name, t)
	t.version = version
	return &difference{path: name, mount: m, takeover: t, want: n.copy()}
}

// differences returns the selected paths that the overlay has taken over, sorted so that folders come first.
func (f *FS) differences(which Selection) ([]*difference, error) {
	return f.compare(slices.DeleteFunc(f.selected(which), isPrivate))
}

func isPrivate(d *difference) bool { return d.private }

// compare sorts differences, and finds the kind of each. The caller refreshes afterwards.
func (f *FS) compare(found []*difference) (_ []*difference, err error) {
	if len(found) > 0 {
		f.refresh()
	}
	slices.SortFunc(found, func(a, b *difference) int { return strings.Compare(a.path, b.path) })
	sources := views{}
	for _, d := range found {
		if d.private {
			continue
		}
		if d.mount.Missing {
			d.source = d.base.Unhashed()
		} else {
			d.source, err = sources.of(d.mount).stamp(d.path)
		}
		if err == nil {
			d.kind = f.classify(d)
			err = f.interrupted()
		}
		if err != nil {
			return nil, pathError("compare", d.path, err)
		}
	}
	return found, nil
}

func (f *FS) classify(d *difference) Kind {
	switch {
	case d.want == nil && d.source.Exists:
		return Deleted
	case d.want == nil || d.equalsBase():
		return ""
	case !d.source.Exists && (!d.base.Exists || d.base.Mode.IsDir() != d.wantsDir()):
		return Added
	case f.equalsSource(d):
		return ""
	}
	return Modified
}

// resembles reports whether the overlay's entry has the type, the permissions and the size that s describes.
func (d *difference) resembles(s stamp) bool {
	n := d.want
	switch {
	case !s.Exists || s.Mode.Type() != n.mode.Type():
		return false
	case n.isSymlink():
		return true
	case (s.Mode^n.mode)&d.mount.modeBits() != 0:
		return false
	}
	return !d.hasContent() || n.size() == s.Size
}

// hasContent reports whether the overlay has a link there, or a file with other bytes than the source's own.
func (d *difference) hasContent() bool {
	return d.want != nil && (d.want.data != nil || d.want.isSymlink() || d.want.isMovedOnly())
}

// hash returns that of a link's text or of the overlay's own bytes, or else zero.
func (n *node) hash() (sum content.Sum) {
	if n.isSymlink() {
		return sha256.Sum256([]byte(n.target))
	}
	if n.data != nil {
		if own, err := n.data.Sum(); err == nil {
			return own
		}
	}
	return sum
}

func (d *difference) equalsBase() bool {
	if !d.resembles(d.base.Stamp) {
		return false
	}
	return !d.hasContent() || (d.base.Hashed() && d.base.Hash == d.want.hash())
}

// equalsSource takes what cannot be read for different.
func (f *FS) equalsSource(d *difference) bool {
	m, n := d.mount, d.want
	switch {
	case !d.resembles(d.source):
		return false
	case !d.hasContent():
		return true
	case n.isSymlink():
		return m.withHash(d.path, d.source).Hash == n.hash()
	}
	own := n.hash()
	if n.isMovedOnly() {
		from, _, err := m.view().locate(d.path, n)
		if err != nil || from == d.path {
			return err == nil
		}
		own, _ = m.hashFile(f.ctx, from)
	}
	theirs, err := m.hashFile(f.ctx, d.path)
	return err == nil && own == theirs
}

// modeBits returns the permissions that the source can store.
func (m *mount) modeBits() fs.FileMode {
	if _, isHost := m.Source.(*HostDir); isHost && runtime.GOOS == "windows" {
		return mayWrite
	}
	return fs.ModePerm
}
