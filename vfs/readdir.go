package vfs

import (
	"io"
	"io/fs"

	"github.com/leash/leash/internal/errno"
)

// Entries lists the open folder from its start, in byte order.
func (h *File) Entries() (entries []Entry, err error) {
	err = h.fs.locked("readdir", h.name, func() (err error) {
		if h.at.node.dir == nil {
			return errno.ENOTDIR
		}
		entries, err = h.fs.list(h.at.node)
		return err
	})
	return entries, err
}

// FolderPath returns where the open folder is now, or "" if it has been removed or is no folder.
func (h *File) FolderPath() string {
	h.fs.mu.Lock()
	defer h.fs.mu.Unlock()
	if n := h.at.node; n.dir != nil && n.links > 0 {
		return n.dir.path
	}
	return ""
}

// Readdirnames returns the next count names, or all that remain if count is not positive.
func (h *File) Readdirnames(count int) ([]string, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.listed {
		var err error
		h.unlisted, err = h.Entries()
		if err != nil {
			return nil, err
		}
		h.listed = true
	}
	if count > 0 && len(h.unlisted) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(h.unlisted) {
		count = len(h.unlisted)
	}
	names := make([]string, count)
	for i := range names {
		names[i] = h.unlisted[i].Name
	}
	h.unlisted = h.unlisted[count:]
	return names, nil
}

// Readdir is Readdirnames that describes each file.
func (h *File) Readdir(count int) ([]fs.FileInfo, error) {
	names, err := h.Readdirnames(count)
	if err != nil {
		return nil, err
	}
	var infos []fs.FileInfo
	err = h.fs.locked("readdir", h.name, func() error {
		for _, name := range names {
			n, err := h.fs.child(h.at.node, name)
			if err != nil {
				return err
			} else if n != nil {
				infos = append(infos, fileInfo{name, n.info()})
			}
		}
		return nil
	})
	return infos, err
}
