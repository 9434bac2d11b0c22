// Package tty is the tty command.
package tty

import (
	"github.com/leash/leash/tools/internal/cli"
)

// Main is the tty command.
func Main(c *cli.Call) {
	c.FailStatus = 2
	answer := "not a tty\n"
	o := c.Options("[-s]", "Say that standard input is not a terminal, which it never is, and fail.")
	cli.Assign(o, &answer, "", "s,silent,quiet", "print nothing")
	o.ParseBetween(0, 0)
	c.Out.String(answer)
	c.Status = 1
}
