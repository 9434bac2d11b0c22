// Package record describes an overlay path by path, apart from any tree: the
// form in which package vfs hands it to the history and to the state file.
// The contents in a record are never written again.
package record

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/leash/leash/internal/content"
)

// Stamp identifies the state of a source's entry. The zero Stamp is "absent".
type Stamp struct {
	Exists   bool
	Mode     fs.FileMode
	Size     int64
	Modified int64       // in nanoseconds
	Hash     content.Sum // of a file's bytes or a link's text; zero if unknown
}

// Hashed reports whether the stamp knows the content.
func (s Stamp) Hashed() bool { return s.Hash != content.Sum{} }

// IsFile reports whether the stamp is of a regular file.
func (s Stamp) IsFile() bool { return s.Exists && s.Mode.IsRegular() }

// Same reports whether nothing but the time differs, as far as can be told.
func (s Stamp) Same(other Stamp) bool {
	if s.Hashed() && other.Hashed() {
		return s.Mode == other.Mode && s.Hash == other.Hash
	}
	return s.Unhashed() == other.Unhashed()
}

// Unhashed returns what the stamp would be from a stat alone.
func (s Stamp) Unhashed() Stamp {
	s.Hash = content.Sum{}
	return s
}

// Base is a source's entry as it once was.
type Base struct {
	Stamp
	// Data is a file's bytes or a link's text, if they were kept.
	Data *content.Content
}

// Origin is the source's entry that something was moved from.
type Origin struct {
	Path  string
	Stamp Stamp
	// Via holds the other paths of the source that it has had on its way, each ended by a NUL.
	// A merge may have put the source's edits into it there.
	Via string
}

// Vacated returns all the paths that were given up for this one.
func (o Origin) Vacated() []string {
	if o.Path == "" {
		return nil
	}
	return append([]string{o.Path}, strings.FieldsFunc(o.Via, func(r rune) bool { return r == 0 })...)
}

// Through returns the origin of what has also left another path.
func (o Origin) Through(name string) *Origin {
	if !slices.Contains(o.Vacated(), name) {
		o.Via += name + "\x00"
	}
	return &o
}

// Node is a file, a folder or a link that the overlay holds.
type Node struct {
	Mode               fs.FileMode
	Accessed, Modified Time
	// Data is nil for a file whose bytes are still the source's: at its Origin if it has one, or else at its own path.
	Data   *content.Content
	Target string
	Origin Origin
	// Link is the same for all names of a file that has several, and otherwise 0.
	Link uint64
}

// Time is a Unix time, which unlike a count of nanoseconds holds any year that a script can set.
type Time struct{ Seconds, Nanoseconds int64 }

// Entry is all that the overlay knows of one path. With only its Path set, it knows nothing.
type Entry struct {
	Path string
	// Taken is set under a mount, where the overlay decides what is there in place of the source.
	Taken bool
	// Private marks what git wrote in a source's repository, which is neither listed nor applied.
	Private bool
	// Unmerged is set where a merge left conflict markers.
	Unmerged bool
	// Base is what the source held when the edit began.
	Base Base
	// Node is nil where the path is deleted.
	Node *Node
}

// Empty reports whether the entry says nothing but its path.
func (e Entry) Empty() bool { return !e.Taken && e.Node == nil }

// Contents returns the contents that the entry holds, either of which may be nil.
func (e Entry) Contents() [2]*content.Content {
	if e.Node == nil {
		return [2]*content.Content{e.Base.Data}
	}
	return [2]*content.Content{e.Base.Data, e.Node.Data}
}

// Equal reports whether two entries for a path say the same.
func (e Entry) Equal(other Entry) bool {
	if (e.Node == nil) != (other.Node == nil) || !e.Base.Data.SameBlocks(other.Base.Data) {
		return false
	}
	if e.Node != nil {
		own, theirs := *e.Node, *other.Node
		own.Data, theirs.Data = nil, nil
		if own != theirs || !e.Node.Data.SameBlocks(other.Node.Data) {
			return false
		}
	}
	e.Node, other.Node, e.Base.Data, other.Base.Data = nil, nil, nil, nil
	return e == other
}

// Step is how one path changed.
type Step struct{ Before, After Entry }

// Mounted reports whether the path lies under a mount.
func (s Step) Mounted() bool { return s.Before.Taken || s.After.Taken }

// Batch is a set of entries, and of reads. A read is an entry with only a Path
// and a Base: a source's file as the sandbox last read it. An absent Base takes the read back.
type Batch struct{ Entries, Reads []Entry }
