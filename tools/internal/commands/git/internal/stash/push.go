package stash

import (
	"cmp"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/checkout"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/stage"
	"github.com/leash/leash/tools/internal/commands/git/internal/threeway"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
)

type pusher struct {
	r       *repo.Repo
	spec    pattern.Pathspec
	message string

	keepsIndex, onlyStaged, untrackedToo, ignoredToo, quiet bool
}

func push(r *repo.Repo, command string, args []string) {
	s, p := &pusher{r: r}, opts.New("stash [push | list | show | pop | apply | drop | clear | branch] [<options>] [--] [<pathspec>...]")
	p.String(&s.message, "m,message")
	p.Bool(&s.keepsIndex, "k,keep-index")
	p.Bool(&s.untrackedToo, "u,include-untracked")
	p.Bool(&s.ignoredToo, "a,all")
	p.Bool(&s.quiet, "q,quiet")
	p.Bool(&s.onlyStaged, "S,staged")
	p.Refuse("p,patch")
	p.PathFile()
	operands := p.ParseWithPathFile(args).All()
	if command == "save" {
		s.message, operands = cmp.Or(strings.Join(operands, " "), s.message), nil
	}
	s.spec, s.untrackedToo = r.Parse(operands), s.untrackedToo || s.ignoredToo
	s.check()
	staged, untracked := r.WriteTree(r.Index()), s.untracked()
	working := s.working()
	if len(untracked.Entries) == 0 && !s.differs(staged) && !s.differs(working) {
		s.say("No local changes to save")
		return
	}
	if s.onlyStaged {
		s.pushStaged(staged)
		return
	}
	s.say("Saved working directory and index state " + s.store(working, staged, untracked))
	s.refuseAbsent(untracked)
	s.remove(untracked)
	if s.keepsIndex {
		checkout.Force(r, staged, s.spec)
	}
	r.SaveIndex()
}

// refuseAbsent ends the command if a path names nothing in the index or among the untracked files.
// git finds that out only after it has stored the entry, and leaves the files as they are.
func (s *pusher) refuseAbsent(untracked *index.Index) {
	spec := s.spec.Clone()
	for _, item := range spec.Items {
		item.Used = false
	}
	stage.Tracked(s.r.Index(), spec)
	stage.Tracked(untracked, spec)
	for _, item := range spec.Unused() {
		if _, exists := worktree.Inspect(s.r).Lstat(item.Path); !exists {
			fail.With(fail.StatusError, "fatal: pathspec '%s' did not match any files", item.Original)
		}
	}
}

// pushStaged takes only what is staged out of the index and the files.
func (s *pusher) pushStaged(staged gitobject.ID) {
	r := s.r
	switch {
	case s.untrackedToo || s.keepsIndex || !s.spec.IsEmpty():
		fail.Unsupported("--staged with paths, --keep-index or untracked files")
	case !s.differs(staged):
		fail.With(fail.StatusError, "No staged changes")
	}
	working := s.working()
	rest := threeway.Trees(r, staged, working, r.HeadTree(), threeway.Labels{})
	if len(rest.Conflicts) > 0 {
		fail.Errorf("in '%s', staged and other changes overlap\nCannot remove worktree changes", rest.Conflicts[0][0].Path)
	}
	s.say("Saved working directory and index state " + s.store(staged, staged, nil))
	for _, p := range diff.Trees(r, working, r.WriteTree(rest.Files), s.spec) {
		if p.New.Exists() {
			worktree.Checkout(r, checkout.EntryOf(p.New))
		} else {
			worktree.Remove(r, p.Old.Path)
		}
	}
	checkout.ResetTo(r, "HEAD", "mixed", false)
}

// create is git stash create, which makes an entry but neither lists it nor changes a file.
func create(r *repo.Repo, message string) {
	s := &pusher{r: r, message: message}
	s.check()
	if staged, working := r.WriteTree(r.Index()), s.working(); s.differs(staged) || s.differs(working) {
		id, _ := s.commit(working, staged, nil)
		r.Println(id.String())
	}
}

func (s *pusher) say(line string) {
	if !s.quiet {
		s.r.Println(line)
	}
}

