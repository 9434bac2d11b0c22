package vfs

import (
	"bytes"
	"path"
	"slices"

	"github.com/leash/leash/internal/content"
	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/merge"
	"github.com/leash/leash/internal/record"
)

var mergeLabels = merge.Labels{Ours: "sandbox", Theirs: "host"}

// Merged is the outcome of a merge.
type Merged struct {
	// Changes lists the paths that no longer conflict.
	Changes []Change
	// Unresolved lists those that now hold conflict markers, or that cannot be merged.
	Unresolved []Problem
}

// Merge brings into the overlay what the sources have changed in the selected
// files that conflict, three ways, with conflict markers where the edits overlap.
// Where the content that both began from is not known, every difference is marked.
// A file that the source has deleted is kept as a new one if Paths names it. No source is written.
func (f *FS) Merge(which Selection) (Merged, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.refresh()
	found, err := f.differencesWithMoves(which)
	if err != nil {
		return Merged{}, err
	}
	var outcome Merged
	for _, d := range found {
		if err := f.interrupted(); err != nil {
			return outcome, err
		}
		if d.kind == "" || d.mount.ReadOnly || d.conflict(d.mount.view()) == "" {
			continue
		}
		named := slices.ContainsFunc(which.Paths, func(name string) bool { return path.Clean(name) == d.path })
		if problem := f.mergeOne(d, named); problem != "" {
			outcome.Unresolved = append(outcome.Unresolved, Problem{d.path, problem})
		} else {
			outcome.Changes = append(outcome.Changes, Change{d.kind, d.path})
		}
	}
	// A merge may have put markers in another file than the one that conflicted, and an earlier one may have too.
	for _, d := range found {
		if now := f.differenceAt(d.mount, d.path); now != nil && now.hasMarkers() {
			outcome.Changes = slices.DeleteFunc(outcome.Changes, func(c Change) bool { return c.Path == d.path })
			outcome.Unresolved = append(outcome.Unresolved, Problem{d.path, reasonMarkers})
		}
	}
	return outcome, nil
}

// mergeOne returns why a conflict stays, or "".
func (f *FS) mergeOne(d *difference, named bool) string {
	const toRevert = "; `changes revert` it to take the host's side"
	m, n := d.mount, f.cached(d.path).node
	if d.want.isMovedOnly() {
		if _, found, err := m.view().locate(d.path, n); err == nil {
			f.touch(n)
			n.origin, n.sourceSize = &record.Origin{Path: n.origin.Path, Stamp: found}, found.Size
			d.want = n.copy()
		}
		if d.conflict(m.view()) == "" {
			return ""
		}
		return "it was moved, and the host has since changed this name or deleted the old one" + toRevert
	}
	switch {
	case d.want == nil && d.source.IsFile() && len(d.halves) > 0:
		return f.mergeText(d, d.halves[0])
	case d.want == nil:
		return "the sandbox deleted it and the host changed it" + toRevert
	case !d.source.Exists && (d.wantsDir() || (named && d.hasContent())):
		f.rebase(m, d.path, d.source, nil)
	case !d.source.Exists:
		return "the host deleted it; name it to `changes merge` to keep the sandbox's" + toRevert
	case d.wantsDir() && d.source.Mode.IsDir():
		f.rebase(m, d.path, d.source, nil)
		n.dir.merged = n.isMountPoint() || n.dir.parent.dir.merges(d.path)
	case d.want.mode.IsRegular() && d.source.IsFile():
		return f.mergeText(d, d)
	default:
		return "only regular files can be merged" + toRevert
	}
	return ""
}

// mergeText merges the source's file at one path into the overlay's at the same path, or where that was moved to.
func (f *FS) mergeText(d, into *difference) string {
	m, n := d.mount, f.cached(into.path).node
	if n == nil || !n.mode.IsRegular() {
		return "only regular files can be merged"
	}
	var theirs *content.Content
	if n.data != nil {
		var err error
		theirs, err = m.readEntry(d.path, d.source)
		if err == nil {
			err = f.mergeInto(into, n, d.base, theirs)
		}
		if err != nil {
			return "it cannot be merged: " + failureText(err)
		}
	}
	if d.base.Exists && n.mode.Perm() == d.base.Mode.Perm() {
		f.touch(n)
		n.mode = d.source.Mode
	}
	f.rebase(m, d.path, d.source, theirs)
	return ""
}

// mergeInto gives n the three-way merge of its own content and the host's.
func (f *FS) mergeInto(d *difference, n *node, base record.Base, theirs *content.Content) error {
	if n.size() > maxCompared {
		return errno.EFBIG
	}
	var texts [3][]byte
	for i, version := range [...]*content.Content{base.Data, n.data, theirs} {
		if version == nil {
			continue
		}
		var err error
		texts[i], err = version.Bytes()
		if err != nil {
			return err
		}
	}
	original, own, other := texts[0], texts[1], texts[2]
	merged, conflicts := string(other), 0
	if base.Data == nil || !bytes.Equal(original, own) {
		if slices.ContainsFunc(texts[:], func(text []byte) bool { return bytes.IndexByte(text, 0) >= 0 }) {
			return hostProblem("it is a binary file; `changes revert` it to take the host's side")
		}
		merged, conflicts = merge.Text(string(original), string(own), string(other), mergeLabels)
	}
	if err := f.charge(int64(len(merged)) - n.size()); err != nil {
		return err
	}
	f.modify(n)
	n.data = content.Of([]byte(merged))
	if conflicts > 0 {
		f.markUnmerged(d.mount, d.path)
	}
	return nil
}

func (f *FS) markUnmerged(m *mount, name string) {
	t := m.taken[name]
	t.unmerged = true
	f.setTaken(m, name, t)
}
