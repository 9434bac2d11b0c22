// Package strings is the strings command.
package strings

import (
	"math/bits"
	"strings"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/tools/internal/bytedump"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

// Main is the strings command.
func Main(c *cli.Call) {
	least, separator, encoding := 4, "\n", byte('s')
	var withName, allSpace bool
	address := cformat.Spec{Width: 7, Precision: -1}
	o := c.Options("[OPTION]... [FILE]...", "Print the runs of printable characters in each FILE.")
	o.Number = func(v string) { least = units.MustCount(c, v, "invalid minimum string length", 1) }
	o.NoEffect("a,all", "scan the whole file (the default)")
	o.Bool(&withName, "f,print-file-name", "put the file's name before each")
	o.Value("n,bytes", "N", "print runs of at least N, not 4", o.Number)
	o.Value("t,radix", "RADIX", "put the offset before each, in d, o or x", func(v string) { address.Verb = "dox"[c.Choice("--radix", v, "d", "o", "x")] })
	cli.Assign(o, &address.Verb, 'o', "o", "same as -t o")
	o.Bool(&allSpace, "w,include-all-whitespace", "count newlines as printable")
	o.Value("e,encoding", "LETTER", "s 7-bit, S 8-bit, b or l 16-bit, B or L 32-bit", func(v string) {
		encoding = "sSblBL"[c.Choice("--encoding", v, "s", "S", "b", "l", "B", "L")]
	})
	o.String(&separator, "s,output-separator", "TEXT", "put TEXT after each, not a newline")
	o.Unsupported("d,data", "T,target", "U,unicode")
	names := o.Parse()
	size := 1 << (strings.IndexByte("sSblBL", encoding) / 2)
	c.EachInput(names, func(f sys.File, name string) error {
		data, err := f.ReadAll()
		if name == "-" {
			name = "{standard input}"
		}
		var run []byte
		for i := 0; i <= len(data); i += size {
			n := uint64(0)
			if i+size <= len(data) {
				n = bytedump.Number(data[i : i+size])
				if encoding|0x20 == 'b' {
					n = bits.ReverseBytes64(n) >> (64 - 8*size)
				}
			}
			if b := byte(n); n < 0x100 && (bytedump.IsPrintable(b) || b == '\t' || (b > 0x7f && encoding == 'S') || (allSpace && b >= '\n' && b <= '\r')) {
				run = append(run, b)
				continue
			}
			if len(run) >= least {
				if withName {
					c.Out.String(name + ": ")
				}
				if address.Verb != 0 {
					c.Out.String(address.Int(int64(i-len(run)*size)) + " ")
				}
				c.Out.String(string(run) + separator)
			}
			run, i = run[:0], i+1-size // a wide string may start at any byte
		}
		return err
	})
}
