package lookup

import (
	"slices"

	"github.com/leash/leash/internal/gitstore"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/reflist"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
)

// ForEachRef is git for-each-ref. A pattern is a wildcard, or the first parts of a name.
func ForEachRef(r *repo.Repo, args []string) {
	l, p, count := reflist.New(r), opts.New("for-each-ref [<options>] [<pattern>...]"), 0
	l.Format = "%(objectname) %(objecttype)\t%(refname)"
	l.Declare(p)
	p.Int(&count, "count")
	p.Flag("s,shell", func() { l.Quote = shellQuoted })
	patterns := p.Parse(args).All()
	refs := l.Select(slices.DeleteFunc(r.Refs.List("refs/"), func(ref gitstore.Ref) bool {
		matches := func(source string) bool {
			return isWithin(ref.Name, source) || pattern.NewWildcard(source, l.IgnoreCase).Match(ref.Name)
		}
		return len(patterns) > 0 && !slices.ContainsFunc(patterns, matches)
	}))
	if count > 0 {
		refs = refs[:min(count, len(refs))]
	}
	for _, ref := range refs {
		r.Println(l.Expand(ref))
	}
}
