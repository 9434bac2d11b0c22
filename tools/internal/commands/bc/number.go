package bc

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// number is digits divided by ten to the power of scale. Numbers are never modified.
type number struct {
	digits *big.Int
	scale  int
}

func integer(n int) number { return number{big.NewInt(int64(n)), 0} }

func truth(b bool) number {
	if b {
		return integer(1)
	}
	return integer(0)
}

func pow10(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }

// at pads or truncates to a scale.
func (x number) at(scale int) number {
	if scale > x.scale {
		return number{new(big.Int).Mul(x.digits, pow10(scale-x.scale)), scale}
	} else if scale < x.scale {
		return number{new(big.Int).Quo(x.digits, pow10(x.scale-scale)), scale}
	}
	return x
}

func (x number) sign() int   { return x.digits.Sign() }
func (x number) neg() number { return number{new(big.Int).Neg(x.digits), x.scale} }
func (x number) abs() number { return number{new(big.Int).Abs(x.digits), x.scale} }

// toInt truncates, and clamps to 32 bits.
func (x number) toInt() int {
	if n := x.at(0).digits; n.BitLen() < 32 {
		return int(n.Int64())
	}
	return x.sign() * math.MaxInt32
}

func (x number) add(y number) number {
	scale := max(x.scale, y.scale)
	return number{new(big.Int).Add(x.at(scale).digits, y.at(scale).digits), scale}
}

func (x number) sub(y number) number  { return x.add(y.neg()) }
func (x number) compare(y number) int { return x.sub(y).sign() }

func (x number) mul(y number, scale int) number {
	exact := number{new(big.Int).Mul(x.digits, y.digits), x.scale + y.scale}
	return exact.at(min(exact.scale, max(scale, x.scale, y.scale)))
}

func (x number) div(y number, scale int) number {
	if y.sign() == 0 {
		panic(runtimeError("Divide by zero"))
	}
	return number{new(big.Int).Quo(x.at(scale+y.scale).digits, y.digits), scale}
}

func (x number) mod(y number, scale int) number {
	if y.sign() == 0 {
		panic(runtimeError("Modulo by zero"))
	}
	return x.sub(x.div(y, scale).mul(y, scale+y.scale))
}

func (x number) pow(n, scale int) number {
	magnitude := max(n, -n)
	if magnitude == math.MaxInt32 {
		panic(runtimeError("exponent too large in raise"))
	}
	exact := number{new(big.Int).Exp(x.digits, big.NewInt(int64(magnitude)), nil), x.scale * magnitude}
	if n < 0 {
		return integer(1).div(exact, scale)
	}
	return exact.at(min(exact.scale, max(scale, x.scale)))
}

func (x number) sqrt(scale int) number {
	switch {
	case x.sign() < 0:
		panic(runtimeError("Square root of a negative number"))
	case x.sign() == 0 || x.compare(integer(1)) == 0:
		return x.at(0)
	}
	scale = max(scale, x.scale)
	return number{new(big.Int).Sqrt(x.at(2 * scale).digits), scale}
}

func (x number) length() int { return max(len(x.abs().digits.String()), x.scale) }

// parseNumber reads a constant. A lone digit has its value in any base, and others are capped by the base.
func parseNumber(text string, base int) number {
	whole, fraction, _ := strings.Cut(text, ".")
	digits, radix := new(big.Int), big.NewInt(int64(base))
	for _, b := range []byte(whole + fraction) {
		value := strings.IndexByte("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", b)
		if len(text) > 1 {
			value = min(value, base-1)
		}
		digits.Add(digits.Mul(digits, radix), big.NewInt(int64(value)))
	}
	return number{digits, 0}.div(integer(base).pow(len(fraction), 0), len(fraction))
}

func (x number) format(base int) string {
	if x.sign() < 0 {
		return "-" + x.neg().format(base)
	} else if x.sign() == 0 {
		return "0"
	}
	whole, text := x.at(0), ""
	if base <= 16 && whole.sign() > 0 {
		text = strings.ToUpper(whole.digits.Text(base))
	}
	radix, wide := integer(base), len(strconv.Itoa(base-1))
	for n := whole; base > 16 && n.sign() > 0; n = n.div(radix, 0) {
		text = fmt.Sprintf(" %0*d", wide, n.mod(radix, 0).toInt()) + text
	}
	rest, gap := x.sub(whole), "."
	if base == 10 && x.scale > 0 {
		return text + gap + rest.add(integer(1)).digits.String()[1:]
	}
	for weight, limit := integer(1), pow10(x.scale); weight.digits.Cmp(limit) < 0; weight = weight.mul(radix, 0) {
		rest = rest.mul(radix, 0)
		if digit := rest.toInt(); base <= 16 {
			text, gap = text+gap+"0123456789ABCDEF"[digit:digit+1], ""
		} else {
			text, gap = text+fmt.Sprintf("%s%0*d", gap, wide, digit), " "
		}
		rest = rest.sub(rest.at(0))
	}
	return text
}
