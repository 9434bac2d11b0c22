package history

import (
	"slices"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

// Cherry is git cherry, which marks each commit of a branch by whether its upstream has the same change.
func Cherry(r *repo.Repo, args []string) {
	l, p := newLister(r), opts.New("cherry [-v] [<upstream> [<head> [<limit>]]]")
	verbose, digits := false, 0
	p.Bool(&verbose, "v,verbose")
	diff.DeclareAbbrev(p, &digits)
	names := p.Parse(args).All()
	if len(names) == 0 && r.Upstream(r.Branch()) == "" {
		r.Stderrf("Could not find a tracked remote branch, please specify <upstream> manually.\n")
		p.Usage()
	}
	names = append(names, []string{"@{upstream}", "HEAD"}[min(len(names), 2):]...)
	upstream := map[gitobject.ID]bool{}
	for _, n := range between(r, names[0], names[1]) {
		upstream[l.changeID(n)] = true
	}
	for _, n := range slices.Backward(between(r, names[1], append(names[2:], names[0])...)) {
		line := "+ " + diff.Abbreviate(r, n.ID, digits)
		if len(upstream) > 0 && upstream[l.changeID(n)] {
			line = "-" + line[1:]
		}
		if verbose {
			line += " " + n.Subject()
		}
		r.Println(line)
	}
}

// between lists the commits, apart from merges, that one revision has and some others lack.
func between(r *repo.Repo, tip string, without ...string) (commits []*revision.Node) {
	w := revision.NewWalk(r)
	w.Include(revision.MustCommit(r, tip).ID)
	for _, name := range without {
		w.Exclude(revision.MustCommit(r, name).ID)
	}
	for n := w.Next(); n != nil; n = w.Next() {
		if len(n.Parents) <= 1 {
			commits = append(commits, n)
		}
	}
	return commits
}
