// Package pwd is the pwd command.
package pwd

import (
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the pwd command.
func Main(c *cli.Call) {
	logical := false
	o := c.Options("[OPTION]...", "Print the working directory.")
	o.Bool(&logical, "L,logical", "use $PWD, even if it has symbolic links")
	cli.Assign(o, &logical, false, "P,physical", "resolve symbolic links (the default)")
	if len(o.Parse()) > 0 {
		c.Warnf("ignoring non-option arguments")
	}
	dir, err := paths.Resolve(".", paths.All, true)
	c.Check(".", err)
	if claimed := sys.Getenv("PWD"); logical && strings.HasPrefix(claimed, "/") {
		if resolved, _ := paths.Resolve(claimed, paths.All, true); resolved == dir {
			dir = claimed
		}
	}
	c.Out.String(dir + "\n")
}
