package vfs

import (
	"crypto/sha256"
	"fmt"
	"io"

	"github.com/leash/leash/internal/content"
	"github.com/leash/leash/internal/record"
)

// Patch is a set of changes as they were at one moment, each against the content that its edit began from.
type Patch struct {
	Changes []Change

	fs    *FS
	edits []*edit
}

// edit is how one path differs between two moments.
type edit struct {
	path          string
	mount         *mount
	kind          Kind
	before, after side
	// from and to tie the halves of what is shown as a rename.
	from, to *edit
}

// side is an entry at one moment.
type side struct {
	stamp // without a time
	data  *content.Content
	// borrowed says where the source has, or had, the bytes, if data is nil.
	borrowed record.Origin
	// identity is the source's path that the entry has come from, by which its two names in a rename are matched.
	identity string
}

func baseSide(name string, base record.Base) side {
	s := side{base.Stamp, base.Data, record.Origin{Path: name, Stamp: base.Stamp}, name}
	s.Modified = 0
	return s
}

func nodeSide(e record.Entry) side {
	n := e.Node
	if n == nil {
		return side{}
	}
	s := side{data: n.Data, identity: n.Origin.Path}
	switch {
	case n.Target != "":
		s.data = content.Of([]byte(n.Target))
	case n.Data != nil || n.Mode.IsDir():
	case n.Origin.Path != "":
		s.borrowed = n.Origin
	default:
		s = baseSide(e.Path, e.Base)
	}
	hash := s.Hash
	s.stamp = stampOf(n.Mode, max(s.data.Size(), s.borrowed.Stamp.Size), 0)
	s.Hash = hash
	return s
}

func (s side) isFile() bool { return s.Exists && !s.Mode.IsDir() }

// sum returns the hash of the bytes, or zero if that would need the source.
func (s side) sum() content.Sum {
	if s.Hashed() || s.data == nil {
		return s.Hash
	}
	sum, err := s.data.Sum()
	if err != nil {
		return content.Sum{}
	}
	return sum
}

func (s side) sameBytes(other side) bool {
	own, theirs := s.borrowed, other.borrowed
	switch {
	case own.Path != "" && own.Path == theirs.Path && own.Stamp.Unhashed() == theirs.Stamp.Unhashed():
		return true
	case s.Size != other.Size && s.Mode.IsRegular():
		return false
	case s.data != nil && s.data.SameBlocks(other.data):
		return true
	case s.Size > maxCompared:
		return false
	}
	sum := s.sum()
	return sum != content.Sum{} && sum == other.sum()
}

func (e *edit) classify() Kind {
	before, after := e.before, e.after
	switch {
	case !before.Exists && !after.Exists:
		return ""
	case !before.Exists:
		return Added
	case !after.Exists:
		return Deleted
	case before.Mode.Type() != after.Mode.Type():
		return Modified
	case !isLink(after.stamp) && (before.Mode^after.Mode)&e.mount.modeBits() != 0:
		return Modified
	case after.Mode.IsDir() || before.sameBytes(after):
		return ""
	}
	return Modified
}

func (e *edit) listing() (Change, bool) {
	return Change{e.kind, e.path}, e.after.Mode.IsDir() || (!e.after.Exists && e.before.Mode.IsDir())
}

// Patch returns the selected changes, with the other half of each move.
func (f *FS) Patch(which Selection) (*Patch, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.refresh()
	found, err := f.differencesWithMoves(which)
	if err != nil {
		return nil, err
	}
	return f.patchOf(found), nil
}

// Diff is [FS.Patch] and then [Patch.Write].
func (f *FS) Diff(w io.Writer, which Selection) error {
	patch, err := f.Patch(which)
	if err != nil {
		return err
	}
	return patch.Write(w)
}

func (f *FS) patchOf(found []*difference) *Patch {
	var edits []*edit
	for _, d := range found {
		if d.kind == "" {
			continue
		}
		e := &edit{path: d.path, mount: d.mount, before: baseSide(d.path, d.base)}
		e.after = nodeSide(record.Entry{Path: d.path, Base: d.base, Node: entryOf(d.path, nil, d.want).Node})
		if d.movedFrom != nil {
			e.after.identity = d.movedFrom.path
		}
		e.kind, edits = e.classify(), append(edits, e)
	}
	return f.newPatch(edits)
}

// Patch returns what some steps did to the mounted files, less git's own.
func (j *Journal) Patch(steps []record.Step) *Patch {
	f := j.fs
	f.mu.Lock()
	defer f.mu.Unlock()
	sideOf := func(e, other record.Entry) side {
		if e.Taken {
			return nodeSide(e)
		}
		return baseSide(e.Path, other.Base)
	}
	var edits []*edit
	for _, step := range steps {
		name := step.After.Path
		m := f.mountOf(name)
		if m == nil || !step.Mounted() || step.Before.Private || step.After.Private {
			continue
		}
		e := &edit{path: name, mount: m, before: sideOf(step.Before, step.After), after: sideOf(step.After, step.Before)}
		e.kind = e.classify()
		if e.kind != "" {
			edits = append(edits, e)
		}
	}
	return f.newPatch(edits)
}

func (f *FS) newPatch(edits []*edit) *Patch {
	arrivals := map[string]*edit{}
	for _, e := range edits {
		if e.kind == Added && e.after.isFile() && e.after.identity != "" {
			arrivals[e.after.identity] = e
		}
	}
	for _, e := range edits {
		to := arrivals[e.before.identity]
		if to != nil && to.from == nil && e.kind == Deleted && e.mount == to.mount && e.before.Mode.Type() == to.after.Mode.Type() {
			e.to, to.from = to, e
		}
	}
	return &Patch{Changes: summarise(edits), fs: f, edits: edits}
}

// ID returns a short name for exactly these changes, which is the same in every process.
func (p *Patch) ID() string {
	h := sha256.New()
	for _, e := range p.edits {
		h.Write(fmt.Appendf(nil, "%q %v %o %v %q", e.path, e.before.borrowed, uint32(e.after.Mode), e.after.Exists, e.after.borrowed.Path))
		h.Write(fmt.Appendf(nil, " %d %d\n", e.after.Size, e.after.borrowed.Stamp.Modified))
		for _, block := range e.after.data.Blocks() {
			var sum content.Sum
			if block != nil {
				sum, _ = block.Sum() // what cannot be read cannot be applied either
			}
			h.Write(sum[:])
		}
	}
	const idBytes = 10
	return fmt.Sprintf("%x", h.Sum(nil)[:idBytes])
}
