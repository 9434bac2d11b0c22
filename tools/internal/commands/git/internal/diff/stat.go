package diff

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/plural"
	"github.com/leash/leash/tools/internal/commands/git/internal/color"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/width"
)

type statOptions struct {
	nameWidth, graphWidth, count int
	compact                      bool
	folders                      string // the parameters of --dirstat
}

func (o *Options) declareStat(p *opts.Parser) {
	s := &o.stat
	limits := []*int{&o.StatWidth, &s.nameWidth, &s.count, &s.graphWidth}
	p.Optional("stat", "", func(list string) {
		o.Format |= Stat
		for i, number := range strings.SplitN(list, ",", 3) {
			if number != "" {
				*limits[i] = opts.Number(number)
			}
		}
	})
	for i, name := range [...]string{"width", "name-width", "count", "graph-width"} {
		p.Value("stat-"+name, func(number string) { o.Format, *limits[i] = o.Format|Stat, opts.Number(number) })
	}
	p.Flag("compact-summary", func() { o.Format, s.compact = o.Format|Stat, true })
	p.Optional("X,dirstat", "", func(list string) { o.Format, s.folders = o.Format|DirStat, s.folders+","+list })
	p.Optional("dirstat-by-file", "", func(list string) { o.Format, s.folders = o.Format|DirStat, s.folders+",files,"+list })
	p.Flag("cumulative", func() { o.Format, s.folders = o.Format|DirStat, s.folders+",cumulative" })
}

// Count is how much a file changed: in lines, or for a binary one its sizes in bytes.
type Count struct {
	*Pair
	Added, Removed int
	Binary         bool
}

func (o *Options) counts(pairs []*Pair) (counts []Count) {
	for _, p := range pairs {
		c := Count{Pair: p, Binary: p.withheld(o.Repo)}
		if p.Status != Unmerged && !c.Binary {
			o.countLines(&c)
		}
		onlyIgnored := p.Status == Modified && p.Old.Mode == p.New.Mode && !c.Binary && !p.New.Dirty && c.Added+c.Removed == 0
		if !onlyIgnored && p.Old.Mode != gitobject.ModeTree && p.New.Mode != gitobject.ModeTree {
			counts = append(counts, c)
		}
	}
	return counts
}

func (o *Options) countLines(c *Count) {
	before, after := c.Old.Content(o.Repo), c.New.Content(o.Repo)
	c.Binary = IsBinary(o.Repo, c.Old.Path, before) || IsBinary(o.Repo, c.New.Path, after)
	switch {
	case c.Old.ID == c.New.ID:
	case c.Binary:
		c.Removed, c.Added = len(before), len(after)
	default:
		for _, h := range o.compare(c.Pair, before, after, false).hunks {
			for _, e := range h.Edits {
				c.Removed, c.Added = c.Removed+e.OldEnd-e.Old, c.Added+e.NewEnd-e.New
			}
		}
	}
}

func (o *Options) printStats(pairs []*Pair) {
	if o.Format.Has(Stat | NumStat | ShortStat) {
		o.printCounts(o.counts(pairs))
	}
	if o.Format.Has(DirStat) {
		o.printFolders(pairs)
	}
}

// printCounts prints the tables that were asked for.
func (o *Options) printCounts(counts []Count) {
	if len(counts) == 0 {
		return
	}
	if o.Format.Has(NumStat) {
		for _, c := range counts {
			o.printNumbers(c)
		}
	}
	if o.Format.Has(Stat) {
		o.printTable(counts)
		o.Out.String(Totals(counts))
	}
	if o.Format.Has(ShortStat) {
		o.Out.String(Totals(counts))
	}
}

func (o *Options) tableNames(p *Pair) (from, to string) {
	from, to = o.name(&p.Old), o.name(&p.New)
	if p.Unrelated && !p.Old.Exists() {
		from = noFile
	} else if p.Unrelated && !p.New.Exists() {
		to = noFile
	}
	return from, to
}

func (o *Options) names(p *Pair) string {
	from, to := o.tableNames(p)
	if from == to {
		return o.Repo.Quote(to)
	}
	return o.bothNames(from, to)
}

func (o *Options) label(p *Pair) string {
	label := o.names(p)
	if note := modeNote(p); o.stat.compact && note != "" {
		label += " (" + note + ")"
	}
	return label
}

func modeNote(p *Pair) string {
	marks := map[gitobject.Mode]string{gitobject.ModeLink: "l", gitobject.ModeExecutable: "x"}
	switch {
	case p.Status == Deleted:
		return "gone"
	case p.Status == Added:
		return strings.TrimSuffix("new +"+marks[p.New.Mode], " +")
	case p.Old.Mode == p.New.Mode:
		return ""
	case marks[p.New.Mode] != "" && p.Old.Mode != gitobject.ModeLink:
		return "mode +" + marks[p.New.Mode]
	}
	return "mode -" + marks[p.Old.Mode]
}

