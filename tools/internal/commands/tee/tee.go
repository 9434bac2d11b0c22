// Package tee is the tee command.
package tee

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the tee command.
func Main(c *cli.Call) {
	flag := sys.Trunc
	o := c.Options("[OPTION]... [FILE]...", "Copy standard input to standard output and to each FILE.")
	cli.Assign(o, &flag, sys.Append, "a,append", "add to the files, not replace them")
	o.NoEffect("i,ignore-interrupts", "there is no terminal to interrupt from")
	var stop, quietPipes bool
	onError := func(mode string, given bool) {
		choice := 1
		if given {
			choice = c.Choice("--output-error", mode, "warn", "warn-nopipe", "exit", "exit-nopipe")
		}
		stop, quietPipes = choice >= 2, choice%2 == 1
		sys.IgnoreBrokenPipes()
	}
	o.Flag("p", "go on quietly when a pipe closes", func() { onError("", false) })
	o.Optional("output-error", "MODE", "after a failed write: warn, warn-nopipe, exit or exit-nopipe", onError)
	fail := func(name string, err error) {
		if err == sys.EPIPE && quietPipes {
			return
		}
		c.Errorf("%s: %v", cli.QuoteIfNeeded(name), err)
		if stop {
			c.Exit(c.Status)
		}
	}
	type output struct {
		name string
		file sys.File
	}
	outputs := []output{{"standard output", sys.Stdout}}
	for _, name := range o.Parse() {
		if f, err := sys.OpenFile(name, sys.WriteOnly|sys.Creat|flag, 0o666); err != nil {
			fail(name, err)
		} else {
			outputs = append(outputs, output{name, f})
		}
	}
	err := cli.EachBlock(sys.Stdin, func(block []byte) {
		working := outputs[:0]
		for _, out := range outputs {
			if _, err := out.file.Write(block); err != nil {
				fail(out.name, err)
			} else {
				working = append(working, out)
			}
		}
		outputs = working
		if len(outputs) == 0 {
			c.Exit(c.Status)
		}
	})
	if err != nil {
		c.Fatalf("read error: %v", err)
	}
}
