package awk

import (
	"math"

	"github.com/leash/leash/tools/internal/commands/awk/internal/syntax"
)

func (c *compiler) operator(e *syntax.Expr) code {
	switch e.Kind {
	case syntax.Unary:
		return c.unary(e)
	case syntax.Arithmetic:
		return code{num: c.arithmetic(e)}
	case syntax.Compare:
		return code{test: c.comparison(e)}
	case syntax.Concat:
		return code{str: c.join(each(e.Args, c.str), new(string))}
	case syntax.Match:
		subject, pattern, want := c.str(e.Args[0]), c.pattern(e.Args[1]), e.Text == "~"
		return code{test: func() bool { s := subject(); return pattern().matches(s) == want }}
	case syntax.In:
		subscript, array := c.key(e.Args[1:]), c.array(e.Args[0])
		return code{test: func() bool { k := subscript(); return array().find(k) != nil }}
	case syntax.Logical:
		left, right := c.test(e.Args[0]), c.test(e.Args[1])
		if e.Text == "&&" {
			return code{test: func() bool { return left() && right() }}
		}
		return code{test: func() bool { return left() || right() }}
	}
	test, yes, no := c.test(e.Args[0]), c.val(e.Args[1]), c.val(e.Args[2])
	return code{val: func() value {
		if test() {
			return yes()
		}
		return no()
	}}
}

func (c *compiler) unary(e *syntax.Expr) code {
	if e.Text == "!" {
		test := c.test(e.Args[0])
		return code{test: func() bool { return !test() }}
	}
	num := c.num(e.Args[0])
	if e.Text == "+" {
		return code{num: num}
	}
	return code{num: func() float64 { return -num() }}
}

func (c *compiler) arithmetic(e *syntax.Expr) func() float64 {
	in, operator, left, right := c.in, e.Text, c.num(e.Args[0]), c.num(e.Args[1])
	if e.Args[1].Kind == syntax.Number {
		switch n := e.Args[1].Value; {
		case operator == "+":
			return func() float64 { return left() + n }
		case operator == "-":
			return func() float64 { return left() - n }
		case operator == "*":
			return func() float64 { return left() * n }
		case operator == "^":
		case n == 0:
			syntax.Reject(e.Pos, "%s", divisionByZero(operator))
		case operator == "/":
			return func() float64 { return left() / n }
		default:
			return func() float64 { return remainder(left(), n) }
		}
	}
	switch operator {
	case "+":
		return func() float64 { return left() + right() }
	case "-":
		return func() float64 { return left() - right() }
	case "*":
		return func() float64 { return left() * right() }
	}
	return func() float64 { return in.calculate(operator, left(), right()) }
}

func divisionByZero(operator string) string {
	if operator == "/" {
		return "division by zero attempted"
	}
	return "division by zero attempted in `" + operator + "'"
}

func (in *interp) calculate(operator string, a, b float64) float64 {
	switch operator[0] {
	case '+':
		return a + b
	case '-':
		return a - b
	case '*':
		return a * b
	case '^':
		return power(a, b)
	}
	if b == 0 {
		in.fatalf("%s", divisionByZero(operator))
	}
	if operator[0] == '/' {
		return a / b
	}
	return remainder(a, b)
}

func remainder(a, b float64) float64 {
	if a >= 0 && isSmallInteger(a) && isSmallInteger(b) {
		return float64(int64(a) % int64(b))
	}
	return libraryResult(math.Mod(a, b))
}

// power multiplies out a whole exponent, as gawk does, which rounds differently from pow.
func power(base, exponent float64) float64 {
	if !isSmallInteger(exponent) {
		return libraryResult(math.Pow(base, exponent))
	}
	result := 1.0
	for n := int64(math.Abs(exponent)); n > 0; n /= 2 {
		if n%2 == 1 {
			result *= base
		}
		base *= base
	}
	if exponent < 0 {
		return 1 / result
	}
	return result
}

// libraryResult gives a NaN the sign that the C library's has.
func libraryResult(n float64) float64 {
	if math.IsNaN(n) {
		return math.Copysign(n, -1)
	}
	return n
}

func acceptedOrders(operator string) order {
	switch operator {
	case "<":
		return less
	case "<=":
		return less | equal
	case "==":
		return equal
	case "!=":
		return less | greater | unordered
	case ">=":
		return greater | equal
	}
	return greater
}

func (c *compiler) comparison(e *syntax.Expr) func() bool {
	in, accepted, a, b := c.in, acceptedOrders(e.Text), c.expr(e.Args[0]), c.expr(e.Args[1])
	switch {
	case a.isString() || b.isString():
		left, right := c.asString(a), c.asString(b)
		if e.Text != "==" && e.Text != "!=" {
			return func() bool { return in.compareText(left(), right())&accepted != 0 }
		}
		return func() bool {
			x, y := left(), right()
			return (x == y || (in.ignoreCase && in.compareText(x, y) == equal)) == (accepted == equal)
		}
	case a.isNumber() && b.isNumber():
		left, right := a.asNumber(), b.asNumber()
		return func() bool { return orderOf(left(), right())&accepted != 0 }
	case b.isNumber():
		left, right := a.val, b.asNumber()
		return func() bool {
			x, n := left(), right()
			if x.kind == kindNumber {
				return orderOf(x.n, n)&accepted != 0
			}
			y := number(n)
			return in.compare(&x, &y)&accepted != 0
		}
	}
	left, right := a.asValue(), b.asValue()
	return func() bool {
		x, y := left(), right()
		if x.kind == kindNumber && y.kind == kindNumber {
			return orderOf(x.n, y.n)&accepted != 0
		}
		return in.compare(&x, &y)&accepted != 0
	}
}

// join concatenates parts with a separator, in one allocation.
func (c *compiler) join(parts []func() string, separator *string) func() string {
	if len(parts) == 1 {
		return parts[0]
	}
	return func() string {
		var space [8]string
		texts, size := space[:0], 0
		for _, part := range parts {
			s := part()
			texts, size = append(texts, s), size+len(s)+len(*separator)
		}
		out := make([]byte, 0, size)
		for i, s := range texts {
			if i > 0 && *separator != "" {
				out = append(out, *separator...)
			}
			out = append(out, s...)
		}
		return stringOf(out)
	}
}
