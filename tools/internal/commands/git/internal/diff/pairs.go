// Package diff finds the files that differ between trees, the index and the work tree, and prints how they do.
package diff

import (
	"bytes"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
)

// File is one version of a file. Its mode is 0 if it does not exist.
type File struct {
	Path string
	Mode gitobject.Mode
	ID   gitobject.ID
	// InWorkTree is set if the content is not known to be stored, and Dirty for a submodule with changes in it.
	InWorkTree, Dirty bool

	data []byte // if it comes from elsewhere
}

// Given returns a file whose content is at hand.
func Given(path string, mode gitobject.Mode, data []byte) File {
	return File{Path: path, Mode: mode, ID: gitobject.Sum(gitobject.KindBlob, data), InWorkTree: true, data: append([]byte{}, data...)}
}

// Exists reports whether there is such a version.
func (f *File) Exists() bool { return f.Mode != 0 }

// Content returns the file's content, which for a submodule is a line about its commit.
func (f *File) Content(r *repo.Repo) []byte {
	switch {
	case f.data != nil || !f.Exists() || f.Mode == gitobject.ModeTree:
		return f.data
	case f.Mode == gitobject.ModeSubmodule && f.Dirty:
		return []byte("Subproject commit " + f.ID.String() + "-dirty\n")
	case f.Mode == gitobject.ModeSubmodule:
		return []byte("Subproject commit " + f.ID.String() + "\n")
	case f.InWorkTree:
		return worktree.Read(r, f.Path)
	}
	return r.Blob(f.ID)
}

func (f *File) withheld(r *repo.Repo) bool { return !f.InWorkTree && r.Withholds(f.Path, f.ID) }

// IsBinary decides by a file's attributes, or else by a NUL near the start of its content.
func IsBinary(r *repo.Repo, path string, data []byte) bool {
	const inspected = 8000
	driver := r.Attributes(path)["diff"]
	if driver == pattern.Set || driver == pattern.Unset {
		return driver == pattern.Unset
	}
	hasNul := lines.Index(data[:min(len(data), inspected)], 0) >= 0
	return hasNul || (driver != "" && r.Config.Bool("diff."+driver+".binary", false))
}

// What can become of a file.
const (
	Added       = 'A'
	Copied      = 'C'
	Deleted     = 'D'
	Modified    = 'M'
	Renamed     = 'R'
	TypeChanged = 'T'
	Unmerged    = 'U'
)

// Pair is a file before and after.
type Pair struct {
	Old, New   File
	Status     byte
	Similarity int // in percent, for a rename or a copy
	// Unrelated is set for files outside a repository, where a missing version has no name.
	Unrelated bool
}

// NewPair returns the pair of two versions, of which at least one exists.
func NewPair(before, after File) *Pair {
	p := &Pair{Old: before, New: after, Status: Modified}
	switch {
	case !before.Exists():
		p.Status, p.Old = Added, File{Path: after.Path}
	case !after.Exists():
		p.Status, p.New = Deleted, File{Path: before.Path}
	case before.Mode.Type() != after.Mode.Type():
		p.Status = TypeChanged
	}
	return p
}

// withheld reports whether the content of either version must not be shown.
func (p *Pair) withheld(r *repo.Repo) bool { return p.Old.withheld(r) || p.New.withheld(r) }

func appendIfDifferent(pairs []*Pair, before, after File) []*Pair {
	if before.Mode == after.Mode && (!before.Exists() || (before.ID == after.ID && !after.Dirty)) {
		return pairs
	}
	return append(pairs, NewPair(before, after))
}

// TreeComparison compares trees.
type TreeComparison struct {
	Repo *repo.Repo
	Spec pattern.Pathspec
	// FirstOnly stops at the first difference. Shallow compares folders without entering them, and WithTrees lists them too.
	FirstOnly, Shallow, WithTrees bool

	pairs []*Pair
}

