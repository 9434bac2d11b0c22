// Package printf is printf, for when another command starts it. The shell has a dialect of its own.
package printf

import (
	"strings"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/internal/printf"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/escapes"
	"github.com/leash/leash/tools/internal/sys"
)

const escapeLetters = `abefnrtvx0\"`

// Main is the printf command. It leaves floating point, which needs math/big, to [Full] in another module.
func Main(c *cli.Call) { run(c, nil) }

// Full is [Main] with floating point.
func Full(c *cli.Call) { run(c, (*printf.Formatter).LongDouble) }

func run(c *cli.Call, float func(*printf.Formatter, cformat.Spec) string) {
	c.Options("FORMAT [ARGUMENT]...", "Print the ARGUMENTs by FORMAT, as in C, repeating it until they run out.\n"+
		"%b reads backslash escapes in its argument, and %q quotes it for a shell.").ParseLone()
	args := c.Args
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	c.CheckOperands(args, 1, cli.AnyNumber)
	if float == nil && printf.HasFloat(args[0]) {
		c.Delegate("extra")
	}
	f := &printf.Formatter{Words: args[1:], UTF8: sys.UTF8(), Float: float}
	f.Dialect = &dialect{c, f}
	f.Run(args[0])
	if len(f.Words) > 0 {
		c.Warnf("warning: ignoring excess arguments, starting with %s", cli.QuoteValue(f.Words[0]))
	}
}

// dialect is that of GNU's printf.
type dialect struct {
	call      *cli.Call
	formatter *printf.Formatter
}

func (d *dialect) Write(text string) { d.call.Out.String(text) }

// Reserve has nothing to do: the host charges for a module's memory as it grows.
func (d *dialect) Reserve(int) {}

func (d *dialect) Escape(text string) string {
	return escapes.WriteEscape(d.call, text[1:], escapeLetters)
}

func (d *dialect) Convert(c printf.Conversion) string {
	f := d.formatter
	switch {
	case c.Written == "b":
		escapes.WriteEscaped(d.call, f.Next(), escapeLetters)
	case c.Written == "q":
		if len(f.Words) > 0 {
			d.Write(cli.QuoteForShell(f.Next()))
		}
	case !isDefined(c.Spec) || !f.Standard(c.Spec):
		d.call.Fatalf("%%%s: invalid conversion specification", c.Written)
	}
	return c.Rest
}

// isDefined refuses the flags that C leaves undefined for a verb, and which bash overlooks.
func isDefined(spec cformat.Spec) bool {
	switch spec.Verb {
	case 'c', 's':
		return !strings.ContainsAny(spec.Flags, "0#'") && (spec.Verb == 's' || spec.Precision < 0)
	case 'd', 'i', 'u':
		return !spec.Has('#')
	}
	return true
}

func (d *dialect) Complain(problem printf.Problem, word string) {
	switch problem {
	case printf.NotANumber, printf.LoneQuote:
		d.call.Errorf("%s: expected a numeric value", cli.QuoteValue(word))
	case printf.TrailingText:
		d.call.Errorf("%s: value not completely converted", cli.QuoteValue(word))
	case printf.OutOfRange:
		d.call.Errorf("%s: Numerical result out of range", cli.QuoteValue(word))
	case printf.AfterCharacter:
		d.call.Warnf("warning: %s: character(s) following character constant have been ignored", word)
	}
}
