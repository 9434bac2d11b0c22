// Package sponge is the sponge command of moreutils.
package sponge

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the sponge command.
func Main(c *cli.Call) {
	mode := sys.Trunc
	o := c.Options("[-a] [FILE]", "Read all of standard input, and only then write it to FILE or standard output.")
	cli.Assign(o, &mode, sys.Append, "a", "append to FILE")
	o.Flag("h", "", o.Help)
	names := o.ParseBetween(0, 1)
	content := c.MustRead("-")
	if len(names) == 0 {
		c.Out.Bytes(content)
		return
	}
	name := names[0]
	if mode == sys.Trunc {
		checkRoom(c, name, len(content))
	}
	f, err := sys.OpenFile(name, sys.WriteOnly|sys.Creat|mode, 0o666)
	c.Check(name, err)
	_, err = f.Write(content)
	c.Check(name, err)
	c.Check(name, f.Close())
}

// checkRoom fails while the file still has its content, which is often the input's only other copy.
func checkRoom(c *cli.Call, name string, size int) {
	total, used := sys.Disk()
	if info, err := sys.Stat(name); err == nil && info.Mode.IsRegular() && int64(size) > total-used {
		c.Check(name, sys.ENOSPC)
	}
}
