package vfs

import (
	"path"
	"slices"
)

// maxCachedDirs bounds the memory that a walk over a huge source takes.
const maxCachedDirs = 20_000

// Refresh forgets what is cached of the sources' folders, so that changes made
// to them from outside show, and closes the handles held on them.
func (f *FS) Refresh() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.mayKeep = fullAllowance
	for _, m := range f.mounts {
		m.links.expire()
	}
	f.refresh()
}

// refresh costs what was used since the last one, however much the overlay holds.
func (f *FS) refresh() {
	f.dropCache()
	for _, m := range f.mounts {
		m.gitFolders = nil
		m.walk.end()
		if host, ok := m.Source.(*HostDir); ok {
			host.dropHandles()
		}
	}
}

func (f *FS) dropCache() {
	for _, dir := range slices.Backward(f.cachedDirs) {
		for isIdle(dir) {
			delete(dir.dir.parent.dir.entries, path.Base(dir.dir.path))
			dir = dir.dir.parent
		}
	}
	f.cachedDirs = nil
	f.epoch++
}

// isIdle reports whether a folder is in the tree only as a cache of the source's.
func isIdle(dir *node) bool {
	d := dir.dir
	return !dir.owned && dir.opens == 0 && len(d.entries) == 0 && !dir.isMountPoint() &&
		d.parent.dir.entries[path.Base(d.path)] == dir
}

// current returns a folder's entry in memory, after checking once in each epoch that the source has not outdated it.
func (f *FS) current(dir *node, name string) *node {
	n := dir.dir.entries[name]
	if n == nil || n.checked == f.epoch || dir.dir.mount == nil {
		return n
	}
	n.checked = f.epoch
	at := place{dir, name, n}
	switch {
	case n.owned && n.mode.IsRegular():
		f.recheckFile(at)
	case !n.owned && n.dir != nil && !n.isMountPoint():
		f.recheckFolder(at)
	}
	return dir.dir.entries[name]
}

// recheckFolder looks again at a source's folder that stayed in memory for what it holds.
func (f *FS) recheckFolder(at place) {
	n, m := at.node, at.mount()
	n.dir.merged = false
	if at.parent.dir.merged && m.shows(n.dir.path) {
		info, err := m.lstat(n.dir.path)
		if err == nil && info.IsDir() {
			n.dir.merged, n.mode = true, info.Mode()&storedBits
		}
	}
	if !n.dir.merged && isIdle(n) {
		delete(at.parent.dir.entries, at.name)
		return
	}
	f.cachedDirs = append(f.cachedDirs, n)
}

// recheckFile drops a file that was touched or rewritten without being changed,
// if the source has changed since: it would mask the new content.
func (f *FS) recheckFile(at place) {
	n, m, name := at.node, at.mount(), at.path()
	if n.isMovedOnly() {
		if _, found, err := m.view().locate(name, n); err == nil {
			n.sourceSize = found.Size
		}
		return
	}
	d := &difference{path: name, mount: m, takeover: m.taken[name], want: n}
	if n.opens > 0 || m.Missing || !d.base.IsFile() || (n.data != nil && n.size() != d.base.Size) {
		return
	}
	now, err := m.view().stamp(name)
	if err != nil || now.Same(d.base.Stamp) {
		return
	}
	if d.equalsBase() {
		f.giveBack(m, name)
	} else if n.data == nil {
		n.sourceSize = now.Size
	}
}
