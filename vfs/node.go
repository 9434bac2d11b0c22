package vfs

import (
	"github.com/leash/leash/internal/content"
	"github.com/leash/leash/internal/record"
	"io/fs"
	"slices"
	"time"
)

const (
	dirSize  = 4096
	permBits = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky
	// storedBits are those of a mode that the overlay knows.
	storedBits = fs.ModeType | permBits

	mayRead   fs.FileMode = 0o400
	mayWrite  fs.FileMode = 0o200
	maySearch fs.FileMode = 0o100
)

// node is an inode.
type node struct {
	inode                       uint64
	mode                        fs.FileMode
	accessed, modified, changed time.Time
	version                     Version
	links, opens                int
	owned                       bool
	checked                     uint64 // the epoch in which it was last compared with the source

	data       *content.Content // a regular file's bytes, or nil while they are still in the source
	sourceSize int64
	target     string // a symbolic link's text, once read
	dir        *directory
	// origin is the source's file or link that it was moved from, if any.
	origin *record.Origin
	// paths holds the names of an owned node that is no folder.
	paths []string
	// linkID is the same in the records of all its names. It is 0 until it gets a second.
	linkID uint64
}

type directory struct {
	parent  *node
	path    string
	mount   *mount
	entries map[string]*node
	merged  bool // whether the source's folder of this path shows through
}

func (f *FS) newNode(mode fs.FileMode) *node {
	f.lastInode++
	now := time.Now()
	n := &node{inode: f.lastInode, mode: mode, accessed: now, modified: now, changed: now, links: 1, owned: true, checked: f.epoch}
	if mode.IsDir() {
		n.dir, n.links = &directory{}, 2
	} else if mode.IsRegular() {
		n.data = &content.Content{}
	}
	return n
}

func (n *node) isSymlink() bool { return n.mode&fs.ModeSymlink != 0 }

// isPipe is false for a source's FIFO, which is never opened.
func (n *node) isPipe() bool { return n.owned && n.mode&fs.ModeNamedPipe != 0 }

// isBorrowed reports whether n is a file whose bytes are read from a source.
func (n *node) isBorrowed() bool { return n.mode.IsRegular() && n.data == nil }

// isMovedOnly reports whether n is a file whose bytes are read from a source at another path.
func (n *node) isMovedOnly() bool { return n != nil && n.isBorrowed() && n.origin != nil }

// lasts reports whether n is the overlay's own, and of a kind that is saved and applied.
func (n *node) lasts() bool { return n.owned && !n.isPipe() }

func (n *node) size() int64 {
	switch {
	case n.dir != nil:
		return dirSize
	case n.data != nil:
		return n.data.Size()
	case n.target != "":
		return int64(len(n.target))
	}
	return n.sourceSize
}

// held returns the bytes that n's content counts against the quota.
func (n *node) held() int64 {
	if n.data != nil {
		return n.data.Size()
	}
	return int64(len(n.target))
}

func (d *directory) join(name string) string {
	if d.path == "/" {
		return "/" + name
	}
	return d.path + "/" + name
}

// merges reports whether the source shows through an owned subfolder, because it has a folder there too.
func (d *directory) merges(path string) bool {
	return d.merged && d.mount.taken[path].base.Mode.IsDir() && !d.mount.hides(path)
}

func (d *directory) put(name string, n *node) {
	if d.entries == nil {
		d.entries = map[string]*node{}
	}
	d.entries[name] = n
}

// attach gives an owned node a name in a folder.
func attach(at place, n *node) {
	d := at.parent.dir
	name := d.join(at.name)
	d.put(name[len(name)-len(at.name):], n) // shares the path's memory, not the caller's
	if n.dir == nil {
		n.paths = append(n.paths, name)
		return
	}
	n.dir.parent, n.dir.path, n.dir.mount = at.parent, name, d.mount
	n.dir.merged = d.merges(name)
	at.parent.links++
}

// detach takes a node's name out of its folder.
func detach(at place) {
	n := at.node
	delete(at.parent.dir.entries, at.name)
	if n.dir != nil {
		at.parent.links = max(2, at.parent.links-1)
		return
	}
	name := at.path()
	n.paths = slices.DeleteFunc(n.paths, func(own string) bool { return own == name })
}

// walkCached visits every node below dir that is in memory, parents first.
// visit returns whether to enter a folder.
func walkCached(dir *node, visit func(at place) bool) {
	for name, n := range dir.dir.entries {
		if visit(place{dir, name, n}) && n.dir != nil {
			walkCached(n, visit)
		}
	}
}
