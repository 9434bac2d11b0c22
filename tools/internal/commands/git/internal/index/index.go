// Package index holds git's index: the list of files that the next commit will have.
package index

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/leash/leash/internal/gitobject"
)

// Stamp is a time as the index keeps it.
type Stamp struct{ Seconds, Nanoseconds uint32 }

const nanosecondsPerSecond = 1_000_000_000

// StampOf converts nanoseconds since 1970.
func StampOf(nanoseconds int64) Stamp {
	return Stamp{uint32(nanoseconds / nanosecondsPerSecond), uint32(nanoseconds % nanosecondsPerSecond)}
}

// Before reports whether s is earlier than other.
func (s Stamp) Before(other Stamp) bool {
	return s.Seconds < other.Seconds || (s.Seconds == other.Seconds && s.Nanoseconds < other.Nanoseconds)
}

// Stat is how a file looked when it last had an entry's content. The zero Stat matches no file.
type Stat struct {
	Changed, Modified Stamp
	Size              uint32
}

// The stages of a path that is in conflict. Any other path is at stage 0.
const (
	StageBase = 1 + iota
	StageOurs
	StageTheirs
)

// Entry is a file in the index.
type Entry struct {
	Path  string
	ID    gitobject.ID
	Mode  gitobject.Mode
	Stage int
	Stat  Stat

	AssumeUnchanged, SkipWorktree, IntentToAdd bool
	// Checked is set once this run has compared the file with the entry, or written it.
	Checked bool
}

// Same reports whether two entries, either of which may be nil, have the same content and mode.
func Same(a, b *Entry) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.ID == b.ID && a.Mode == b.Mode
}

// Index is a list of entries, in order of path and stage.
type Index struct {
	Entries []*Entry
	// Trees has the ids of folders whose entries are known to make that tree. Its keys are "" or end in a slash.
	Trees map[string]gitobject.ID
	// Written is when its file was. A file that was modified then or later may have changed unnoticed.
	Written Stamp
	// Sparse is set if its file had entries that stand for whole folders.
	Sparse bool
}

// New returns an index of entries that are in order.
func New(entries []*Entry) *Index {
	return &Index{Entries: entries, Trees: map[string]gitobject.ID{}}
}

// Clone returns an index that can be changed apart from x. They share their entries.
func (x *Index) Clone() *Index {
	clone := New(slices.Clone(x.Entries))
	clone.Written = x.Written
	for dir, id := range x.Trees {
		clone.Trees[dir] = id
	}
	return clone
}

func (x *Index) position(path string) int {
	return sort.Search(len(x.Entries), func(i int) bool { return x.Entries[i].Path >= path })
}

// Stages returns the entries of a path.
func (x *Index) Stages(path string) []*Entry {
	start := x.position(path)
	end := start
	for end < len(x.Entries) && x.Entries[end].Path == path {
		end++
	}
	return x.Entries[start:end]
}

// Find returns a path's entry at a stage, or nil.
func (x *Index) Find(path string, stage int) *Entry {
	for _, e := range x.Stages(path) {
		if e.Stage == stage {
			return e
		}
	}
	return nil
}

// Has reports whether a path is tracked.
func (x *Index) Has(path string) bool { return len(x.Stages(path)) > 0 }

// Below returns the entries in a folder, whose path is "" or ends in a slash.
func (x *Index) Below(dir string) []*Entry {
	rest := x.Entries[x.position(dir):]
	return rest[:sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i].Path, dir) })]
}

// Set puts entries of one path in the place of what was there, and of any file or folder in their way.
func (x *Index) Set(stages ...*Entry) {
	path := stages[0].Path
	old := x.Stages(path)
	if len(old) == 0 {
		x.clearWay(path)
	}
	if len(old) != 1 || len(stages) != 1 || !Same(old[0], stages[0]) || old[0].Stage != 0 || stages[0].IntentToAdd {
		x.invalidate(path)
	}
	at := x.position(path)
	x.Entries = slices.Replace(x.Entries, at, at+len(old), stages...)
}

func (x *Index) clearWay(path string) {
	for _, below := range slices.Clone(x.Below(path + "/")) {
		x.Remove(below.Path)
	}
	for i := range len(path) {
		if path[i] == '/' {
			x.Remove(path[:i])
		}
	}
}

// Remove drops a path, at all stages.
func (x *Index) Remove(path string) {
	if count := len(x.Stages(path)); count > 0 {
		at := x.position(path)
		x.Entries = slices.Delete(x.Entries, at, at+count)
		x.invalidate(path)
	}
}

func (x *Index) invalidate(path string) {
	delete(x.Trees, "")
	for i := range len(path) {
		if path[i] == '/' {
			delete(x.Trees, path[:i+1])
		}
	}
}

// Unmerged returns the paths that are in conflict.
func (x *Index) Unmerged() (paths []string) {
	for _, e := range x.Entries {
		if e.Stage != 0 {
			paths = append(paths, e.Path)
		}
	}
	return slices.Compact(paths)
}

func compareEntries(a, b *Entry) int {
	return cmp.Or(strings.Compare(a.Path, b.Path), a.Stage-b.Stage)
}
