package checkout

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/gitstore"
	"github.com/leash/leash/internal/plural"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/refs"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
	"github.com/leash/leash/tools/internal/commands/git/internal/status"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
	"github.com/leash/leash/tools/internal/sys"
)

// switcher moves HEAD, and the files with it.
type switcher struct {
	r *repo.Repo
	// name is how the target was given, or "". ref is its full name if it is a branch.
	name, ref string
	commit    *repo.Commit

	newBranch                     string
	track                         refs.Track
	resetsBranch, orphan          bool
	detach, force, quiet, guesses bool
	// keepsFiles is set where a new branch at HEAD needs no look at the files.
	keepsFiles bool
}

func (s *switcher) declare(p *opts.Parser, create, reset string) {
	declareCommon(p, &s.quiet)
	s.track.Declare(p)
	p.String(&s.newBranch, create)
	p.Value(reset, func(name string) { s.newBranch, s.resetsBranch = name, true })
	p.Value("orphan", func(name string) { s.newBranch, s.orphan = name, true })
	p.Bool(&s.detach, "d,detach")
	p.Bool(&s.force, "f,force")
	s.guesses = true
	p.Bool(&s.guesses, "guess")
}

// Switch is git switch.
func Switch(r *repo.Repo, args []string) {
	s, p := &switcher{r: r}, opts.New("switch [<options>] [<branch>]")
	s.declare(p, "c,create", "C,force-create")
	p.Bool(&s.force, "discard-changes")
	operands := p.Parse(args).All()
	switch {
	case len(operands) > 1:
		fail.Fatalf("only one reference expected")
	case len(operands) == 1 && s.orphan:
		fail.Fatalf("'--orphan' cannot take <start-point>")
	case len(operands) == 1 && !s.aimAt(operands[0], true):
		fail.Fatalf("invalid reference: %s", operands[0])
	case len(operands) == 0 && s.newBranch == "" && !s.detach:
		fail.Fatalf("missing branch or commit argument")
	case s.ref == "" && s.newBranch == "" && !s.detach:
		fail.Fatalf("a branch is expected, got '%s'\nhint: If you want to detach HEAD at the commit, try again with the --detach option.", s.name)
	case r.Operation() != "":
		fail.Fatalf("cannot switch branch during a %s", r.Operation())
	}
	s.keepsFiles = s.name == "" && !s.orphan
	if s.name == "" && !s.orphan {
		s.commit = r.Head()
	}
	s.run()
}

// Main is git checkout.
func Main(r *repo.Repo, args []string) {
	s, files := &switcher{r: r, commit: r.Head()}, &restorer{r: r, toIndex: true, toWorkTree: true, overlay: true}
	p := opts.New("checkout [<options>] <branch> | [<tree>] [--] <pathspec>...")
	s.declare(p, "b", "B")
	files.declare(p)
	operands := p.ParseWithPathFile(args)
	words, paths := operands.Words, operands.All()
	if operands.Dashes && len(words) > 1 {
		fail.Fatalf("only one reference expected, %d given.", len(words))
	}
	if len(words) > 0 {
		object, isObject := revision.Resolve(r, revision.PreviousCheckout(r, words[0]))
		switch {
		case len(paths) == 1 && s.aimAt(words[0], operands.Dashes):
			paths = nil
		case isObject:
			files.source, paths = &object, paths[1:]
		case operands.Dashes:
			fail.Fatalf("invalid reference: %s", words[0])
		}
	}
	switch {
	case len(paths) == 0 && files.source != nil:
		fail.Fatalf("Cannot switch branch to a non-commit '%s'", words[0])
	case len(paths) == 0 && files.side != 0:
		fail.Fatalf("'--ours/--theirs' cannot be used with switching branches")
	case len(paths) == 0:
		s.keepsFiles = len(args) == 2 && args[0] == "-b"
		s.run()
	case s.newBranch != "":
		fail.Fatalf("'%s' is not a commit and a branch '%s' cannot be created from it", paths[0], s.newBranch)
	case s.detach:
		fail.Fatalf("git checkout: --detach does not take a path argument '%s'", paths[0])
	default:
		files.ignoresUnmerged = s.force
		files.checkOut(r.Parse(paths), s.quiet || operands.Dashes)
	}
}

