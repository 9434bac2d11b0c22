// Package wrapper serves the commands that run another, such as env, nice and nohup.
package wrapper

import (
	"cmp"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// The statuses of a command that fails before it can start another.
const (
	OwnFailure = 125
	CannotRun  = 126
)

// RunIn makes the process become a command, in dir if that is not empty.
func RunIn(c *cli.Call, dir string, env, args []string) {
	if err := sys.Chdir(cmp.Or(dir, ".")); err != nil && dir != "" {
		c.Fatalf("cannot change directory to %s: %v", cli.Quote(dir), err)
	}
	status, err := sys.Exec(args, env)
	c.Status = status
	if err != nil {
		c.FailStatus = CannotRun
		c.Fatalf("%s: %v", cli.QuoteValue(args[0]), err)
	}
}

func WrapperOptions(c *cli.Call, usage, summary string) *cli.Options {
	c.FailStatus = OwnFailure
	o := c.Options(usage, summary)
	o.StopAtOperand = true
	return o
}
