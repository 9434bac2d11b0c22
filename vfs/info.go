package vfs

import (
	"io/fs"
	"time"
)

// Info describes a file. The Sys method of an FS's fs.FileInfo returns one.
type Info struct {
	Inode                       uint64
	Mode                        fs.FileMode
	Size                        int64
	Links                       int
	Accessed, Modified, Changed time.Time
}

// Entry is a name in a folder.
type Entry struct {
	Name string
	Type fs.FileMode
}

func (n *node) info() Info {
	return Info{n.inode, n.mode, n.size(), n.links, n.accessed, n.modified, n.changed}
}

type fileInfo struct {
	name string
	info Info
}

func (i fileInfo) Name() string       { return i.name }
func (i fileInfo) Size() int64        { return i.info.Size }
func (i fileInfo) Mode() fs.FileMode  { return i.info.Mode }
func (i fileInfo) ModTime() time.Time { return i.info.Modified }
func (i fileInfo) IsDir() bool        { return i.info.Mode.IsDir() }
func (i fileInfo) Sys() any           { return i.info }

// Info describes a file. If it is a symbolic link, follow chooses its target.
func (f *FS) Info(name string, follow bool) (info Info, err error) {
	err = f.locked("stat", name, func() error {
		at, err := f.existing(name, follow)
		if err == nil {
			info = at.node.info()
		}
		return err
	})
	return info, err
}
