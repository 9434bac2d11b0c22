// Package sync is the sync command.
package sync

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the sync command.
func Main(c *cli.Call) {
	var data, whole bool
	o := c.Options("[OPTION] [FILE]...", "Check that each FILE exists. No write is ever pending, and this applies nothing to the host.")
	o.Bool(&data, "d,data", "only the content of each FILE")
	o.Bool(&whole, "f,file-system", "the file system of each FILE")
	names := o.Parse()
	if data && whole {
		c.Fatalf("cannot specify both --data and --file-system")
	} else if data && len(names) == 0 {
		c.Fatalf("--data needs at least one argument")
	}
	for _, name := range names {
		if _, err := sys.Stat(name); err != nil {
			c.Errorf("error opening %s: %v", cli.Quote(name), err)
		}
	}
}
