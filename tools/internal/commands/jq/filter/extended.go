package filter

import "math"

// extended is an unevaluated sum of two floats, good for about 30 digits.
//
// Go's pow, exp and logarithms are often off in the last digit, where C's are
// nearly always rounded correctly. jq prints that digit, and floor magnifies
// it: Go's log10 of 1000 is below 3. So these functions work in more precision.
type extended struct{ hi, lo float64 }

var (
	ln2  = extended{math.Ln2, math.Ln2 - 0x1.62e42fefa39efp-1}
	ln10 = extended{math.Ln10, math.Ln10 - 0x1.26bb1bbb55516p+1}
)

func exactSum(a, b float64) extended {
	sum := a + b
	part := sum - a
	return extended{sum, (a - (sum - part)) + (b - part)}
}

// halves splits x into two parts whose products are exact.
func halves(x float64) (hi, lo float64) {
	big := float64(x * (1<<27 + 1))
	hi = big - (big - x)
	return hi, x - hi
}

func (a extended) plus(b extended) extended {
	sum := exactSum(a.hi, b.hi)
	return exactSum(sum.hi, sum.lo+a.lo+b.lo)
}

func (a extended) times(b extended) extended {
	product := float64(a.hi * b.hi)
	a1, a2 := halves(a.hi)
	b1, b2 := halves(b.hi)
	lost := a1*b1 - product + a1*b2 + a2*b1 + a2*b2
	return exactSum(product, lost+a.hi*b.lo+a.lo*b.hi)
}

func (a extended) over(b extended) extended {
	quotient := a.hi / b.hi
	return exactSum(quotient, a.plus(b.times(extended{hi: -quotient})).hi/b.hi)
}

// exp returns e to the power of a, as a factor near 1 and a power of two.
func (a extended) exp() (factor extended, power int) {
	const terms = 18
	twos := math.Round(a.hi / math.Ln2)
	rest := a.plus(ln2.times(extended{hi: -twos}))
	factor = extended{hi: 1}
	for n := float64(terms); n > 0; n-- {
		factor = factor.times(rest).over(extended{hi: n}).plus(extended{hi: 1})
	}
	return factor, int(twos)
}

// extendedLog improves Go's logarithm by a step of Newton's method.
func extendedLog(x float64) extended {
	guess := math.Log(x)
	factor, power := extended{hi: -guess}.exp()
	return factor.times(extended{hi: math.Ldexp(x, power)}).plus(extended{hi: -1}).plus(extended{hi: guess})
}

// isOrdinary reports whether x is far enough from zero and infinity for extended arithmetic.
func isOrdinary(x float64) bool { return math.Abs(x) > 1e-307 && math.Abs(x) <= math.MaxFloat64 }

func logarithm(logOfBase extended) func(float64) float64 {
	return func(x float64) float64 {
		if x < 0 || !isOrdinary(x) {
			return math.Log(x) / logOfBase.hi
		}
		return extendedLog(x).over(logOfBase).hi
	}
}

func exp(x float64) float64 {
	if rough := math.Exp(x); !isOrdinary(rough) {
		return rough
	}
	factor, power := extended{hi: x}.exp()
	return math.Ldexp(factor.hi, power)
}

func pow(x, y float64) float64 {
	rough := math.Pow(x, y)
	exact := y == 2 || (x == math.Trunc(x) && y == math.Trunc(y) && y >= 0 && math.Abs(rough) < 1<<53)
	if exact || !isOrdinary(rough) || !isOrdinary(x) || math.Abs(x) == 1 {
		return rough
	}
	factor, power := extendedLog(math.Abs(x)).times(extended{hi: y}).exp()
	return math.Copysign(math.Ldexp(factor.hi, power), rough)
}
