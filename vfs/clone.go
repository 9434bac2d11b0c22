package vfs

import (
	"context"
	"maps"
	"slices"
)

// copy returns a node's attributes and bytes, apart from any tree. The bytes are shared until either side writes.
func (n *node) copy() *node {
	if n == nil {
		return nil
	}
	twin := *n
	twin.opens, twin.dir, twin.paths, twin.data = 0, nil, nil, n.data.Clone()
	return &twin
}

// Clone returns an independent filesystem with the same files and mounts. No file's content is copied in memory.
func (f *FS) Clone() *FS {
	f.mu.Lock()
	defer f.mu.Unlock()
	twin := f.clone()
	// A state file drops what its own overlay no longer needs. What cannot be read now fails when it is used.
	for _, m := range twin.mounts {
		for _, t := range m.taken {
			_ = t.base.Data.Pin(f.ctx)
		}
		for _, name := range m.seen.withData {
			_ = m.seen.files[name].Data.Pin(f.ctx)
		}
	}
	walkCached(twin.root, func(at place) bool {
		_ = at.node.data.Pin(f.ctx)
		return true
	})
	return twin
}

func (f *FS) clone() *FS {
	twin := &overlay{
		quota: f.quota, kept: f.kept, lastInode: f.lastInode, version: f.version, forgotAt: f.forgotAt,
		epoch: f.epoch + 1, guard: f.guard, mayKeep: fullAllowance,
	}
	c := cloner{overlay: twin, twins: map[*mount]*mount{}, files: map[*node]*node{}}
	for _, m := range f.mounts {
		own := *m
		own.taken, own.seen, own.gitFolders, own.walk = maps.Clone(m.taken), m.seen.clone(), nil, walk{}
		c.twins[m], twin.mounts = &own, append(twin.mounts, &own)
	}
	twin.root = c.folder(f.root, nil)
	twin.root.dir.parent = twin.root
	return &FS{overlay: twin, ctx: context.Background()}
}

type cloner struct {
	*overlay
	twins map[*mount]*mount
	files map[*node]*node // to keep hard links linked
}

func (c cloner) folder(original, parent *node) *node {
	twin, d := original.copy(), original.dir
	twin.dir = &directory{parent: parent, path: d.path, mount: c.twins[d.mount], merged: d.merged}
	if !twin.owned {
		c.cachedDirs = append(c.cachedDirs, twin)
	}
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
				c.files[n].paths = slices.Clone(n.paths)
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
	f.journal.noteAll(other.overlay)
	f.root, f.mounts, f.used, f.kept, f.cachedDirs = other.root, other.mounts, other.used, other.kept, other.cachedDirs
	f.lastInode, f.version = max(f.lastInode, other.lastInode), max(f.version, other.version)+1
	f.forgotAt, f.epoch = f.version, max(f.epoch, other.epoch)+1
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
