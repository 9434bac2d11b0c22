package system

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Link is the link command.
func Link(c *cli.Call) {
	names := c.Options("FILE NAME", "Make NAME a hard link to FILE.").ParseBetween(2, 2)
	if err := sys.Link(names[0], names[1]); err != nil {
		c.Fatalf("cannot create link %s to %s: %v", cli.Quote(names[1]), cli.Quote(names[0]), err)
	}
}

// Unlink is the unlink command.
func Unlink(c *cli.Call) {
	name := c.Options("FILE", "Remove FILE.").ParseBetween(1, 1)[0]
	if err := sys.Unlink(name); err != nil {
		c.Fatalf("cannot unlink %s: %v", cli.Quote(name), err)
	}
}

// Sync is the sync command.
func Sync(c *cli.Call) {
	var data, whole bool
	o := c.Options("[OPTION] [FILE]...", "Check that each FILE exists. No write is ever pending, and this applies nothing to the host.")
	o.Bool(&data, "d,data", "only the content of each FILE")
	o.Bool(&whole, "f,file-system", "the file system of each FILE")
	names := o.Parse()
	if data && whole {
		c.Fatalf("cannot specify both --data and --file-system")
	} else if data && len(names) == 0 {
		c.Fatalf("--data needs at least one argument")
	}
	for _, name := range names {
		if _, err := sys.Stat(name); err != nil {
			c.Errorf("error opening %s: %v", cli.Quote(name), err)
		}
	}
}

// Tty is the tty command.
func Tty(c *cli.Call) {
	c.FailStatus = 2
	answer := "not a tty\n"
	o := c.Options("[-s]", "Say that standard input is not a terminal, which it never is, and fail.")
	cli.Assign(o, &answer, "", "s,silent,quiet", "print nothing")
	o.ParseBetween(0, 0)
	c.Out.String(answer)
	c.Status = 1
}
