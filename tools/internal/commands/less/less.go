// Package less is the pagers less and more, which copy their input since no stream is a terminal.
package less

import (
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the less command.
func Main(c *cli.Call) {
	o := options(c, "a B c C d e E,QUIT-AT-EOF f,force F,quit-if-one-screen g G i,ignore-case I J K,quit-on-intr L m M,LONG-PROMPT n N,LINE-NUMBERS "+
		"q,quiet Q r,raw-control-chars R,RAW-CONTROL-CHARS s,squeeze-blank-lines S,chop-long-lines u U w W X,no-init ~ mouse use-color",
		"b h j p,pattern P,prompt x,tabs y z,window #")
	copyInputs(c, o.Parse())
}

// More is the more command.
func More(c *cli.Call) {
	o := options(c, "c,print-over d,silent e,exit-on-eof f,no-pause l,logical p,clean-print u,plain", "n,lines")
	o.Number = func(string) {}
	o.Unsupported("s,squeeze")
	copyInputs(c, o.Parse())
}

// options accepts what only concerns the screen.
func options(c *cli.Call, flags, valued string) *cli.Options {
	o := c.Options("[OPTION]... [FILE]...", "Copy each FILE to standard output, as cat does. The options for the screen have no effect.")
	for names := range strings.FieldsSeq(flags) {
		o.NoEffect(names, "")
	}
	for names := range strings.FieldsSeq(valued) {
		o.Value(names, "VALUE", "", func(string) {})
	}
	return o
}

func copyInputs(c *cli.Call, operands []string) {
	// An operand such as +G says where on the screen to start.
	for len(operands) > 0 && strings.HasPrefix(operands[0], "+") {
		operands = operands[1:]
	}
	c.EachInput(operands, func(f sys.File, _ string) error {
		return cli.EachBlock(f, func(block []byte) {
			c.Out.Bytes(block)
			c.Out.Flush()
		})
	})
}
