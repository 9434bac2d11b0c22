package vfs

import (
	"path"
	"strings"

	"github.com/leash/leash/internal/content"
	"github.com/leash/leash/internal/record"
)

// takeover records that the overlay decides what is at a path, and what the source held there until then.
// The one table of these masks deleted files, lists the changes and finds conflicts.
type takeover struct {
	base    record.Base
	version Version
	// private and unmerged are those of record.Entry.
	private, unmerged bool
}

// take records that the overlay decides what is at a place from now on. Call it before the change.
func (f *FS) take(at place) {
	name, m := at.path(), at.mount()
	f.journal.note(name, m, at.node)
	if m == nil {
		return
	}
	t, known := m.taken[name]
	if !known {
		t.base = m.startingPoint(name, at.node)
	}
	t.private = t.private || (f.asGit && (m.inDotGit(name) || m.inGitFolder(name)))
	f.setTaken(m, name, t)
}

// startingPoint returns what an edit of a path begins from: the source's file as the sandbox last read it, or else as it is.
func (m *mount) startingPoint(name string, n *node) record.Base {
	var now stamp
	if n != nil && !n.owned && (n.dir == nil || n.dir.merged) {
		now = n.stamp()
	}
	read, wasRead := m.seen.files[name]
	switch {
	case !wasRead:
		return record.Base{Stamp: now}
	case read.Unhashed() != now && m.stillHolds(name, now, read.Stamp):
		read.Modified = now.Modified
	}
	return read
}

func (f *FS) setTaken(m *mount, name string, t takeover) {
	f.dropTaken(m, name)
	f.version++
	t.version = f.version
	m.taken[name] = t
	f.kept += t.base.Data.Size()
	if t.private {
		m.private++
	}
}

func (f *FS) dropTaken(m *mount, name string) {
	if m == nil {
		return
	}
	old := m.taken[name]
	delete(m.taken, name)
	f.kept -= old.base.Data.Size()
	if old.private {
		m.private--
	}
}

// keepBase reads what an edit of a taken path began from, unless that is known or the source no longer has it.
func (f *FS) keepBase(m *mount, name string) {
	if m == nil {
		return
	}
	t := m.taken[name]
	if !t.base.Exists || t.base.Mode.IsDir() || t.base.Data != nil || t.base.Size > maxCompared || f.ctx.Err() != nil {
		return
	}
	now, err := m.view().stamp(name)
	if err != nil || !m.stillHolds(name, now, t.base.Stamp) {
		return
	}
	data, err := m.readEntry(name, now)
	if err == nil {
		f.rebase(m, name, now, data)
	}
}

// keepOrigin is keepBase for where a file was moved from, before its bytes are replaced.
func (f *FS) keepOrigin(n *node) {
	if n.isMovedOnly() {
		f.keepBase(f.mountOf(n.origin.Path), n.origin.Path)
	}
}

// rebase makes the source's entry, with its bytes if they were read, what the edit of a taken path begins from.
func (f *FS) rebase(m *mount, name string, now stamp, data *content.Content) {
	t, taken := m.taken[name]
	if !taken {
		return
	}
	f.journal.note(name, m, f.cached(name).node)
	t.base = record.Base{Stamp: now}
	if data != nil && data.Size() <= maxCompared {
		t.base.Hash, _ = data.Sum() // without it, size and time have to do
		if !t.private && data.Size() <= f.quota-f.used-f.kept {
			t.base.Data = data.Clone()
		}
	}
	f.setTaken(m, name, t)
}

// giveBack hands a path back to its source. A folder stays in memory while it holds anything.
func (f *FS) giveBack(m *mount, name string) {
	at := f.cached(name)
	n := at.node
	f.journal.note(name, m, n)
	f.dropTaken(m, name)
	f.version++
	f.forgotAt = f.version
	switch {
	case n == nil || !n.owned:
	case n.dir == nil:
		f.journal.noteNames(n)
		detach(at)
		f.dropName(at)
	default:
		f.used -= nameCost(name)
		n.owned = false
		if info, err := m.lstat(name); err == nil && info.IsDir() {
			n.adopt(info)
		}
		f.cachedDirs = append(f.cachedDirs, n)
	}
	if at.parent != nil && !at.parent.owned {
		f.cachedDirs = append(f.cachedDirs, at.parent)
	}
}

// inDotGit reports whether a path is a .git below the mount's target, or lies in one. The source need not have it.
func (m *mount) inDotGit(name string) bool {
	return strings.Contains(name[len(m.Target):]+"/", "/.git/")
}

// inGitFolder reports whether a path lies in what the source has as a repository's own folder, whatever its name.
func (m *mount) inGitFolder(name string) bool {
	if name == m.Target {
		return false
	}
	dir := path.Dir(name)
	inside, known := m.gitFolders[dir]
	if known {
		return inside
	}
	has := func(entry string) bool {
		_, err := m.lstat(dir + "/" + entry)
		return err == nil
	}
	inside = m.inGitFolder(dir) || (has("HEAD") && has("objects"))
	if m.gitFolders == nil {
		m.gitFolders = map[string]bool{}
	}
	m.gitFolders[dir] = inside
	return inside
}
