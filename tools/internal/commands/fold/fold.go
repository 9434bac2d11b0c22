// Package fold is the fold command.
package fold

import (
	"bytes"
	"cmp"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/tabstops"
	"github.com/leash/leash/tools/internal/units"
)

// Main is the fold command.
func Main(c *cli.Call) {
	const defaultWidth = 80
	limit, countBytes, atBlanks := defaultWidth, false, false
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
				column = tabstops.Advance(column, b)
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
