package numfmt

import (
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/units"
)

// The arithmetic is in long doubles, a step at a time, because the rounding of each step shows in the result.

func long(n int64) *big.Float { return new(big.Float).SetInt64(n) }

func power(base int64, exponent int) *big.Float {
	x := long(1)
	for range exponent {
		x.Mul(x, long(base))
	}
	return x
}

func baseOf(scale string) int64 {
	if strings.HasPrefix(scale, "iec") {
		return 1024
	}
	return 1000
}

// parse returns a number, and how many decimals it was written with.
func (k *converter) parse(text string) (x *big.Float, decimals int, err error) {
	quoted := cli.QuoteValue(text)
	suffix := strings.TrimLeft(strings.TrimPrefix(text, "-"), "0123456789")
	if fraction, ok := strings.CutPrefix(suffix, "."); ok {
		suffix = strings.TrimLeft(fraction, "0123456789")
		decimals = len(fraction) - len(suffix)
	}
	number := text[:len(text)-len(suffix)]
	x = cformat.Long(number)
	if x == nil || strings.HasSuffix(number, ".") {
		return nil, 0, errors.New("invalid number: " + quoted)
	}
	suffix = strings.TrimLeft(suffix, " \t")
	if suffix == "" && k.from != "iec-i" {
		return x, decimals, nil
	}
	exponent, base := strings.IndexByte(units.Letters, (suffix + " ")[0])+1, baseOf(k.from)
	rest, binary := strings.CutPrefix(suffix[min(1, len(suffix)):], "i")
	switch {
	case exponent == 0 && suffix != "":
		return nil, 0, errors.New("invalid suffix in input: " + quoted)
	case k.from == "none":
		return nil, 0, errors.New("rejecting suffix in input: " + quoted + " (consider using --from)")
	case k.from == "iec-i" && !binary:
		return nil, 0, errors.New("missing 'i' suffix in input: " + quoted + " (e.g Ki/Mi/Gi)")
	case rest != "" && (!binary || k.from == "auto" || k.from == "iec-i"):
		return nil, 0, errors.New("invalid suffix in input " + quoted + ": " + cli.QuoteValue(rest))
	case binary && k.from != "auto" && k.from != "iec-i":
		return nil, 0, errors.New("invalid suffix in input " + quoted + ": " + cli.QuoteValue(suffix[1:]))
	case binary:
		base = 1024
	}
	return x.Mul(x, power(base, exponent)), 0, nil
}

func (k *converter) round(x *big.Float, decimals int) {
	scale := power(10, decimals)
	x.Mul(x, scale)
	if k.rounding == "nearest" {
		x.Add(x, big.NewFloat(0.5*float64(x.Sign())))
	}
	whole, accuracy := x.Int(nil)
	away := k.rounding == "from-zero" || (k.rounding == "up" && x.Sign() > 0) || (k.rounding == "down" && x.Sign() < 0)
	if away && accuracy != big.Exact {
		whole.Add(whole, big.NewInt(int64(x.Sign())))
	}
	x.Quo(x.SetInt(whole), scale)
}

func atLeast(x *big.Float, n int64) bool { return new(big.Float).Abs(x).Cmp(long(n)) >= 0 }

func (k *converter) convert(text string) (string, error) {
	x, decimals, err := k.parse(text)
	if err != nil {
		return "", err
	}
	x.Quo(x.Mul(x, long(k.fromUnit)), long(k.toUnit))
	spec := k.spec
	spec.Verb = 'f'
	if k.to == "none" {
		if spec.Precision < 0 {
			spec.Precision = decimals
		}
		if len(new(big.Float).Abs(x).Text('f', 0))-1+spec.Precision > 18 {
			return "", fmt.Errorf("value too large to be printed: '%s' (consider using --to)", cformat.Spec{Verb: 'g', Precision: -1}.Long(x))
		}
		k.round(x, spec.Precision)
		return spec.Long(x), nil
	}
	base, exponent := baseOf(k.to), 0
	for ; atLeast(x, base); exponent++ {
		x.Quo(x, long(base))
	}
	decimals = 0
	if spec.Precision >= 0 {
		decimals = min(3*exponent, spec.Precision)
	} else if !atLeast(x, 10) {
		decimals = 1
	}
	k.round(x, decimals)
	if atLeast(x, base) {
		x.Quo(x, long(base))
		exponent++
	}
	if exponent > len(units.Letters) {
		return "", errors.New("value too large to be converted: " + cli.QuoteValue(text))
	}
	if spec.Precision < 0 {
		spec.Precision = 0
		if exponent > 0 && !atLeast(x, 10) {
			spec.Precision = 1
		}
	}
	if exponent == 0 {
		return spec.Long(x), nil
	}
	return spec.Long(x) + units.Letters[exponent-1:exponent] + strings.TrimPrefix(k.to[min(3, len(k.to)):], "-"), nil
}
