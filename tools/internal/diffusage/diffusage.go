// Package diffusage reports a wrong call in the words of diff and cmp.
package diffusage

import (
	"github.com/leash/leash/tools/internal/cli"
)

func Usage(c *cli.Call, format string, args ...any) {
	c.Warnf(format, args...)
	c.Fatalf("Try '%s --help' for more information.", c.Name)
}

func MissingOperand(c *cli.Call) {
	last := c.Name
	if len(c.Args) > 0 {
		last = c.Args[len(c.Args)-1]
	}
	Usage(c, "missing operand after '%s'", last)
}
