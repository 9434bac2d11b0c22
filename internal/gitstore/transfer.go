package gitstore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/leash/leash/internal/gitconfig"
	"github.com/leash/leash/internal/gitobject"
)

// A few made-up trees can stand for any number of paths, so a transfer has limits.
const (
	maxChangedPaths = 1_000_000
	maxPathLength   = 4096
)

// Transfer is what the host's repository needs to have a commit of the sandbox. It trusts none of the sandbox's objects.
type Transfer struct {
	// Commits are those that the sandbox made, oldest first.
	Commits []gitobject.ID
	// Missing has the objects that the host lacks, each after all that it names.
	Missing []gitobject.ID
	// Paths are the files that the commits change.
	Paths map[string]bool

	ctx           context.Context
	sandbox, host *Objects
	kinds         map[gitobject.ID]gitobject.Kind // of the objects that were checked
	changes       int
}

// PlanTransfer checks a commit of the sandbox, and all that leads to it.
func PlanTransfer(ctx context.Context, sandbox, host *Objects, tip gitobject.ID) (*Transfer, error) {
	t := &Transfer{Paths: map[string]bool{}, ctx: ctx, sandbox: sandbox, host: host, kinds: map[gitobject.ID]gitobject.Kind{}}
	for pending := []gitobject.ID{tip}; len(pending) > 0; {
		id := pending[len(pending)-1]
		waitsFor, err := t.addCommit(id)
		if err != nil {
			return nil, err
		}
		if len(waitsFor) == 0 {
			pending = pending[:len(pending)-1]
		}
		pending = append(pending, waitsFor...)
	}
	return t, nil
}

// Read returns an object that must be of a kind. The host's own comes first, and any other has to match its id.
func (t *Transfer) Read(id gitobject.ID, wanted gitobject.Kind) ([]byte, error) {
	kind, data, err := t.host.Read(id)
	if err == ErrMissing {
		kind, data, err = t.sandbox.Read(id)
	}
	switch {
	case err == ErrMissing:
		return nil, fmt.Errorf("the %s %s is missing", wanted, id)
	case err != nil:
		return nil, err
	case kind != wanted:
		return nil, fmt.Errorf("object %s is a %s, not a %s", id, kind, wanted)
	case gitobject.Sum(kind, data) != id:
		return nil, fmt.Errorf("the %s %s does not match its id", kind, id)
	}
	return data, t.ctx.Err()
}

// Kind returns the kind of one of the missing objects.
func (t *Transfer) Kind(id gitobject.ID) gitobject.Kind { return t.kinds[id] }

func (t *Transfer) add(id gitobject.ID, kind gitobject.Kind) {
	if t.kinds[id] == 0 && !t.host.Has(id) {
		t.Missing = append(t.Missing, id)
	}
	t.kinds[id] = kind
}

func (t *Transfer) commit(id gitobject.ID) (gitobject.Commit, []byte, error) {
	data, err := t.Read(id, gitobject.KindCommit)
	if err != nil {
		return gitobject.Commit{}, nil, err
	}
	commit, err := gitobject.ParseCommit(data)
	return commit, data, err
}

// addCommit returns the parents that have to come first, if there are any.
func (t *Transfer) addCommit(id gitobject.ID) (waitsFor []gitobject.ID, err error) {
	isChecked := func(id gitobject.ID) bool { return t.kinds[id] == gitobject.KindCommit }
	if isChecked(id) {
		return nil, nil
	}
	commit, data, err := t.commit(id)
	if err != nil {
		return nil, err
	}
	if t.host.Has(id) && !t.sandbox.InLayer(id) {
		t.add(id, gitobject.KindCommit)
		return nil, nil
	}
	waitsFor = slices.DeleteFunc(slices.Clone(commit.Parents), isChecked)
	if len(waitsFor) > 0 {
		return waitsFor, nil
	}
	var parent gitobject.Commit
	err = gitobject.CheckCommit(data)
	if err == nil && len(commit.Parents) > 0 {
		parent, _, err = t.commit(commit.Parents[0])
	}
	if err == nil {
		err = t.addChange("", gitobject.Entry{Mode: gitobject.ModeTree, ID: parent.Tree}, gitobject.Entry{Mode: gitobject.ModeTree, ID: commit.Tree})
	}
	if err != nil {
		return nil, fmt.Errorf("commit %s: %w", id, err)
	}
	t.add(id, gitobject.KindCommit)
	t.Commits = append(t.Commits, id)
	return nil, nil
}

// addChange checks what a commit has at a path in the place of its parent's entry. What they share is whole already.
func (t *Transfer) addChange(path string, before, after gitobject.Entry) error {
	t.changes++
	switch {
	case t.changes > maxChangedPaths:
		return fmt.Errorf("the commits change more than %d paths", maxChangedPaths)
	case len(path) > maxPathLength:
		return fmt.Errorf("a path is longer than %d bytes", maxPathLength)
	case after.Mode != 0 && after.ID.IsZero():
		return errors.New("it names no tree")
	}
	isFile := func(e gitobject.Entry) bool { return e.Mode != 0 && e.Mode != gitobject.ModeTree }
	if isFile(before) || isFile(after) {
		t.Paths[path[1:]] = true
	}
	if isFile(after) && after.Mode != gitobject.ModeSubmodule {
		data, err := t.Read(after.ID, gitobject.KindBlob)
		if err == nil && gitobject.IsModulesFile(string(after.Name)) {
			err = gitconfig.CheckModules(string(data))
		}
		if err != nil {
			return fmt.Errorf("%q: %w", path[1:], err)
		}
		t.add(after.ID, gitobject.KindBlob)
	}
	return t.addTree(path, subtree(before), subtree(after))
}

func (t *Transfer) addTree(path string, before, after gitobject.ID) error {
	old, err := t.tree(before)
	if err != nil {
		return err
	}
	entries, err := t.tree(after)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if was := named(old, e.Name); err == nil && !sameEntry(was, e) {
			err = t.addChange(path+"/"+string(e.Name), was, e)
		}
	}
	for _, was := range old {
		if err == nil && named(entries, was.Name).Mode == 0 {
			err = t.addChange(path+"/"+string(was.Name), was, gitobject.Entry{})
		}
	}
	if !after.IsZero() {
		t.add(after, gitobject.KindTree)
	}
	return err
}

// tree returns no entries for the zero ID.
func (t *Transfer) tree(id gitobject.ID) ([]gitobject.Entry, error) {
	if id.IsZero() {
		return nil, nil
	}
	data, err := t.Read(id, gitobject.KindTree)
	if err != nil {
		return nil, err
	}
	if !t.host.Has(id) {
		if err := gitobject.CheckTree(data); err != nil {
			return nil, fmt.Errorf("tree %s: %w", id, err)
		}
	}
	return gitobject.ParseTree(data)
}
