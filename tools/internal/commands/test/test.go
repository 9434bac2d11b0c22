// Package test is test and [, for when another command starts them. The shell has a dialect of its own.
package test

import (
	"github.com/leash/leash/internal/condition"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
)

var complaints = [...]string{
	condition.MissingArgument:     "missing argument after %s",
	condition.ExtraArgument:       "extra argument %s",
	condition.UnclosedParenthesis: "%s expected",
	condition.NotUnary:            "%s: unary operator expected",
	condition.NotBinary:           "%s: binary operator expected",
	condition.NotInteger:          "invalid integer %s",
}

// Main is the commands test and [.
func Main(c *cli.Call) {
	c.FailStatus = 2
	args := c.Args
	if c.Name == "[" {
		c.Options("EXPRESSION ]", "Succeed if EXPRESSION holds. It has the operators of the shell's own test.").ParseLone()
		if len(args) == 0 || args[len(args)-1] != "]" {
			c.Fatalf("missing %s", cli.QuoteValue("]"))
		}
		args = args[:len(args)-1]
	}
	result := condition.Tester{Files: files{}}.Evaluate(args)
	switch result.Fault {
	case condition.MissingArgument:
		result.Word = c.Args[len(c.Args)-1]
	case condition.UnclosedParenthesis:
		result.Word = ")"
	}
	if result.Fault != condition.NoFault {
		c.Fatalf(complaints[result.Fault], cli.QuoteValue(result.Word))
	}
	if !result.Holds {
		c.Status = 1
	}
}

type files struct{}

func (files) Stat(name string, follow bool) (condition.File, bool) {
	info, err := paths.Stat(name, follow)
	return condition.File{Mode: uint32(info.Mode), Size: info.Size, Inode: info.Inode, Accessed: info.Atime, Modified: info.Mtime}, err == nil
}
