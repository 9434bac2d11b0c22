// Package basename is the basename command.
package basename

import (
	"cmp"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
)

// Main is the basename command.
func Main(c *cli.Call) {
	var end byte
	many, suffix := false, ""
	o := c.Options("NAME [SUFFIX] | OPTION... NAME...", "Print NAME without its directory, and without SUFFIX.")
	o.StopAtOperand = true
	o.Bool(&many, "a,multiple", "take every operand as a NAME")
	o.Value("s,suffix", "SUFFIX", "remove SUFFIX; implies -a", func(v string) { many, suffix = true, v })
	o.LineEnd(&end, "zero")
	names := o.ParseBetween(1, cli.AnyNumber)
	if !many && len(names) > 1 {
		c.CheckOperands(names, 1, 2)
		names, suffix = names[:1], names[1]
	}
	for _, name := range names {
		base := paths.Base(name)
		c.Out.Line([]byte(cmp.Or(strings.TrimSuffix(base, suffix), base)), end)
	}
}
