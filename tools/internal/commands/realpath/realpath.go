// Package realpath is the realpath command.
package realpath

import (
	"cmp"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
)

// Main is the realpath command.
func Main(c *cli.Call) {
	var end byte
	var need paths.Existence
	var to, base string
	links, quiet := 'P', false
	o := c.Options("[OPTION]... FILE...", "Print each FILE's absolute, resolved name. All but its last component must exist.")
	cli.Assign(o, &need, paths.All, "e,canonicalize-existing", "every component must exist")
	cli.Assign(o, &need, paths.None, "m,canonicalize-missing", "nothing need exist")
	cli.Assign(o, &links, 'L', "L,logical", "resolve .. before symbolic links")
	cli.Assign(o, &links, 'P', "P,physical", "resolve symbolic links as they come (the default)")
	cli.Assign(o, &links, 's', "s,strip,no-symlinks", "leave symbolic links as they are")
	o.Bool(&quiet, "q,quiet", "report no errors")
	o.String(&to, "relative-to", "DIR", "print names relative to DIR")
	o.String(&base, "relative-base", "DIR", "print relative names only for files under DIR")
	o.LineEnd(&end, "zero")
	names := o.ParseBetween(1, cli.AnyNumber)
	resolve := func(name string) (string, error) {
		name, err := paths.Resolve(name, need, links == 'P')
		if err == nil && links == 'L' {
			return paths.Resolve(name, need, true)
		}
		return name, err
	}
	to = cmp.Or(to, base)
	for _, dir := range [...]*string{&to, &base} {
		if *dir != "" {
			resolved, err := resolve(*dir)
			c.Check(*dir, err)
			*dir = resolved
		}
	}
	for _, name := range names {
		switch resolved, err := resolve(name); {
		case err != nil && quiet:
			c.Status = 1
		case err != nil:
			c.Errorf("%s: %v", cli.QuoteIfNeeded(name), err)
		case to != "" && paths.Within(to, base) && paths.Within(resolved, base):
			c.Out.Line([]byte(paths.Relative(resolved, to)), end)
		default:
			c.Out.Line([]byte(resolved), end)
		}
	}
}
