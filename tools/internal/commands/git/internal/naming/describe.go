// Package naming gives commits names that are relative to tags and branches.
package naming

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/glob"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
)

// The sorts of refs, of which a later one is the better name.
const (
	otherRef = iota
	lightTag
	annotatedTag
)

// label is the best name that a ref gives a commit.
type label struct {
	name string
	sort int
	time int64 // of an annotated tag
	// renamed is set if the tag calls itself otherwise than its ref does. Its name then leads nowhere without an id.
	renamed bool
}

// describer is git describe.
type describer struct {
	r                                *repo.Repo
	filter                           refFilter
	abbrev, candidates               int
	all, tags, long, always, follows bool
	labels                           map[gitobject.ID]label
}

// refFilter has the patterns that a ref's name must match, if there are any, and those that it must not.
type refFilter struct{ wanted, unwanted []string }

func (f refFilter) admits(matches func(wildcard string) bool) bool {
	return !slices.ContainsFunc(f.unwanted, matches) && (len(f.wanted) == 0 || slices.ContainsFunc(f.wanted, matches))
}

func newDescriber(r *repo.Repo) (*describer, *opts.Parser) {
	const usualCandidates = 10
	d, p := &describer{r: r, abbrev: diff.UsualAbbrev, candidates: usualCandidates}, opts.New("describe [<options>] [<commit-ish>...]")
	p.Bool(&d.all, "all")
	p.Bool(&d.tags, "tags")
	p.Bool(&d.long, "long")
	p.Bool(&d.always, "always")
	p.Bool(&d.follows, "first-parent")
	p.Int(&d.candidates, "candidates")
	opts.Assign(p, &d.candidates, 0, "exact-match")
	p.List(&d.filter.wanted, "match")
	p.List(&d.filter.unwanted, "exclude")
	diff.DeclareAbbrev(p, &d.abbrev)
	return d, p
}

// Describe is git describe.
func Describe(r *repo.Repo, args []string) {
	d, p := newDescriber(r)
	contains, asksDirty, mark := false, false, "-dirty"
	p.Bool(&contains, "contains")
	p.Optional("dirty", mark, func(text string) { asksDirty, mark = true, text })
	p.Optional("broken", "", func(string) { asksDirty = true })
	names := p.Parse(args).All()
	switch {
	case d.long && d.abbrev == 0:
		fail.Fatalf("options '--long' and '--abbrev=0' cannot be used together")
	case asksDirty && len(names) > 0:
		fail.Fatalf("option '--dirty' and commit-ishes cannot be used together")
	case len(names) == 0:
		names = []string{"HEAD"}
	}
	if contains {
		d.printContaining(names)
		return
	}
	if !asksDirty || len(diff.Uncommitted(r, inspector(r), r.HeadTree(), pattern.Pathspec{})) == 0 {
		mark = ""
	}
	for _, name := range names {
		r.Println(d.describe(revision.MustCommit(r, name)) + mark)
	}
}

func inspector(r *repo.Repo) *worktree.Inspector {
	r.NeedWorkTree()
	w := worktree.Inspect(r)
	w.SkipsUntracked = true
	return w
}

// Placeholder returns what %(describe) stands for, with its options: "" for a commit without a name.
func Placeholder(r *repo.Repo, commit *repo.Commit, options string) (name string) {
	d, p := newDescriber(r)
	for option := range strings.SplitSeq(options, ",") {
		if option != "" && option != "tags=false" {
			p.Parse([]string{"--" + strings.TrimSuffix(option, "=true")})
		}
	}
	_ = fail.Catch(func() { name = d.describe(commit) })
	return name
}

// Best names a commit after an annotated tag if it can, or else after any tag, or any ref.
func Best(r *repo.Repo, commit *repo.Commit) string {
	if name := cmp.Or(Placeholder(r, commit, ""), Placeholder(r, commit, "tags")); name != "" {
		return name
	}
	n := &namer{r: r, onlyNames: true, onlyTags: true}
	n.explore()
	return cmp.Or(n.nameOf(commit.ID), Placeholder(r, commit, "all,always"))
}

func (d *describer) printContaining(names []string) {
	n := &namer{r: d.r, onlyNames: true, peels: true, always: d.always, onlyTags: !d.all}
	for i := 0; !d.all && i < len(d.filter.wanted); i++ {
		n.filter.wanted = append(n.filter.wanted, repo.Tags+d.filter.wanted[i])
	}
	for i := 0; !d.all && i < len(d.filter.unwanted); i++ {
		n.filter.unwanted = append(n.filter.unwanted, repo.Tags+d.filter.unwanted[i])
	}
	n.printAll(names)
}

func (d *describer) readLabels() {
	d.labels = map[gitobject.ID]label{}
	for _, ref := range d.r.Refs.List("refs/") {
		short, isTag := repo.StripRef(ref.Name), strings.HasPrefix(ref.Name, repo.Tags)
		if (!isTag && !d.all) || !d.filter.admits(func(wildcard string) bool { return glob.Match(wildcard, short) }) {
			continue
		}
		l := label{name: short}
		if d.all {
			l.name = strings.TrimPrefix(ref.Name, "refs/")
		}
		id, _ := d.r.Peel(ref.ID, 0)
		if id != ref.ID {
			tag := d.r.Tag(ref.ID)
			l.sort, l.time = annotatedTag, tag.Tagger.Time
			if isTag && tag.Name != short {
				l.name, l.renamed = strings.TrimSuffix(l.name, short)+tag.Name, true
			}
		} else if isTag {
			l.sort = lightTag
		}
		if other, known := d.labels[id]; !known || cmp.Or(l.sort-other.sort, cmp.Compare(l.time, other.time)) > 0 {
			d.labels[id] = l
		}
	}
	if len(d.labels) == 0 && !d.always {
		fail.Fatalf("No names found, cannot describe anything.")
	}
}

func (d *describer) labelOf(c *repo.Commit) (label, bool) {
	l, exists := d.labels[c.ID]
	return l, exists && (d.all || d.tags || l.sort == annotatedTag)
}

func (d *describer) describe(c *repo.Commit) string {
	if d.labels == nil {
		d.readLabels()
	}
	l, isExact := d.labelOf(c)
	best := &candidate{label: l}
	switch {
	case isExact && !d.long && !l.renamed:
		return l.name
	case isExact:
	case d.candidates <= 0:
		fail.Fatalf("no tag exactly matches '%s'", c.ID)
	default:
		best = d.nearest(c)
	}
	switch {
	case best == nil && d.always:
		return diff.Abbreviate(d.r, c.ID, d.abbrev)
	case best == nil:
		fail.Fatalf("No tags can describe '%s'.\nTry --tags or --always, or create some tags.", c.ID)
	case d.abbrev == 0 && !best.renamed:
		return best.name
	}
	return best.name + "-" + strconv.Itoa(best.depth) + "-g" + diff.Abbreviate(d.r, c.ID, d.abbrev)
}
