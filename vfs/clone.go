package vfs

import (
	"maps"
	"slices"
)

// copy returns a node's attributes and bytes, apart from any tree. The bytes are shared until either side writes.
func (n *node) copy() *node {
	if n == nil {
		return nil
	}
	twin := *n
	twin.opens, twin.dir = 0, nil
	if n.data != nil {
		twin.data = n.data.clone()
	}
	return &twin
}

// Clone returns an independent filesystem with the same files and mounts. No file's content is copied.
func (f *FS) Clone() *FS {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.clone()
}

func (f *FS) clone() *FS {
	c := cloner{
		FS:     &FS{quota: f.quota, lastInode: f.lastInode, version: f.version, forgotAt: f.forgotAt, cachedDirs: 1},
		mounts: map[*mount]*mount{}, files: map[*node]*node{},
	}
	for _, m := range f.mounts {
		twin := *m
		twin.taken, twin.seen = maps.Clone(m.taken), maps.Clone(m.seen)
		c.mounts[m], c.FS.mounts = &twin, append(c.FS.mounts, &twin)
	}
	c.root = c.folder(f.root, nil)
	c.root.dir.parent = c.root
	return c.FS
}

type cloner struct {
	*FS
	mounts map[*mount]*mount
	files  map[*node]*node // to keep hard links linked
}

func (c cloner) folder(original, parent *node) *node {
	twin, d := original.copy(), original.dir
	twin.dir = &directory{parent: parent, path: d.path, mount: c.mounts[d.mount], merged: d.merged}
	for name, n := range d.entries {
		if n.owned {
			c.used += nameCost(d.join(name))
		}
		switch {
		case n.dir != nil:
			twin.dir.put(name, c.folder(n, twin))
		case n.owned:
			if c.files[n] == nil {
				c.files[n] = n.copy()
				c.used += n.held()
			}
			twin.dir.put(name, c.files[n])
		}
	}
	return twin
}

// Restore makes the filesystem equal to another, which is usually an earlier
// [FS.Clone] of it. No file may be open.
func (f *FS) Restore(from *FS) {
	twin := from.Clone()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.become(twin)
}

func (f *FS) become(other *FS) {
	f.root, f.mounts, f.used, f.cachedDirs = other.root, other.mounts, other.used, 1
	f.lastInode, f.version = max(f.lastInode, other.lastInode), max(f.version, other.version)+1
	f.forgotAt = f.version
}

// ModifiedSince reports whether anything outside the given folders changed after a version.
func (f *FS) ModifiedSince(since Version, except ...string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.version <= since || f.forgotAt > since {
		return f.version > since
	}
	modified := f.root.version > since
	walkCached(f.root, func(at place) bool {
		if slices.Contains(except, at.path()) && !f.holdsMount(at.path()) {
			return false
		}
		modified = modified || at.node.version > since
		return !modified
	})
	for _, m := range f.mounts {
		for _, t := range m.taken {
			modified = modified || t.version > since
		}
	}
	return modified
}

// Touched reports whether the overlay holds anything for the mount at a target,
// even if it equals the source's.
func (f *FS) Touched(target string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.ContainsFunc(f.mounts, func(m *mount) bool { return m.Target == target && len(m.taken) > 0 })
}
