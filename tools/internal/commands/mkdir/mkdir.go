// Package mkdir is the mkdir command.
package mkdir

import (
	"slices"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/filemode"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// mayFill is what the owner needs to make the next directory, whatever the umask.
const mayFill = 0o300

// Main is the mkdir command.
func Main(c *cli.Call) {
	var change filemode.Change
	var parents, verbose bool
	o := c.Options("[OPTION]... DIRECTORY...", "Make each DIRECTORY.")
	o.Value("m,mode", "MODE", "set MODE, as chmod reads it", func(v string) {
		var ok bool
		change, ok = filemode.Parse(v)
		if !ok {
			c.Fatalf("invalid mode %s", cli.QuoteValue(v))
		}
	})
	o.Bool(&parents, "p,parents", "make the directories above too, and accept one that exists")
	o.Bool(&verbose, "v,verbose", "say what is done")
	o.Unsupported("Z,context")
	mkdir := func(name string, last bool) bool {
		err := sys.Mkdir(name, 0o777)
		switch {
		case err != nil && parents && paths.IsDir(name):
			return true
		case err == sys.EEXIST && !last && exists(name):
			err = sys.ENOTDIR
		case err == nil && !last && sys.Umask()&mayFill != 0:
			err = sys.Chmod(name, 0o777&^sys.Umask()|mayFill)
		case err == nil && last && change != nil:
			err = sys.Chmod(name, change.Apply(sys.TypeDir|0o777, sys.Umask()))
		}
		if err != nil {
			c.Errorf("cannot create directory %s: %v", cli.QuoteValue(name), err)
		} else if verbose {
			c.Out.String("mkdir: created directory " + cli.Quote(name) + "\n")
		}
		return err == nil
	}
	for _, name := range o.ParseBetween(1, cli.AnyNumber) {
		if !parents || !slices.ContainsFunc(paths.MissingPrefixes(name), func(dir string) bool { return !mkdir(dir, false) }) {
			mkdir(name, true)
		}
	}
}

func exists(name string) bool {
	_, err := sys.Stat(name)
	return err == nil
}
