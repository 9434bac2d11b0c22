// Package tr translates, squeezes and deletes bytes.
package tr

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the tr command.
func Main(c *cli.Call) {
	var complement, remove, squeeze, truncate bool
	o := c.Options("[OPTION]... SET1 [SET2]", "Replace the bytes of SET1 with those of SET2, from standard input to standard output.\n"+
		`A set may hold \n and other escapes, \NNN, a-z, [:class:] and [=c=]; SET2 also [c*] and [c*N].`)
	o.StopAtOperand = true
	o.Bool(&complement, "c,C,complement", "use the bytes that are not in SET1")
	o.Bool(&remove, "d,delete", "delete the bytes of SET1")
	o.Bool(&squeeze, "s,squeeze-repeats", "print one byte for each run of a byte of the last set")
	o.Bool(&truncate, "t,truncate-set1", "cut SET1 to the length of SET2")
	sets := o.Parse()
	checkOperands(c, sets, remove, squeeze)
	last := parseSet(c, sets[0])
	if last.fillAt >= 0 {
		c.Fatalf("the [c*] repeat construct may not appear in string1")
	} else if complement {
		last.complement()
	}
	var steps []func(block []byte) []byte
	if first := last; remove {
		unwanted := first.members()
		steps = append(steps, func(block []byte) []byte { return without(block, unwanted) })
		if squeeze {
			last = parseSet(c, sets[1])
			if last.fillAt >= 0 {
				c.Fatalf("the [c*] construct may appear in string2 only when translating")
			}
		}
	} else if len(sets) == 2 {
		last = parseSet(c, sets[1])
		steps = append(steps, translator(mapping(c, first, last, truncate)))
	}
	if squeeze {
		steps = append(steps, (&squeezer{last.members(), noByte}).squeeze)
	}
	err := cli.EachBlock(sys.Stdin, func(block []byte) {
		for _, step := range steps {
			block = step(block)
		}
		c.Out.Bytes(block)
	})
	if err != nil {
		c.Fatalf("read error: %v", err)
	}
}

func checkOperands(c *cli.Call, sets []string, remove, squeeze bool) {
	switch {
	case len(sets) == 1 && remove && squeeze:
		c.Usagef("missing operand after %s\nTwo strings must be given when both deleting and squeezing repeats.", cli.QuoteValue(sets[0]))
	case len(sets) == 1 && !remove && !squeeze:
		c.Usagef("missing operand after %s\nTwo strings must be given when translating.", cli.QuoteValue(sets[0]))
	case len(sets) == 2 && remove && !squeeze:
		c.Usagef("extra operand %s\nOnly one string may be given when deleting without squeezing repeats.", cli.QuoteValue(sets[1]))
	}
	c.CheckOperands(sets, 1, 2)
}
