package vfs

import (
	"io/fs"
	"time"
)

const (
	dirSize  = 4096
	permBits = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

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

	data       *content // a regular file's bytes, or nil while they are still in the source
	sourceSize int64
	target     string // a symbolic link's text, once read
	dir        *directory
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
	n := &node{inode: f.lastInode, mode: mode, accessed: now, modified: now, changed: now, links: 1, owned: true}
	if mode.IsDir() {
		n.dir, n.links = &directory{}, 2
	} else if mode.IsRegular() {
		n.data = &content{}
	}
	return n
}

func (n *node) isSymlink() bool { return n.mode&fs.ModeSymlink != 0 }

// isPipe is false for a source's FIFO, which is never opened.
func (n *node) isPipe() bool { return n.owned && n.mode&fs.ModeNamedPipe != 0 }

// lasts reports whether n is the overlay's own, and of a kind that is saved and applied.
func (n *node) lasts() bool { return n.owned && !n.isPipe() }

func (n *node) size() int64 {
	switch {
	case n.dir != nil:
		return dirSize
	case n.data != nil:
		return n.data.size
	case n.target != "":
		return int64(len(n.target))
	}
	return n.sourceSize
}

// held returns the bytes that n's content counts against the quota.
func (n *node) held() int64 {
	if n.data != nil {
		return n.data.size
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
	return d.merged && d.mount.taken[path].base.mode.IsDir() && !d.mount.hides(path)
}

func (d *directory) put(name string, n *node) {
	if d.entries == nil {
		d.entries = map[string]*node{}
	}
	d.entries[name] = n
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
