// Package truecmd is the true command.
package truecmd

import (
	"github.com/leash/leash/tools/internal/cli"
)

// Main is the true command.
func Main(c *cli.Call) { c.Options("", "Succeed.").ParseLone() }
