package vfs

import (
	"slices"

	"github.com/leash/leash/internal/record"
)

// Revert gives up the overlay's changes at and below the paths, or in all mounts
// if there is none, so that the sources show again. A moved file goes back to where
// it was, and what git wrote there goes too. It returns the changes that it undid.
func (f *FS) Revert(paths ...string) ([]Change, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.refresh()
	found := f.selected(Selection{Paths: paths})
	if len(paths) > 0 {
		found = f.withVacatedOrigins(found)
	}
	found, err := f.compare(found)
	if err != nil {
		return nil, err
	}
	for _, d := range found {
		f.reviveFolders(d)
	}
	for _, d := range slices.Backward(found) {
		f.giveBack(d.mount, d.path)
		f.setRead(d.mount, d.path, record.Base{})
		d.removeLeftover()
	}
	return summarise(found), nil
}

func (f *FS) withVacatedOrigins(found []*difference) []*difference {
	present := map[string]bool{}
	for _, d := range found {
		present[d.path] = true
	}
	for _, d := range found {
		if d.want == nil || d.want.origin == nil || present[d.want.origin.Path] {
			continue
		}
		name := d.want.origin.Path
		present[name] = true
		if m := f.mountOf(name); m != nil {
			if from := f.differenceAt(m, name); from != nil && from.want == nil && f.hasRoomFor(m, name) {
				found = append(found, from)
			}
		}
	}
	return found
}

// hasRoomFor reports whether no file has taken the place of a folder above a path.
func (f *FS) hasRoomFor(m *mount, name string) bool {
	for dir := parentOf(name); len(dir) > len(m.Target); dir = parentOf(dir) {
		if n := f.cached(dir).node; n != nil && n.dir == nil {
			return false
		}
	}
	return true
}

// reviveFolders undoes the deletion of the folders above an entry, but not of their other entries.
func (f *FS) reviveFolders(d *difference) {
	m := d.mount
	for dir := parentOf(d.path); d.base.Exists && len(dir) > len(m.Target); dir = parentOf(dir) {
		if _, taken := m.taken[dir]; taken && f.cached(dir).node == nil {
			f.giveBack(m, dir)
		}
	}
}

// removeLeftover removes the file that an interrupted apply left on the host for this path.
func (d *difference) removeLeftover() {
	if d.mount.ReadOnly || !d.hasContent() {
		return
	}
	if _, err := d.mount.lstat(d.stagedPath()); err == nil {
		d.unstage()
	}
}
