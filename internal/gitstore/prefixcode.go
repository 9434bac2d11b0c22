package gitstore

import (
	"bytes"
	"slices"
)

const (
	longestCode = 15
	tableBits   = 10
	tableSize   = 1 << tableBits
	mostSymbols = 288
)

// codeEntry is a symbol above the length of its code. 0 stands for a code that the table is too small for, or none.
type codeEntry uint16

const (
	lengthBits  = 4
	invalidCode = codeEntry(mostSymbols << lengthBits)
)

func (e codeEntry) symbol() int  { return int(e >> lengthBits) }
func (e codeEntry) length() uint { return uint(e & (1<<lengthBits - 1)) }

// prefixCode is a canonical Huffman code. Its table goes by the next few bits, and is no larger than the code needs.
type prefixCode struct {
	table [tableSize]codeEntry
	mask  uint64
	// counts has the number of codes of each length, and sorted the entries in the order of their codes.
	counts [longestCode + 1]int
	sorted [mostSymbols]codeEntry
}

// build takes the length of each symbol's code, and reports whether there are enough codes for that.
func (c *prefixCode) build(lengths []uint8) bool {
	c.counts = [longestCode + 1]int{}
	for _, length := range lengths {
		if length != 0 {
			c.counts[length&longestCode]++
		}
	}
	var next [longestCode + 1]int
	used, free, longest := 0, 1, 0
	for length := 1; length <= longestCode; length++ {
		next[length], used, free = used, used+c.counts[length], 2*free-c.counts[length]
		if free < 0 {
			return false
		} else if c.counts[length] > 0 {
			longest = length
		}
	}
	for symbol, length := range lengths {
		if length != 0 {
			c.sorted[next[length&longestCode]] = codeEntry(symbol<<lengthBits) | codeEntry(length)
			next[length&longestCode]++
		}
	}
	c.fillTable(min(longest, tableBits))
	return true
}

// fillTable doubles the table for each length, which repeats the shorter codes. Codes come with their highest bit first.
func (c *prefixCode) fillTable(bits int) {
	c.table[0], c.mask = 0, 1<<bits-1
	reversed, entries := 0, c.sorted[:]
	for length := 1; length <= bits; length++ {
		half := 1 << (length - 1)
		copy(c.table[half:], c.table[:half])
		for _, entry := range entries[:c.counts[length]] {
			c.table[reversed&(tableSize-1)] = entry
			carry := half
			for reversed&carry != 0 {
				reversed, carry = reversed^carry, carry>>1
			}
			reversed |= carry
		}
		entries = entries[c.counts[length]:]
	}
}

// search finds a long code bit by bit.
func (c *prefixCode) search(bits uint64) codeEntry {
	code, shorter := 0, 0
	for _, count := range c.counts[1:] {
		code, bits = code<<1|int(bits&1), bits>>1
		if code < count {
			return c.sorted[shorter+code]
		}
		code, shorter = code-count, shorter+count
	}
	return invalidCode
}

// fixedCodes returns the codes whose lengths RFC 1951 gives in section 3.2.6.
func fixedCodes() (text, distances *prefixCode) {
	text, distances = &prefixCode{}, &prefixCode{}
	run := func(length byte, count int) []byte { return bytes.Repeat([]byte{length}, count) }
	text.build(slices.Concat(run(8, 144), run(9, 112), run(7, 24), run(8, 8)))
	distances.build(run(5, distanceCodes))
	return text, distances
}

// span is the numbers that a symbol stands for.
type span struct {
	base      int
	extraBits uint
}

var (
	lengthSpans   = append(spans(3, 4, textSymbols-firstLength-1), span{base: 258})
	distanceSpans = spans(1, 2, distanceCodes)
)

// spans counts on from a base. After the first two groups of symbols, each group has one more extra bit.
func spans(base, group, count int) (all []span) {
	for symbol := range count {
		extraBits := uint(max(symbol/group-1, 0))
		all, base = append(all, span{base, extraBits}), base+1<<extraBits
	}
	return all
}
