// Package seq prints a sequence of numbers.
package seq

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cformat"
	"github.com/leash/leash/tools/internal/cli"
)

// operand is a number with the shape it was written in.
type operand struct {
	value           *big.Float
	whole, decimals int // the width before the point, and the digits after it or -1 if it has no such form
}

type printer struct {
	out            *cli.Writer
	separator      string
	before, after  string
	spec           cformat.Spec
	started, given bool
}

// Main is the seq command.
func Main(c *cli.Call) {
	p := printer{out: c.Out, separator: "\n"}
	equalWidth := false
	o := c.Options("[OPTION]... [FIRST [STEP]] LAST", "Print the numbers from FIRST to LAST. FIRST and STEP are 1 unless given.")
	o.StopAtOperand = true
	o.IsOperand = func(arg string) bool { return arg[1] == '.' || arg[1]-'0' < 10 }
	o.Value("f,format", "FORMAT", "print with a floating-point format of printf", func(v string) { p.setFormat(c, v) })
	o.String(&p.separator, "s,separator", "TEXT", "put TEXT between numbers, not a newline")
	o.Bool(&equalWidth, "w,equal-width", "pad with zeros to one width")
	args := o.ParseBetween(1, 3)
	if len(args) == 1 {
		args = []string{"1", args[0]}
	}
	if len(args) == 2 {
		args = []string{args[0], "1", args[1]}
	}
	first, step, last := parse(c, args[0]), parse(c, args[1]), parse(c, args[2])
	switch decimals := max(first.decimals, step.decimals); {
	case step.value.Sign() == 0:
		c.Usagef("invalid Zero increment value: %s", cli.QuoteValue(args[1]))
	case first.value.IsInf() || step.value.IsInf():
		c.Unsupported("an infinite first value or increment")
	case p.given && equalWidth:
		c.Usagef("format string may not be specified when printing equal width strings")
	case p.given:
	case min(first.decimals, step.decimals, last.decimals) < 0:
		p.spec = cformat.Spec{Verb: 'g', Precision: -1}
	case equalWidth:
		p.spec = cformat.Spec{Verb: 'f', Precision: decimals, Flags: "0", Width: max(first.whole, last.whole) + decimals + min(decimals, 1)}
	default:
		p.spec = cformat.Spec{Verb: 'f', Precision: decimals}
	}
	if !p.integers(first.value, step.value, last.value) {
		p.floats(first.value, step.value, last.value)
	}
	if p.started {
		c.Out.Byte('\n')
	}
}

func parse(c *cli.Call, arg string) operand {
	number, rest := cformat.FloatPrefix(arg)
	value, lower := cformat.Long(number), strings.TrimPrefix(strings.ToLower(number), "+")
	switch {
	case rest == "" && strings.Contains(lower, "inf"):
		return operand{value: new(big.Float).SetInf(lower[0] == '-')}
	case rest == "" && strings.Contains(lower, "nan"):
		c.Usagef("invalid %s argument: %s", cli.QuoteValue("not-a-number"), cli.QuoteValue(arg))
	case rest != "" || value == nil:
		c.Usagef("invalid floating point argument: %s", cli.QuoteValue(arg))
	case strings.Contains(lower, "x") && strings.ContainsAny(lower, ".p"):
		return operand{value: value, decimals: -1}
	case strings.Contains(lower, "x"):
		return operand{value: value}
	}
	mantissa, power, scientific := strings.Cut(lower, "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	if strings.Trim(lower, "0123456789") == "" && len(lower) > 18 { // whole numbers of any length are exact
		value.SetPrec(uint(4 * len(lower))).SetString(lower)
	}
	if scientific || strings.Trim(whole, "-") == "" {
		whole, _, _ = strings.Cut(value.Text('f', len(lower)), ".")
	}
	exponent, _ := strconv.Atoi(power)
	return operand{value, len(whole), min(max(len(fraction)-exponent, 0), cformat.MaxWidth)}
}

func (p *printer) setFormat(c *cli.Call, format string) {
	const percent = "\x00" // stands for %%
	before, rest, found := strings.Cut(format, "%")
	for found && strings.HasPrefix(rest, "%") {
		more := ""
		more, rest, found = strings.Cut(rest[1:], "%")
		before += "%" + more
	}
	p.spec, rest = cformat.ParseSpec(rest, "L")
	switch rest = strings.ReplaceAll(rest, "%%", percent); {
	case !found:
		c.Fatalf("format %s has no %% directive", cli.QuoteValue(format))
	case p.spec.Verb == 0:
		c.Fatalf("format %s ends in %%", cli.QuoteValue(format))
	case strings.IndexByte("aefgAEFG", p.spec.Verb) < 0:
		c.Fatalf("format %s has unknown %%%c directive", cli.QuoteValue(format), p.spec.Verb)
	case strings.Contains(rest, "%"):
		c.Fatalf("format %s has too many %% directives", cli.QuoteValue(format))
	}
	p.before, p.after, p.given = before, strings.ReplaceAll(rest, percent, "%"), true
}

func (p *printer) print(number string) {
	if p.started {
		p.out.String(p.separator)
	}
	p.started = true
	p.out.String(p.before + number + p.after)
}

// integers prints a sequence of small whole numbers, if that is what this is.
func (p *printer) integers(first, step, last *big.Float) bool {
	const limit = 1 << 53 // a float64 holds these exactly
	n, _ := first.Int64()
	by, _ := step.Int64()
	end, _ := last.Int64()
	if last.IsInf() {
		end = int64(last.Sign()) * limit
	}
	if !first.IsInt() || !step.IsInt() || !last.IsInt() && !last.IsInf() || n == 0 && first.Signbit() ||
		max(n, by, end) > limit || min(n, by, end) < -limit || p.spec.Verb|0x20 == 'a' {
		return false
	}
	plain := !p.given && p.spec == cformat.Spec{Verb: 'f'}
	for out := p.out; by > 0 && n <= end || by < 0 && n >= end; n += by {
		if plain && p.started {
			out.Buf = strconv.AppendInt(append(out.Buf, p.separator...), n, 10)
			out.FlushIfFull()
		} else {
			p.print(p.spec.Float(float64(n)))
		}
	}
	return true
}

func (p *printer) floats(first, step, last *big.Float) {
	previous, x := "", new(big.Float).SetPrec(max(first.Prec(), last.Prec())).Set(first)
	for i := int64(1); ; i++ {
		text := p.spec.Long(x)
		if x.Cmp(last) == step.Sign() {
			// Rounding can put the last number just out of range.
			number, _ := cformat.FloatPrefix(text)
			if printed := cformat.Long(number); i > 1 && text != previous && printed != nil && printed.Cmp(last) == 0 {
				p.print(text)
			}
			return
		}
		p.print(text)
		previous = text
		x.Add(first, x.Mul(x.SetInt64(i), step))
	}
}