func (s *restorer) checkOut(spec pattern.Pathspec, quiet bool) {
	written, source := s.run(spec), "the index"
	if s.source != nil {
		source = s.r.Short(sourceTree(s.r, *s.source, spec))
	}
	if !quiet {
		s.r.Stderrf("Updated %s from %s\n", plural.Of(written, "path"), source)
	}
}

// aimAt finds the branch or commit that a name means. Unless it is sure to be no path, it must not be both.
func (s *switcher) aimAt(name string, isNoPath bool) bool {
	r := s.r
	name = revision.PreviousCheckout(r, name)
	if s.track == refs.TrackDirect && s.newBranch == "" {
		_, s.newBranch, _ = strings.Cut(strings.TrimPrefix(strings.TrimPrefix(name, "refs/"), "remotes/"), "/")
		if s.newBranch == "" {
			fail.Fatalf("missing branch name; try -b")
		}
	}
	commit := revision.TryCommit(r, name)
	if one, other, isRange := strings.Cut(name, "..."); isRange {
		commit = onlyMergeBase(r, cmp.Or(one, "HEAD"), cmp.Or(other, "HEAD"))
	}
	if id, isBranch := r.Refs.Resolve(repo.Heads + name); isBranch {
		s.ref, commit = repo.Heads+name, r.Commit(id)
	}
	if commit == nil && s.guesses && s.newBranch == "" && !s.detach {
		remote := s.onlyRemoteWith(name)
		if remote == "" {
			return false
		}
		if _, err := sys.Lstat(name); err == nil && !isNoPath {
			fail.Fatalf("'%s' could be both a local file and a tracking branch.\nPlease use -- (and optionally --no-guess) to disambiguate", name)
		}
		s.newBranch, name, commit = name, remote, revision.MustCommit(r, remote)
	}
	if commit != nil {
		s.name, s.commit = name, commit
	}
	return commit != nil
}

// onlyMergeBase returns nil unless two names are commits that have just one.
func onlyMergeBase(r *repo.Repo, one, other string) *repo.Commit {
	a, b := revision.TryCommit(r, one), revision.TryCommit(r, other)
	if a == nil || b == nil {
		return nil
	}
	if bases := revision.MergeBases(r, a, b); len(bases) == 1 {
		return bases[0]
	}
	return nil
}

// onlyRemoteWith returns the ref that follows the branch of this name, if just one remote has that.
func (s *switcher) onlyRemoteWith(branch string) string {
	var found []string
	for _, remote := range s.r.Config.Subsections("remote") {
		ref := repo.Remotes + remote + "/" + branch
		if source, _ := s.r.Source(ref); source != "" && s.r.HasRef(ref) {
			found = append(found, ref)
		}
	}
	if len(found) > 1 {
		fail.Fatalf("'%s' matched multiple (%d) remote tracking branches", branch, len(found))
	}
	return strings.Join(found, "")
}

func (s *switcher) run() {
	r := s.r
	var upstream refs.Upstream
	switch {
	case s.detach && s.newBranch != "":
		fail.Fatalf("'--detach' cannot be used with '-b/-B/--orphan'")
	case s.newBranch != "":
		refs.CheckNewBranch(r, s.newBranch, s.resetsBranch)
		upstream = s.track.UpstreamFor(r, cmp.Or(s.name, "HEAD"))
	case s.commit == nil:
		fail.Fatalf("You are on a branch yet to be born")
	case s.detach:
		s.ref = ""
	case s.ref != "" && s.ref != r.Refs.Follow("HEAD") && r.OtherWorkTreeOf(s.ref) != "":
		fail.Fatalf("'%s' is already checked out at '%s'", s.name, r.OtherWorkTreeOf(s.ref))
	}
	if !s.keepsFiles {
		s.moveFiles()
	}
	s.moveHead(upstream)
	r.EndMerge()
	if !s.quiet && r.Branch() != "" && r.Head() != nil && s.newBranch == "" {
		r.Out.String(status.TrackingOf(r, r.Branch()).Advice(r))
	}
}

