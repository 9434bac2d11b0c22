// Package tr translates, squeezes and deletes bytes.
package tr

import (
	"unsafe"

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
		steps = append(steps, deleter(first.members()))
		if squeeze {
			if last = parseSet(c, sets[1]); last.fillAt >= 0 {
				c.Fatalf("the [c*] construct may appear in string2 only when translating")
			}
		}
	} else if len(sets) == 2 {
		last = parseSet(c, sets[1])
		steps = append(steps, translator(mapping(c, first, last, truncate)))
	}
	if squeeze {
		steps = append(steps, squeezer(last.members()))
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

// In wasm a turn of a loop costs more than its work, so these handle eight bytes a turn and never branch on one.

func translator(table *[256]byte) func([]byte) []byte {
	return func(block []byte) []byte {
		t, rest := table, block
		for ; len(rest) >= 8; rest = rest[8:] {
			p := (*[8]byte)(rest)
			p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7] = t[p[0]], t[p[1]], t[p[2]], t[p[3]], t[p[4]], t[p[5]], t[p[6]], t[p[7]]
		}
		for i, b := range rest {
			rest[i] = t[b]
		}
		return block
	}
}

// put stores b at n, which the caller knows to be within the block.
func put(block []byte, n int, b byte) {
	*(*byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(block)), n)) = b
}

func deleter(members *[256]byte) func([]byte) []byte {
	return func(block []byte) []byte {
		in, n, rest := members, 0, block
		keep := func(b byte) {
			put(block, n, b)
			n += int(in[b] ^ 1)
		}
		for ; len(rest) >= 8; rest = rest[8:] {
			p := (*[8]byte)(rest)
			keep(p[0])
			keep(p[1])
			keep(p[2])
			keep(p[3])
			keep(p[4])
			keep(p[5])
			keep(p[6])
			keep(p[7])
		}
		for _, b := range rest {
			keep(b)
		}
		return block[:n]
	}
}

func squeezer(members *[256]byte) func([]byte) []byte {
	const none = 256
	carried := uint64(none)
	return func(block []byte) []byte {
		in, n, rest, previous := members, 0, block, carried
		keep := func(b byte) {
			put(block, n, b)
			repeated := (uint64(b) ^ previous - 1) >> 63
			n, previous = n+int(repeated&uint64(in[b])^1), uint64(b)
		}
		for ; len(rest) >= 4; rest = rest[4:] {
			p := (*[4]byte)(rest)
			keep(p[0])
			keep(p[1])
			keep(p[2])
			keep(p[3])
		}
		for _, b := range rest {
			keep(b)
		}
		carried = previous
		return block[:n]
	}
}
