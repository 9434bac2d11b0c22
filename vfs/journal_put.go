package vfs

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/printable"
	"github.com/leash/leash/internal/record"
)

var (
	errOtherMounts = errors.New("it was saved with other mounts than these")
	errBadName     = errors.New("the name is not a clean path")
	errBadEntry    = errors.New("this sort of entry is not allowed")
)

// Put sets paths to what the entries say, as a change like any other. The entries
// are not trusted. They may exceed the quota, so that edits made under a larger one can be reviewed.
func (j *Journal) Put(entries []record.Entry) error {
	f := j.fs
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.putAll(entries)
}

// Adopt is Put for what is saved already, so the next cut leaves it out. If
// whole is set, it replaces all that the journal follows. Cut before it.
func (j *Journal) Adopt(batch record.Batch, whole bool) error {
	f := j.fs
	f.mu.Lock()
	defer f.mu.Unlock()
	f.journal = nil
	defer func() { f.journal, j.since = j, f.version }()
	entries := slices.DeleteFunc(slices.Clone(batch.Entries), func(e record.Entry) bool {
		return j.isVolatile(e.Path, f.mountOf(e.Path)) && !e.Taken
	})
	if whole {
		named := make(map[string]bool, len(entries))
		for _, e := range entries {
			named[e.Path] = true
		}
		for _, name := range j.paths() {
			if !named[name] {
				entries = append(entries, record.Entry{Path: name})
			}
		}
		for _, m := range f.mounts {
			m.seen = readRecord{}
		}
	}
	if err := f.putAll(entries); err != nil {
		return err
	}
	for _, read := range batch.Reads {
		if m := f.mountOf(read.Path); m != nil {
			f.setRead(m, read.Path, read.Base)
		}
	}
	return nil
}

func (f *FS) putAll(entries []record.Entry) error {
	failed := func(e record.Entry, err error) error { return fmt.Errorf("%s: %w", printable.Path(e.Path), err) }
	entries = slices.DeleteFunc(slices.Clone(entries), f.isMountedNow)
	slices.SortFunc(entries, byPath)
	for i, e := range entries {
		err := f.checkEntry(e)
		if err == nil && i > 0 && entries[i-1].Path == e.Path {
			err = errno.EEXIST
		}
		if err != nil {
			return failed(e, err)
		}
	}
	if len(entries) == 0 {
		return nil
	}
	defer f.refresh()
	for _, e := range slices.Backward(entries) {
		f.clearFor(e)
	}
	linked := map[uint64]*node{}
	for _, e := range entries {
		if err := f.put(e, linked); err != nil {
			return failed(e, err)
		}
	}
	return nil
}

// isMountedNow reports whether an entry is a plain folder, or nothing, where there is a mount.
func (f *FS) isMountedNow(e record.Entry) bool {
	m := f.mountOf(e.Path)
	return m != nil && !e.Taken && e.Node != nil && e.Node.Mode.IsDir() && e.Path == m.Target
}

func checkName(name string) error {
	if name == "/" || !path.IsAbs(name) || name != path.Clean(name) || strings.Contains(name, "\x00") {
		return errBadName
	}
	for part := range strings.SplitSeq(name, "/") {
		if len(part) > maxName || len(name) > maxPath {
			return errno.ENAMETOOLONG
		}
	}
	return nil
}

// checkEntry refuses an entry that these mounts could not have produced, since a state file is not trusted.
func (f *FS) checkEntry(e record.Entry) error {
	if err := checkName(e.Path); err != nil || e.Empty() {
		return err
	}
	m, n := f.mountOf(e.Path), e.Node
	isFolder := n != nil && n.Mode.IsDir()
	switch {
	case e.Taken != (m != nil), !isFolder && f.holdsMount(e.Path):
		return errOtherMounts
	case e.Base.Data.Size() > maxCompared:
		return errBadEntry
	case n == nil:
		return nil
	case n.Origin.Path != "" && checkName(n.Origin.Path) != nil:
		return errBadName
	}
	plain := n.Data == nil && n.Target == ""
	validLink := n.Data == nil && n.Target != "" && len(n.Target) <= maxPath && !strings.Contains(n.Target, "\x00")
	// Bytes that are left to a source can only be those of the entry's own mount.
	borrows := plain && m != nil && (n.Origin.Path == "" || f.mountOf(n.Origin.Path) == m)
	switch n.Mode.Type() {
	case fs.ModeDir:
		if plain {
			return nil
		}
	case fs.ModeSymlink:
		if validLink {
			return nil
		}
	case 0:
		if borrows || (n.Data != nil && n.Target == "") {
			return nil
		}
	}
	return errBadEntry
}

