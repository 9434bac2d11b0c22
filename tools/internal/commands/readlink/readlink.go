// Package readlink is the readlink command.
package readlink

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the readlink command.
func Main(c *cli.Call) {
	var end byte
	var need paths.Existence
	var resolve, bare, verbose bool
	o := c.Options("[OPTION]... FILE...", "Print the text of each symbolic link, or the file's resolved name.")
	o.Flag("f,canonicalize", "resolve; all but the last component must exist", func() { resolve, need = true, paths.AllButLast })
	o.Flag("e,canonicalize-existing", "resolve; every component must exist", func() { resolve, need = true, paths.All })
	o.Flag("m,canonicalize-missing", "resolve; nothing need exist", func() { resolve, need = true, paths.None })
	o.Bool(&bare, "n,no-newline", "print nothing after the name")
	cli.Assign(o, &verbose, false, "q,s,quiet,silent", "report no errors (the default)")
	o.Bool(&verbose, "v,verbose", "report errors")
	o.LineEnd(&end, "zero")
	names := o.ParseBetween(1, cli.AnyNumber)
	if bare && len(names) > 1 {
		c.Warnf("ignoring --no-newline with multiple arguments")
		bare = false
	}
	read := sys.Readlink
	if resolve {
		read = func(name string) (string, error) { return paths.Resolve(name, need, true) }
	}
	for _, name := range names {
		switch text, err := read(name); {
		case err != nil && verbose:
			c.Errorf("%s: %v", cli.QuoteIfNeeded(name), err)
		case err != nil:
			c.Status = 1
		case bare:
			c.Out.String(text)
		default:
			c.Out.Line([]byte(text), end)
		}
	}
}
