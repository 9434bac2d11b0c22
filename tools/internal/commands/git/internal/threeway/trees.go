// Package threeway joins two sets of changes to the same files, for git stash and git apply --3way.
package threeway

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
)

// Versions are those of a file in the base and on the two sides. One that does not exist is nil.
type Versions struct{ Base, Ours, Theirs *index.Entry }

// Stages returns the entries of the index for a conflict at a path.
func (v Versions) Stages(path string) (stages []*index.Entry) {
	for i, e := range [...]*index.Entry{v.Base, v.Ours, v.Theirs} {
		if e != nil {
			stages = append(stages, &index.Entry{Path: path, ID: e.ID, Mode: e.Mode, Stage: index.StageBase + i})
		}
	}
	return stages
}

// Result is a merge that has not touched the index or the work tree yet.
type Result struct {
	// Files has the merged files, those in conflict with their markers.
	Files *index.Index
	// Conflicts has the stages of each path that is in conflict.
	Conflicts [][]*index.Entry
	// Messages tells what was done, in lines.
	Messages string

	r      *repo.Repo
	labels Labels
}

// Trees merges two trees. It ends the command at a conflict that is about more than a file's content or existence.
func Trees(r *repo.Repo, base, ours, theirs gitobject.ID, labels Labels) *Result {
	m := &Result{Files: r.Flatten(ours, pattern.Pathspec{}), r: r, labels: labels}
	files := m.gather(base, ours, theirs)
	merged := map[string]*index.Entry{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		merged[path] = m.file(path, *files[path])
		m.Files.Remove(path)
	}
	for _, path := range slices.Sorted(maps.Keys(merged)) {
		e, count := merged[path], len(m.Files.Entries)
		if e == nil {
			continue
		}
		m.Files.Set(&index.Entry{Path: path, ID: e.ID, Mode: e.Mode})
		if len(m.Files.Entries) <= count {
			fail.Unsupported("merging a file with a folder, as at '" + path + "',")
		}
	}
	return m
}

// gather returns the versions of the files that they changed. Those of a renamed one are all under its new name.
func (m *Result) gather(base, ours, theirs gitobject.ID) map[string]*Versions {
	files := map[string]*Versions{}
	at := func(path string) *Versions {
		if files[path] == nil {
			files[path] = &Versions{m.entry(base, path), m.entry(ours, path), m.entry(theirs, path)}
		}
		return files[path]
	}
	theirChanges := diff.Trees(m.r, base, theirs, pattern.Pathspec{})
	for _, p := range theirChanges {
		at(p.New.Path)
	}
	ourNames, theirNames := m.renames(diff.Trees(m.r, base, ours, pattern.Pathspec{})), m.renames(theirChanges)
	for _, from := range slices.Sorted(maps.Keys(files)) {
		to, old := cmp.Or(ourNames[from], theirNames[from]), at(from)
		if to == "" || index.Same(old.Base, old.Ours) {
			continue
		}
		moved := at(to)
		switch {
		case ourNames[from] == theirNames[from]:
		case old.Theirs != nil && moved.Theirs == nil:
			moved.Theirs = old.Theirs
		case old.Ours != nil && moved.Ours == nil:
			moved.Ours = old.Ours
		case old.Ours == nil && old.Theirs == nil && ourNames[from]+theirNames[from] == to && (moved.Ours == nil || moved.Theirs == nil):
			// The other side has deleted it.
		default:
			fail.Unsupported("merging '" + from + "', whose renaming conflicts with the other side's change,")
		}
		m.r.RefuseWithheld(from, old.Base.ID)
		moved.Base, *old = old.Base, Versions{}
	}
	return files
}

func (m *Result) entry(tree gitobject.ID, path string) *index.Entry {
	e := m.r.Lookup(tree, path)
	if e.Mode == 0 || e.Mode == gitobject.ModeTree {
		return nil
	}
	return &index.Entry{Path: path, ID: e.ID, Mode: e.Mode}
}

