// Package mkfifo is the mkfifo command.
package mkfifo

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/filemode"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the mkfifo command.
func Main(c *cli.Call) {
	var perm *sys.Mode
	o := c.Options("[OPTION]... NAME...", "Make a named pipe of each NAME.")
	o.Value("m,mode", "MODE", "set MODE, as chmod reads it", func(v string) {
		change, ok := filemode.Parse(v)
		if !ok {
			c.Fatalf("invalid mode")
		}
		perm = new(change.Apply(0o666, sys.Umask()))
		if *perm&^0o777 != 0 {
			c.Fatalf("mode must specify only file permission bits")
		}
	})
	o.Unsupported("Z,context")
	for _, name := range o.ParseBetween(1, cli.AnyNumber) {
		err := sys.Mkfifo(name, 0o666)
		if err == nil && perm != nil {
			err = sys.Chmod(name, *perm)
		}
		if err != nil {
			c.Errorf("cannot create fifo %s: %v", cli.Quote(name), err)
		}
	}
}
