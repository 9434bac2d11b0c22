// Package nl numbers lines.
package nl

import (
	"math"
	"slices"
	"strings"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/tools/internal/basicre"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/units"
)

// The sections of a page, by how often their marker repeats the delimiter, less one.
const (
	footer = iota
	body
	header
)

// Main is the nl command.
func Main(c *cli.Call) {
	never, filled := func([]byte) bool { return false }, func(line []byte) bool { return len(line) > 0 }
	styles := [...]func([]byte) bool{footer: never, body: filled, header: never}
	spec := cformat.Spec{Verb: 'd', Width: 6, Precision: -1}
	start, step, blankGroup, blanks := 1, 1, 1, 0
	separator, delimiter, keepCounting := "\t", `\:`, false
	all := func(line []byte) bool {
		blanks++
		if len(line) > 0 || blanks == blankGroup {
			blanks = 0
		}
		return blanks == 0
	}
	o := c.Options("[OPTION]... [FILE]...", "Number the lines of the FILEs. STYLE is a for all, t for those not empty, n for none,\n"+
		`or pREGEX. Lines \:\:\:, \:\: and \: start a header, a body and a footer.`)
	for section, name := range [...]string{footer: "footer", body: "body", header: "header"} {
		o.Value(name[:1]+","+name+"-numbering", "STYLE", "which lines of a "+name+" to number", func(v string) {
			if i := strings.Index("atn", v); len(v) == 1 && i >= 0 {
				styles[section] = [...]func([]byte) bool{all, filled, never}[i]
			} else if pattern, ok := strings.CutPrefix(v, "p"); ok {
				styles[section] = basicre.MustCompile(c, pattern, false).Matches
			} else {
				c.Usagef("invalid %s numbering style: %s", name, cli.QuoteValue(v))
			}
		})
	}
	o.Value("d,section-delimiter", "CC", `mark sections with CC, not \:`, func(v string) {
		delimiter = v
		if len(v) == 1 {
			delimiter += ":"
		}
	})
	o.Value("i,line-increment", "N", "count by N", func(v string) { step = units.MustCount(c, v, "invalid line number increment", math.MinInt) })
	o.Value("l,join-blank-lines", "N", "count N empty lines as one", func(v string) { blankGroup = units.MustCount(c, v, "invalid line number of blank lines", 1) })
	o.Value("n,number-format", "FORMAT", "ln left, rn right, or rz with zeros", func(v string) { spec.Flags = formatFlags(c, v) })
	o.Bool(&keepCounting, "p,no-renumber", "do not start again in each section")
	o.String(&separator, "s,number-separator", "TEXT", "put TEXT after the number, not a tab")
	o.Value("v,starting-line-number", "N", "start at N", func(v string) { start = units.MustCount(c, v, "invalid starting line number", math.MinInt) })
	o.Value("w,number-width", "N", "pad numbers to N columns", func(v string) {
		spec.Width = min(units.MustCount(c, v, "invalid line number field width", 1), cformat.MaxWidth)
	})
	names := o.Parse()
	section, number := body, start
	c.EachLine(names, '\n', func(line, _ []byte) {
		switch n := len(line) / max(len(delimiter), 1); {
		case n >= 1 && n <= 3 && string(line) == strings.Repeat(delimiter, n):
			section, line = n-1, nil
			if !keepCounting {
				number = start
			}
		case styles[section](line):
			c.Out.String(spec.Int(int64(number)) + separator)
			number += step
		default:
			c.Out.Repeat(' ', spec.Width+len(separator))
		}
		c.Out.Line(line, '\n')
	})
}

// formatFlags returns printf's flags for a format of -n.
func formatFlags(c *cli.Call, format string) string {
	i := slices.Index([]string{"ln", "rn", "rz"}, format)
	if i < 0 {
		c.Usagef("invalid line numbering format: %s", cli.QuoteValue(format))
	}
	return [...]string{"-", "", "0"}[i]
}
