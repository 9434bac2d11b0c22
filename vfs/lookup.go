package vfs

import (
	"errors"
	"hash/fnv"
	"io/fs"
	"slices"
	"strings"

	"github.com/leash/leash/internal/errno"
)

// child finds a name in a folder: in memory, or else in the source.
func (f *FS) child(dir *node, name string) (*node, error) {
	d := dir.dir
	n := f.current(dir, name)
	if n != nil && (n.owned || n.dir != nil) {
		return n, nil
	}
	if !d.merged {
		return nil, nil
	}
	path := d.join(name)
	if !d.mount.shows(path) {
		return nil, nil
	}
	info, err := d.mount.lstatInWalk(path)
	if errors.Is(err, errno.ENOENT) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if n == nil || n.mode.Type() != info.Mode().Type() {
		n = &node{inode: sourceInode(path, f.forgotAt), links: 1, checked: f.epoch}
	}
	n.adopt(info)
	if info.IsDir() {
		n.dir, n.links = &directory{parent: dir, path: path, mount: d.mount, merged: true}, folderLinks(info)
		d.put(strings.Clone(name), n)
		f.cachedDirs = append(f.cachedDirs, n)
	}
	return n, nil
}

func (m *mount) lstatInWalk(name string) (fs.FileInfo, error) {
	if found := m.walk.sightingOf(name); found != nil {
		return found.info, nil
	}
	return m.lstat(name)
}

func (m *mount) listInWalk(name string) ([]Entry, error) {
	m.noteListing(name)
	if found := m.walk.sightingOf(name); found != nil && found.info.IsDir() {
		return found.entries, nil // listing it again would begin another walk
	}
	return m.list(name)
}

func (n *node) adopt(info fs.FileInfo) {
	n.mode, n.sourceSize = info.Mode()&storedBits, info.Size()
	n.accessed, n.modified, n.changed = info.ModTime(), info.ModTime(), info.ModTime()
}

// sourceInode is stable while a node is not cached, and tells nothing of the
// host. A revert changes it, since the old number may have moved with a rename.
func sourceInode(path string, epoch Version) uint64 {
	h := fnv.New64a()
	h.Write([]byte(path))
	return (h.Sum64()+uint64(epoch))%(1<<48) + 1<<48
}

// list merges a folder's entries with the source's, in byte order.
func (f *FS) list(dir *node) ([]Entry, error) {
	d := dir.dir
	for name := range d.entries {
		f.current(dir, name)
	}
	var entries []Entry
	if d.merged {
		found, err := d.mount.listInWalk(d.path)
		if err != nil && !errors.Is(err, errno.ENOENT) {
			return nil, err
		}
		entries = slices.DeleteFunc(found, func(e Entry) bool {
			n := d.entries[e.Name]
			return (n != nil && (n.owned || n.dir != nil)) || !d.mount.shows(d.join(e.Name))
		})
	}
	for name, n := range d.entries {
		if n.owned || n.dir != nil {
			entries = append(entries, Entry{name, n.mode.Type()})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, nil
}

// Entries lists a folder in byte order, without describing each file.
func (f *FS) Entries(name string) (entries []Entry, err error) {
	err = f.locked("readdir", name, func() error {
		at, err := f.existing(name, true)
		switch {
		case err != nil:
			return err
		case at.node.dir == nil:
			return errno.ENOTDIR
		case at.node.mode&mayRead == 0:
			return errno.EACCES
		}
		entries, err = f.list(at.node)
		return err
	})
	return entries, err
}
