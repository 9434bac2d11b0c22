package vfs

import (
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/printable"
)

// Kind is the letter for a sort of change.
type Kind string

// The sorts of change.
const (
	Added    Kind = "A"
	Modified Kind = "M"
	Deleted  Kind = "D"
)

// Change is a difference between the overlay and a mount's source. A folder's
// path ends in a slash. One that is added or deleted is listed only if nothing in it is.
type Change struct {
	Kind Kind   `json:"kind"`
	Path string `json:"path"`
}

// String returns the letter and the path, quoted if it holds control characters.
func (c Change) String() string { return string(c.Kind) + " " + printable.Path(c.Path) }

// Selection picks changes. The zero value picks all.
type Selection struct {
	// Paths are absolute, and stand for all below them too.
	Paths []string
	// Mounts, if set, are the targets of the only mounts to look at.
	Mounts []string
	// Since leaves out what has not been touched after that version.
	Since Version
}

func (s Selection) has(name string) bool {
	return len(s.Paths) == 0 || slices.ContainsFunc(s.Paths, func(dir string) bool { return within(name, path.Clean(dir)) })
}

// difference is a path that the overlay has taken over, as it was at one moment.
type difference struct {
	path  string
	mount *mount
	// base is what the edit started from, and source is what the source holds now.
	base, source stamp
	want         *node // a copy; nil if the overlay has nothing there
	version      Version
	kind         Kind // "" if there turns out to be no difference
}

func (d *difference) wantsDir() bool { return d.want != nil && d.want.mode.IsDir() }

// replacesType reports whether a folder takes the place of something else, or the reverse.
func (d *difference) replacesType() bool {
	return d.want != nil && d.source.exists && d.wantsDir() != d.source.mode.IsDir()
}

// Changes lists how the overlay differs from its sources, in order of path.
// Times and the special mode bits do not count.
func (f *FS) Changes(which Selection) ([]Change, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	found, err := f.differences(which)
	return summarise(found), err
}

func summarise(differences []*difference) []Change {
	implied := map[string]bool{}
	for _, d := range differences {
		implied[path.Dir(d.path)] = implied[path.Dir(d.path)] || d.kind != ""
	}
	changes := []Change{}
	for _, d := range differences {
		isDir := d.wantsDir() || d.want == nil && d.source.mode.IsDir()
		switch {
		case d.kind == "":
		case !isDir:
			changes = append(changes, Change{d.kind, d.path})
		case d.kind == Modified || !implied[d.path]:
			changes = append(changes, Change{d.kind, d.path + "/"})
		}
	}
	return changes
}

// cached returns the node in memory at a clean path that is free of links.
func (f *FS) cached(name string) place {
	at := place{f.root, "/", f.root}
	for part := range strings.SplitSeq(name[1:], "/") {
		if at.node == nil || at.node.dir == nil {
			return place{}
		}
		at = place{at.node, part, at.node.dir.entries[part]}
	}
	return at
}

func (f *FS) lastTouched(name string, t takeover) (*node, Version) {
	if n := f.cached(name).node; n != nil && n.lasts() {
		return n, max(t.version, n.version)
	}
	return nil, t.version
}

// differences returns the selected paths that the overlay has taken over, sorted so that folders come first.
func (f *FS) differences(which Selection) ([]*difference, error) {
	var found []*difference
	if f.version <= which.Since {
		return nil, nil
	}
	f.refresh()
	defer f.refresh()
	for _, m := range f.mounts {
		if len(which.Mounts) > 0 && !slices.Contains(which.Mounts, m.Target) {
			continue
		}
		view := sourceView{m, map[string]bool{}}
		for name, t := range m.taken {
			n, version := f.lastTouched(name, t)
			if version <= which.Since || !which.has(name) {
				continue
			}
			d := &difference{path: name, mount: m, base: t.base, version: version, want: n.copy()}
			var err error
			if d.source, err = view.stamp(name); err != nil {
				return nil, pathError("compare", name, err)
			}
			d.kind = d.classify()
			found = append(found, d)
		}
	}
	slices.SortFunc(found, func(a, b *difference) int { return strings.Compare(a.path, b.path) })
	return found, nil
}

// sourceView reads a source as the sandbox may: not through links, and without what is hidden.
type sourceView struct {
	*mount
	folders map[string]bool
}

func (v sourceView) stamp(name string) (stamp, error) {
	if name != v.Target {
		dir := path.Dir(name)
		if _, known := v.folders[dir]; !known {
			above, err := v.stamp(dir)
			if err != nil {
				return stamp{}, err
			}
			v.folders[dir] = above.mode.IsDir()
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

func (d *difference) classify() Kind {
	switch {
	case d.want == nil && d.source.exists:
		return Deleted
	case d.want == nil || d.equals(d.base, false):
		return ""
	case !d.source.exists:
		return Added
	case d.equals(d.source, true):
		return ""
	}
	return Modified
}

// equals reports whether the overlay's entry is the one that s describes.
// If current is set, s is the source's present state, which can be read.
func (d *difference) equals(s stamp, current bool) bool {
	n := d.want
	switch {
	case !s.exists || s.mode.Type() != n.mode.Type():
		return false
	case n.isSymlink():
		if current {
			s = d.mount.withHash(d.path, s)
		}
		return s.hash == sha256.Sum256([]byte(n.target))
	case (s.mode^n.mode)&d.mount.modeBits() != 0:
		return false
	case n.data == nil:
		return true
	case n.data.size != s.size:
		return false
	}
	if current {
		s.hash, _ = d.mount.hashFile(d.path) // what cannot be read counts as different
	}
	own, err := hashReader(n.data.reader())
	return err == nil && own == s.hash
}

// modeBits returns the permissions that the source can store.
func (m *mount) modeBits() fs.FileMode {
	if _, isHost := m.Source.(*HostDir); isHost && runtime.GOOS == "windows" {
		return mayWrite
	}
	return fs.ModePerm
}

func (c *content) reader() io.Reader { return io.NewSectionReader(c, 0, c.size) }

func (c *content) ReadAt(p []byte, offset int64) (int, error) {
	if n := c.readAt(p, offset); n < len(p) {
		return n, io.EOF
	}
	return len(p), nil
}
