// Package nohup is the nohup command.
package nohup

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/wrapper"
)

// Main is the nohup command.
func Main(c *cli.Call) {
	o := wrapper.WrapperOptions(c, "COMMAND [ARG]...", "Run COMMAND so that it ignores SIGHUP. It still ends with the script.")
	sys.IgnoreHangUp()
	wrapper.RunIn(c, "", sys.Environ(), o.ParseBetween(1, cli.AnyNumber))
}
