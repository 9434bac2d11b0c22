package blame

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/dates"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/width"
)

// style says how the result is printed.
type style struct {
	dates                           dates.Style
	abbrev                          int
	porcelain, repeats, annotates   bool
	names, numbers, mail, anonymous bool
	rawTimes, blankBoundary         bool
}

func (s *style) declare(r *repo.Repo, p *opts.Parser) {
	s.dates, s.abbrev = dates.ParseStyle(cmp.Or(r.Config.Get("blame.date"), "iso")), diff.UsualAbbrev
	s.mail, s.blankBoundary = r.Config.Bool("blame.showemail", false), r.Config.Bool("blame.blankboundary", false)
	p.Bool(&s.porcelain, "p,porcelain")
	p.Flag("line-porcelain", func() { s.porcelain, s.repeats = true, true })
	p.Bool(&s.annotates, "c")
	p.Bool(&s.names, "f,show-name")
	p.Bool(&s.numbers, "n,show-number")
	p.Bool(&s.mail, "e,show-email")
	p.Bool(&s.anonymous, "s")
	p.Bool(&s.rawTimes, "t")
	p.Bool(&s.blankBoundary, "b")
	p.Value("date", func(text string) { s.dates = dates.ParseStyle(text) })
	diff.DeclareAbbrev(p, &s.abbrev)
	opts.Assign(p, &s.abbrev, 0, "l")
	diff.DeclareColor(p)
}

// joinShares puts the result in order, and joins the shares that continue each other.
func (b *blamer) joinShares() (shares []share) {
	slices.SortFunc(b.found, func(x, y share) int { return x.final - y.final })
	for _, s := range b.found {
		last := len(shares) - 1
		if last >= 0 && shares[last].part(shares[last].end(), s.end()) == s {
			shares[last].count += s.count
		} else {
			shares = append(shares, s)
		}
	}
	return shares
}

func (b *blamer) print() {
	shares := b.joinShares()
	if b.style.porcelain {
		b.printPorcelain(shares)
		return
	}
	c, labels := b.measure(shares), map[*version][2]string{}
	for _, s := range shares {
		label, known := labels[s.version]
		if !known {
			label = b.labels(s.version, c)
			labels[s.version] = label
		}
		for i := range s.count {
			b.r.Out.String(label[0])
			if b.style.numbers && !b.style.annotates {
				b.r.Out.Int(int64(s.own+i+1), c.own+1)
			}
			b.r.Out.String(label[1])
			b.r.Out.Int(int64(s.final+i+1), c.final)
			b.r.Out.String(c.closing)
			b.printText(s.final + i)
		}
	}
}

func (b *blamer) printText(line int) { b.r.Println(strings.TrimSuffix(b.lines[line], "\n")) }

// columns has the widths of the usual format, and what goes before a line's text.
type columns struct {
	id, path, author, own, final int
	closing                      string
}

func (b *blamer) measure(shares []share) (c columns) {
	for _, s := range shares {
		v := s.version
		b.style.names = b.style.names || v.path != b.path
		c.id, c.path = max(c.id, len(b.r.Short(v.commit.ID))), max(c.path, len(v.path))
		c.author = max(c.author, width.String(b.author(v)))
		c.own, c.final = max(c.own, len(strconv.Itoa(s.end()))), len(strconv.Itoa(s.final+s.count))
	}
	if b.style.abbrev != diff.UsualAbbrev {
		c.id = max(cmp.Or(b.style.abbrev, gitobject.HexSize), repo.MinAbbrev)
	}
	c.id, c.closing = min(c.id+len("^"), gitobject.HexSize), ") "
	if b.style.annotates {
		c.final, c.closing = 0, ")"
	}
	return c
}

func (b *blamer) author(v *version) string {
	who := b.r.Proper(v.commit.Author)
	if who.Nameless {
		return "(unknown)"
	}
	if b.style.mail {
		return "<" + who.Email + ">"
	}
	return who.Name
}

// dateWidths has room for the longest date of each style whose length varies.
var dateWidths = map[string]int{"": 30, "default": 30, "rfc": 31, "relative": 22, "human": 16, "raw": 16, "unix": 10}

func (b *blamer) date(v *version) string {
	if b.style.rawTimes {
		return b.r.Clock.Format(v.commit.Author, dates.Style{Name: "raw"})
	}
	return rightAligned(padded(b.r.Clock.Format(v.commit.Author, b.style.dates), dateWidths[b.style.dates.Name]))
}

func rightAligned(text string) string {
	const leastBytes = 10
	return strings.Repeat(" ", max(leastBytes-len(text), 0)) + text
}

func padded(text string, columns int) string {
	return text + strings.Repeat(" ", max(columns-width.String(text), 0))
}

// labels returns what goes before a line's number in its version, and between that and its final number.
func (b *blamer) labels(v *version, c columns) [2]string {
	id := v.commit.ID.String()
	if v.isBoundary && b.style.blankBoundary {
		id = strings.Repeat(" ", len(id))
	} else if v.isBoundary && !b.style.annotates {
		id = "^" + id
	}
	id = id[:c.id]
	if b.style.annotates {
		return [2]string{id, "\t(" + rightAligned(b.author(v)) + "\t" + b.date(v) + "\t"}
	}
	if b.style.names {
		id += " " + v.path + strings.Repeat(" ", c.path-len(v.path))
	}
	if b.style.anonymous {
		return [2]string{id, " "}
	}
	return [2]string{id, " (" + padded(b.author(v), c.author) + " " + b.date(v) + " "}
}

func (b *blamer) printPorcelain(shares []share) {
	first, hasSeveral := map[*repo.Commit]*version{}, map[*repo.Commit]bool{}
	for _, s := range shares {
		commit := s.version.commit
		first[commit] = cmp.Or(first[commit], s.version)
		hasSeveral[commit] = hasSeveral[commit] || first[commit] != s.version
	}
	described := map[*repo.Commit]bool{}
	for _, s := range shares {
		commit := s.version.commit
		for i := range s.count {
			b.r.Out.Printf("%s %d %d", commit.ID, s.own+i+1, s.final+i+1)
			if i == 0 {
				b.r.Out.Printf(" %d", s.count)
			}
			b.r.Println("")
			describes := b.style.repeats || !described[commit]
			described[commit] = true
			if describes {
				b.describe(s.version)
			}
			if describes || (i == 0 && hasSeveral[commit]) {
				b.printPaths(s.version)
			}
			b.r.Out.Byte('\t')
			b.printText(s.final + i)
		}
	}
}

func (b *blamer) describe(v *version) {
	person := func(role string, who gitobject.Signature) {
		who = b.r.Proper(who)
		b.r.Out.Printf("%s %s\n%[1]s-mail <%[3]s>\n%[1]s-time %[4]d\n%[1]s-tz %+05[5]d\n", role, who.Name, who.Email, who.Time, who.Zone)
	}
	person(repo.Author, v.commit.Author)
	person(repo.Committer, v.commit.Committer)
	summary, _, _ := strings.Cut(gitobject.SkipBlankLines(v.commit.Message), "\n")
	b.r.Println("summary " + cmp.Or(summary, "("+v.commit.ID.String()+")"))
	if v.isBoundary {
		b.r.Println("boundary")
	}
}

func (b *blamer) printPaths(v *version) {
	if v.previous != nil {
		b.r.Println("previous " + v.previous.commit.ID.String() + " " + b.r.Quote(v.previous.path))
	}
	b.r.Println("filename " + b.r.Quote(v.path))
}
