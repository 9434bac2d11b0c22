// Package unlink is the unlink command.
package unlink

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the unlink command.
func Main(c *cli.Call) {
	name := c.Options("FILE", "Remove FILE.").ParseBetween(1, 1)[0]
	if err := sys.Unlink(name); err != nil {
		c.Fatalf("cannot unlink %s: %v", cli.Quote(name), err)
	}
}
