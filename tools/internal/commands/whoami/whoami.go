// Package whoami has whoami and logname.
package whoami

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is whoami, and logname.
func Main(c *cli.Call) {
	c.Options("", "Print the user's name.").ParseBetween(0, 0)
	c.Out.String(sys.UserName + "\n")
}
