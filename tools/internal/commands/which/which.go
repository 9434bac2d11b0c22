// Package which is the which command.
package which

import (
	"cmp"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/filemode"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the which command.
func Main(c *cli.Call) {
	all := false
	c.FailStatus = 2
	o := c.Options("[-a] NAME...", "Print where PATH has each command.")
	o.StopAtOperand = true
	o.Bool(&all, "a", "print every match, not only the first")
	names := o.Parse()
	if len(names) == 0 {
		c.Status = 1
	}
	for _, name := range names {
		found := false
		for dir := range strings.SplitSeq(sys.Getenv("PATH"), ":") {
			file, named := cmp.Or(dir, ".")+"/"+name, strings.Contains(name, "/")
			if named {
				file = name
			}
			if info, err := sys.Stat(file); err == nil && info.Mode.IsRegular() && info.Mode&filemode.Executable != 0 {
				c.Out.String(file + "\n")
				found = true
				if named || !all {
					break
				}
			}
		}
		if !found {
			c.Status = 1
		}
	}
}
