package combine

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
)

// orderCheck decides when unsorted input is an error: by default, only once it may have cost a match.
type orderCheck struct {
	always, never bool
	unpaired      bool
	warned        [2]bool
}

func (k *orderCheck) declare(o *cli.Options) {
	o.Flag("check-order", "fail on any line out of order", func() { k.always, k.never = true, false })
	o.Flag("nocheck-order", "never check the order", func() { k.always, k.never = false, true })
}

func (k *orderCheck) applies(side int) bool {
	return !k.never && (k.always || k.unpaired) && !k.warned[side]
}

func (k *orderCheck) report(c *cli.Call, side int, message string) {
	if c.Errorf("%s", message); k.always {
		c.Exit(1)
	}
	k.warned[side] = true
}

func (k *orderCheck) finish(c *cli.Call) {
	if k.warned[0] || k.warned[1] {
		c.Fatalf("input is not in sorted order")
	}
}

// Comm is the comm command.
func Comm(c *cli.Call) {
	var hidden [3]bool
	var check orderCheck
	var end byte
	separator, showTotal := "\t", false
	o := c.Options("[OPTION]... FILE1 FILE2", "Compare two sorted files: lines only in FILE1, only in FILE2, and in both, in three columns.")
	for i := range hidden {
		o.Bool(&hidden[i], "123"[i:i+1], "leave out this column")
	}
	check.declare(o)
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
		if s.ok = ok; ok { // at the end the last two are checked again, now that a match may have failed
			s.previous, s.line = s.line, append(s.previous[:0], next...)
		}
		if c.Check(names[i], s.Err()); check.applies(i) && bytes.Compare(s.previous, s.line) > 0 {
			check.report(c, i, fmt.Sprintf("file %d is not in sorted order", i+1))
		}
	}
	for i, name := range names {
		sides[i].Reader = lines.NewReader(c.MustOpen(name), end)
		advance(i)
	}
	var totals [3]int
	for a, b := &sides[0], &sides[1]; a.ok || b.ok; {
		column, line := 2, b.line
		if order := bytes.Compare(a.line, b.line); !b.ok || a.ok && order < 0 {
			column, line, check.unpaired = 0, a.line, true
		} else if !a.ok || order > 0 {
			column, check.unpaired = 1, true
		}
		if totals[column]++; !hidden[column] {
			for _, skipped := range hidden[:column] {
				if !skipped {
					c.Out.String(separator)
				}
			}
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
	check.finish(c)
}
