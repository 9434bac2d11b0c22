package checkout

import (
	"cmp"

	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
	"github.com/leash/leash/tools/internal/commands/git/internal/stage"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
)

// restorer copies files from a tree or the index.
type restorer struct {
	r *repo.Repo
	// source is nil for the index.
	source *revision.Object
	// side is the stage to take of a file in conflict, or 0.
	side int

	toIndex, toWorkTree      bool
	overlay, ignoresUnmerged bool
}

func (s *restorer) declare(p *opts.Parser) {
	opts.Assign(p, &s.side, index.StageOurs, "2,ours")
	opts.Assign(p, &s.side, index.StageTheirs, "3,theirs")
	p.Bool(&s.overlay, "overlay")
	p.Refuse("p,patch,ignore-skip-worktree-bits")
	p.PathFile()
}

func declareCommon(p *opts.Parser, quiet *bool) {
	p.Bool(quiet, "q,quiet")
	p.NoEffect("progress,no-recurse-submodules")
	p.Refuse("m,merge,conflict,recurse-submodules")
}

// Restore is git restore.
func Restore(r *repo.Repo, args []string) {
	var source string
	s, p := &restorer{r: r}, opts.New("restore [<options>] [--source=<tree>] [--] <pathspec>...")
	s.declare(p)
	declareCommon(p, new(bool))
	p.String(&source, "s,source")
	p.Bool(&s.toIndex, "S,staged")
	p.Bool(&s.toWorkTree, "W,worktree")
	p.Bool(&s.ignoresUnmerged, "ignore-unmerged")
	spec := r.Parse(p.ParseWithPathFile(args).All())
	if s.toIndex {
		source = cmp.Or(source, "HEAD")
	} else {
		s.toWorkTree = true
	}
	if source != "" {
		object, found := revision.Resolve(r, source)
		if !found {
			fail.Fatalf("could not resolve %s", source)
		}
		s.source = &object
	}
	if spec.IsEmpty() {
		fail.Fatalf("you must specify path(s) to restore")
	}
	s.run(spec)
}

// plan returns what becomes of each selected path.
func (s *restorer) plan(spec pattern.Pathspec) (changes []change) {
	x := s.r.Index()
	if s.source == nil {
		return s.planFromIndex(spec)
	}
	diff.Join(x.Entries, s.r.Flatten(sourceTree(s.r, *s.source, spec), spec).Entries, func(path string, staged, wanted *index.Entry) {
		if wanted != nil || (!s.overlay && repo.Selects(spec, path, staged.Mode)) {
			changes = append(changes, change{path, wanted})
		}
	})
	stage.RefuseUnknown(s.r, spec)
	return changes
}

func (s *restorer) planFromIndex(spec pattern.Pathspec) (changes []change) {
	x := s.r.Index()
	paths := stage.Tracked(x, spec)
	stage.RefuseUnknown(s.r, spec)
	for _, path := range paths {
		e := cmp.Or(x.Find(path, 0), x.Find(path, s.side))
		switch {
		case e != nil || (s.side != 0 && !s.overlay):
			changes = append(changes, change{path, e})
		case s.ignoresUnmerged:
			s.r.Stderrf("warning: path '%s' is unmerged\n", path)
		case s.side != 0:
			s.r.Complain("path '%s' does not have %s version", path, map[int]string{index.StageOurs: "our", index.StageTheirs: "their"}[s.side])
		default:
			s.r.Complain("path '%s' is unmerged", path)
		}
	}
	if s.r.Status != 0 {
		fail.Quietly(s.r.Status)
	}
	return changes
}

// run returns how many files it wrote.
func (s *restorer) run(spec pattern.Pathspec) (written int) {
	r, x, w := s.r, s.r.Index(), worktree.Inspect(s.r)
	changes := s.plan(spec)
	updatesIndex := s.toIndex && s.source != nil
	for _, c := range changes {
		if c.entry == nil && s.toWorkTree {
			worktree.Remove(r, c.path)
		}
		if c.entry == nil && updatesIndex {
			x.Remove(c.path)
		}
	}
	for _, c := range changes {
		if c.entry == nil {
			continue
		}
		e, staged := keepingSparse(x, c.entry), x.Find(c.path, 0)
		isStaged := index.Same(staged, e) && !staged.IntentToAdd
		if isStaged {
			e = staged
		}
		if s.toWorkTree && (!isStaged || !w.Look(e).Matches(e)) {
			e = worktree.Checkout(r, e)
			written++
		}
		if updatesIndex || isStaged {
			x.Set(e)
		}
	}
	r.SaveIndex()
	return written
}