func (s *pusher) check() {
	r := s.r
	if !s.untrackedToo {
		stage.Tracked(r.Index(), s.spec)
		stage.RefuseUnknown(r, s.spec)
	}
	refuseUnmerged(r)
	if r.Head() == nil {
		fail.With(fail.StatusError, "You do not have the initial commit yet")
	}
	for _, e := range r.Index().Entries {
		if e.IntentToAdd {
			fail.Errorf("'%s' is only marked to be added: add it, or reset it\nCannot save the current worktree state", e.Path)
		}
	}
}

func refuseUnmerged(r *repo.Repo) {
	if unmerged := r.Index().Unmerged(); len(unmerged) > 0 {
		r.Println(strings.Join(unmerged, ": needs merge\n") + ": needs merge")
		fail.Quietly(fail.StatusError)
	}
}

func (s *pusher) differs(tree gitobject.ID) bool {
	return len(diff.Trees(s.r, s.r.HeadTree(), tree, s.spec)) > 0
}

func (s *pusher) ignorer() *pattern.Ignorer {
	if s.ignoredToo {
		return &pattern.Ignorer{}
	}
	return s.r.Ignorer()
}

// untracked stores the untracked files that go into the stash.
func (s *pusher) untracked() *index.Index {
	x, w := index.New(nil), worktree.Inspect(s.r)
	if !s.untrackedToo {
		return x
	}
	for _, path := range worktree.List(s.r, worktree.Listing{Spec: s.spec, Ignorer: s.ignorer()}).Untracked {
		if strings.HasSuffix(path, "/") {
			s.r.Stderrf("Ignoring path %s\n", path)
		} else {
			w.Stage(x, path, false)
		}
	}
	return x
}

// working stores the tracked files as the work tree has them.
func (s *pusher) working() gitobject.ID {
	x, w := s.r.Index().Clone(), worktree.Inspect(s.r)
	paths := stage.Tracked(x, s.spec)
	for _, p := range diff.Staged(s.r, s.r.HeadTree(), s.spec) {
		if p.Status == diff.Deleted {
			paths = append(paths, p.Old.Path)
		}
	}
	for _, path := range paths {
		w.Stage(x, path, false)
	}
	return s.r.WriteTree(x)
}

// store adds an entry to the list, and returns its description.
func (s *pusher) store(working, staged gitobject.ID, untracked *index.Index) string {
	id, description := s.commit(working, staged, untracked)
	s.r.UpdateRef(repo.Stash, id, description)
	return description
}

// commit makes an entry's commits.
func (s *pusher) commit(working, staged gitobject.ID, untracked *index.Index) (id gitobject.ID, description string) {
	r, head := s.r, s.r.Head()
	commit := func(tree gitobject.ID, message string, parents ...gitobject.ID) gitobject.ID {
		c := gitobject.Commit{Tree: tree, Parents: parents, Author: r.Identity(repo.Author), Committer: r.Identity(repo.Committer), Message: message}
		return r.Store(gitobject.KindCommit, c.Encode())
	}
	branch := cmp.Or(r.Branch(), "(no branch)")
	place := branch + ": " + r.Short(head.ID) + " " + head.Subject()
	parents := []gitobject.ID{head.ID, commit(staged, "index on "+place+"\n", head.ID)}
	if s.untrackedToo {
		parents = append(parents, commit(r.WriteTree(untracked), "untracked files on "+place+"\n"))
	}
	description = "WIP on " + place
	if s.message != "" {
		description = "On " + branch + ": " + s.message
	}
	return commit(working, description, parents...), description
}

// remove takes what was stashed out of the index and the work tree.
func (s *pusher) remove(untracked *index.Index) {
	r := s.r
	if !s.spec.IsEmpty() {
		for _, e := range untracked.Entries {
			worktree.Remove(r, e.Path)
		}
		checkout.Force(r, r.HeadTree(), s.spec)
		return
	}
	if s.untrackedToo {
		cleaner := stage.Cleaner{Repo: r, Ignorer: s.ignorer(), Folders: true}
		for _, path := range cleaner.Find() {
			cleaner.Remove(path)
		}
	}
	checkout.ResetTo(r, "HEAD", "hard", false)
}
