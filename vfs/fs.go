// Package vfs is an overlay filesystem: writes stay in memory, over mounted
// sources that are read lazily and written only by [Plan.Apply].
//
// An [FS] is an afero.Fs with POSIX behaviour for one user, who owns every
// file. Names are slash-separated and relative to "/". Errors wrap
// syscall.Errno values and never hold a source's own text.
//
// The tree holds two sorts of node. An owned node was made or changed here and
// counts against the quota. Any other only caches a source's folder or open
// file. An owned node never refers to a source at another path, because a
// rename copies up what it moves; that keeps hidden files behind, and lets an
// interrupted apply be run again.
//
// Lock order: a File's mutex, then the FS's.
package vfs

import (
	"io/fs"
	"sync"
	"time"

	"github.com/leash/leash/internal/errno"
)

// FS is an overlay filesystem. It is safe for concurrent use.
type FS struct {
	mu          sync.Mutex
	root        *node
	mounts      []*mount
	quota, used int64
	lastInode   uint64
	version     Version
	forgotAt    Version // when a change was last reverted or applied
	cachedDirs  int
	openSources int
}

// Version counts modifications, so that callers can ask what changed since.
type Version uint64

// New returns an empty filesystem that holds at most quota bytes. Each name
// costs a little too, so that a million empty files do not fit either.
func New(quota int64) *FS {
	f := &FS{quota: quota}
	f.root = f.newNode(fs.ModeDir | 0o755)
	f.root.dir.parent, f.root.dir.path = f.root, "/"
	return f
}

// Usage returns how many bytes the overlay holds, and its quota.
func (f *FS) Usage() (used, quota int64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.used, f.quota
}

// Version returns a number that grows with each modification.
func (f *FS) Version() Version {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.version
}

func (f *FS) charge(n int64) error {
	if n > 0 && n > f.quota-f.used {
		return errno.ENOSPC
	}
	f.used += n
	return nil
}

// nameCost approximates the memory behind one owned name.
func nameCost(path string) int64 { return 384 + int64(len(path)) }

// touch records a change to n's metadata.
func (f *FS) touch(n *node) {
	f.version++
	n.version, n.changed = f.version, time.Now()
}

// modify records a change to n's content.
func (f *FS) modify(n *node) {
	f.touch(n)
	n.modified = n.changed
}

// locked runs one operation and names it in any error.
func (f *FS) locked(op, name string, run func() error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.cachedDirs > maxCachedDirs {
		f.dropCache()
	}
	return pathError(op, name, run())
}

func pathError(op, name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: name, Err: errno.Of(err)}
}
