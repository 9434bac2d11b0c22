// Package unexpand is the unexpand command.
package unexpand

import (
	"bytes"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/tabstops"
)

// Main is the unexpand command.
func Main(c *cli.Call) {
	var stops tabstops.TabStops
	var all, firstOnly bool
	o := c.Options("[OPTION]... [FILE]...", "Turn the spaces at the start of each line into tabs.")
	o.Bool(&all, "a,all", "and runs of spaces anywhere; -t implies it")
	o.Bool(&firstOnly, "first-only", "undo -a")
	c.EachLine(stops.Parse(c, o, func() { all = true }), '\n', func(line, end []byte) {
		for column, first := 0, true; len(line) > 0 && (first || (all && !firstOnly)); first = false {
			run := len(line) - len(bytes.TrimLeft(line, " \t"))
			c.Out.Buf, column = compress(&stops, c.Out.Buf, line[:run], column, first)
			line = line[run:]
			if len(line) > 0 {
				c.Out.Buf, column, line = append(c.Out.Buf, line[0]), tabstops.Advance(column, line[0]), line[1:]
			}
		}
		c.Out.Bytes(line)
		c.Out.Bytes(end)
	})
}

// compress appends a run of blanks with a tab for each stop that it reaches. A lone space within a line stays.
func compress(t *tabstops.TabStops, out, run []byte, column int, leading bool) ([]byte, int) {
	pending := 0
	for i, b := range run {
		stop := t.After(column)
		column++
		if stop > 0 && (b == '\t' || (column == stop && (leading || len(run) > 1))) {
			out, column, pending = append(out, '\t'), stop, i+1
		}
	}
	return append(out, run[pending:]...), column
}