func (s *switcher) moveFiles() {
	r, tree := s.r, gitobject.EmptyTree
	if s.commit != nil {
		tree = s.commit.Tree
	}
	if s.force {
		Force(r, tree, pattern.Pathspec{})
		r.SaveIndex()
		return
	}
	if unmerged := r.Index().Unmerged(); len(unmerged) > 0 {
		r.Println(strings.Join(unmerged, ": needs merge\n") + ": needs merge")
		fail.Errorf("you need to resolve your current index first")
	}
	u := NewUpdate(r)
	u.Between(r.HeadTree(), tree)
	if refusal := u.Refusal("checkout"); refusal != "" {
		fail.With(fail.StatusError, "%s", refusal)
	}
	u.Run()
	r.SaveIndex()
	if !s.quiet && s.commit != nil && (r.Head() != nil || s.name != "") {
		o := diff.NewOptions(r)
		o.Format = diff.NameStatus
		o.Print(diff.Uncommitted(r, worktree.Inspect(r), tree, pattern.Pathspec{}))
	}
}

func (s *switcher) say(format string, args ...any) {
	if !s.quiet {
		s.r.Stderrf(format+"\n", args...)
	}
}

// moveHead points HEAD at the target, making the new branch if there is one, and says where that leaves the user.
func (s *switcher) moveHead(upstream refs.Upstream) {
	r, old, oldBranch := s.r, s.r.Head(), s.r.Branch()
	from := oldBranch
	if from == "" {
		from = old.ID.String()
		s.leaveDetached(old)
	}
	reason := revision.CheckoutReason + from + " to " + cmp.Or(s.newBranch, s.name, "HEAD")
	existed := r.HasRef(repo.Heads + s.newBranch)
	switch {
	case s.orphan || s.commit == nil:
		r.MoveHead(repo.Heads+s.newBranch, gitobject.ID{}, reason)
	case s.newBranch != "":
		refs.SetBranch(r, s.newBranch, s.commit.ID, cmp.Or(s.name, "HEAD"))
		upstream.Give(r, s.newBranch, s.quiet)
		r.MoveHead(repo.Heads+s.newBranch, s.commit.ID, reason)
	case s.ref == "" && !s.detach && (s.name == "" || s.name == "HEAD" || s.name == "@"):
		return
	default:
		r.MoveHead(s.ref, s.commit.ID, reason)
	}
	branch := r.Branch()
	switch {
	case branch == "":
		if oldBranch != "" && !s.detach && r.Config.Bool("advice.detachedhead", true) {
			s.say("Note: switching to '%s'.\n\nYou are in 'detached HEAD' state. To keep commits that you make here, run: git switch -c <new-branch-name>\n", s.name)
		}
		s.say("HEAD is now at %s %s", r.Short(s.commit.ID), s.commit.Subject())
	case s.newBranch == "" && branch == oldBranch:
		s.say("Already on '%s'", branch)
	case s.newBranch == "":
		s.say("Switched to branch '%s'", branch)
	case !existed:
		s.say("Switched to a new branch '%s'", branch)
	case branch == oldBranch:
		s.say("Reset branch '%s'", branch)
	default:
		s.say("Switched to and reset branch '%s'", branch)
	}
	if existed && !s.quiet {
		r.Out.String(status.TrackingOf(r, s.newBranch).Advice(r))
	}
}

// leaveDetached warns if no ref leads to the commit that HEAD leaves.
func (s *switcher) leaveDetached(old *repo.Commit) {
	r := s.r
	if s.quiet || old == s.commit {
		return
	}
	holds := revision.Containing(r, []*repo.Commit{old})
	kept := slices.ContainsFunc(r.Refs.List("refs/"), func(ref gitstore.Ref) bool {
		tip := r.CommitOf(ref.ID)
		return tip != nil && holds.In(tip.ID)
	})
	if kept || (s.commit != nil && holds.In(s.commit.ID)) {
		s.say("Previous HEAD position was %s %s", r.Short(old.ID), old.Subject())
	} else {
		s.say("Warning: you are leaving %s (%s) behind, on none of your branches.\nTo keep it, run: git branch <new-branch-name> %[1]s",
			r.Short(old.ID), old.Subject())
	}
}
