// Package nice is the nice command.
package nice

import (
	"strconv"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/wrapper"
)

// Main is the nice command.
func Main(c *cli.Call) {
	adjusted := false
	adjust := func(v string) {
		if _, err := strconv.Atoi(v); err != nil {
			c.Fatalf("invalid adjustment %s", cli.QuoteValue(v))
		}
		adjusted = true
	}
	o := wrapper.WrapperOptions(c, "[-n N] [COMMAND [ARG]...]", "Run COMMAND, or print the niceness, which is always 0.")
	o.Value("n,adjustment", "N", "an integer; all commands have one priority", adjust)
	o.Number = adjust
	switch args := o.Parse(); {
	case len(args) > 0:
		wrapper.RunIn(c, "", sys.Environ(), args)
	case adjusted:
		c.Usagef("a command must be given with an adjustment")
	default:
		c.Out.String("0\n")
	}
}
