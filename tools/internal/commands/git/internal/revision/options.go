package revision

import (
	"math"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/search"
)

// Order is the order in which commits are listed.
type Order uint8

// The orders. In all but the first, no parent comes before its children.
const (
	NewestFirst Order = iota
	ByDate
	ByAuthorDate
	Topological
)

// Options say which commits a walk lists.
type Options struct {
	MaxCount    int // negative for no limit
	Order       Order
	FirstParent bool
	Reverse     bool
	// FullHistory follows all parents of a merge, even if it has the paths from one.
	FullHistory bool
	// NoWalk lists only the tips, and Unsorted does so in the given order.
	NoWalk, Unsorted bool
	// Reflog lists the moves of the tips.
	Reflog bool
	// Rewrite gives each commit the nearest listed ones as its parents.
	Rewrite               bool
	LeftRight, CherryMark bool
	IgnoreCase            bool
	// Decorated, unless nil, leaves out the commits that it does not pick.
	Decorated func(gitobject.ID) bool
	// Changes, unless nil, picks the commits to list. It sees them in order, and may drop their links.
	Changes func(*Node) bool
	// Equivalence names the change that a commit makes, for --cherry-pick.
	Equivalence func(*Node) gitobject.ID

	skip                            int
	since, listedSince, until       int64
	minParents, maxParents          int
	simplifyMerges                  bool
	sparse, ancestryPath, boundary  bool
	leftOnly, rightOnly, cherryPick bool
	children                        bool
	filter                          messageFilter
}

func defaultOptions() Options {
	return Options{MaxCount: -1, since: math.MinInt64, listedSince: math.MinInt64, until: math.MaxInt64, maxParents: -1}
}

// Declare declares the options of a walk.
func (w *Walk) Declare(p *opts.Parser) {
	w.DeclareRefs(p)
	p.Number = func(n int) { w.MaxCount, w.NoWalk = n, false }
	p.Value("n,max-count", func(n string) { p.Number(leadingNumber(n)) })
	p.Int(&w.skip, "skip")
	p.Value("since,after,max-age", func(date string) { w.since = w.r.Clock.Approximate(date).Unix() })
	p.Value("since-as-filter", func(date string) { w.listedSince = w.r.Clock.Approximate(date).Unix() })
	p.Value("until,before,min-age", func(date string) { w.until = w.r.Clock.Approximate(date).Unix() })
	p.Int(&w.minParents, "min-parents")
	p.Int(&w.maxParents, "max-parents")
	opts.Assign(p, &w.minParents, 2, "merges")
	opts.Assign(p, &w.maxParents, 1, "no-merges")
	opts.Assign(p, &w.minParents, 0, "no-min-parents")
	opts.Assign(p, &w.maxParents, -1, "no-max-parents")
	opts.Assign(p, &w.Order, ByDate, "date-order")
	opts.Assign(p, &w.Order, ByAuthorDate, "author-date-order")
	opts.Assign(p, &w.Order, Topological, "topo-order")
	p.Flag("reverse", func() { w.Reverse = !w.Reverse })
	p.Optional("no-walk", "sorted", func(how string) { w.NoWalk, w.Unsorted = true, how == "unsorted" })
	opts.Assign(p, &w.NoWalk, false, "do-walk")
	p.Bool(&w.FirstParent, "first-parent")
	p.Bool(&w.Reflog, "g,walk-reflogs")
	p.Bool(&w.FullHistory, "full-history")
	p.Flag("simplify-merges", w.SimplifyMerges)
	p.Bool(&w.sparse, "sparse")
	opts.Assign(p, &w.sparse, false, "dense")
	p.Flag("ancestry-path", func() { w.ancestryPath, w.FullHistory = true, true })
	p.Bool(&w.children, "children")
	p.Bool(&w.boundary, "boundary")
	p.Bool(&w.LeftRight, "left-right")
	p.Bool(&w.leftOnly, "left-only")
	p.Bool(&w.rightOnly, "right-only")
	p.Bool(&w.cherryPick, "cherry-pick")
	p.Bool(&w.CherryMark, "cherry-mark")
	p.Flag("cherry", func() { w.CherryMark, w.rightOnly, w.maxParents = true, true, 1 })
	p.List(&w.filter.authors, "author")
	p.List(&w.filter.committers, "committer")
	p.List(&w.filter.messages, "grep")
	p.Bool(&w.filter.allMatch, "all-match")
	p.Bool(&w.filter.inverted, "invert-grep")
	p.Bool(&w.IgnoreCase, "i,regexp-ignore-case")
	search.DeclareSyntax(p, &w.filter.syntax)
}

// IsTooOld reports whether --since leaves out a commit.
func (o *Options) IsTooOld(c *repo.Commit) bool { return c.Time() < o.since }

// leadingNumber reads a count as git does, where anything after the digits is passed over.
func leadingNumber(text string) int {
	n, _ := strconv.Atoi(text[:len(text)-len(strings.TrimLeft(text, "-0123456789"))])
	return n
}

// SimplifyMerges follows all parents, and then drops the merges that join nothing that is listed.
func (w *Walk) SimplifyMerges() { w.simplifyMerges, w.FullHistory, w.Rewrite = true, true, true }

// messageFilter selects commits by their people and messages.
type messageFilter struct {
	authors, committers, messages []string
	allMatch, inverted            bool
	syntax                        regex.Syntax

	author, committer *search.Pattern
	required          []*search.Pattern
}

// FiltersText reports whether commits are chosen by their messages or their people.
func (o *Options) FiltersText() bool {
	return len(o.filter.authors)+len(o.filter.committers)+len(o.filter.messages) > 0
}

func (f *messageFilter) compile(ignoreCase bool) {
	options := regex.Options{Syntax: f.syntax, IgnoreCase: ignoreCase, Multiline: true}
	anyOf := func(sources ...string) *search.Pattern {
		if len(sources) == 0 {
			return nil
		}
		return search.Compile(options, sources...)
	}
	f.author, f.committer = anyOf(f.authors...), anyOf(f.committers...)
	if f.allMatch {
		for _, source := range f.messages {
			f.required = append(f.required, anyOf(source))
		}
	} else if len(f.messages) > 0 {
		f.required = append(f.required, anyOf(f.messages...))
	}
}

func (w *Walk) passesFilter(n *Node) bool {
	f := &w.filter
	matches := func(pattern *search.Pattern, who gitobject.Signature) bool {
		if pattern != nil && w.UseMailmap {
			who = w.r.Proper(who)
		}
		return pattern == nil || pattern.Matches(who.Who())
	}
	if !matches(f.author, n.Author) || !matches(f.committer, n.Committer) {
		return false
	}
	for _, pattern := range f.required {
		if pattern.Matches(strings.TrimSuffix(n.Message, "\n")) == f.inverted {
			return false
		}
	}
	return true
}
