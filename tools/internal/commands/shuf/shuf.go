// Package shuf is the shuf command.
package shuf

import (
	"cmp"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

// chooser draws uniform numbers from random bytes. It wastes none, and so takes
// from a --random-source what GNU's shuf does.
type chooser struct {
	nextByte     func() byte
	spare, limit uint64 // spare is uniform from 0 to limit
}

func (r *chooser) choose(choices uint64) uint64 {
	for {
		for r.limit < choices-1 {
			r.spare, r.limit = r.spare<<8|uint64(r.nextByte()), r.limit<<8|0xff
		}
		excess := r.limit - (choices - 1)
		choice := r.spare % choices
		if r.spare <= r.limit-excess%choices {
			r.spare, r.limit = r.spare/choices, excess/choices
			return choice
		}
		r.spare, r.limit = choice, excess%choices-1
	}
}

func randomBytes(c *cli.Call, source string) func() byte {
	var block [512]byte
	var left []byte
	fill := func() { left = block[:]; sys.Random(left) }
	if source != "" {
		f := c.MustOpen(source)
		fill = func() {
			n, err := f.Read(block[:])
			left = block[:n]
			if err == io.EOF {
				c.Fatalf("%s: end of file", cli.QuoteValue(source))
			}
			c.Check(source, err)
		}
	}
	return func() (b byte) {
		if len(left) == 0 {
			fill()
		}
		b, left = left[0], left[1:]
		return b
	}
}

// Main is the shuf command.
func Main(c *cli.Call) {
	var echo, repeat bool
	var span, output, source string
	var end byte
	limit := math.MaxInt
	o := c.Options("[OPTION]... [FILE]", "Print the lines of FILE in a random order.")
	o.Bool(&echo, "e,echo", "shuffle the operands")
	o.String(&span, "i,input-range", "LO-HI", "shuffle the numbers from LO to HI")
	o.Value("n,head-count", "N", "print at most N lines", func(v string) { limit = min(limit, units.MustCount(c, v, "invalid line count", 0)) })
	o.String(&output, "o,output", "FILE", "write to FILE")
	o.String(&source, "random-source", "FILE", "take random bytes from FILE")
	o.Bool(&repeat, "r,repeat", "let lines repeat, without end unless -n is given")
	o.LineEnd(&end, "zero-terminated")
	count, line := population(c, o.Parse(), echo, span, end)
	if output != "" {
		c.RedirectOutput(output)
	}
	r := chooser{nextByte: randomBytes(c, source)}
	if repeat && count == 0 && limit > 0 {
		c.Fatalf("no lines to repeat")
	}
	moved := map[uint64]uint64{} // each index that was swapped, and its line's number plus one
	at := func(i uint64) uint64 { return cmp.Or(moved[i], i+1) - 1 }
	for i := uint64(0); i < uint64(limit) && (repeat || i < count); i++ {
		if repeat {
			c.Out.Line(line(r.choose(count)), end)
			continue
		}
		j := i + r.choose(count-i)
		c.Out.Line(line(at(j)), end)
		moved[j] = at(i) + 1
		delete(moved, i)
	}
}

func population(c *cli.Call, operands []string, echo bool, span string, end byte) (count uint64, line func(uint64) []byte) {
	switch {
	case echo && span != "":
		c.Usagef("cannot combine -e and -i options")
	case echo:
		return uint64(len(operands)), func(i uint64) []byte { return []byte(operands[i]) }
	case span != "":
		c.CheckOperands(operands, 0, 0)
		first, last, _ := strings.Cut(span, "-")
		low, errLow := strconv.ParseUint(first, 10, 63)
		high, errHigh := strconv.ParseUint(last, 10, 63)
		if errLow != nil || errHigh != nil || low > high+1 {
			c.Fatalf("invalid input range: %s", cli.QuoteValue(span))
		}
		return high + 1 - low, func(i uint64) []byte { return strconv.AppendUint(nil, low+i, 10) }
	}
	c.CheckOperands(operands, 0, 1)
	all := lines.All(c.MustRead(cli.OrStdin(operands)[0]), end)
	return uint64(len(all)), func(i uint64) []byte { return all[i] }
}
