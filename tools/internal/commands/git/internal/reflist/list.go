// Package reflist selects, sorts and formats refs, for git branch, tag and for-each-ref.
package reflist

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/gitstore"
	"github.com/leash/leash/internal/glob"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

// Lister says which refs to list, and how.
type Lister struct {
	Format string
	// Sort has the keys, of which the last counts most.
	Sort       []string
	IgnoreCase bool
	// Quote, unless nil, quotes the value of each field.
	Quote func(string) string

	r                                  *repo.Repo
	contains, lacks, merged, notMerged []*repo.Commit
	pointsAt                           []gitobject.ID
}

// New returns a lister of all refs, by name.
func New(r *repo.Repo) *Lister { return &Lister{r: r} }

// Declare declares the options that the three commands share.
func (l *Lister) Declare(p *opts.Parser) {
	commits := func(list *[]*repo.Commit, names string, status int) {
		p.ValueUnlessLast(names, "HEAD", func(name string) {
			commit := revision.TryCommit(l.r, name)
			if commit == nil {
				fail.With(status, "error: malformed object name %s", name)
			}
			*list = append(*list, commit)
		})
	}
	commits(&l.contains, "contains", fail.StatusUsage)
	commits(&l.lacks, "no-contains", fail.StatusUsage)
	commits(&l.merged, "merged", fail.StatusFatal)
	commits(&l.notMerged, "no-merged", fail.StatusFatal)
	p.ValueUnlessLast("points-at", "HEAD", func(name string) {
		object, found := revision.Resolve(l.r, name)
		if !found {
			fail.Usagef("malformed object name '%s'", name)
		}
		l.pointsAt = append(l.pointsAt, object.ID)
	})
	p.String(&l.Format, "format")
	p.List(&l.Sort, "sort")
	p.Bool(&l.IgnoreCase, "i,ignore-case")
	diff.DeclareColor(p)
}

// Filters reports whether an option leaves out some refs.
func (l *Lister) Filters() bool {
	return len(l.contains)+len(l.lacks)+len(l.merged)+len(l.notMerged)+len(l.pointsAt) > 0
}

// Matching keeps the refs whose short name one of some patterns matches, or all if there is none.
func (l *Lister) Matching(refs []gitstore.Ref, patterns []string) []gitstore.Ref {
	var tests []func(string) bool
	for _, source := range patterns {
		tests = append(tests, glob.Parse(source, glob.Options{Fold: l.IgnoreCase, Bytes: true}, nil).Match)
	}
	return slices.DeleteFunc(refs, func(ref gitstore.Ref) bool {
		return len(tests) > 0 && !slices.ContainsFunc(tests, func(matches func(string) bool) bool { return matches(repo.StripRef(ref.Name)) })
	})
}

// Select filters and sorts refs.
func (l *Lister) Select(refs []gitstore.Ref) []gitstore.Ref {
	contains, lacks := revision.Containing(l.r, l.contains), revision.Containing(l.r, l.lacks)
	merged, notMerged := l.history(l.merged), l.history(l.notMerged)
	refs = slices.DeleteFunc(refs, func(ref gitstore.Ref) bool {
		if len(l.pointsAt) > 0 && !slices.Contains(l.pointsAt, ref.ID) && !slices.Contains(l.pointsAt, l.tagged(ref.ID)) {
			return true
		}
		if len(l.contains)+len(l.lacks)+len(merged)+len(notMerged) == 0 {
			return false
		}
		commit := l.r.CommitOf(ref.ID)
		return commit == nil || (len(l.contains) > 0 && !contains.In(commit.ID)) || (len(l.lacks) > 0 && lacks.In(commit.ID)) ||
			(len(merged) > 0 && !merged[commit.ID]) || notMerged[commit.ID]
	})
	l.sortBy(refs, "refname")
	for _, key := range l.Sort {
		l.sortBy(refs, key)
	}
	return refs
}

// tagged returns the object that a tag names, or the zero ID for any other object.
func (l *Lister) tagged(id gitobject.ID) gitobject.ID {
	if l.r.Kind(id) != gitobject.KindTag {
		return gitobject.ID{}
	}
	return l.r.Tag(id).Object
}

func (l *Lister) history(tips []*repo.Commit) map[gitobject.ID]bool {
	seen := map[gitobject.ID]bool{}
	var pending []gitobject.ID
	for _, tip := range tips {
		pending = append(pending, tip.ID)
	}
	for ; len(pending) > 0; pending = pending[1:] {
		if id := pending[0]; !seen[id] {
			seen[id], pending = true, append(pending, l.r.Commit(id).Parents...)
		}
	}
	return seen
}

func (l *Lister) sortBy(refs []gitstore.Ref, key string) {
	key, descending := strings.CutPrefix(key, "-")
	compare := strings.Compare
	for _, prefix := range [...]string{"version:", "v:"} {
		if field, found := strings.CutPrefix(key, prefix); found {
			key, compare = field, compareVersions
		}
	}
	if name, _, _ := strings.Cut(key, ":"); strings.HasSuffix(name, "date") {
		key, compare = name+":unix", compareVersions
	} else if name == "objectsize" || name == "numparent" {
		compare = compareVersions
	}
	values := make(map[string]string, len(refs))
	for _, ref := range refs {
		value := l.Field(ref, key)
		if l.IgnoreCase {
			value = strings.ToLower(value)
		}
		values[ref.Name] = value
	}
	slices.SortStableFunc(refs, func(a, b gitstore.Ref) int {
		switch {
		case a.Name == "HEAD":
			return -1
		case b.Name == "HEAD":
			return 1
		case descending:
			a, b = b, a
		}
		return compare(values[a.Name], values[b.Name])
	})
}

// compareVersions orders runs of digits as numbers. One that begins with a zero counts as a fraction.
func compareVersions(a, b string) int {
	const digits = "0123456789"
	for a != "" && b != "" {
		m, n := len(a)-len(strings.TrimLeft(a, digits)), len(b)-len(strings.TrimLeft(b, digits))
		if m == 0 || n == 0 {
			m, n = 1, 1
		}
		byLength := cmp.Compare(m, n)
		if a[0] == '0' || b[0] == '0' {
			byLength = cmp.Compare(min(n, 2), min(m, 2))
			if a[0] != b[0] {
				byLength = 0
			}
		}
		if order := cmp.Or(byLength, strings.Compare(a[:m], b[:n])); order != 0 {
			return order
		}
		a, b = a[m:], b[n:]
	}
	return strings.Compare(a, b)
}
