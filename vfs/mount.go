package vfs

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/internal/errno"
	"github.com/spf13/afero"
)

// Mount places a source in the filesystem.
type Mount struct {
	// Target is the absolute folder where the source appears. It is made if missing.
	Target string
	// Source is any filesystem. Use [OpenHostDir] for a folder of the host:
	// afero.BasePathFs can be raced into following a symbolic link out of its base.
	Source afero.Fs
	// Missing says that the source's folder is gone, and that Source only stands
	// in for it. Changes are then listed and shown against what they began from.
	Missing bool
	// ReadOnly makes writes fail with EROFS. Otherwise they stay in the overlay.
	ReadOnly bool
	// Hidden files of the source do not exist in the overlay and are never applied over.
	// A path is hidden if any one of the lists matches it, or a link in the source that leads to it.
	Hidden []Globs
	// Protected paths are applied only if [PlanOptions] names them.
	Protected []Globs
	// HostPaths are the source's absolute names on the host. They lead to Target too, unless the
	// filesystem has something of its own there, and no folder lists them.
	HostPaths []string
}

type mount struct {
	Mount
	rooted            bool // whether the source's names start with a slash
	hidden, protected ruleSets
	links             linkGuard
	hostNames         []hostName
	// gitFolders tells for a folder whether it is a repository's own in the source. A refresh empties it.
	gitFolders map[string]bool
	walk       walk
	edits
}

// edits is what a mount keeps when it is mounted again.
type edits struct {
	// taken holds each path where the overlay has replaced or deleted the source's entry. Change it with setTaken.
	taken map[string]takeover
	// private counts those of them that are git's.
	private int
	// hasMoves is set once a node may have an origin.
	hasMoves bool
	seen     readRecord
}

// Mount adds a mount, reading nothing but its root. Mount outer folders before
// those inside them. Mounting at a target again changes its source and rules,
// and keeps the overlay's changes there.
func (f *FS) Mount(spec Mount) error {
	if spec.Source == nil || !path.IsAbs(spec.Target) || path.Clean(spec.Target) == "/" {
		return fmt.Errorf("mount at %q: needs a source, and an absolute target other than /", spec.Target)
	}
	spec.Target = path.Clean(spec.Target)
	m := &mount{Mount: spec, edits: edits{taken: map[string]takeover{}}}
	var hiddenErr, protectedErr error
	m.hidden, hiddenErr = compileRules(spec.Hidden)
	m.protected, protectedErr = compileRules(spec.Protected)
	if err := errors.Join(hiddenErr, protectedErr); err != nil {
		return err
	}
	for _, hostPath := range spec.HostPaths {
		m.hostNames = append(m.hostNames, spellingsOf(hostPath)...)
	}
	m.rooted = isRooted(spec.Source)
	info, err := m.lstat(m.Target)
	if err != nil {
		return pathError("mount", spec.Target, err)
	}
	return f.locked("mount", spec.Target, func() error { return f.addMount(m, info) })
}

func (f *FS) addMount(m *mount, root fs.FileInfo) error {
	for _, old := range f.mounts {
		if old.Target == m.Target {
			old.walk.end()
			m.edits = old.edits
			*old = *m
			f.refresh()
			return nil
		}
	}
	parent, err := f.ensureFolder(path.Dir(m.Target))
	if err != nil {
		return err
	}
	name := path.Base(m.Target)
	old := parent.dir.entries[name]
	if old != nil && (old.dir == nil || len(old.dir.entries) > 0) {
		return errno.EBUSY
	}
	n := &node{inode: sourceInode(m.Target, 0), links: folderLinks(root)}
	n.adopt(root)
	n.dir = &directory{parent: parent, path: m.Target, mount: m, merged: true}
	parent.dir.put(name, n)
	f.mounts = append(f.mounts, m)
	return nil
}

// ensureFolder finds a folder by a path free of links, whatever the permissions,
// and stands in for those that are missing without recording a change.
func (f *FS) ensureFolder(name string) (*node, error) {
	dir := f.root
	for part := range strings.FieldsFuncSeq(name, isSlash) {
		n, err := f.child(dir, part)
		if err != nil {
			return nil, err
		}
		if n == nil || (!n.owned && n.dir == nil) {
			n = f.newNode(fs.ModeDir | 0o755)
			n.dir = &directory{parent: dir, path: dir.dir.join(part), mount: dir.dir.mount}
			n.owned = dir.dir.mount == nil
			if n.owned {
				f.used += nameCost(n.dir.path)
			} else {
				f.cachedDirs = append(f.cachedDirs, n)
			}
			dir.dir.put(part, n)
		} else if n.dir == nil {
			return nil, errno.ENOTDIR
		}
		dir = n
	}
	return dir, nil
}

func (n *node) isMountPoint() bool {
	return n.dir != nil && n.dir.mount != nil && n.dir.mount.Target == n.dir.path
}

// within reports whether a clean path is dir or lies below it.
func within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return ok && (rest == "" || rest[0] == '/' || dir == "/")
}

// mountOf returns the innermost mount that holds a clean path, or nil.
func (f *overlay) mountOf(name string) (innermost *mount) {
	for _, m := range f.mounts {
		if within(name, m.Target) && (innermost == nil || len(m.Target) > len(innermost.Target)) {
			innermost = m
		}
	}
	return innermost
}

// holdsMount reports whether a mount lies at or below a path.
func (f *FS) holdsMount(name string) bool {
	return slices.ContainsFunc(f.mounts, func(m *mount) bool { return within(m.Target, name) })
}

// shows reports whether the source's entry at a path is visible, given that its folder is.
func (m *mount) shows(name string) bool {
	_, taken := m.taken[name]
	return !taken && !m.hides(name)
}

// writable returns EROFS for a read-only mount. m is nil outside every mount.
func (m *mount) writable() error {
	if m != nil && m.ReadOnly {
		return errno.EROFS
	}
	return nil
}
