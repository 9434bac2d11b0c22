package vfs

import (
	"strings"

	"github.com/leash/leash/internal/errno"
)

// Linux's limits.
const (
	maxPath     = 4095
	maxName     = 255
	maxSymlinks = 40
)

// place is a name in a folder, and the node there if there is one. A path that
// ends in ".", ".." or is "/" has that as its name, and no place of its own.
type place struct {
	parent *node
	name   string
	node   *node
}

func (at place) isAlias() bool { return at.name == "." || at.name == ".." || at.name == "/" }

func (at place) path() string {
	if at.node != nil && at.node.dir != nil {
		return at.node.dir.path
	}
	return at.parent.dir.join(at.name)
}

// mount returns the mount that the node lies in, or nil.
func (at place) mount() *mount {
	if at.node != nil && at.node.dir != nil {
		return at.node.dir.mount
	}
	return at.parent.dir.mount
}

// resolve is the one path resolver. Only the last component may be missing.
// wantsDir reports a trailing slash. Sources see only names that are free of links.
func (f *FS) resolve(name string, follow bool) (at place, wantsDir bool, err error) {
	switch {
	case name == "":
		return at, false, errno.ENOENT
	case len(name) > maxPath:
		return at, false, errno.ENAMETOOLONG
	case strings.IndexByte(name, 0) >= 0:
		return at, false, errno.EINVAL
	}
	at = place{f.root, "/", f.root}
	for followed := 0; ; {
		rest := strings.TrimLeft(name, "/")
		if rest == "" {
			return at, name != "", nil
		}
		end := strings.IndexByte(rest, '/')
		if end < 0 {
			end = len(rest)
		}
		dir := at.node
		at, err = f.step(dir, rest[:end])
		if at.node == nil && followed < maxSymlinks {
			if respelt := f.viaHostName(dir, rest); respelt != "" {
				name, at, followed = respelt, place{f.root, "/", f.root}, followed+1
				continue
			}
		}
		if err != nil {
			return at, false, err
		}
		name = rest[end:]
		if at.node == nil || !at.node.isSymlink() || (!follow && strings.TrimLeft(name, "/") == "") {
			continue
		}
		followed++
		if followed > maxSymlinks {
			return at, false, errno.ELOOP
		}
		target, err := readlink(at)
		if err != nil {
			return at, false, err
		}
		name, at = target+name, (place{at.parent, ".", at.parent})
		if target[0] == '/' {
			at = place{f.root, "/", f.root}
		}
	}
}

func (f *FS) step(dir *node, name string) (place, error) {
	switch {
	case dir == nil:
		return place{}, errno.ENOENT
	case dir.dir == nil:
		return place{}, errno.ENOTDIR
	case dir.mode&maySearch == 0:
		return place{}, errno.EACCES
	case name == ".":
		return place{dir, name, dir}, nil
	case name == "..":
		return place{dir, name, dir.dir.parent}, nil
	case len(name) > maxName || len(dir.dir.path)+1+len(name) > maxPath:
		return place{}, errno.ENAMETOOLONG
	}
	n, err := f.child(dir, name)
	if n == nil && err == nil && dir.dir.merged {
		if stored := dir.dir.mount.storedForm(dir.dir.path, name); stored != name {
			name = stored
			n, err = f.child(dir, name)
		}
	}
	return place{dir, name, n}, err
}

// existing resolves the name of a file that must exist.
func (f *FS) existing(name string, follow bool) (place, error) {
	at, wantsDir, err := f.resolve(name, follow || strings.HasSuffix(name, "/"))
	switch {
	case err != nil:
		return at, err
	case at.node == nil:
		return at, errno.ENOENT
	case wantsDir && at.node.dir == nil:
		return at, errno.ENOTDIR
	}
	return at, nil
}

// Realpath resolves every symbolic link in the name of an existing file.
func (f *FS) Realpath(name string) (resolved string, err error) {
	err = f.locked("realpath", name, func() error {
		at, err := f.existing(name, true)
		if err == nil {
			resolved = at.path()
		}
		return err
	})
	return resolved, err
}

// Readlink returns the text of a symbolic link.
func (f *FS) Readlink(name string) (target string, err error) {
	err = f.locked("readlink", name, func() error {
		at, err := f.existing(name, false)
		if err == nil {
			target, err = readlink(at)
		}
		return err
	})
	return target, err
}

func readlink(at place) (string, error) {
	switch {
	case !at.node.isSymlink():
		return "", errno.EINVAL
	case at.node.owned:
		return at.node.target, nil
	}
	return at.mount().readlink(at.path())
}

// cached returns the node in memory at a clean path that is free of links.
func (f *overlay) cached(name string) place {
	at := place{f.root, "/", f.root}
	for part := range strings.FieldsFuncSeq(name, isSlash) {
		if at.node == nil || at.node.dir == nil {
			return place{}
		}
		at = place{at.node, part, at.node.dir.entries[part]}
	}
	return at
}

func isSlash(r rune) bool { return r == '/' }
