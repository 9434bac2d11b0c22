// Package printf is printf, for when another command starts it. The shell has its own.
package printf

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/escapes"
	"github.com/leash/leash/tools/internal/sys"
)

const (
	printfEscapes = `abefnrtvx0\"`
	sizeModifiers = "hjlLtz"
)

type formatter struct {
	*cli.Call
	args  []string
	float func(f *formatter, spec cformat.Spec) string
}

// Main is the printf command. It leaves floating point, which needs math/big, to [FullPrintf] in another module.
func Main(c *cli.Call) { printf(c, nil) }

// Full is [Printf] with floating point.
func Full(c *cli.Call) { printf(c, (*formatter).longDouble) }

func hasFloat(format string) bool {
	for _, rest, found := strings.Cut(format, "%"); found; _, rest, found = strings.Cut(rest, "%") {
		var spec cformat.Spec
		if spec, rest = cformat.ParseSpec(rest, sizeModifiers); strings.IndexByte(cformat.FloatVerbs, spec.Verb) >= 0 {
			return true
		}
	}
	return false
}

func printf(c *cli.Call, float func(*formatter, cformat.Spec) string) {
	c.Options("FORMAT [ARGUMENT]...", "Print the ARGUMENTs by FORMAT, as in C, repeating it until they run out.\n"+
		"%b reads backslash escapes in its argument, and %q quotes it for a shell.").ParseLone()
	args := c.Args
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	c.CheckOperands(args, 1, cli.AnyNumber)
	if float == nil && hasFloat(args[0]) {
		c.Delegate("extra")
	}
	f := formatter{c, args[1:], float}
	for {
		before := len(f.args)
		if f.format(args[0]); len(f.args) == 0 {
			return
		} else if len(f.args) == before {
			c.Warnf("warning: ignoring excess arguments, starting with %s", cli.QuoteValue(f.args[0]))
			return
		}
	}
}

func (f *formatter) format(text string) {
	for i := strings.IndexAny(text, `%\`); i >= 0; i = strings.IndexAny(text, `%\`) {
		if f.Out.String(text[:i]); text[i] == '%' {
			text = f.convert(text[i+1:])
		} else {
			text = escapes.WriteEscape(f.Call, text[i+1:], printfEscapes)
		}
	}
	f.Out.String(text)
}

func (f *formatter) next() (arg string) {
	if len(f.args) > 0 {
		arg, f.args = f.args[0], f.args[1:]
	}
	return arg
}

func (f *formatter) convert(text string) string {
	spec, rest := cformat.ParseSpec(text, sizeModifiers)
	if spec.Width == cformat.FromArgument {
		n := f.integer(true)
		if spec.Width = int(min(max(n, -n), cformat.MaxWidth)); n < 0 {
			spec.Flags += "-"
		}
	}
	if spec.Precision == cformat.FromArgument {
		spec.Precision = int(min(f.integer(true), cformat.MaxWidth))
	}
	switch written := text[:len(text)-len(rest)]; {
	case written == "%":
		f.Out.Byte('%')
	case written == "b":
		escapes.WriteEscaped(f.Call, f.next(), printfEscapes)
	case written == "q" && len(f.args) > 0:
		f.Out.String(cli.QuoteForShell(f.next()))
	case written == "q":
	case spec.Verb == 's' && !strings.ContainsAny(spec.Flags, "0#'"):
		f.Out.String(spec.Text(f.next()))
	case spec.Verb == 'c' && !strings.ContainsAny(spec.Flags, "0#'") && spec.Precision < 0:
		f.Out.String(spec.Text((f.next() + "\x00")[:1]))
	case strings.IndexByte("diouxX", spec.Verb) >= 0 && (!spec.Has('#') || strings.IndexByte("oxX", spec.Verb) >= 0):
		f.Out.String(spec.Int(f.integer(spec.Verb == 'd' || spec.Verb == 'i')))
	case strings.IndexByte(cformat.FloatVerbs, spec.Verb) >= 0:
		f.Out.String(f.float(f, spec))
	default:
		f.Fatalf("%%%s: invalid conversion specification", written)
	}
	return rest
}

// numeric takes an argument, in which a leading quote stands for the code of the next character.
func (f *formatter) numeric() string {
	arg := f.next()
	if len(arg) < 2 || arg[0] != '"' && arg[0] != '\'' {
		return arg
	}
	code, size := utf8.DecodeRuneInString(arg[1:])
	if size == 1 || !sys.UTF8() {
		code, size = rune(arg[1]), 1
	}
	if rest := arg[1+size:]; rest != "" {
		f.Warnf("warning: %s: character(s) following character constant have been ignored", rest)
	}
	return strconv.Itoa(int(code))
}

func (f *formatter) complain(arg, rest string) {
	if rest == arg && arg != "" {
		f.Errorf("%s: expected a numeric value", cli.QuoteValue(arg))
	} else if rest != "" {
		f.Errorf("%s: value not completely converted", cli.QuoteValue(arg))
	}
}

func (f *formatter) integer(signed bool) int64 {
	arg := f.numeric()
	text, negative := strings.CutPrefix(strings.TrimLeft(arg, " \t\n"), "-")
	if !negative {
		text = strings.TrimPrefix(text, "+")
	}
	base, digits := 10, "0123456789"
	if strings.HasPrefix(strings.ToLower(text), "0x") {
		text, base, digits = text[2:], 16, digits+"abcdefABCDEF"
	} else if strings.HasPrefix(text, "0") {
		base, digits = 8, digits[:8]
	}
	rest := strings.TrimLeft(text, digits)
	if rest == text {
		f.complain(arg, arg)
		return 0
	}
	n, err := strconv.ParseUint(text[:len(text)-len(rest)], base, 64)
	limit := uint64(math.MaxInt64)
	if negative {
		limit++
	}
	if signed && n > limit {
		n, err = limit, strconv.ErrRange
	}
	if err != nil {
		f.Errorf("%s: Numerical result out of range", cli.QuoteValue(arg))
	} else {
		f.complain(arg, rest)
	}
	if negative {
		n = -n
	}
	return int64(n)
}

func (f *formatter) longDouble(spec cformat.Spec) string {
	arg := f.numeric()
	number, rest := cformat.FloatPrefix(arg)
	f.complain(arg, rest)
	if x := cformat.Long(cmp.Or(number, "0")); x != nil {
		return spec.Long(x)
	}
	return spec.Float(cformat.Float64(number))
}
