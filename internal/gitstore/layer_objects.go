package gitstore

import (
	"bytes"
	"slices"

	"github.com/leash/leash/internal/gitobject"
)

// Commit reads a commit.
func (o *Objects) Commit(id gitobject.ID) (gitobject.Commit, error) {
	_, data, err := o.Read(id)
	if err != nil {
		return gitobject.Commit{}, err
	}
	return gitobject.ParseCommit(data)
}

func (o *Objects) isLooseIn(dir string, id gitobject.ID) bool {
	name := id.String()
	o.looseIDs(id) // which lists the folders
	return slices.Contains(o.loose[dir+"/"+name[:2]], name[2:])
}

// InLayer reports whether the sandbox has written an object in a repository of the host.
func (o *Objects) InLayer(id gitobject.ID) bool { return o.layered && o.isLooseIn(o.dirs[0], id) }

// onHost reports whether the host of a layer has an object itself.
func (o *Objects) onHost(id gitobject.ID) bool {
	return o.IsPacked(id) || slices.ContainsFunc(o.dirs[1:], func(dir string) bool { return o.isLooseIn(dir, id) })
}

// tookOver reports whether the host, on its way from one commit to another, has taken the sandbox's
// commits: as they are, or by committing the same files, as a person does after an apply.
func (o *Objects) tookOver(hostNow, hostThen, ours gitobject.ID) bool {
	const mostSearched = 1000
	tip, err := o.Commit(ours)
	if err != nil {
		return false
	}
	// A commit that is absent stands for the empty tree.
	then, _ := o.Commit(hostThen)
	base := o.baseOf(ours)
	isNews := !o.hasChanges(then.Tree, base, tip.Tree)
	seen := map[gitobject.ID]bool{hostNow: true, hostThen: true}
	for queue := []gitobject.ID{hostNow}; len(queue) > 0 && len(seen) < mostSearched; queue = queue[1:] {
		commit, err := o.Commit(queue[0])
		if queue[0] == ours || (err == nil && isNews && o.hasChanges(commit.Tree, base, tip.Tree)) {
			return true
		}
		for _, parent := range commit.Parents {
			if !seen[parent] {
				seen[parent], queue = true, append(queue, parent)
			}
		}
	}
	return false
}

// baseOf returns the tree of the host's commit on which the sandbox has made a line of its own, or the zero ID.
func (o *Objects) baseOf(id gitobject.ID) gitobject.ID {
	for {
		commit, err := o.Commit(id)
		switch {
		case !o.InLayer(id):
			return commit.Tree
		case err != nil || len(commit.Parents) == 0:
			return gitobject.ID{}
		}
		id = commit.Parents[0]
	}
}

// hasChanges reports whether a tree agrees with after wherever that differs from before.
func (o *Objects) hasChanges(tree, before, after gitobject.ID) bool {
	if before == after || tree == after {
		return true
	}
	held, old, wanted := o.entries(tree), o.entries(before), o.entries(after)
	for _, e := range slices.Concat(old, wanted) {
		has, was, is := named(held, e.Name), named(old, e.Name), named(wanted, e.Name)
		switch {
		case sameEntry(was, is) || sameEntry(has, is):
		case has.Mode != gitobject.ModeTree || (is.Mode != 0 && is.Mode != gitobject.ModeTree):
			return false
		case !o.hasChanges(has.ID, subtree(was), is.ID):
			return false
		}
	}
	return true
}

// entries returns none for a tree that cannot be read.
func (o *Objects) entries(tree gitobject.ID) []gitobject.Entry {
	_, data, _ := o.Read(tree)
	entries, _ := gitobject.ParseTree(data)
	return entries
}

// named finds a name among a tree's entries. Its mode is 0 if there is none.
func named(entries []gitobject.Entry, name []byte) gitobject.Entry {
	for _, mode := range [...]gitobject.Mode{gitobject.ModeFile, gitobject.ModeTree} {
		wanted := gitobject.Entry{Mode: mode, Name: name}
		at, _ := slices.BinarySearchFunc(entries, &wanted, func(e gitobject.Entry, wanted *gitobject.Entry) int { return e.Compare(wanted) })
		if at < len(entries) && bytes.Equal(entries[at].Name, name) {
			return entries[at]
		}
	}
	return gitobject.Entry{}
}

func sameEntry(a, b gitobject.Entry) bool { return a.Mode == b.Mode && a.ID == b.ID }

// subtree returns the tree that an entry names, or the zero ID.
func subtree(e gitobject.Entry) gitobject.ID {
	if e.Mode != gitobject.ModeTree {
		return gitobject.ID{}
	}
	return e.ID
}
