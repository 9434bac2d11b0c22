package naming

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/glob"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

// route is a way from a ref down to a commit.
type route struct {
	// start is a ref, or the way to the last merge's parent, and steps the first parents that follow.
	start    string
	steps    int
	distance int
	time     int64
	fromTag  bool
}

// mergeDistance is what each part of a name counts for, beside the steps.
const mergeDistance = 65535

func (a route) length() int { return a.distance + min(a.steps, 1)*mergeDistance }

// isBetterThan prefers the oldest tag, then any tag, then the shortest way.
func (a route) isBetterThan(b route) bool {
	switch {
	case a.fromTag && b.fromTag:
		return cmp.Or(cmp.Compare(a.time, b.time), a.length()-b.length()) < 0
	case a.fromTag != b.fromTag:
		return a.fromTag
	}
	return cmp.Or(a.length()-b.length(), cmp.Compare(a.time, b.time)) < 0
}

func (a route) String() string {
	if a.steps == 0 {
		return a.start
	}
	return strings.TrimSuffix(a.start, "^0") + "~" + strconv.Itoa(a.steps)
}

// namer is git name-rev.
type namer struct {
	r                          *repo.Repo
	filter                     refFilter
	onlyNames, onlyTags, peels bool
	allowsUndefined, always    bool
	// Commits before oldest are not visited.
	oldest int64
	routes map[gitobject.ID]route
	exact  map[gitobject.ID]string
}

// NameRev is git name-rev.
func NameRev(r *repo.Repo, args []string) {
	n, p := &namer{r: r, allowsUndefined: true}, opts.New("name-rev [<options>] (--annotate-stdin | <commit>...)")
	annotates := false
	p.Bool(&n.onlyNames, "name-only")
	p.Bool(&n.onlyTags, "tags")
	p.Bool(&n.allowsUndefined, "undefined")
	p.Bool(&n.always, "always")
	p.Bool(&n.peels, "peel-tag")
	p.Bool(&annotates, "stdin,annotate-stdin")
	p.List(&n.filter.wanted, "refs")
	p.List(&n.filter.unwanted, "exclude")
	if names := p.Parse(args).All(); !annotates {
		n.printAll(names)
		return
	}
	n.explore()
	r.EachLine([]string{"-"}, '\n', n.annotate)
}

func (n *namer) printAll(names []string) {
	const clockSkew = 24 * 60 * 60
	n.oldest = math.MaxInt64
	for _, name := range names {
		if c := revision.TryCommit(n.r, name); c != nil {
			n.oldest = min(n.oldest, c.Time()-clockSkew)
		}
	}
	n.explore()
	for _, name := range names {
		object, found := revision.Resolve(n.r, name)
		if !found {
			n.r.Stderrf("Could not get sha1 for %s. Skipping.\n", name)
			continue
		}
		if n.peels {
			object.ID, _ = n.r.Peel(object.ID, 0)
		}
		if !n.onlyNames {
			n.r.Out.String(name + " ")
		}
		n.print(object.ID)
	}
}

func (n *namer) nameOf(id gitobject.ID) string {
	if way, reached := n.routes[id]; reached {
		return way.String()
	}
	return n.exact[id]
}

func (n *namer) print(id gitobject.ID) {
	switch name := n.nameOf(id); {
	case name != "":
		n.r.Println(name)
	case n.allowsUndefined:
		n.r.Println("undefined")
	case n.always:
		n.r.Println(n.r.Short(id))
	default:
		fail.Fatalf("cannot describe '%s'", id)
	}
}

// annotate names the whole ids in a line.
func (n *namer) annotate(line, end []byte) {
	for rest := string(line); rest != ""; {
		length := max(len(rest)-len(strings.TrimLeft(rest, "0123456789abcdef")), 1)
		word := rest[:length]
		id, _ := gitobject.ParseID(word) // anything else has no name
		if name := n.nameOf(id); name != "" && n.onlyNames {
			word = name
		} else if name != "" {
			word += " (" + name + ")"
		}
		n.r.Out.String(word)
		rest = rest[length:]
	}
	n.r.Out.Bytes(end)
}

// startOf returns how a ref is called, or "" if it is not to be used. A pattern may match its last parts.
func (n *namer) startOf(ref string) string {
	matchesEnd := func(wildcard string) bool { return glob.Match("*/"+wildcard, ref) && !glob.Match(wildcard, ref) }
	matches := func(wildcard string) bool { return glob.Match(wildcard, ref) || matchesEnd(wildcard) }
	switch {
	case (n.onlyTags && !strings.HasPrefix(ref, repo.Tags)) || !n.filter.admits(matches):
		return ""
	case (n.onlyTags && n.onlyNames) || slices.ContainsFunc(n.filter.wanted, matchesEnd):
		return n.r.ShortRef(ref)
	}
	return strings.TrimPrefix(strings.TrimPrefix(ref, repo.Heads), "refs/")
}

// explore finds the best route from a ref to every commit that has one.
func (n *namer) explore() {
	type tip struct {
		route
		commit *repo.Commit
	}
	var tips []tip
	n.routes, n.exact = map[gitobject.ID]route{}, map[gitobject.ID]string{}
	for _, ref := range n.r.Refs.List("refs/") {
		t := tip{route{start: n.startOf(ref.Name), fromTag: strings.HasPrefix(ref.Name, repo.Tags)}, n.r.CommitOf(ref.ID)}
		n.exact[ref.ID] = cmp.Or(n.exact[ref.ID], t.start)
		if t.start == "" || t.commit == nil {
			continue
		}
		t.time = t.commit.Time()
		if t.commit.ID != ref.ID {
			t.start, t.time = t.start+"^0", n.r.Tag(ref.ID).Tagger.Time
		}
		tips = append(tips, t)
	}
	// With the best first, few commits are named twice.
	slices.SortStableFunc(tips, func(a, b tip) int {
		if a.isBetterThan(b.route) {
			return -1
		}
		return 0
	})
	for _, t := range tips {
		if n.improve(t.commit, t.route) {
			n.descend(t.commit)
		}
	}
}

func (n *namer) improve(c *repo.Commit, way route) bool {
	known, reached := n.routes[c.ID]
	if c.Time() < n.oldest || (reached && !way.isBetterThan(known)) {
		return false
	}
	n.routes[c.ID] = way
	return true
}

func (n *namer) descend(top *repo.Commit) {
	for stack := []*repo.Commit{top}; len(stack) > 0; {
		c, below := stack[len(stack)-1], len(stack)-1
		stack = stack[:below]
		for i, id := range c.Parents {
			way := n.routes[c.ID]
			if i == 0 {
				way.steps, way.distance = way.steps+1, way.distance+1
			} else {
				way.start = strings.TrimSuffix(way.String(), "^0") + "^" + strconv.Itoa(i+1)
				way.steps, way.distance = 0, way.distance+mergeDistance
			}
			if parent := n.r.Commit(id); n.improve(parent, way) {
				stack = slices.Insert(stack, below, parent)
			}
		}
	}
}
