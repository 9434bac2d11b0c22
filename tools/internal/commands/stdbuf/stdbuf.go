// Package stdbuf is the stdbuf command.
package stdbuf

import (
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
	"github.com/leash/leash/tools/internal/wrapper"
)

// Main is the stdbuf command.
func Main(c *cli.Call) {
	given, env := false, sys.Environ()
	o := wrapper.WrapperOptions(c, "OPTION... COMMAND [ARG]...", "Run COMMAND, with its output passed on at once after -oL or -o0. Other modes are only checked.")
	for _, names := range [...]string{"i,input", "o,output", "e,error"} {
		_, stream, _ := strings.Cut(names, ",")
		o.Value(names, "MODE", "L, 0 or a size, for standard "+stream, func(v string) {
			given = true
			if v != "L" {
				units.MustParse(c, v, "invalid mode", 0)
			} else if stream == "input" {
				c.Usagef("line buffering stdin is meaningless")
			}
			if stream == "output" {
				prefix := cli.BufferingVariable + "="
				env = append(slices.DeleteFunc(slices.Clone(env), func(pair string) bool { return strings.HasPrefix(pair, prefix) }), prefix+v)
			}
		})
	}
	args := o.ParseBetween(1, cli.AnyNumber)
	if !given {
		c.Usagef("you must specify a buffering mode option")
	}
	wrapper.RunIn(c, "", env, args)
}
