package filter

import (
	"math"
	"slices"

	"github.com/leash/leash/tools/internal/commands/jq/value"
)

func mathBuiltins() map[string]builtin {
	table := map[string]builtin{
		"infinite/0":   ofConstant(value.Number(math.Inf(1))),
		"nan/0":        ofConstant(value.Number(math.NaN())),
		"isnan/0":      ofClass(math.IsNaN),
		"isinfinite/0": ofClass(func(x float64) bool { return math.IsInf(x, 0) }),
		"isfinite/0":   ofClass(func(x float64) bool { return !math.IsInf(x, 0) }),
		"isnormal/0":   ofClass(func(x float64) bool { return math.Abs(x) >= 0x1p-1022 && !math.IsInf(x, 0) }),
		"frexp/0":      ofNumber(func(x float64) value.Value { return numberPair(math.Frexp(x)) }),
		"lgamma_r/0":   ofNumber(func(x float64) value.Value { return numberPair(math.Lgamma(x)) }),
		"modf/0":       ofNumber(splitFraction),
		"fma/3":        ofNumbers(func(x [3]float64) float64 { return math.FMA(x[0], x[1], x[2]) }),
	}
	for name, f := range map[string]func(float64) float64{
		"acos": math.Acos, "acosh": math.Acosh, "asin": math.Asin, "asinh": math.Asinh, "atan": math.Atan, "atanh": math.Atanh,
		"cos": math.Cos, "cosh": math.Cosh, "sin": math.Sin, "sinh": math.Sinh, "tan": math.Tan, "tanh": math.Tanh,
		"ceil": math.Ceil, "floor": math.Floor, "round": math.Round, "trunc": math.Trunc, "fabs": math.Abs,
		"rint": math.RoundToEven, "nearbyint": math.RoundToEven, "sqrt": math.Sqrt, "cbrt": math.Cbrt,
		"exp": exp, "exp2": func(x float64) float64 { return pow(2, x) }, "exp10": func(x float64) float64 { return pow(10, x) },
		"log": logarithm(extended{hi: 1}), "log2": logarithm(ln2), "log10": logarithm(ln10),
		"expm1": math.Expm1, "log1p": math.Log1p, "logb": math.Logb, "significand": significand,
		"erf": math.Erf, "erfc": math.Erfc, "gamma": logGamma, "lgamma": logGamma, "tgamma": math.Gamma,
		"j0": math.J0, "j1": math.J1, "y0": math.Y0, "y1": math.Y1,
	} {
		table[signature(name, 0)] = ofNumber(func(x float64) value.Value { return value.Number(f(x)) })
	}
	for name, f := range map[string]func(x, y float64) float64{
		"pow": pow, "atan2": math.Atan2, "hypot": math.Hypot, "copysign": math.Copysign, "fdim": math.Dim,
		"fmod": math.Mod, "drem": math.Remainder, "remainder": math.Remainder,
		"fmax": ignoringNaN(math.Max), "fmin": ignoringNaN(math.Min),
		"nextafter": math.Nextafter, "nexttoward": math.Nextafter, "ldexp": scale, "scalb": scale, "scalbln": scale,
		"jn": func(n, x float64) float64 { return math.Jn(value.Int(n), x) },
		"yn": func(n, x float64) float64 { return math.Yn(value.Int(n), x) },
	} {
		table[signature(name, 2)] = ofNumbers(func(x [3]float64) float64 { return f(x[0], x[1]) })
	}
	return table
}

const numberRequired = "number required"

func ofNumber(compute func(float64) value.Value) builtin {
	return ofInput(func(in value.Value) (value.Value, error) {
		if x, ok := value.Float(in); ok {
			return compute(x), nil
		}
		return nil, value.TypeError(in, numberRequired)
	})
}

// ofNumbers is a builtin of up to three arguments, of which the first varies fastest.
func ofNumbers(compute func([3]float64) float64) builtin {
	return func(_ *machine, args []*code) *code {
		slices.Reverse(args)
		return combine(args, func(_ value.Value, picked []value.Value) (value.Value, error) {
			var numbers [3]float64
			for i, v := range slices.Backward(picked) {
				x, ok := value.Float(v)
				if !ok {
					return nil, value.TypeError(v, numberRequired)
				}
				numbers[len(picked)-1-i] = x
			}
			return value.Number(compute(numbers)), nil
		})
	}
}

func ofClass(test func(float64) bool) builtin {
	return ofInput(func(in value.Value) (value.Value, error) {
		x, ok := value.Float(in)
		return value.Bool(ok && test(x)), nil
	})
}

func numberPair[T int | float64](x float64, y T) value.Value {
	return value.NewArray(value.Number(x), value.Number(y))
}

func splitFraction(x float64) value.Value {
	if math.IsInf(x, 0) {
		return numberPair(math.Copysign(0, x), x)
	}
	whole, fraction := math.Modf(x)
	return numberPair(fraction, whole)
}

func significand(x float64) float64 {
	fraction, _ := math.Frexp(x)
	return 2 * fraction
}

func logGamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}

func scale(x, exponent float64) float64 { return math.Ldexp(x, value.Int(exponent)) }

func ignoringNaN(choose func(x, y float64) float64) func(x, y float64) float64 {
	return func(x, y float64) float64 {
		switch {
		case math.IsNaN(x):
			return y
		case math.IsNaN(y):
			return x
		}
		return choose(x, y)
	}
}