// Trees returns the files that differ between two trees. The zero ID stands for the empty tree.
func Trees(r *repo.Repo, before, after gitobject.ID, spec pattern.Pathspec) []*Pair {
	return TreeComparison{Repo: r, Spec: spec}.Run(before, after)
}

// Run compares two trees.
func (t TreeComparison) Run(before, after gitobject.ID) []*Pair {
	if before != after {
		t.compare("", before, after)
	}
	return t.pairs
}

// peek reads the first entry of a tree's content. It has the mode 0 at the end.
func peek(data []byte) (e gitobject.Entry, rest []byte) {
	if len(data) > 0 {
		var err error
		rest, err = e.Next(data)
		fail.Check(err)
	}
	return e, rest
}

// skipShared passes over the entries with which two trees begin, looking at little more than their names' ends.
func skipShared(a, b []byte) (restA, restB []byte) {
	shorter, longer := a, b
	if len(b) < len(a) {
		shorter, longer = b, a
	}
	shared, at := lines.Mismatch(shorter, longer, 0), 0
	for {
		nameEnd := lines.Index(a[at:shared], 0)
		if nameEnd < 0 || at+nameEnd+1+gitobject.IDSize > shared {
			return a[at:], b[at:]
		}
		at += nameEnd + 1 + gitobject.IDSize
	}
}

func (t *TreeComparison) compare(dir string, before, after gitobject.ID) {
	repo.CheckDepth(dir)
	a, b := t.Repo.TreeData(before), t.Repo.TreeData(after)
	for !bytes.Equal(a, b) && (!t.FirstOnly || len(t.pairs) == 0) {
		a, b = skipShared(a, b)
		old, restA := peek(a)
		current, restB := peek(b)
		switch order := old.Compare(&current); {
		case current.Mode == 0 || (old.Mode != 0 && order < 0):
			current, restB = gitobject.Entry{Name: old.Name}, b
		case old.Mode == 0 || order > 0:
			old, restA = gitobject.Entry{Name: current.Name}, a
		}
		t.compareEntries(dir+string(old.Name), old, current)
		a, b = restA, restB
	}
}

func (t *TreeComparison) compareEntries(path string, old, current gitobject.Entry) {
	isTree := old.Mode == gitobject.ModeTree || current.Mode == gitobject.ModeTree
	if (isTree && !t.Spec.Enters(path+"/")) || (!isTree && !repo.Selects(t.Spec, path, max(old.Mode, current.Mode))) {
		return
	}
	if !isTree || t.Shallow || t.WithTrees {
		t.pairs = appendIfDifferent(t.pairs, File{Path: path, Mode: old.Mode, ID: old.ID}, File{Path: path, Mode: current.Mode, ID: current.ID})
	}
	if isTree && !t.Shallow {
		t.compare(path+"/", old.ID, current.ID)
	}
}

func fileOf(e *index.Entry) File {
	if e == nil || e.IntentToAdd {
		return File{}
	}
	return File{Path: e.Path, Mode: e.Mode, ID: e.ID}
}

// committed lists a tree's files. It takes those of a folder from the index where that is known to have the same.
func committed(r *repo.Repo, into []*index.Entry, tree gitobject.ID, dir string, spec pattern.Pathspec) []*index.Entry {
	repo.CheckDepth(dir)
	if cached, known := r.Index().Trees[dir]; known && cached == tree {
		return append(into, r.Index().Below(dir)...)
	}
	for _, e := range r.Tree(tree) {
		path := dir + string(e.Name)
		if e.Mode != gitobject.ModeTree {
			into = append(into, &index.Entry{Path: path, ID: e.ID, Mode: e.Mode})
		} else if spec.Enters(path + "/") {
			into = committed(r, into, e.ID, path+"/", spec)
		}
	}
	return into
}

