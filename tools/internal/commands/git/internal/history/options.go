// Package history holds the commands that list and show commits, and those that compare versions.
package history

import (
	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/dates"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/graph"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/pretty"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

// How the changes of a merge are shown.
const (
	mergesOff         = "off"
	mergesSeparate    = "separate"
	mergesFirstParent = "first-parent"
	mergesCombined    = "combined"
	mergesDense       = "dense-combined"
)

// lister prints commits with their changes.
type lister struct {
	r      *repo.Repo
	walk   *revision.Walk
	diff   *diff.Options
	pretty *pretty.Printer
	graph  *graph.Graph[*revision.Node]
	spec   pattern.Pathspec
	ranges []string // of -L
	trees  diff.TreeComparison

	merges                            string
	mergesImplyPatch, formatGiven     bool
	decorate, abbreviate, showParents bool
	showSource, follow, fullDiff      bool
	checksSignatures                  bool
	showRoot, onlyWithChanges         bool
	notes                             string // "" to leave it to the format
	// onlyMergesDiffer is set if nothing but --diff-merges asks for changes.
	onlyMergesDiffer bool
	// onlyIDs prints no more of a commit than its id.
	onlyIDs bool

	shownOne, lacksNewline bool
}

func newLister(r *repo.Repo) *lister {
	l := &lister{r: r, walk: revision.NewWalk(r), diff: diff.NewOptions(r), pretty: pretty.NewPrinter(r)}
	l.showRoot, l.abbreviate = r.Config.Bool("log.showroot", true), r.Config.Bool("log.abbrevcommit", false)
	l.pretty.Mailmap = r.Config.Bool("log.mailmap", true)
	l.setDecorate(r.Config.Get("log.decorate"))
	if style := r.Config.Get("log.date"); style != "" {
		l.pretty.Dates = dates.ParseStyle(style)
	}
	if format := r.Config.Get("format.pretty"); format != "" {
		l.pretty.SetFormat(format)
	}
	return l
}

func (l *lister) setDecorate(style string) {
	l.decorate, l.pretty.Decorations.Full = style == "short" || style == "full" || style == "true", style == "full"
}

func (l *lister) parser(usage string) *opts.Parser {
	p := opts.New(usage)
	p.UnknownStatus = fail.StatusFatal
	l.diff.Declare(p)
	l.walk.Declare(p)
	l.declareFormat(p)
	l.declareMerges(p)
	p.Flag("graph", func() { l.graph = &graph.Graph[*revision.Node]{} })
	p.Flag("no-graph", func() { l.graph = nil })
	p.Bool(&l.showParents, "parents")
	p.Bool(&l.showSource, "source")
	p.Bool(&l.follow, "follow")
	p.Bool(&l.trees.WithTrees, "t")
	p.Value("find-object", func(name string) { l.diff.FindObject(revision.MustResolve(l.r, name).ID) })
	p.Bool(&l.fullDiff, "full-diff")
	p.Bool(&l.showRoot, "root")
	p.List(&l.ranges, "L")
	p.Flag("q,quiet", func() { l.diff.Format |= diff.Nothing })
	p.Flag("simplify-by-decoration", func() {
		l.walk.SimplifyMerges()
		l.walk.Decorated = func(id gitobject.ID) bool { return l.pretty.Decorations.Of(id) != "" }
	})
	p.Bool(&l.checksSignatures, "show-signature")
	p.Flag("r", func() {})
	p.Value("encoding", func(name string) { opts.Choice("--encoding", name, "UTF-8 utf-8 utf8 UTF8") })
	return p
}

func (l *lister) declareFormat(p *opts.Parser) {
	setFormat := func(format string) {
		l.formatGiven = true
		l.pretty.SetFormat(format)
	}
	setDates := func(style string) { l.pretty.Dates, l.pretty.DatesGiven = dates.ParseStyle(style), true }
	p.Optional("pretty", pretty.Medium, setFormat)
	p.Optional("format", "--format", setFormat) // without a value, it is refused by its own name
	p.Flag("oneline", func() { setFormat(pretty.Oneline); l.abbreviate = true })
	p.Bool(&l.abbreviate, "abbrev-commit")
	p.Value("date", setDates)
	p.Flag("relative-date", func() { setDates("relative") })
	p.Optional("decorate", "short", func(style string) { l.setDecorate(opts.Choice("--decorate", style, "short full auto no true false")) })
	opts.Assign(p, &l.decorate, false, "no-decorate")
	p.List(&l.pretty.Decorations.Include, "decorate-refs")
	p.List(&l.pretty.Decorations.Exclude, "decorate-refs-exclude")
	p.Bool(&l.pretty.Mailmap, "mailmap,use-mailmap")
	p.Optional("expand-tabs", "8", func(n string) { l.pretty.Tabs = opts.Number(n) })
	opts.Assign(p, &l.pretty.Tabs, 0, "no-expand-tabs")
	opts.Assign(p, &l.notes, "on", "notes,show-notes")
	opts.Assign(p, &l.notes, "off", "no-notes")
}

func (l *lister) declareMerges(p *opts.Parser) {
	set := func(how string) { l.merges, l.mergesImplyPatch, l.onlyMergesDiffer = how, how != mergesOff, false }
	p.Flag("m", func() { l.merges, l.walk.FullHistory = mergesSeparate, true })
	p.Flag("c", func() { set(mergesCombined) })
	p.Flag("cc", func() { set(mergesDense) })
	p.Flag("no-diff-merges", func() { set(mergesOff) })
	p.Value("diff-merges", func(how string) {
		aliases := map[string]string{"none": mergesOff, "on": mergesSeparate, "m": mergesSeparate, "1": mergesFirstParent, "c": mergesCombined, "cc": mergesDense}
		if alias, known := aliases[how]; known {
			how = alias
		}
		set(opts.Choice("--diff-merges", how, "off separate first-parent combined dense-combined"))
		l.onlyMergesDiffer = true
		l.walk.FullHistory = l.walk.FullHistory || how == mergesSeparate || how == mergesFirstParent
	})
}

// settle draws the consequences of the options, once all are read.
func (l *lister) settle(byDefault diff.Format) {
	w := l.walk
	l.onlyMergesDiffer = l.onlyMergesDiffer && l.diff.Format == 0 && byDefault == 0 && !l.diff.Selective() && !l.follow
	if l.mergesImplyPatch {
		byDefault = diff.Patch
	}
	if w.FirstParent && (l.merges == "" || l.merges == mergesSeparate) {
		l.merges = mergesFirstParent
	}
	l.diff.Settle(byDefault)
	l.diff.IgnoreCase, l.pretty.Abbrev, w.UseMailmap = w.IgnoreCase, l.diff.Abbrev, l.pretty.Mailmap
	l.spec, w.Equivalence = l.r.Parse(w.Paths), l.changeID
	l.follow = l.follow || (len(w.Paths) == 1 && !l.fullDiff && l.r.Config.Bool("log.follow", false))
	if l.follow && (len(w.Paths) != 1 || l.fullDiff) {
		fail.Fatalf("--follow requires exactly one pathspec")
	}
	if !l.follow {
		w.Spec = l.spec
	}
	if l.fullDiff {
		l.spec = pattern.Pathspec{}
	}
	l.onlyWithChanges = l.onlyWithChanges || l.follow || l.diff.Selective()
	w.Rewrite = w.Rewrite || l.showParents || l.graph != nil
	if l.graph != nil && w.Order == revision.NewestFirst {
		w.Order = revision.Topological
	}
	if l.graph != nil && (w.Reverse || w.Reflog || w.NoWalk) {
		fail.Fatalf("option '--graph' cannot be used together with '--reverse', '--walk-reflogs' or '--no-walk'")
	}
}