func (o *Options) printNumbers(c Count) {
	if c.Binary {
		o.Out.String("-\t-\t")
	} else {
		o.Out.String(strconv.Itoa(c.Added) + "\t" + strconv.Itoa(c.Removed) + "\t")
	}
	switch {
	case !o.Nul:
		o.Out.String(o.names(c.Pair) + "\n")
	case c.Old.Path != c.New.Path:
		o.printFields("", "", o.name(&c.Old), o.name(&c.New))
	default:
		o.printFields("", o.name(&c.New))
	}
}

// Totals returns the last line of a table.
func Totals(counts []Count) string {
	files, added, removed := 0, 0, 0
	for _, c := range counts {
		if c.Status != Unmerged {
			files++
		}
		if !c.Binary {
			added, removed = added+c.Added, removed+c.Removed
		}
	}
	line := " " + plural.Of(files, "file") + " changed"
	if files > 0 && (added > 0 || removed == 0) {
		line += ", " + plural.Of(added, "insertion") + "(+)"
	}
	if files > 0 && (removed > 0 || added == 0) {
		line += ", " + plural.Of(removed, "deletion") + "(-)"
	}
	return line + "\n"
}

// columns is the widths of a table, and the largest change in it.
type columns struct{ name, number, graph, largest int }

// measure shares the line's width between the names and the graph, as git does.
func (o *Options) measure(counts []Count) (c columns) {
	const usualWidth, punctuation, leastName, leastGraph = 80, 6, 10, 6
	remark := 0
	for _, count := range counts {
		c.name = max(c.name, width.String(o.label(count.Pair)))
		switch {
		case count.Status == Unmerged:
			remark = max(remark, len("Unmerged"))
		case count.Binary:
			remark, c.number = max(remark, len(fmt.Sprintf("Bin %d -> %d bytes", count.Removed, count.Added))), len("Bin")
		default:
			c.largest = max(c.largest, count.Added+count.Removed)
		}
	}
	terminal, _ := strconv.Atoi(sys.Getenv("COLUMNS")) // it is usually not set
	c.number = max(c.number, len(strconv.Itoa(c.largest)))
	total := cmp.Or(o.StatWidth, cmp.Or(max(terminal, 0), usualWidth)-o.Indent)
	total = max(total, leastName+leastGraph+punctuation+c.number)
	c.graph = max(c.largest, remark-len("Bin "))
	c.graph, c.name = min(c.graph, cmp.Or(o.stat.graphWidth, c.graph)), min(c.name, cmp.Or(o.stat.nameWidth, c.name))
	room := total - c.number - punctuation
	if c.name+c.graph <= room {
		return c
	}
	// The graph gets three eighths of the line, and whatever the names leave.
	if share := total*3/8 - c.number - punctuation; c.graph > share {
		c.graph = max(share, leastGraph)
	}
	c.graph = min(c.graph, cmp.Or(o.stat.graphWidth, c.graph))
	c.name = min(c.name, room-c.graph)
	c.graph = room - c.name
	return c
}

// fit pads a name, or cuts it at the front, at a slash if it can.
func fit(name string, columns int) string {
	const ellipsis = "..."
	if width.String(name) > columns {
		for name != "" && width.String(name) > columns-len(ellipsis) {
			_, size := utf8.DecodeRuneInString(name)
			name = name[size:]
		}
		name = ellipsis + name[max(strings.IndexByte(name, '/'), 0):]
	}
	return name + strings.Repeat(" ", max(columns-width.String(name), 0))
}

// bar draws a change, with at least one mark for each side that has any.
func (c columns) bar(brush color.Brush, added, removed int) string {
	scale := func(n int) int {
		if n == 0 {
			return 0
		}
		return 1 + n*(c.graph-1)/c.largest
	}
	if c.graph <= c.largest {
		total := scale(added + removed)
		if added > 0 && removed > 0 {
			total = max(total, 2)
		}
		if added < removed {
			added, removed = scale(added), total-scale(added)
		} else {
			added, removed = total-scale(removed), scale(removed)
		}
	}
	return brush.Paint(color.Green, strings.Repeat("+", added)) + brush.Paint(color.Red, strings.Repeat("-", removed))
}

func (o *Options) printTable(counts []Count) {
	shown := counts
	if o.stat.count > 0 && o.stat.count < len(counts) {
		shown = counts[:o.stat.count]
	}
	c := o.measure(shown)
	for _, count := range shown {
		number, rest := strconv.Itoa(count.Added+count.Removed), ""
		switch {
		case count.Status == Unmerged:
			number = "Unmerged"
		case count.Added+count.Removed == 0 && count.Binary:
			number = "Bin"
		case count.Binary:
			before, after := o.Color.Paint(color.Red, strconv.Itoa(count.Removed)), o.Color.Paint(color.Green, strconv.Itoa(count.Added))
			number, rest = "Bin", " "+before+" -> "+after+" bytes"
		case count.Added+count.Removed > 0:
			rest = " " + c.bar(o.Color, count.Added, count.Removed)
		}
		o.Out.Printf(" %s | %*s%s\n", fit(o.label(count.Pair), c.name), c.number, number, rest)
	}
	if len(shown) < len(counts) {
		o.Out.String(" ...\n")
	}
}
