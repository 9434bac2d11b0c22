package repo

import (
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
)

// TreeData returns a tree's content. The zero ID stands for the empty tree.
func (r *Repo) TreeData(id gitobject.ID) []byte {
	if id.IsZero() || id == gitobject.EmptyTree {
		return nil
	}
	return r.ReadAs(gitobject.KindTree, id)
}

// Tree returns a tree's entries.
func (r *Repo) Tree(id gitobject.ID) []gitobject.Entry {
	entries, err := gitobject.ParseTree(r.TreeData(id))
	checkObject(id, err)
	return entries
}

// Child finds a name in a tree. Its mode is 0 if there is none.
func (r *Repo) Child(tree gitobject.ID, name string) (e gitobject.Entry) {
	for data := r.TreeData(tree); len(data) > 0; {
		var err error
		data, err = e.Next(data)
		checkObject(tree, err)
		if string(e.Name) == name {
			return e
		}
	}
	return gitobject.Entry{}
}

// Lookup finds a path below a tree. Its mode is 0 if there is none.
func (r *Repo) Lookup(tree gitobject.ID, path string) gitobject.Entry {
	e := gitobject.Entry{Mode: gitobject.ModeTree, ID: tree}
	for path != "" {
		if e.Mode != gitobject.ModeTree {
			return gitobject.Entry{}
		}
		var name string
		name, path, _ = strings.Cut(path, "/")
		e = r.Child(e.ID, name)
	}
	return e
}

// maxTreeDepth keeps a made-up tree from overflowing the stack.
const maxTreeDepth = 2048

// CheckDepth ends the command if a folder is nested absurdly deep.
func CheckDepth(dir string) {
	if len(dir) > 2*maxTreeDepth && strings.Count(dir, "/") > maxTreeDepth {
		fail.Fatalf("exceeded maximum allowed tree depth")
	}
}

// Flatten returns the files of a tree that a pathspec selects, as an index.
func (r *Repo) Flatten(tree gitobject.ID, spec pattern.Pathspec) *index.Index {
	x := index.New(nil)
	r.flattenInto(x, tree, "", spec)
	return x
}

func (r *Repo) flattenInto(x *index.Index, tree gitobject.ID, dir string, spec pattern.Pathspec) {
	CheckDepth(dir)
	if spec.IsEmpty() && !tree.IsZero() {
		x.Trees[dir] = tree
	}
	for _, e := range r.Tree(tree) {
		path := dir + string(e.Name)
		if e.Mode == gitobject.ModeTree {
			if spec.Enters(path + "/") {
				r.flattenInto(x, e.ID, path+"/", spec)
			}
		} else if Selects(spec, path, e.Mode) {
			x.Entries = append(x.Entries, &index.Entry{Path: path, ID: e.ID, Mode: e.Mode})
		}
	}
}

// Selects reports whether a pathspec selects an entry. A submodule may be named as a folder.
func Selects(spec pattern.Pathspec, path string, mode gitobject.Mode) bool {
	return spec.Matches(path) || (mode == gitobject.ModeSubmodule && spec.Matches(path+"/"))
}

// WriteTree stores the trees of an index, and returns the top one.
func (r *Repo) WriteTree(x *index.Index) gitobject.ID { return r.writeFolder(x, "", x.Entries) }

// writeFolder stores the tree of the entries below dir. The index caches it only if no entry was left out.
func (r *Repo) writeFolder(x *index.Index, dir string, entries []*index.Entry) gitobject.ID {
	if id, known := x.Trees[dir]; known && r.Has(id) {
		return id
	}
	var data []byte
	whole := true
	for len(entries) > 0 {
		first, taken := entries[0], 1
		name, _, isFolder := strings.Cut(first.Path[len(dir):], "/")
		e := gitobject.Entry{Mode: first.Mode, Name: []byte(name), ID: first.ID}
		kept := !first.IntentToAdd
		switch {
		case isFolder:
			below := x.Below(dir + name + "/")
			e.Mode, e.ID, taken = gitobject.ModeTree, r.writeFolder(x, dir+name+"/", below), len(below)
			_, cached := x.Trees[dir+name+"/"]
			kept, whole = e.ID != gitobject.EmptyTree, whole && cached
		case first.Stage != 0:
			fail.Fatalf("%s: unmerged: a tree cannot be written", first.Path)
		}
		if kept {
			data = e.Append(data)
		}
		entries, whole = entries[taken:], whole && kept
	}
	id := r.Store(gitobject.KindTree, data)
	if whole {
		x.Trees[dir] = id
	}
	return id
}
