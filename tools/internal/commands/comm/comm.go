// Package comm is the comm command.
package comm

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/ordercheck"
)

// Main is the comm command.
func Main(c *cli.Call) {
	var hidden [3]bool
	var check ordercheck.OrderCheck
	var end byte
	separator, showTotal := "\t", false
	o := c.Options("[OPTION]... FILE1 FILE2", "Compare two sorted files: lines only in FILE1, only in FILE2, and in both, in three columns.")
	for i := range hidden {
		o.Bool(&hidden[i], "123"[i:i+1], "leave out this column")
	}
	check.Declare(o)
	o.Value("output-delimiter", "TEXT", "separate columns with TEXT", func(v string) { separator = cmp.Or(v, "\x00") })
	o.Bool(&showTotal, "total", "print the counts last")
	o.LineEnd(&end, "zero-terminated")
	names := o.ParseBetween(2, 2)
	var sides [2]struct {
		*lines.Reader
		line, previous []byte
		ok             bool
	}
	advance := func(i int) {
		s := &sides[i]
		next, ok := s.Next()
		s.ok = ok
		if ok { // at the end the last two are checked again, now that a match may have failed
			s.previous, s.line = s.line, append(s.previous[:0], next...)
		}
		c.Check(names[i], s.Err())
		if check.Applies(i) && bytes.Compare(s.previous, s.line) > 0 {
			check.Report(c, i, fmt.Sprintf("file %d is not in sorted order", i+1))
		}
	}
	for i, name := range names {
		sides[i].Reader = lines.NewReader(c.MustOpen(name), end)
		advance(i)
	}
	var totals [3]int
	for a, b := &sides[0], &sides[1]; a.ok || b.ok; {
		column, line := 2, b.line
		if order := bytes.Compare(a.line, b.line); !b.ok || (a.ok && order < 0) {
			column, line, check.Unpaired = 0, a.line, true
		} else if !a.ok || order > 0 {
			column, check.Unpaired = 1, true
		}
		totals[column]++
		if !hidden[column] {
			indent(c, hidden[:column], separator)
			c.Out.Line(line, end)
		}
		for i := range sides {
			if column != 1-i {
				advance(i)
			}
		}
	}
	if showTotal {
		c.Out.Printf("%d%s%d%[2]s%[4]d%[2]stotal%[5]c", totals[0], separator, totals[1], totals[2], end)
	}
	check.Finish(c)
}

// indent writes a separator for each earlier column that is shown.
func indent(c *cli.Call, hidden []bool, separator string) {
	for _, skipped := range hidden {
		if !skipped {
			c.Out.String(separator)
		}
	}
}
