// Package rmdir is the rmdir command.
package rmdir

import (
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the rmdir command.
func Main(c *cli.Call) {
	var parents, lenient, verbose bool
	o := c.Options("[OPTION]... DIRECTORY...", "Remove each DIRECTORY, if it is empty.")
	o.Bool(&lenient, "ignore-fail-on-non-empty", "say nothing of one that is not")
	o.Bool(&parents, "p,parents", "then remove the directories in its name")
	o.Bool(&verbose, "v,verbose", "say what is done")
	for _, name := range o.ParseBetween(1, cli.AnyNumber) {
		for what := "failed to remove"; ; name, what = paths.Dir(name), "failed to remove directory" {
			if verbose {
				c.Out.String("rmdir: removing directory, " + cli.Quote(name) + "\n")
			}
			err := sys.Rmdir(name)
			if err != nil && (!lenient || err != sys.ENOTEMPTY) {
				c.Errorf("%s %s: %v", what, cli.Quote(name), err)
			}
			if err != nil || !parents || !strings.Contains(paths.TrimSlashes(name), "/") {
				break
			}
		}
	}
}
