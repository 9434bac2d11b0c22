package awk

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/tools/internal/commands/awk/internal/syntax"
)

func (c *compiler) mathFunction(e *syntax.Expr) code {
	in := c.in
	switch e.Text {
	case "rand":
		return code{num: in.rand}
	case "srand":
		seed := func() float64 { return float64(time.Now().Unix()) }
		if len(e.Args) > 0 {
			seed = c.num(e.Args[0])
		}
		return code{num: func() float64 { return in.srand(seed()) }}
	case "atan2":
		y, x := c.num(e.Args[0]), c.num(e.Args[1])
		return code{num: func() float64 { return math.Atan2(y(), x()) }}
	case "strtonum":
		val := c.val(e.Args[0])
		return code{num: func() float64 { return anyBase(val()) }}
	case "mkbool":
		return code{test: c.test(e.Args[0])}
	}
	x := c.num(e.Args[0])
	if e.Text == "int" {
		return code{num: func() float64 { return math.Trunc(x()) }}
	}
	f := map[string]func(float64) float64{"sin": math.Sin, "cos": math.Cos, "exp": math.Exp, "log": math.Log, "sqrt": math.Sqrt}[e.Text]
	needsPositive, isExp := e.Text == "log" || e.Text == "sqrt", e.Text == "exp"
	return code{num: func() float64 {
		n := x()
		result := libraryResult(f(n))
		if n < 0 && needsPositive {
			in.warnf("%s: received negative argument %g", e.Text, n)
		} else if isExp && (result == 0 || math.IsInf(result, 0)) && !math.IsInf(n, 0) {
			in.warnf("exp: argument %g is out of range", n)
		}
		return result
	}}
}

func (in *interp) rand() float64 {
	if in.random == nil {
		in.srand(1)
	}
	return in.random.Float64()
}

// srand returns the previous seed, which starts as 1.
func (in *interp) srand(seed float64) float64 {
	previous := in.seed
	if in.random == nil {
		previous = 1
	}
	in.seed = math.Trunc(seed)
	in.random = rand.New(rand.NewPCG(uint64(toInt(seed)), 0))
	return previous
}

// anyBase converts text that may be octal or hexadecimal.
func anyBase(v value) float64 {
	if s := strings.TrimLeft(v.s, blanks); strings.HasPrefix(s, "0") {
		digits, _ := cformat.FloatPrefix(s)
		return syntax.NumberValue(digits)
	}
	return v.number()
}

func (c *compiler) bitFunction(e *syntax.Expr) code {
	in, args := c.in, each(e.Args, c.num)
	operand := func(i int) uint64 {
		n := args[i]()
		if n < 0 {
			in.fatalf("%s: argument %d negative value %g is not allowed", e.Text, i+1, n)
		}
		return uint64(n)
	}
	combine := map[string]func(a, b uint64) uint64{
		"and":    func(a, b uint64) uint64 { return a & b },
		"or":     func(a, b uint64) uint64 { return a | b },
		"xor":    func(a, b uint64) uint64 { return a ^ b },
		"lshift": func(a, b uint64) uint64 { return a << b },
		"rshift": func(a, b uint64) uint64 { return a >> b },
	}[e.Text]
	return code{num: func() float64 {
		result := operand(0)
		if combine == nil {
			result = ^result
		}
		for i := 1; i < len(args); i++ {
			result = combine(result, operand(i))
		}
		// Leading bits that a float cannot hold are dropped, not rounded.
		const fraction = 1<<53 - 1
		return float64(result & (fraction << bits.TrailingZeros64(result)))
	}}
}
