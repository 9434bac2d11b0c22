// Package expand is the expand command.
package expand

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/tabstops"
)

// Main is the expand command.
func Main(c *cli.Call) {
	var stops tabstops.TabStops
	initial := false
	o := c.Options("[OPTION]... [FILE]...", "Turn tabs into spaces.")
	o.Bool(&initial, "i,initial", "only those at the start of a line")
	c.EachLine(stops.Parse(c, o, func() {}), '\n', func(line, end []byte) {
		column := 0
		for ; len(line) > 0 && (!initial || tabstops.IsBlank(line[0])); line = line[1:] {
			if line[0] == '\t' {
				next := max(stops.After(column), column+1)
				c.Out.Repeat(' ', next-column)
				column = next
			} else {
				c.Out.Buf, column = append(c.Out.Buf, line[0]), tabstops.Advance(column, line[0])
			}
		}
		c.Out.Bytes(line)
		c.Out.Bytes(end)
	})
}
