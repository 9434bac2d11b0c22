// Package dirname is the dirname command.
package dirname

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
)

// Main is the dirname command.
func Main(c *cli.Call) {
	var end byte
	o := c.Options("[OPTION] NAME...", "Print each NAME without its last component.")
	o.LineEnd(&end, "zero")
	for _, name := range o.ParseBetween(1, cli.AnyNumber) {
		c.Out.Line([]byte(paths.Dir(name)), end)
	}
}
