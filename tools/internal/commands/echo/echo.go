// Package echo is echo, for when another command starts it. The shell has its own.
package echo

import (
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/escapes"
)

// Main is the echo command.
func Main(c *cli.Call) {
	c.Options("[-neE] [WORD]...", "Print the WORDs. -n leaves out the newline, and -e reads backslash escapes.").ParseLone()
	args, readsEscapes, end := c.Args, false, "\n"
	for ; len(args) > 0 && len(args[0]) > 1 && strings.TrimRight(args[0], "neE") == "-"; args = args[1:] {
		for _, letter := range args[0][1:] {
			if letter == 'n' {
				end = ""
			} else {
				readsEscapes = letter == 'e'
			}
		}
	}
	if text := strings.Join(args, " "); readsEscapes {
		escapes.WriteEscaped(c, text, `abefnrtvx0\`)
	} else {
		c.Out.String(text)
	}
	c.Out.String(end)
}
