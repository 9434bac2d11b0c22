package diff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/internal/linediff"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/sys"
)

// hunk is a group of nearby changes, and the lines that it shows.
type hunk struct {
	linediff.Edit
	changes []change
	heading string
}

func (d *differ) printHunks(p *pair, changes []change) {
	d.printHeader(p)
	heading, searched := "", 0
	for len(changes) > 0 {
		h := d.nextHunk(changes, len(p.old.lines))
		changes = changes[len(h.changes):]
		if !slices.ContainsFunc(h.changes, change.matters) {
			continue
		}
		for i := h.Old - 1; d.heading != nil && i >= searched; i-- {
			if line := p.old.lines[i]; d.matches(d.heading, line) {
				line = strings.TrimLeft(line, spaces)
				heading = " " + strings.TrimRight(line[:min(len(line), 40)], spaces)
				break
			}
		}
		h.heading, searched = heading, h.Old
		if d.style == unified {
			d.printUnified(p, h)
		} else {
			d.printContext(p, h)
		}
	}
}

func (d *differ) printHeader(p *pair) {
	marks, format := [2]string{"--- ", "+++ "}, "2006-01-02 15:04:05.000000000 -0700"
	if d.style == copiedContext {
		marks = [2]string{"*** ", "--- "}
		if locale := cmp.Or(sys.Getenv("LC_ALL"), sys.Getenv("LC_TIME"), sys.Getenv("LANG"), "C"); locale == "C" || locale == "POSIX" {
			format = time.ANSIC
		}
	}
	for i, f := range []*file{&p.old, &p.new} {
		stamp := time.Unix(0, f.Mtime).In(datetime.Local(d.Call)).Format(format)
		d.paint(bold, marks[i]+d.label(i, quoteName(f.name)+"\t"+stamp))
		d.Out.Byte('\n')
	}
}

func (d *differ) nextHunk(changes []change, oldLines int) hunk {
	n := 1
	for ; n < len(changes); n++ {
		reach := 2*d.context + 1
		if changes[n].trivial {
			reach = d.context
		}
		if changes[n].Old-changes[n-1].OldEnd >= reach {
			break
		}
	}
	first, last := changes[0], changes[n-1]
	lead, trail := min(d.context, first.Old), min(d.context, oldLines-last.OldEnd)
	return hunk{changes: changes[:n], Edit: linediff.Edit{
		Old: first.Old - lead, OldEnd: last.OldEnd + trail, New: first.New - lead, NewEnd: last.NewEnd + trail,
	}}
}

func startAndCount(from, to int) string {
	if to-from == 1 {
		return strconv.Itoa(to)
	}
	return strconv.Itoa(min(from+1, to)) + "," + strconv.Itoa(to-from)
}

func (d *differ) printUnified(p *pair, h hunk) {
	d.paint(cyan, "@@ -"+startAndCount(h.Old, h.OldEnd)+" +"+startAndCount(h.New, h.NewEnd)+" @@")
	d.Out.String(h.heading + "\n")
	next := h.Old
	for _, c := range h.changes {
		d.printLines(plain, " ", p.old.lines[next:c.Old])
		d.printLines(red, "-", p.old.lines[c.Old:c.OldEnd])
		d.printLines(green, "+", p.new.lines[c.New:c.NewEnd])
		next = c.OldEnd
	}
	d.printLines(plain, " ", p.old.lines[next:h.OldEnd])
}

func (d *differ) printContext(p *pair, h hunk) {
	d.Out.String("***************" + h.heading + "\n")
	half := func(fence, tail, color, alone string, text []string, bounds func(linediff.Edit) (int, int), shown func(change) bool) {
		next, end := bounds(h.Edit)
		d.paint(cyan, fence+span(next, end, ",")+tail)
		d.Out.Byte('\n')
		if !slices.ContainsFunc(h.changes, shown) {
			return
		}
		for _, c := range h.changes {
			from, to := bounds(c.Edit)
			mark := alone
			if c.deletes() && c.inserts() {
				mark = "!"
			}
			d.printLines(color, " ", text[next:from])
			d.printLines(color, mark, text[from:to])
			next = to
		}
		d.printLines(color, " ", text[next:end])
	}
	half("*** ", " ****", red, "-", p.old.lines, func(e linediff.Edit) (int, int) { return e.Old, e.OldEnd }, change.deletes)
	half("--- ", " ----", green, "+", p.new.lines, func(e linediff.Edit) (int, int) { return e.New, e.NewEnd }, change.inserts)
}
