// Package stash puts uncommitted changes aside, and brings them back.
package stash

import (
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/checkout"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/history"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

// Main is git stash.
func Main(r *repo.Repo, args []string) {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		args = append([]string{"push"}, args...)
	}
	switch command, rest := args[0], args[1:]; command {
	case "push", "save":
		push(r, command, rest)
	case "apply", "pop":
		applyOrPop(r, command, rest)
	case "list":
		if r.HasRef(repo.Stash) {
			history.Log(r, slices.Concat([]string{"--format=%gd: %gs", "-g", "--first-parent"}, rest, []string{repo.Stash, "--"}))
		}
	case "show":
		show(r, rest)
	case "drop":
		var quiet bool
		p := opts.New("stash drop [-q] [<stash>]")
		p.Bool(&quiet, "q,quiet")
		find(r, p.Parse(rest).All()).drop(r, quiet)
	case "clear":
		if len(rest) > 0 {
			fail.Errorf("git stash clear with arguments is unimplemented")
		}
		r.DeleteRef(repo.Stash)
	case "branch":
		branch(r, rest)
	case "create":
		create(r, strings.Join(rest, " "))
	case "store":
		fail.Unsupported("'git stash " + command + "'")
	default:
		fail.Fatalf("subcommand wasn't specified; 'push' can't be assumed due to unexpected token '%s'", command)
	}
}

// entry is a stash. Its commit has the work tree. Its parents are the base, the index, and perhaps the untracked files.
type entry struct {
	*repo.Commit
	name string
}

// The parents of an entry.
const (
	baseParent = iota
	indexParent
	untrackedParent
)

func (e entry) treeOf(r *repo.Repo, parent int) gitobject.ID {
	if parent >= len(e.Parents) {
		return gitobject.EmptyTree
	}
	return r.Commit(e.Parents[parent]).Tree
}

func find(r *repo.Repo, operands []string) entry {
	name := append(operands, "0")[0]
	switch {
	case len(operands) > 1:
		fail.With(fail.StatusError, "Too many revisions specified: '%s'", strings.Join(operands, "' '"))
	case len(operands) == 0 && !r.HasRef(repo.Stash):
		fail.With(fail.StatusError, "No stash entries found.")
	case strings.Trim(name, "0123456789") == "":
		name = repo.Stash + "@{" + name + "}"
	}
	commit := revision.TryCommit(r, name)
	if commit == nil {
		fail.Errorf("%s is not a valid reference", name)
	}
	if len(commit.Parents) <= indexParent {
		fail.Fatalf("'%s' is not a stash-like commit", name)
	}
	return entry{commit, name}
}

// number returns the entry's place in the list, or -1 if it was not named by that.
func (e entry) number() int {
	digits, isListed := strings.CutPrefix(strings.TrimPrefix(e.name, "refs/"), "stash@{")
	n, err := strconv.Atoi(strings.TrimSuffix(digits, "}"))
	if !isListed || err != nil {
		return -1
	}
	return n
}

func (e entry) mustBeListed() {
	if e.number() < 0 {
		fail.Errorf("'%s' is not a stash reference", e.name)
	}
}

func (e entry) drop(r *repo.Repo, quiet bool) {
	e.mustBeListed()
	log, n := r.Log(repo.Stash), e.number()
	if len(log) <= 1 {
		r.DeleteRef(repo.Stash)
	} else {
		if n > 0 {
			log[n-1].Old = log[n].Old
		}
		log = slices.Delete(log, n, n+1)
		r.SetRef(repo.Stash, log[0].New.String())
		r.SetLog(repo.Stash, log)
	}
	if !quiet {
		r.Println("Dropped " + e.name + " (" + e.ID.String() + ")")
	}
}

func show(r *repo.Repo, args []string) {
	var untrackedToo, onlyUntracked bool
	o, p := diff.NewOptions(r), opts.New("stash show [-u | --only-untracked] [<diff-options>] [<stash>]")
	o.Declare(p)
	p.Bool(&untrackedToo, "u,include-untracked")
	p.Bool(&onlyUntracked, "only-untracked")
	operands := p.Parse(args).All()
	e, byDefault := find(r, operands), diff.Patch
	isOwn := func(arg string) bool {
		return arg == "-u" || strings.HasSuffix(arg, "-untracked") || slices.Contains(operands, arg)
	}
	diffOptions := slices.DeleteFunc(args, isOwn)
	if len(diffOptions) == 0 {
		byDefault = diff.Stat
	}
	o.Settle(byDefault)
	var pairs []*diff.Pair
	if !onlyUntracked {
		pairs = diff.Trees(r, e.treeOf(r, baseParent), e.Tree, pattern.Pathspec{})
	}
	if untrackedToo || onlyUntracked {
		pairs = append(pairs, diff.Trees(r, gitobject.EmptyTree, e.treeOf(r, untrackedParent), pattern.Pathspec{})...)
		slices.SortStableFunc(pairs, func(a, b *diff.Pair) int { return strings.Compare(a.New.Path, b.New.Path) })
	}
	o.Print(o.Refine(pairs, e.treeOf(r, baseParent)))
	o.Finish()
}

func branch(r *repo.Repo, args []string) {
	operands := opts.New("stash branch <branch> [<stash>]").Parse(args).All()
	if len(operands) == 0 {
		fail.With(fail.StatusError, "No branch name specified")
	}
	e := find(r, operands[1:])
	checkout.Main(r, []string{"-b", operands[0], e.Parents[baseParent].String()})
	applied := e.apply(r, true, false)
	if applied && e.number() >= 0 {
		e.drop(r, false)
	}
}
