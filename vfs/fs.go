// Package vfs is an overlay filesystem: writes stay in the overlay, over mounted
// sources that are read lazily and written only by [Plan.Apply].
//
// An [FS] is an afero.Fs with POSIX behaviour for one user, who owns every
// file. Names are slash-separated and relative to "/". Errors wrap
// syscall.Errno values and never hold a source's own text. The tree is in
// memory; contents that outgrow a small share of it go to a private temporary file.
//
// The tree holds two sorts of node. An owned node was made or changed here and
// counts against the quota. Any other only caches a source's folder or open
// file. A moved folder is owned file by file, so hidden files stay behind, and
// each file's bytes are read from where they were until they are written.
//
// Lock order: a File's mutex, then the FS's.
package vfs

import (
	"context"
	"io/fs"
	"sync"
	"time"

	"github.com/leash/leash/internal/errno"
)

// FS is an overlay filesystem. It is safe for concurrent use.
type FS struct {
	*overlay
	ctx   context.Context
	asGit bool
}

// overlay is what all views of a filesystem share.
type overlay struct {
	mu          sync.Mutex
	root        *node
	mounts      []*mount
	quota, used int64
	// kept counts the bytes of the sources' earlier contents, which give way to edits.
	kept        int64
	ranOut      bool // whether the quota has refused something
	lastInode   uint64
	version     Version
	forgotAt    Version // when a change was last reverted or applied
	journal     *Journal
	guard       Guard
	mayKeep     allowance
	openSources int

	// epoch grows with each refresh. A node that was checked against its source in an earlier one is checked again when it is next used.
	epoch uint64
	// cachedDirs holds the sources' folders that were used in this epoch.
	cachedDirs []*node
}

// Version counts modifications, so that callers can ask what changed since.
type Version uint64

// New returns an empty filesystem that holds at most quota bytes. Each name
// costs a little too, so that a million empty files do not fit either.
func New(quota int64) *FS {
	f := &FS{overlay: &overlay{quota: quota, mayKeep: fullAllowance}, ctx: context.Background()}
	f.root = f.newNode(fs.ModeDir | 0o755)
	f.root.dir.parent, f.root.dir.path = f.root, "/"
	return f
}

// WithContext returns a view of the same files whose long operations, such as
// moving a folder or applying, stop when ctx ends. Open files are not affected.
func (f *FS) WithContext(ctx context.Context) *FS {
	return &FS{f.overlay, ctx, f.asGit}
}

// AsGit returns a view of the same files for git. What that writes in a
// repository folder of a source stays in the overlay: it is no change, and is never applied.
func (f *FS) AsGit() *FS {
	return &FS{f.overlay, f.ctx, true}
}

// interrupted returns EINTR once the view's context has ended.
func (f *FS) interrupted() error {
	if f.ctx.Err() != nil {
		return errno.EINTR
	}
	return nil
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
		return f.noSpace()
	}
	f.used += n
	return nil
}

func (f *FS) noSpace() error {
	f.ranOut = true
	return errno.ENOSPC
}

// nameCost approximates the memory behind one owned name.
func nameCost(path string) int64 {
	const bookkeeping = 384
	return bookkeeping + int64(len(path))
}

// touch records a change to n's metadata. Call it before the change.
func (f *FS) touch(n *node) {
	f.journal.noteNames(n)
	f.version++
	n.version, n.changed = f.version, time.Now()
}

// modify is touch for a change to n's content.
func (f *FS) modify(n *node) {
	f.touch(n)
	n.modified = n.changed
}

// locked runs one operation and names it in any error.
func (f *FS) locked(op, name string, run func() error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.cachedDirs) > maxCachedDirs {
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
