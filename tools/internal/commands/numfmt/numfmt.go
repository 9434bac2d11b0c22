// Package numfmt converts numbers to and from forms such as 1.5K.
package numfmt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/ranges"
	"github.com/leash/leash/tools/internal/units"
)

const invalidNumber = 2

type converter struct {
	*cli.Call
	from, to, rounding, onInvalid string
	fromUnit, toUnit              int64
	suffix, before, after         string
	spec                          cformat.Spec
	padding                       int
	delimiter                     *string
	fields                        []ranges.Range
}

// Main is the numfmt command.
func Main(c *cli.Call) {
	k := converter{Call: c, from: "none", to: "none", rounding: "from-zero", onInvalid: "abort", fromUnit: 1, toUnit: 1, fields: []ranges.Range{{First: 1, Last: 1}}}
	k.spec.Precision = -1
	var end byte
	headers := 0
	o := c.Options("[OPTION]... [NUMBER]...", "Convert each NUMBER, or those in standard input. SCALE is none, si (1K = 1000),\n"+
		"iec (1K = 1024), iec-i (1Ki), or for --from also auto.")
	choice := func(target *string, name, value, help, list string) {
		o.Value(name, value, cmp.Or(help, list), func(v string) { *target = strings.Fields(list)[c.Choice("--"+name, v, strings.Fields(list)...)] })
	}
	choice(&k.from, "from", "SCALE", "read suffixes", "none auto si iec iec-i")
	choice(&k.to, "to", "SCALE", "write suffixes", "none si iec iec-i")
	choice(&k.rounding, "round", "HOW", "", "up down from-zero towards-zero nearest")
	choice(&k.onInvalid, "invalid", "HOW", "", "abort fail warn ignore")
	unitSize := func(text string) int64 {
		if text != "" && text[len(text)-1] > '9' {
			text += "B"
		}
		return units.MustParse(c, text, "invalid unit size", 1)
	}
	o.Value("from-unit", "N", "the input counts units of N", func(v string) { k.fromUnit = unitSize(v) })
	o.Value("to-unit", "N", "the output does", func(v string) { k.toUnit = unitSize(v) })
	o.Value("d,delimiter", "CHAR", "split fields at CHAR, not blanks", func(v string) {
		v = cmp.Or(v, "\x00")
		if len(v) > 1 {
			c.Fatalf("the delimiter must be a single character")
		}
		k.delimiter = &v
	})
	o.Value("field", "LIST", "convert these fields, not the first", func(v string) {
		if v == "-" {
			v = "1-"
		}
		k.fields = ranges.Parse(c, v, true)
	})
	o.Value("format", "FORMAT", "print by a %f format", k.setFormat)
	o.NoEffect("grouping", "group digits, which this locale does not")
	o.Optional("header", "N", "copy the first line, or N", func(v string, _ bool) { headers = units.MustCount(c, cmp.Or(v, "1"), "invalid header value", 1) })
	o.Value("padding", "N", "pad to N columns; negative aligns left", func(v string) { k.padding = units.MustCount(c, v, "invalid padding value", -1e6) })
	o.String(&k.suffix, "suffix", "TEXT", "put TEXT after numbers, and accept it")
	o.LineEnd(&end, "zero-terminated")
	o.Unsupported("debug")
	operands := o.Parse()
	for _, operand := range operands {
		k.line(operand)
		c.Out.Byte(end)
	}
	if len(operands) == 0 {
		c.EachLine(nil, end, func(line, end []byte) {
			headers--
			if headers >= 0 {
				c.Out.Bytes(line)
			} else {
				k.line(string(line))
			}
			c.Out.Bytes(end)
		})
	}
}

func (k *converter) setFormat(format string) {
	k.before, k.spec, k.after = k.SingleFormat(format)
	if k.spec.Verb != 'f' {
		k.Fatalf("invalid format %s, directive must be %%[0]['][-][N][.][N]f", cli.QuoteValue(format))
	}
	if k.spec.Has('-') {
		k.padding, k.spec.Width = -k.spec.Width, 0
	} else if !k.spec.Has('0') {
		k.padding, k.spec.Width = cmp.Or(k.spec.Width, k.padding), 0
	}
}

func (k *converter) line(rest string) {
	for n, more := 1, true; more; n++ {
		field, gap := "", " "
		if k.delimiter != nil {
			gap = *k.delimiter
			field, rest, more = strings.Cut(rest, gap)
		} else {
			word := strings.TrimLeft(rest, " \t\n")
			end := len(rest) - len(word) + strings.IndexAny(word+" ", " \t\n")
			field, rest, more = rest[:end], rest[min(end+1, len(rest)):], end < len(rest)
		}
		if slices.ContainsFunc(k.fields, func(r ranges.Range) bool { return r.First <= n && n <= r.Last }) {
			field = k.field(field, n)
		}
		k.Out.String(field)
		if more {
			k.Out.String(gap)
		}
	}
}

func (k *converter) field(field string, n int) string {
	text, padding := strings.TrimLeft(field, " \t"), k.padding
	if padding == 0 && k.delimiter == nil && (n > 1 || text != field) {
		padding = len(strings.TrimSuffix(field, k.suffix))
	}
	converted, err := k.convert(strings.TrimSuffix(text, k.suffix))
	if err == nil {
		return fmt.Sprintf("%s%*s%s", k.before, padding, converted+k.suffix, k.after)
	}
	if k.onInvalid != "ignore" {
		k.Warnf("%v", err)
	}
	switch k.onInvalid {
	case "abort":
		k.Exit(invalidNumber)
	case "fail":
		k.Status = invalidNumber
	}
	return field
}
