package lookup

import (
	"slices"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

// MergeBase is git merge-base.
func MergeBase(r *repo.Repo, args []string) {
	p := opts.New("merge-base [--all] [--octopus | --is-ancestor | --independent | --fork-point] <commit>...")
	mode, all := "", false
	p.Bool(&all, "a,all")
	for _, name := range [...]string{"octopus", "is-ancestor", "independent", "fork-point"} {
		opts.Assign(p, &mode, name, name)
	}
	names := p.Parse(args).All()
	var commits, bases []*repo.Commit
	for _, name := range names {
		commits = append(commits, revision.MustCommit(r, name))
	}
	switch {
	case mode == "is-ancestor" && len(commits) == 2:
		if revision.IsAncestor(r, commits[0], commits[1]) {
			return
		}
	case mode == "independent":
		bases, all = revision.Independent(r, commits), true
	case mode == "octopus" && len(commits) > 0:
		bases = commonBases(r, commits)
	case mode == "fork-point" && (len(names) == 1 || len(names) == 2):
		bases = forkPoint(r, names[0], revision.MustCommit(r, append(names, "HEAD")[1]))
	case mode == "" && len(commits) > 1:
		bases = revision.MergeBases(r, commits[0], commits[1:]...)
	default:
		p.Usage()
	}
	if len(bases) == 0 {
		fail.Quietly(fail.StatusError)
	}
	if !all {
		bases = bases[:1]
	}
	for _, base := range bases {
		r.Println(base.ID.String())
	}
}

func commonBases(r *repo.Repo, commits []*repo.Commit) []*repo.Commit {
	bases := commits[:1]
	for _, commit := range commits[1:] {
		var next []*repo.Commit
		for _, base := range bases {
			next = append(next, revision.MergeBases(r, commit, base)...)
		}
		bases = next
	}
	return revision.Independent(r, bases)
}

// forkPoint finds the commit at which a ref once stood, and from which another went its own way.
func forkPoint(r *repo.Repo, name string, derived *repo.Commit) []*repo.Commit {
	ref := revision.FullName(r, name)
	if ref == "" {
		fail.Fatalf("No such ref: '%s'", name)
	}
	positions := []*repo.Commit{revision.MustCommit(r, ref)}
	for _, move := range r.Log(ref) {
		for _, id := range [...]gitobject.ID{move.New, move.Old} {
			if r.Has(id) {
				positions = append(positions, r.Commit(id))
			}
		}
	}
	if bases := revision.MergeBases(r, derived, positions...); len(bases) == 1 && slices.Contains(positions, bases[0]) {
		return bases
	}
	return nil
}
