// Package uniq reports or drops repeated lines.
package uniq

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
)

// Where empty lines go around groups.
const (
	between = 1 << iota
	before
	after
)

type filter struct {
	out                          *cli.Writer
	end                          byte
	skipFields, skipChars, limit int
	fold, count                  bool
	noSingles, noRepeats         bool
	allRepeated, group           bool
	gaps                         int
	printed                      bool
}

// Main is the uniq command.
func Main(c *cli.Call) {
	u := filter{limit: math.MaxInt}
	o := c.Options("[OPTION]... [INPUT [OUTPUT]]", "Print one of each run of equal lines.")
	o.Bool(&u.count, "c,count", "put the length of its run before each line")
	o.Bool(&u.noSingles, "d,repeated", "print only repeated lines")
	o.Bool(&u.allRepeated, "D", "print every copy of repeated lines")
	o.Optional("all-repeated", "HOW", "-D, with empty lines: none, prepend or separate", func(v string, given bool) {
		u.allRepeated = true
		if given {
			u.gaps = [...]int{0, before | between, between}[c.Choice("--all-repeated", v, "none", "prepend", "separate")]
		}
	})
	o.Optional("group", "HOW", "print all, with empty lines: separate, prepend, append or both", func(v string, given bool) {
		u.group, u.gaps = true, between
		if given {
			u.gaps |= [...]int{before, after, 0, before | after}[c.Choice("--group", v, "prepend", "append", "separate", "both")]
		}
	})
	count := func(target *int, names, help, what string) {
		o.Value(names, "N", help, func(v string) {
			n, err := strconv.ParseUint(strings.TrimPrefix(v, "+"), 10, 31)
			*target = int(n)
			if errors.Is(err, strconv.ErrSyntax) {
				c.Fatalf("%s: invalid number of %s", v, what)
			}
		})
	}
	count(&u.skipFields, "f,skip-fields", "do not compare the first N fields", "fields to skip")
	count(&u.skipChars, "s,skip-chars", "do not compare the first N bytes", "bytes to skip")
	count(&u.limit, "w,check-chars", "compare at most N bytes", "bytes to compare")
	o.Bool(&u.fold, "i,ignore-case", "compare without regard to case")
	o.Bool(&u.noRepeats, "u,unique", "print only lines that are not repeated")
	o.LineEnd(&u.end, "zero-terminated")
	o.Number = func(digits string) { u.skipFields, _ = strconv.Atoi(digits) }
	names := slices.DeleteFunc(o.Parse(), func(arg string) bool { // +N is the old form of -s N
		n, err := strconv.Atoi(arg)
		if err != nil || arg[0] != '+' || slices.Contains(c.Args[:slices.Index(c.Args, arg)], "--") {
			return false
		}
		u.skipChars = n
		return true
	})
	c.CheckOperands(names, 0, 2)
	names = cli.OrStdin(names)
	if u.group && (u.count || u.noSingles || u.noRepeats || u.allRepeated) {
		c.Usagef("--group is mutually exclusive with -c/-d/-D/-u")
	} else if u.count && u.allRepeated {
		c.Usagef("printing all duplicated lines and repeat counts is meaningless")
	}
	r := lines.NewReader(c.MustOpen(names[0]), u.end)
	if len(names) == 2 && names[1] != "-" {
		c.RedirectOutput(names[1])
	}
	u.out, u.noSingles = c.Out, u.noSingles || u.allRepeated
	u.run(r)
	if r.Err() != nil {
		c.Fatalf("error reading %s", cli.Quote(names[0]))
	}
}

func (u *filter) run(r *lines.Reader) {
	var held []byte
	copies := int64(0)
	whole, every := u.skipFields == 0 && u.skipChars == 0 && u.limit == math.MaxInt && !u.fold, u.group || u.allRepeated
	for line, ok := r.Next(); ok; line, ok = r.Next() {
		if copies > 0 && ((whole && equal(line, held)) || (!whole && u.same(line, held))) {
			copies++
			if !every {
				continue
			}
			if copies == 2 {
				u.startGroup()
			}
			u.out.Line(held, u.end)
		} else {
			u.finish(held, copies)
			copies = 1
		}
		held = append(held[:0], line...)
	}
	u.finish(held, copies)
	if u.printed && u.gaps&after != 0 {
		u.out.Byte(u.end)
	}
}

// equal compares a word at a time, which the runtime does not do in wasm.
func equal(a, b []byte) bool {
	if len(a) != len(b) || len(a) < 8 {
		return string(a) == string(b)
	}
	for i := len(a) - 8; i > 0; i -= 8 {
		if lines.Word(a, i) != lines.Word(b, i) {
			return false
		}
	}
	return lines.Word(a, 0) == lines.Word(b, 0)
}

func (u *filter) startGroup() {
	if (u.printed && u.gaps&between != 0) || u.gaps&before != 0 {
		u.out.Byte(u.end)
	}
	u.printed = true
}

func (u *filter) finish(line []byte, copies int64) {
	if copies == 0 || (copies == 1 && u.noSingles) || (copies > 1 && u.noRepeats) {
		return
	}
	if u.group && copies == 1 {
		u.startGroup()
	}
	if u.count && copies < 10 {
		u.out.Buf = append(u.out.Buf, ' ', ' ', ' ', ' ', ' ', ' ', '0'+byte(copies), ' ')
	} else if u.count {
		u.out.Int(copies, 7)
		u.out.Byte(' ')
	}
	u.out.Line(line, u.end)
}

func (u *filter) same(a, b []byte) bool {
	a, b = u.compared(a), u.compared(b)
	if !u.fold || len(a) != len(b) {
		return equal(a, b)
	}
	for i, x := range a {
		if x != b[i] && (x^b[i] != 0x20 || x|0x20-'a' >= 26) {
			return false
		}
	}
	return true
}

func (u *filter) compared(line []byte) []byte {
	blank := func(b byte) bool { return b == ' ' || b == '\t' || b == '\n' }
	i := 0
	for n := 0; n < u.skipFields && i < len(line); n++ {
		for i < len(line) && blank(line[i]) {
			i++
		}
		for i < len(line) && !blank(line[i]) {
			i++
		}
	}
	line = line[min(i+u.skipChars, len(line)):]
	return line[:min(u.limit, len(line))]
}