// Join passes each path of two lists to use, with its first entry in each, or nil.
func Join(a, b []*index.Entry, use func(path string, inA, inB *index.Entry)) {
	take := func(list []*index.Entry, path string) (first *index.Entry, rest []*index.Entry) {
		for rest = list; len(rest) > 0 && rest[0].Path == path; rest = rest[1:] {
			first = list[0]
		}
		return first, rest
	}
	for len(a) > 0 || len(b) > 0 {
		earlier := a
		if len(a) == 0 || (len(b) > 0 && a[0] != b[0] && b[0].Path < a[0].Path) {
			earlier = b
		}
		var inA, inB *index.Entry
		path := earlier[0].Path
		inA, a = take(a, path)
		inB, b = take(b, path)
		use(path, inA, inB)
	}
}

func selects(spec pattern.Pathspec, path string, a, b *index.Entry) bool {
	return repo.Selects(spec, path, max(fileOf(a).Mode, fileOf(b).Mode))
}

func unmergedPair(path string, old *index.Entry, mode gitobject.Mode) *Pair {
	p := &Pair{Old: fileOf(old), New: File{Path: path, Mode: mode}, Status: Unmerged}
	p.Old.Path = path
	return p
}

// Staged returns how the index differs from a tree.
func Staged(r *repo.Repo, tree gitobject.ID, spec pattern.Pathspec) (pairs []*Pair) {
	Join(committed(r, nil, tree, "", spec), r.Index().Entries, func(path string, old, staged *index.Entry) {
		switch {
		case old == staged || !selects(spec, path, old, staged):
		case staged != nil && staged.Stage != 0:
			pairs = append(pairs, unmergedPair(path, old, 0))
		default:
			pairs = appendIfDifferent(pairs, fileOf(old), fileOf(staged))
		}
	})
	return pairs
}

// Working returns what the work tree has for an entry, which may be nil.
func Working(w *worktree.Inspector, e *index.Entry) File {
	if e == nil {
		return File{}
	}
	f := w.Look(e)
	return File{Path: e.Path, Mode: f.Mode, ID: f.ID, InWorkTree: !f.Matches(e) || e.Stage != 0, Dirty: f.Modified || f.Untracked}
}

// Unstaged returns how the work tree differs from the index. A path in conflict is also compared with our side.
func Unstaged(r *repo.Repo, w *worktree.Inspector, spec pattern.Pathspec) (pairs []*Pair) {
	Join(r.Index().Entries, nil, func(path string, e, _ *index.Entry) {
		if !repo.Selects(spec, path, e.Mode) {
			return
		}
		stagedSize := e.Stat.Size
		current := Working(w, e)
		if w.GoesBySize && stagedSize != 0 && stagedSize != e.Stat.Size { // the entry was found to match, and refreshed
			e.Stat.Size = stagedSize
			pairs = append(pairs, NewPair(fileOf(e), current))
		}
		if e.Stage != 0 {
			pairs, e = append(pairs, unmergedPair(path, nil, current.Mode)), r.Index().Find(path, index.StageOurs)
		}
		if e != nil && e.IntentToAdd && !current.Exists() {
			pairs = append(pairs, NewPair(File{Path: path, Mode: e.Mode, ID: e.ID}, current))
		} else if e != nil {
			pairs = appendIfDifferent(pairs, fileOf(e), current)
		}
	})
	return pairs
}

// Uncommitted returns how the tracked files of the work tree differ from a tree.
func Uncommitted(r *repo.Repo, w *worktree.Inspector, tree gitobject.ID, spec pattern.Pathspec) (pairs []*Pair) {
	Join(committed(r, nil, tree, "", spec), r.Index().Entries, func(path string, old, staged *index.Entry) {
		if selects(spec, path, old, staged) {
			pairs = appendIfDifferent(pairs, fileOf(old), Working(w, staged))
		}
	})
	return pairs
}

func sortByPath(pairs []*Pair) {
	slices.SortStableFunc(pairs, func(a, b *Pair) int { return strings.Compare(a.New.Path, b.New.Path) })
}
