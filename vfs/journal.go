package vfs

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/leash/leash/internal/record"
)

// Journal follows a filesystem's changes path by path, so that package engine
// can save and undo them at the cost of what changed. It is of no use to other programs.
type Journal struct {
	fs       *FS
	volatile []string
	// since is the version of the last cut. before holds, for each path touched after that, what it was.
	since  Version
	before map[string]record.Entry
	reads  map[string]bool
}

// Guard stands before every apply, and carries it out by calling write. write calls
// save if it is about to take away from a source what only the overlay will then hold.
type Guard func(plan *Plan, write func(save func() error) error) error

// NewJournal starts to follow f, except for what the volatile folders hold outside mounts.
func NewJournal(f *FS, volatile []string, guard Guard) *Journal {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.journal, f.guard = &Journal{fs: f, volatile: volatile, since: f.version}, guard
	return f.journal
}

func (j *Journal) isVolatile(name string, m *mount) bool {
	return j != nil && m == nil && slices.ContainsFunc(j.volatile, func(dir string) bool { return within(name, dir) })
}

// note keeps what a path is, before its first change. n is the node there, if any.
func (j *Journal) note(name string, m *mount, n *node) {
	if j == nil || name == "/" || j.isVolatile(name, m) {
		return
	}
	if _, noted := j.before[name]; noted {
		return
	}
	if j.before == nil {
		j.before = map[string]record.Entry{}
	}
	j.before[name] = entryOf(name, m, n)
}

// noteNames is note for every name of a node.
func (j *Journal) noteNames(n *node) {
	if j == nil || !n.owned {
		return
	}
	if n.dir != nil && n.links > 0 {
		j.note(n.dir.path, n.dir.mount, n)
	}
	for _, name := range n.paths {
		if _, noted := j.before[name]; !noted {
			j.note(name, j.fs.mountOf(name), n)
		}
	}
}

// noteGone forgets a path that has come and gone, so that temporary files take no memory.
func (j *Journal) noteGone(name string) {
	if j != nil && j.before[name].Empty() {
		delete(j.before, name)
	}
}

func (j *Journal) noteRead(name string) {
	if j == nil {
		return
	}
	if j.reads == nil {
		j.reads = map[string]bool{}
	}
	j.reads[name] = true
}

func recordTime(t time.Time) record.Time {
	return record.Time{Seconds: t.Unix(), Nanoseconds: int64(t.Nanosecond())}
}

func entryOf(name string, m *mount, n *node) record.Entry {
	e := record.Entry{Path: name}
	if m != nil {
		t, taken := m.taken[name]
		e.Taken, e.Private, e.Unmerged, e.Base = taken, t.private, t.unmerged, t.base
	}
	if n == nil || !n.lasts() {
		return e
	}
	e.Node = &record.Node{
		Mode: n.mode, Accessed: recordTime(n.accessed), Modified: recordTime(n.modified),
		Data: n.data.Clone(), Target: n.target, Link: n.linkID,
	}
	if n.origin != nil {
		e.Node.Origin = *n.origin
	}
	return e
}

// Cut returns, in order of path, what has changed and what has been read since the last cut.
func (j *Journal) Cut() (steps []record.Step, reads []record.Entry) {
	f := j.fs
	f.mu.Lock()
	defer f.mu.Unlock()
	steps = make([]record.Step, 0, len(j.before))
	for _, name := range slices.Sorted(maps.Keys(j.before)) {
		step := record.Step{Before: j.before[name], After: entryOf(name, f.mountOf(name), f.cached(name).node)}
		if !step.Before.Equal(step.After) {
			steps = append(steps, step)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(j.reads)) {
		if m := f.mountOf(name); m != nil {
			reads = append(reads, record.Entry{Path: name, Base: m.seen.files[name]})
		}
	}
	j.since, j.before, j.reads = f.version, nil, nil
	return steps, reads
}

// All returns everything that the journal follows, in order of path.
func (j *Journal) All() record.Batch {
	f := j.fs
	f.mu.Lock()
	defer f.mu.Unlock()
	var all record.Batch
	for _, name := range j.paths() {
		all.Entries = append(all.Entries, entryOf(name, f.mountOf(name), f.cached(name).node))
	}
	for _, m := range f.mounts {
		for name, read := range m.seen.files {
			all.Reads = append(all.Reads, record.Entry{Path: name, Base: read})
		}
	}
	slices.SortFunc(all.Reads, byPath)
	return all
}

func byPath(a, b record.Entry) int { return strings.Compare(a.Path, b.Path) }

// paths lists in order all for which there is an entry.
func (j *Journal) paths() []string {
	var names []string
	walkCached(j.fs.root, func(at place) bool {
		if at.mount() == nil && at.node.lasts() && !j.isVolatile(at.path(), nil) {
			names = append(names, at.path())
		}
		return at.mount() == nil
	})
	for _, m := range j.fs.mounts {
		names = slices.AppendSeq(names, maps.Keys(m.taken))
	}
	slices.Sort(names)
	return names
}

// noteAll is note for every path, before the overlay is replaced by another.
func (j *Journal) noteAll(other *overlay) {
	if j == nil {
		return
	}
	f := j.fs
	theirs := Journal{fs: &FS{overlay: other}, volatile: j.volatile}
	for _, name := range slices.Concat(j.paths(), theirs.paths()) {
		j.note(name, f.mountOf(name), f.cached(name).node)
	}
	for _, m := range slices.Concat(f.mounts, other.mounts) {
		for name := range m.seen.files {
			j.noteRead(name)
		}
	}
}

// Room returns what neither the files nor their earlier contents take of the quota, and whether any mount holds an edit.
func (j *Journal) Room() (free int64, pending bool) {
	f := j.fs
	f.mu.Lock()
	defer f.mu.Unlock()
	pending = slices.ContainsFunc(f.mounts, func(m *mount) bool { return len(m.taken) > m.private })
	return max(0, f.quota-f.used-f.kept), pending
}

// RanOutOfSpace reports whether the quota has refused anything since this was last asked.
func (j *Journal) RanOutOfSpace() bool {
	f := j.fs
	f.mu.Lock()
	defer f.mu.Unlock()
	ranOut := f.ranOut
	f.ranOut = false
	return ranOut
}
