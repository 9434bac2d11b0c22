// Package date prints dates.
package date

import (
	"cmp"
	"strings"
	"time"

	"github.com/leash/leash/internal/strftime"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the date command.
func Main(c *cli.Call) {
	var format, text *string
	var list, reference string
	utc, sources := false, 0
	setFormat := func(v string) {
		if format != nil {
			c.Fatalf("multiple output formats specified")
		}
		format = &v
	}
	o := c.Options("[OPTION]... [+FORMAT]", "Print the time by FORMAT, which has the conversions of GNU's strftime, such as %F %T %s %3N %:z.")
	o.Value("d,date", "DATE", "use DATE, such as 2026-03-01, @1772323200 or '2 days ago'", func(v string) { text, sources = &v, sources|1 })
	o.Value("f,file", "FILE", "use each line of FILE as a DATE", func(v string) { list, sources = v, sources|2 })
	o.Value("r,reference", "FILE", "use the time FILE was modified", func(v string) { reference, sources = v, sources|4 })
	o.Optional("I,iso-8601", "UNIT", "ISO 8601, to the date, hours, minutes, seconds or ns", func(v string, _ bool) { setFormat(isoFormat(c, v)) })
	o.Flag("R,rfc-email,rfc-822,rfc-2822", "as in mail headers", func() { setFormat("%a, %d %b %Y %T %z") })
	o.Value("rfc-3339", "UNIT", "RFC 3339, to the date, seconds or ns", func(v string) {
		setFormat([...]string{"%F", "%F %T%:z", "%F %T.%N%:z"}[c.Choice("--rfc-3339", v, "date", "seconds", "ns")])
	})
	o.Bool(&utc, "u,utc,universal", "use UTC, not the zone of TZ")
	o.Value("s,set", "DATE", "", func(string) { c.Fatalf("cannot set date: %v", sys.EPERM) })
	o.Flag("resolution", "print the clock's resolution", func() { c.Out.String("0.000000001\n"); c.Exit(0) })
	o.Unsupported("debug")
	operands := o.ParseBetween(0, 1)
	switch {
	case sources&(sources-1) != 0:
		c.Usagef("the options to specify dates for printing are mutually exclusive")
	case len(operands) > 0:
		setFormat(formatOperand(c, operands[0], sources != 0))
	}
	if format == nil {
		setFormat("%a %b %e %T %Z %Y")
	}
	now := time.Now().UTC()
	if !utc {
		now = now.In(datetime.Local(c))
	}
	show := func(t time.Time) { c.Out.String(strftime.Format(*format, t) + "\n") }
	parse := func(text string) {
		if t, ok := datetime.Parse(c, text, now); ok {
			show(t)
		} else {
			c.Errorf("invalid date %s", cli.QuoteValue(text))
		}
	}
	switch {
	case text != nil:
		parse(*text)
	case list != "":
		c.EachLine([]string{list}, '\n', func(line, _ []byte) { parse(string(line)) })
	case sources != 0:
		info, err := sys.Stat(reference)
		c.Check(reference, err)
		show(time.Unix(0, info.Mtime).In(now.Location()))
	default:
		show(now)
	}
}

// formatOperand returns the format in +FORMAT. Any other operand would set the clock, so it ends the command.
func formatOperand(c *cli.Call, operand string, hasSource bool) string {
	format, isFormat := strings.CutPrefix(operand, "+")
	switch {
	case isFormat:
	case hasSource:
		c.Usagef("the argument %s lacks a leading '+';\nwhen using an option to specify date(s), any non-option\n"+
			"argument must be a format string beginning with '+'", cli.QuoteValue(operand))
	case len(operand) >= len("MMDDhhmm") && strings.Trim(operand, "0123456789.") == "":
		c.Fatalf("cannot set date: %v", sys.EPERM)
	default:
		c.Fatalf("invalid date %s", cli.QuoteValue(operand))
	}
	return format
}

func isoFormat(c *cli.Call, unit string) string {
	formats := [...]string{"%FT%H%:z", "%FT%R%:z", "%F", "%FT%T%:z", "%FT%T,%N%:z"}
	return formats[c.Choice("--iso-8601", cmp.Or(unit, "date"), "hours", "minutes", "date", "seconds", "ns")]
}