func (m *Result) renames(pairs []*diff.Pair) map[string]string {
	names := map[string]string{}
	pairs = slices.DeleteFunc(pairs, func(p *diff.Pair) bool { return p.Old.ID == gitobject.EmptyBlob || p.New.ID == gitobject.EmptyBlob })
	for _, p := range (diff.Renames{Find: true}).Detect(m.r, pairs) {
		if p.Status == diff.Renamed {
			names[p.Old.Path] = p.New.Path
		}
	}
	return names
}

// file returns the merged version of a file, or nil if it goes.
func (m *Result) file(path string, v Versions) *index.Entry {
	switch {
	case v.Base != nil && (v.Ours == nil) != (v.Theirs == nil) && (v.Base.Path != path || !index.Same(v.Base, cmp.Or(v.Ours, v.Theirs))):
		return m.deletedOnOneSide(path, v)
	case index.Same(v.Base, v.Ours) || index.Same(v.Ours, v.Theirs):
		return v.Theirs
	case index.Same(v.Base, v.Theirs):
		return v.Ours
	case v.Ours.Mode.Type() != v.Theirs.Mode.Type() || v.Ours.Mode == gitobject.ModeSubmodule:
		fail.Unsupported("merging '" + path + "', which is no plain file on both sides,")
	}
	base, kind := cmp.Or(v.Base, &index.Entry{ID: gitobject.EmptyBlob}), "content"
	merged, clean := *v.Ours, v.Base != nil || v.Ours.Mode == v.Theirs.Mode
	if v.Ours.Mode == base.Mode {
		merged.Mode = v.Theirs.Mode
	}
	switch {
	case v.Ours.ID == v.Theirs.ID || (v.Base != nil && v.Ours.ID == base.ID):
		merged.ID = v.Theirs.ID
	case v.Base != nil && v.Theirs.ID == base.ID:
	case merged.Mode == gitobject.ModeLink:
		clean = false
	default:
		var cleanText bool
		merged.ID, cleanText = m.content(path, base, v.Ours, v.Theirs)
		clean = clean && cleanText
	}
	if v.Base == nil {
		kind = "add/add"
	}
	if !clean {
		m.Messages += "CONFLICT (" + kind + "): Merge conflict in " + path + "\n"
		m.Conflicts = append(m.Conflicts, v.Stages(path))
	}
	return &merged
}

// deletedOnOneSide keeps the version of the side that has changed or renamed a file.
func (m *Result) deletedOnOneSide(path string, v Versions) *index.Entry {
	kept, deleter, keeper := cmp.Or(v.Ours, v.Theirs), m.labels.Ours, m.labels.Theirs
	if v.Theirs == nil {
		deleter, keeper = keeper, deleter
	}
	if v.Base.Path != path {
		m.Messages += fmt.Sprintf("CONFLICT (rename/delete): %s renamed to %s in %s, but deleted in %s.\n", v.Base.Path, path, keeper, deleter)
	}
	if v.Base.Path == path || kept.ID != v.Base.ID {
		m.Messages += fmt.Sprintf("CONFLICT (modify/delete): %s deleted in %s and modified in %s.  Version %[3]s of %[1]s left in tree.\n", path, deleter, keeper)
	}
	m.Conflicts = append(m.Conflicts, v.Stages(path))
	return kept
}

func (m *Result) content(path string, base, ours, theirs *index.Entry) (merged gitobject.ID, clean bool) {
	r, labels := m.r, m.labels
	if ours.Path != theirs.Path {
		labels = Labels{Ours: labels.Ours + ":" + ours.Path, Theirs: labels.Theirs + ":" + theirs.Path}
	}
	var texts [][]byte
	for _, e := range [...]*index.Entry{base, ours, theirs} {
		r.RefuseWithheld(e.Path, e.ID)
		texts = append(texts, r.Blob(e.ID))
	}
	if slices.ContainsFunc(texts, func(text []byte) bool { return diff.IsBinary(r, path, text) }) {
		m.Messages += fmt.Sprintf("warning: Cannot merge binary files: %s (%s vs. %s)\nAuto-merging %[1]s\n", path, labels.Ours, labels.Theirs)
		return ours.ID, false
	}
	m.Messages += "Auto-merging " + path + "\n"
	text, clean := Text(texts[0], texts[1], texts[2], textdiff.Histogram, labels)
	return r.Store(gitobject.KindBlob, text), clean
}
