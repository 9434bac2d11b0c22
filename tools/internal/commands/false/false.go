// Package falsecmd is the false command.
package falsecmd

import (
	"github.com/leash/leash/tools/internal/cli"
)

// Main is the false command.
func Main(c *cli.Call) {
	defer func() { c.Status = 1 }() // even after --help
	c.Options("", "Fail.").ParseLone()
}
