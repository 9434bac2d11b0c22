// Package layout has the commands that rearrange white space: expand, unexpand, fold and fmt.
package layout

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/units"
)

// tabStops is a list of columns, and what comes after the last.
type tabStops struct {
	list     []int
	every    int
	relative bool // every counts from the last in the list
}

func (t *tabStops) add(c *cli.Call, list string) {
	for _, item := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		digits := strings.TrimLeft(item, "/+")
		switch n, err := strconv.ParseUint(digits, 10, 31); {
		case err != nil:
			c.Fatalf("tab size contains invalid character(s): %s", cli.QuoteValue(strings.TrimLeft(digits, "0123456789")))
		case digits != item:
			t.every, t.relative = int(n), item[0] == '+'
		case n == 0:
			c.Fatalf("tab size cannot be 0")
		case len(t.list) > 0 && int(n) <= t.list[len(t.list)-1]:
			c.Fatalf("tab sizes must be ascending")
		default:
			t.list = append(t.list, int(n))
		}
	}
}

// parse declares the options that set the stops, and returns the operands.
func (t *tabStops) parse(c *cli.Call, o *cli.Options, given func()) []string {
	o.Value("t,tabs", "LIST", "a stop every N columns, or at each of a list that may end in /N or +N", func(v string) { t.add(c, v); given() })
	o.Number = func(digits string) { t.add(c, digits) }
	names := o.Parse()
	if t.every == 0 && len(t.list) <= 1 {
		t.list, t.every = nil, append(t.list, 8)[0]
	}
	return names
}

// after returns the first stop after a column, or 0 if there is none.
func (t *tabStops) after(column int) int {
	origin := 0
	for _, stop := range t.list {
		if stop > column {
			return stop
		} else if t.relative {
			origin = stop
		}
	}
	if t.every == 0 {
		return 0
	}
	return column + t.every - (column-origin)%t.every
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' }

func advance(column int, b byte) int {
	if b == '\b' {
		return max(column-1, 0)
	}
	return column + 1
}

// Expand is the expand command.
func Expand(c *cli.Call) {
	var stops tabStops
	initial := false
	o := c.Options("[OPTION]... [FILE]...", "Turn tabs into spaces.")
	o.Bool(&initial, "i,initial", "only those at the start of a line")
	c.EachLine(stops.parse(c, o, func() {}), '\n', func(line, end []byte) {
		column := 0
		for ; len(line) > 0 && (!initial || isBlank(line[0])); line = line[1:] {
			if line[0] == '\t' {
				next := max(stops.after(column), column+1)
				c.Out.Repeat(' ', next-column)
				column = next
			} else {
				c.Out.Buf, column = append(c.Out.Buf, line[0]), advance(column, line[0])
			}
		}
		c.Out.Bytes(line)
		c.Out.Bytes(end)
	})
}

// Unexpand is the unexpand command.
func Unexpand(c *cli.Call) {
	var stops tabStops
	var all, firstOnly bool
	o := c.Options("[OPTION]... [FILE]...", "Turn the spaces at the start of each line into tabs.")
	o.Bool(&all, "a,all", "and runs of spaces anywhere; -t implies it")
	o.Bool(&firstOnly, "first-only", "undo -a")
	c.EachLine(stops.parse(c, o, func() { all = true }), '\n', func(line, end []byte) {
		for column, first := 0, true; len(line) > 0 && (first || all && !firstOnly); first = false {
			run := len(line) - len(bytes.TrimLeft(line, " \t"))
			c.Out.Buf, column = stops.compress(c.Out.Buf, line[:run], column, first)
			if line = line[run:]; len(line) > 0 {
				c.Out.Buf, column, line = append(c.Out.Buf, line[0]), advance(column, line[0]), line[1:]
			}
		}
		c.Out.Bytes(line)
		c.Out.Bytes(end)
	})
}

// compress appends a run of blanks with a tab for each stop that it reaches. A lone space within a line stays.
func (t *tabStops) compress(out, run []byte, column int, leading bool) ([]byte, int) {
	pending := 0
	for i, b := range run {
		stop := t.after(column)
		if column++; stop > 0 && (b == '\t' || column == stop && (leading || len(run) > 1)) {
			out, column, pending = append(out, '\t'), stop, i+1
		}
	}
	return append(out, run[pending:]...), column
}

// Fold is the fold command.
func Fold(c *cli.Call) {
	limit, countBytes, atBlanks := 80, false, false
	o := c.Options("[OPTION]... [FILE]...", "Break long lines.")
	o.Number = func(v string) { limit = units.MustCount(c, v, "invalid number of columns", 1) }
	o.Bool(&countBytes, "b,bytes", "count a tab or a backspace as one column")
	o.Bool(&atBlanks, "s,spaces", "break after blanks")
	o.Value("w,width", "N", "break at N columns, not 80", o.Number)
	c.EachLine(o.Parse(), '\n', func(line, end []byte) {
		for i, column := 0, 0; i < len(line); i++ {
			switch b := line[i]; {
			case countBytes || b > '\r':
				column++
			case b == '\t':
				column += 8 - column%8
			case b == '\r':
				column = 0
			default:
				column = advance(column, b)
			}
			if column > limit && i > 0 {
				if atBlanks {
					i = cmp.Or(bytes.LastIndexAny(line[:i], " \t")+1, i)
				}
				c.Out.Line(line[:i], '\n')
				line, i, column = line[i:], -1, 0
			}
		}
		c.Out.Bytes(line)
		c.Out.Bytes(end)
	})
}
