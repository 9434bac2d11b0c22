// Package refs has the commands that list, make, move and delete branches, tags and other refs.
package refs

import (
	"cmp"
	"strings"

	"github.com/leash/leash/internal/gitconfig"
	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/gitstore"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/reflist"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

type brancher struct {
	r      *repo.Repo
	lister *reflist.Lister

	action, upstream           string
	track                      Track
	all, remotes, force, quiet bool
	verbose, abbrev            int
}

func (b *brancher) declare(p *opts.Parser) {
	b.lister.Declare(p)
	for _, action := range [...][2]string{{"d", "delete"}, {"m", "move"}, {"c", "copy"}} {
		opts.Assign(p, &b.action, action[1], action[0]+","+action[1])
		p.Flag(strings.ToUpper(action[0]), func() { b.action, b.force = action[1], true })
	}
	opts.Assign(p, &b.action, "list", "l,list")
	opts.Assign(p, &b.action, "show-current", "show-current")
	opts.Assign(p, &b.action, "upstream", "unset-upstream")
	p.Value("u,set-upstream-to", func(name string) { b.action, b.upstream = "upstream", name })
	b.track.Declare(p)
	p.Bool(&b.all, "a,all")
	p.Bool(&b.remotes, "r,remotes")
	p.Bool(&b.force, "f,force")
	p.Bool(&b.quiet, "q,quiet")
	p.Flag("v,verbose", func() { b.verbose++ })
	diff.DeclareAbbrev(p, &b.abbrev)
	p.NoEffect("no-column,create-reflog")
	p.Refuse("edit-description,column,recurse-submodules")
}

// Branch is git branch.
func Branch(r *repo.Repo, args []string) {
	b := &brancher{r: r, lister: reflist.New(r), abbrev: diff.UsualAbbrev}
	p := opts.New("branch [<options>] [<branch> [<start-point>]]")
	b.declare(p)
	operands := p.Parse(args).All()
	if b.action == "" && (len(operands) == 0 || b.lister.Filters()) {
		b.action = "list"
	}
	switch b.action {
	case "list":
		b.list(operands)
	case "show-current":
		if r.Branch() != "" {
			r.Println(r.Branch())
		}
	case "delete":
		if len(operands) == 0 {
			fail.Fatalf("branch name required")
		}
		for _, name := range operands {
			b.delete(revision.PreviousCheckout(r, name))
		}
	case "move", "copy":
		b.rename(operands)
	case "upstream":
		b.changeUpstream(operands)
	default:
		if len(operands) > 2 {
			p.Usage()
		}
		b.create(operands[0], append(operands, cmp.Or(r.Branch(), "HEAD"))[1])
	}
}

// CheckNewBranch ends the command unless a branch of this name can be made, or with force be moved.
func CheckNewBranch(r *repo.Repo, name string, force bool) {
	switch {
	case !gitstore.ValidBranch(name):
		fail.Fatalf("'%s' is not a valid branch name", name)
	case !force && r.HasRef(repo.Heads+name):
		fail.Fatalf("a branch named '%s' already exists", name)
	case r.OtherWorkTreeOf(repo.Heads+name) != "":
		fail.Fatalf("cannot force update the branch '%s' checked out at '%s'", name, r.OtherWorkTreeOf(repo.Heads+name))
	}
	if other := r.Refs.Blocker(repo.Heads + name); other != "" && !force {
		fail.Fatalf("cannot lock ref '%s': '%s' exists; cannot create '%[1]s'", repo.Heads+name, other)
	}
}

// SetBranch makes or moves a branch. start is how the commit was named.
func SetBranch(r *repo.Repo, name string, commit gitobject.ID, start string) {
	reason := "branch: Created from "
	if r.HasRef(repo.Heads + name) {
		reason = "branch: Reset to "
	}
	r.UpdateRef(repo.Heads+name, commit, reason+start)
}

func (b *brancher) refuseCurrent(name string) {
	if name == b.r.Branch() && b.r.Root != "" && b.r.Head() != nil {
		fail.Fatalf("cannot force update the branch '%s' checked out at '%s'", name, b.r.Root)
	}
}

func (b *brancher) create(name, start string) {
	if b.all || b.remotes {
		fail.Fatalf("The -a, and -r, options to 'git branch' do not take a branch name.\nDid you mean to use: -a|-r --list <pattern>?")
	}
	CheckNewBranch(b.r, name, b.force)
	b.refuseCurrent(name)
	commit := revision.TryCommit(b.r, start)
	if commit == nil {
		fail.Fatalf("not a valid object name: '%s'", start)
	}
	upstream := b.track.UpstreamFor(b.r, start)
	SetBranch(b.r, name, commit.ID, start)
	upstream.Give(b.r, name, b.quiet)
}

func (b *brancher) delete(name string) {
	r, full, noun := b.r, repo.Heads+name, "branch"
	if b.remotes {
		full, noun = repo.Remotes+name, "remote-tracking branch"
	}
	id, exists := r.Refs.Resolve(full)
	place := b.lister.Field(gitstore.Ref{Name: full}, "worktreepath")
	switch {
	case place != "":
		r.Complain("Cannot delete branch '%s' checked out at '%s'", name, place)
		return
	case !exists:
		r.Complain("%s '%s' not found.", noun, name)
		return
	case !b.force && !b.remotes && !b.isMerged(name, r.Commit(id)):
		r.Complain("The branch '%s' is not fully merged.\nIf you are sure you want to delete it, run 'git branch -D %[1]s'.", name)
		return
	}
	was := cmp.Or(b.lister.Field(gitstore.Ref{Name: full}, "symref"), r.Short(id))
	r.DeleteRef(full)
	if !b.remotes {
		r.RenameConfigSection("branch."+name, "")
	}
	if !b.quiet {
		r.Println("Deleted " + noun + " " + name + " (was " + was + ").")
	}
}

// isMerged asks of a branch's upstream, or else of HEAD.
func (b *brancher) isMerged(name string, tip *repo.Commit) bool {
	inHead := b.r.Head() != nil && revision.IsAncestor(b.r, tip, b.r.Head())
	upstream, exists := b.r.Refs.Resolve(b.r.Upstream(name))
	if !exists {
		return inHead
	}
	inUpstream := revision.IsAncestor(b.r, tip, b.r.Commit(upstream))
	if inUpstream != inHead {
		b.r.Stderrf("warning: the branch '%s' is merged to only one of '%s' and HEAD\n", name, b.r.Upstream(name))
	}
	return inUpstream
}

func (b *brancher) rename(operands []string) {
	r, verb := b.r, map[string]string{"move": "renamed", "copy": "copied"}[b.action]
	switch {
	case len(operands) == 0:
		fail.Fatalf("branch name required")
	case len(operands) > 2:
		fail.Fatalf("too many arguments for a %s operation", b.action)
	case len(operands) == 1 && r.Branch() == "":
		fail.Fatalf("cannot %s the current branch while not on any.", b.action)
	case len(operands) == 1:
		operands = []string{r.Branch(), operands[0]}
	}
	old, name := revision.PreviousCheckout(r, operands[0]), operands[1]
	id, exists := r.Refs.Resolve(repo.Heads + old)
	movesHead := old == r.Branch() && b.action == "move"
	if !exists && !movesHead {
		fail.Fatalf("No branch named '%s'.", old)
	}
	if place := r.OtherWorkTreeOf(repo.Heads + old); place != "" && b.action == "move" {
		fail.Unsupported("renaming the branch that is checked out at '" + place + "'")
	}
	// A branch may move below its own name.
	other := r.Refs.Blocker(repo.Heads + name)
	if other != "" && (other != repo.Heads+old || b.action == "copy" || len(r.Refs.List(repo.Heads+name+"/")) > 1) {
		fail.Fatalf("'%s' exists; cannot create '%s'", other, repo.Heads+name)
	}
	if name != old {
		CheckNewBranch(r, name, b.force || other != "")
		b.refuseCurrent(name)
	}
	reason := "Branch: " + verb + " " + repo.Heads + old + " to " + repo.Heads + name
	if exists {
		r.CopyRef(repo.Heads+old, repo.Heads+name, reason, b.action == "move")
	}
	if movesHead {
		r.RenameHead(repo.Heads+name, id, reason)
	}
	b.carrySettings(old, name)
}

func (b *brancher) carrySettings(old, name string) {
	if b.action == "move" {
		b.r.RenameConfigSection("branch."+old, "branch."+name)
		return
	}
	for _, s := range b.r.Config {
		if section, branch, key := gitconfig.Split(s.Key); section == "branch" && branch == old {
			b.r.SetConfig("branch."+name+"."+key, s.Value)
		}
	}
}

func (b *brancher) changeUpstream(operands []string) {
	r := b.r
	name := append(operands, "HEAD")[0]
	if name == "HEAD" {
		name = r.Branch()
	}
	switch {
	case len(operands) > 1:
		fail.Fatalf("too many arguments to change an upstream")
	case name == "":
		fail.Fatalf("could not change the upstream of HEAD when it does not point to any branch.")
	case b.upstream == "" && r.Config.Get("branch."+name+".merge") == "":
		fail.Fatalf("Branch '%s' has no upstream information", name)
	case b.upstream == "":
		r.SetConfig("branch."+name+".remote", "")
		r.SetConfig("branch."+name+".merge", "")
	case !r.HasRef(repo.Heads + name):
		fail.Fatalf("branch '%s' does not exist", name)
	case revision.TryCommit(r, b.upstream) == nil:
		fail.Fatalf("the requested upstream branch '%s' does not exist", b.upstream)
	default:
		TrackDirect.UpstreamFor(r, b.upstream).Give(r, name, b.quiet)
	}
}
