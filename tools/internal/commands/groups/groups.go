// Package groups is the groups command.
package groups

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the groups command.
func Main(c *cli.Call) {
	users := c.Options("[USER]...", "Print the groups of each USER, or of the current one.").Parse()
	if len(users) == 0 {
		c.Out.String(sys.UserName + "\n")
	}
	for _, name := range users {
		if name == sys.UserName || name == "root" {
			c.Out.String(name + " : " + name + "\n")
		} else {
			c.Errorf("%s: no such user", cli.QuoteValue(name))
		}
	}
}