// clearFor takes away what is at an entry's path, but leaves a folder that is to stay one.
func (f *FS) clearFor(e record.Entry) {
	m, at := f.mountOf(e.Path), f.cached(e.Path)
	n := at.node
	staysFolder := n != nil && n.dir != nil && e.Node != nil && e.Node.Mode.IsDir()
	f.journal.note(e.Path, m, n)
	f.version++
	f.forgotAt = f.version
	switch {
	case staysFolder || n == nil:
		f.dropTaken(m, e.Path)
	case m != nil:
		f.giveBack(m, e.Path)
		// What is left only caches the source, which the entry may mask.
		if left := f.cached(e.Path); e.Taken && left.node != nil {
			f.dropUnlessUsed(left)
		}
	default:
		f.journal.noteNames(n)
		f.dropUnlessUsed(at)
	}
}

// dropUnlessUsed removes a node, unless it is a folder with a mount or something that lasts below it.
func (f *FS) dropUnlessUsed(at place) {
	if n := at.node; n.dir != nil {
		for name, child := range n.dir.entries {
			if !child.lasts() && !child.isMountPoint() {
				f.dropUnlessUsed(place{n, name, child})
			}
		}
		if len(n.dir.entries) > 0 || n.isMountPoint() {
			return
		}
	}
	if at.node.isPipe() {
		f.dropTaken(at.mount(), at.path())
	}
	detach(at)
	f.dropName(at)
}

// put adds a checked entry to the overlay. linked has the nodes of the hard links that were put so far.
func (f *FS) put(e record.Entry, linked map[uint64]*node) error {
	m := f.mountOf(e.Path)
	if e.Taken {
		f.setTaken(m, e.Path, takeover{base: e.Base, private: e.Private, unmerged: e.Unmerged})
	}
	if e.Node == nil {
		return nil
	}
	at := f.cached(e.Path)
	if at.parent == nil {
		parent, err := f.ensureFolder(path.Dir(e.Path))
		if err != nil {
			return err
		}
		at = f.cached(parent.dir.join(path.Base(e.Path)))
	}
	n := at.node
	switch {
	case n != nil && (n.dir == nil || !e.Node.Mode.IsDir()):
		return errno.EEXIST
	case n != nil:
		if !n.owned {
			f.used += nameCost(e.Path)
		}
		n.owned, n.dir.merged = true, n.isMountPoint() || at.parent.dir.merges(e.Path)
		n.setAttributes(e.Node)
		return nil
	}
	n = linked[e.Node.Link]
	if n != nil && n.mode.Type() == e.Node.Mode.Type() {
		n.links++
	} else {
		n = f.nodeOf(e)
		f.used += n.held()
	}
	if e.Node.Link != 0 && n.dir == nil && !n.isBorrowed() {
		linked[e.Node.Link] = n
	}
	if n.origin != nil && m != nil {
		m.hasMoves = true
	}
	f.used += nameCost(e.Path)
	attach(at, n)
	return nil
}

func (n *node) setAttributes(from *record.Node) {
	n.mode = from.Mode & storedBits
	n.accessed = time.Unix(from.Accessed.Seconds, from.Accessed.Nanoseconds)
	n.modified = time.Unix(from.Modified.Seconds, from.Modified.Nanoseconds)
	n.changed = n.modified
}

// nodeOf makes the node that an entry holds, apart from any tree. It returns nil if there is none.
func (f *FS) nodeOf(e record.Entry) *node {
	if e.Node == nil {
		return nil
	}
	n := f.newNode(e.Node.Mode)
	n.setAttributes(e.Node)
	n.data, n.target, n.linkID, n.sourceSize = e.Node.Data.Clone(), e.Node.Target, e.Node.Link, e.Base.Size
	if origin := e.Node.Origin; origin.Path != "" {
		n.origin, n.sourceSize = &origin, origin.Stamp.Size
	}
	return n
}
