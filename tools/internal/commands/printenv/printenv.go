// Package printenv is the printenv command.
package printenv

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the printenv command.
func Main(c *cli.Call) {
	c.FailStatus = 2
	end := byte('\n')
	o := c.Options("[OPTION]... [NAME]...", "Print the value of each NAME, or the whole environment.")
	o.StopAtOperand = true
	cli.Assign(o, &end, 0, "0,null", "end lines with NUL, not newline")
	names := o.Parse()
	if len(names) == 0 {
		for _, pair := range sys.Environ() {
			c.Out.Line([]byte(pair), end)
		}
	}
	for _, name := range names {
		if value, set := sys.LookupEnv(name); set {
			c.Out.Line([]byte(value), end)
		} else {
			c.Status = 1
		}
	}
}
