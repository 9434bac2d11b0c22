package vfs

import (
	"path"
	"slices"
)

// Revert gives up the overlay's changes at and below the paths, or in all
// mounts if there is none, so that the sources show again. It returns what it undid.
func (f *FS) Revert(paths ...string) ([]Change, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	found, err := f.differences(Selection{Paths: paths})
	if err != nil {
		return nil, err
	}
	for _, d := range found {
		f.reviveFolders(d)
	}
	f.forget(found)
	return summarise(found), nil
}

// reviveFolders undoes the deletion of the folders above an entry, but not of their other entries.
func (f *FS) reviveFolders(d *difference) {
	for dir := path.Dir(d.path); d.base.exists && len(dir) > len(d.mount.Target); dir = path.Dir(dir) {
		if n := f.cached(dir).node; n == nil {
			delete(d.mount.taken, dir)
		}
	}
}

// outdatedCopies finds files that were touched or rewritten without being
// changed, and that the source has changed since. They would mask its new content.
func (f *FS) outdatedCopies() (outdated []*difference) {
	for _, m := range f.mounts {
		var names []string
		for name, t := range m.taken {
			if n, _ := f.lastTouched(name, t); n != nil && n.opens == 0 && n.mode.IsRegular() && n.size() == t.base.size && t.base.exists {
				names = append(names, name)
			}
		}
		slices.Sort(names)
		view := sourceView{m, map[string]bool{}}
		for _, name := range names {
			d := &difference{path: name, mount: m, base: m.taken[name].base, want: f.cached(name).node}
			if now, err := view.stamp(name); err == nil && !now.same(d.base) && d.equals(d.base, false) {
				outdated = append(outdated, d)
			}
		}
	}
	return outdated
}

// forget hands paths back to their sources. A folder that still holds changes stays in memory.
func (f *FS) forget(differences []*difference) {
	for _, d := range slices.Backward(differences) {
		delete(d.mount.taken, d.path)
		delete(d.mount.seen, d.path)
		at := f.cached(d.path)
		switch n := at.node; {
		case n == nil || !n.owned:
		case n.dir == nil:
			delete(at.parent.dir.entries, at.name)
			f.dropName(at)
		default:
			f.used -= nameCost(d.path)
			n.owned = false
			if info, err := d.mount.lstat(d.path); err == nil && info.IsDir() {
				n.adopt(info)
			}
		}
	}
	if len(differences) > 0 {
		f.version++
		f.forgotAt, f.cachedDirs = f.version, 1
		f.refresh()
	}
}
