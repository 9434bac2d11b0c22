// Package seq prints a sequence of numbers.
package seq

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/tools/internal/cli"
)

// operand is a number with the shape it was written in.
type operand struct {
	text            string
	value           float64
	whole, decimals int // the width before the point, and the digits after it or -1 if it has no such form
}

type printer struct {
	out            *cli.Writer
	separator      string
	before, after  string
	spec           cformat.Spec
	started, given bool
}

// Main is the seq command. It leaves numbers that need math/big to [Full] in another module.
func Main(c *cli.Call) { run(c, func(*printer, [3]operand) { c.Delegate("extra") }) }

// Full is [Main] for any numbers.
func Full(c *cli.Call) { run(c, (*printer).longDoubles) }

func run(c *cli.Call, otherwise func(*printer, [3]operand)) {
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
	case step.value == 0:
		c.Usagef("invalid Zero increment value: %s", cli.QuoteValue(args[1]))
	case math.IsInf(first.value, 0) || math.IsInf(step.value, 0):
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
	if !p.fixedPoint(first, step, last) {
		otherwise(&p, [3]operand{first, step, last})
	}
	if p.started {
		c.Out.Byte('\n')
	}
}

func parse(c *cli.Call, arg string) operand {
	number, rest := cformat.FloatPrefix(arg)
	n := operand{text: strings.TrimPrefix(strings.ToLower(number), "+"), value: cformat.Float64(number)}
	switch {
	case rest != "" || number == "" || (math.IsInf(n.value, 0) && !strings.Contains(n.text, "inf")):
		c.Usagef("invalid floating point argument: %s", cli.QuoteValue(arg))
	case math.IsNaN(n.value):
		c.Usagef("invalid %s argument: %s", cli.QuoteValue("not-a-number"), cli.QuoteValue(arg))
	case strings.Contains(n.text, "x") && strings.ContainsAny(n.text, ".p"):
		n.decimals = -1
	case !strings.ContainsAny(n.text, "xi"):
		mantissa, power, scientific := strings.Cut(n.text, "e")
		whole, fraction, _ := strings.Cut(mantissa, ".")
		if scientific || strings.Trim(whole, "-") == "" {
			whole, _, _ = strings.Cut(strconv.FormatFloat(n.value, 'f', -1, 64), ".")
		}
		exponent, _ := strconv.Atoi(power)
		n.whole, n.decimals = len(whole), min(max(len(fraction)-exponent, 0), cformat.MaxWidth)
	}
	return n
}

func (p *printer) setFormat(c *cli.Call, format string) {
	p.before, p.spec, p.after = c.SingleFormat(format)
	p.given = true
	if strings.IndexByte(cformat.FloatVerbs, p.spec.Verb) < 0 {
		c.Fatalf("format %s has unknown %%%c directive", cli.QuoteValue(format), p.spec.Verb)
	}
}

func (p *printer) print(number string) {
	if p.started {
		p.out.String(p.separator)
	}
	p.started = true
	p.out.String(p.before + number + p.after)
}

// fixedPoint prints the sequence by counting in units of its last decimal place, if a float64 holds those exactly.
func (p *printer) fixedPoint(first, step, last operand) bool {
	const limit = 1e15
	scale := math.Pow10(max(first.decimals, step.decimals, last.decimals))
	if math.IsInf(last.value, 0) {
		last.value = math.Copysign(limit/scale, last.value)
	}
	if max(math.Abs(first.value), math.Abs(step.value), math.Abs(last.value), 1)*scale > limit || (first.value == 0 && math.Signbit(first.value)) ||
		min(first.decimals, step.decimals, last.decimals) < 0 || (p.given && (scale > 1 || p.spec.Verb|0x20 == 'a')) {
		return false
	}
	n, by, end := int64(math.Round(first.value*scale)), int64(math.Round(step.value*scale)), int64(math.Round(last.value*scale))
	plain := !p.given && scale == 1 && p.spec.Width == 0
	for out := p.out; (by > 0 && n <= end) || (by < 0 && n >= end); n += by {
		if plain && p.started && by == 1 && n > 0 && n%10 == 0 && n+9 <= end {
			p.decade(n / 10)
			n += 9
		} else if plain && p.started {
			out.Buf = strconv.AppendInt(append(out.Buf, p.separator...), n, 10)
			out.FlushIfFull()
		} else {
			p.print(p.spec.Float(float64(n) / scale))
		}
	}
	return true
}

// decade prints the ten numbers that start with the digits of tens, converting those only once.
func (p *printer) decade(tens int64) {
	out, start := p.out.Buf, len(p.out.Buf)
	out = append(strconv.AppendInt(append(out, p.separator...), tens, 10), '0')
	size := len(out) - start
	for _, copies := range [...]int{1, 2, 4, 2} {
		out = append(out, out[start:start+copies*size]...)
	}
	for digit := range 10 {
		out[start+(digit+1)*size-1] = '0' + byte(digit)
	}
	p.out.Buf = out
	p.out.FlushIfFull()
}

func (n operand) long() *big.Float {
	if math.IsInf(n.value, 0) {
		return new(big.Float).SetInf(n.value < 0)
	}
	x := cformat.Long(n.text)
	if strings.Trim(n.text, "0123456789") == "" { // whole numbers of any length are exact
		x.SetPrec(uint(max(cformat.LongBits, 4*len(n.text)))).SetString(n.text)
	}
	return x
}

func (p *printer) longDoubles(operands [3]operand) {
	first, step, last := operands[0].long(), operands[1].long(), operands[2].long()
	previous, x := "", new(big.Float).SetPrec(max(first.Prec(), last.Prec())).Set(first)
	for i := int64(1); ; i++ {
		text := p.spec.Long(x)
		if x.Cmp(last) == step.Sign() {
			// Rounding can put the last number just out of range.
			number, _ := cformat.FloatPrefix(text)
			if printed := cformat.Long(number); i > 1 && !x.IsInt() && text != previous && printed != nil && printed.Cmp(last) == 0 {
				p.print(text)
			}
			return
		}
		p.print(text)
		previous = text
		x.Add(first, x.Mul(x.SetInt64(i), step))
	}
}
