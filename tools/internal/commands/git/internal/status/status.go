// Package status tells how the index and the work tree differ from the last commit.
package status

import (
	"cmp"
	"slices"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
)

// The formats.
const (
	long        = "long"
	short       = "short"
	porcelain   = "v1"
	porcelainV2 = "v2"
)

// Report is the state of a work tree, and how to print it.
type Report struct {
	// Base is the commit that the index is compared with, or nil.
	Base *repo.Commit
	Spec pattern.Pathspec
	// ForCommit words it for git commit, and Amends for one with --amend.
	ForCommit, Amends bool
	Verbose           int

	r                       *repo.Repo
	format                  string
	nul, branch, stash      bool
	untrackedMode           string
	ignoredMode, submodules string
	renames                 diff.Renames
	staged, unstaged        []*diff.Pair
	unmerged                []string
	found                   worktree.Found
	looks                   map[string]worktree.File // for the submodules that have changed
}

// NewReport returns a report with the options that the configuration asks for.
func NewReport(r *repo.Repo) *Report {
	return &Report{
		r: r, Base: r.Head(), renames: diff.RenamesByConfig(r, "status.renames"), stash: r.Config.Bool("status.showstash", false),
		untrackedMode: cmp.Or(r.Config.Get("status.showuntrackedfiles"), "normal"), ignoredMode: "no",
	}
}

// Declare declares the options that status and commit share.
func (s *Report) Declare(p *opts.Parser) {
	opts.Assign(p, &s.format, short, "short")
	opts.Assign(p, &s.format, long, "long")
	p.Optional("porcelain", porcelain, func(version string) {
		s.format = "v" + opts.Choice("--porcelain", version, "v1 v2 1 2")[len(version)-1:]
	})
	p.Bool(&s.nul, "z,null")
	p.Bool(&s.branch, "branch")
	p.Flag("v,verbose", func() { s.Verbose++ })
	p.Optional("u,untracked-files", "all", func(mode string) { s.untrackedMode = opts.Choice("--untracked-files", mode, "no normal all") })
	p.Flag("ahead-behind", func() {})
}

// HasFormat reports whether an option asked for a format.
func (s *Report) HasFormat() bool { return s.format != "" || s.nul }

// Main is git status.
func Main(r *repo.Repo, args []string) {
	s, p := NewReport(r), opts.New("status [<options>] [--] [<pathspec>...]")
	s.Declare(p)
	opts.Assign(p, &s.format, short, "s")
	p.Bool(&s.branch, "b")
	p.Bool(&s.stash, "show-stash")
	p.Bool(&s.renames.Find, "renames")
	p.Optional("M,find-renames", "", func(score string) { s.renames.Find, s.renames.MinScore = true, diff.ParseScore(score) })
	p.Optional("ignored", "traditional", func(mode string) { s.ignoredMode = opts.Choice("--ignored", mode, "no traditional matching") })
	p.Optional("ignore-submodules", "all", func(what string) { s.submodules = what })
	p.Flag("no-column", func() {})
	s.Spec = r.Parse(p.Parse(args).All())
	if !s.HasFormat() && r.Config.Bool("status.short", false) {
		s.format = short
	}
	s.branch = s.branch || (s.format == short && r.Config.Bool("status.branch", false))
	s.Print()
	if host, moved := r.Refs.HostMovedOn(); moved {
		r.Stderrf("note: on the host, HEAD has moved to %s, and what that changed shows here as uncommitted.\n"+
			"note: `git reset %[1]s` follows it, and leaves the sandbox's own commits behind.\n", r.Short(host))
	}
}

func (s *Report) baseTree() gitobject.ID {
	if s.Base == nil {
		return gitobject.EmptyTree
	}
	return s.Base.Tree
}

func (s *Report) collect() {
	r, w := s.r, worktree.Inspect(s.r)
	w.IgnoreInSubmodules, w.SkipsUntracked = s.submodules, s.untrackedMode == "no"
	w.GoesBySize = !s.ForCommit
	s.unmerged = slices.DeleteFunc(r.Index().Unmerged(), func(path string) bool { return !s.Spec.Matches(path) })
	settled := func(pairs []*diff.Pair) []*diff.Pair {
		pairs = slices.DeleteFunc(pairs, func(p *diff.Pair) bool { return slices.Contains(s.unmerged, p.New.Path) })
		return s.renames.Detect(r, pairs)
	}
	s.staged, s.unstaged = settled(diff.Staged(r, s.baseTree(), s.Spec)), settled(diff.Unstaged(r, w, s.Spec))
	s.looks = map[string]worktree.File{}
	for _, p := range s.unstaged {
		if p.New.Mode == gitobject.ModeSubmodule && p.Status == diff.Modified {
			s.looks[p.New.Path] = w.Look(r.Index().Find(p.New.Path, 0))
		}
	}
	if s.untrackedMode != "no" {
		s.found = worktree.List(r, worktree.Listing{
			Spec: s.Spec, Ignorer: r.Ignorer(), Folders: s.untrackedMode != "all",
			Ignored: s.ignoredMode != "no", Matching: s.ignoredMode == "matching",
		})
	}
}

// Print prints the report, and tells whether there is something to commit.
func (s *Report) Print() bool {
	s.collect()
	if s.nul && s.format != porcelainV2 {
		s.format = porcelain
	}
	s.r.Color = s.r.Color && s.format != porcelain && s.format != porcelainV2
	switch s.format {
	case short, porcelain:
		s.printShort()
	case porcelainV2:
		s.printV2()
	default:
		s.printLong()
	}
	return len(s.staged) > 0
}

// shown returns a path as a person is given it.
func (s *Report) shown(path string) string {
	if s.format == porcelain || s.nul || !s.r.Config.Bool("status.relativepaths", true) {
		return path
	}
	return s.r.Relative(path)
}

// conflict says what the two sides did to a path.
type conflict struct{ code, words string }

// conflicts goes by the stages that the index has, with a bit for each.
var conflicts = [...]conflict{
	1: {"DD", "both deleted"}, 2: {"AU", "added by us"}, 3: {"UD", "deleted by them"}, 4: {"UA", "added by them"},
	5: {"DU", "deleted by us"}, 6: {"AA", "both added"}, 7: {"UU", "both modified"},
}

func (s *Report) conflictOf(path string) conflict {
	stages := 0
	for _, e := range s.r.Index().Stages(path) {
		stages |= 1 << e.Stage >> 1
	}
	return conflicts[stages]
}
