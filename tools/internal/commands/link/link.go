// Package link is the link command.
package link

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the link command.
func Main(c *cli.Call) {
	names := c.Options("FILE NAME", "Make NAME a hard link to FILE.").ParseBetween(2, 2)
	if err := sys.Link(names[0], names[1]); err != nil {
		c.Fatalf("cannot create link %s to %s: %v", cli.Quote(names[1]), cli.Quote(names[0]), err)
	}
}
