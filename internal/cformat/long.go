package cformat

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// LongBits is the precision of the long double in which GNU's printf and seq compute.
const LongBits = 64

// Long converts what [FloatPrefix] found to a long double. It returns nil for one that is not finite.
func Long(number string) *big.Float {
	x, _ := LongInRange(number)
	return x
}

// LongInRange is [Long] that also reports whether the number was neither too large nor too small.
func LongInRange(number string) (x *big.Float, inRange bool) {
	const maxExponent = 16384
	if strings.ContainsAny(number, "nN") { // inf or nan
		return nil, true
	}
	x, _, err := big.ParseFloat(number, 0, LongBits, big.ToNearestEven)
	hugeExponent := err != nil
	switch {
	case hugeExponent && strings.LastIndexByte(number, '-') > 0:
		return new(big.Float), false
	case hugeExponent || x.IsInf() || x.MantExp(nil) > maxExponent:
		return nil, false
	case x.MantExp(nil) < -maxExponent-LongBits:
		return new(big.Float), false
	}
	return x, true
}

// Long is [Spec.Float] for a long double, and knows the verb a too.
func (s Spec) Long(x *big.Float) string {
	magnitude := new(big.Float).Abs(x)
	if s.Verb|0x20 != 'a' {
		return s.Decimal(x.Signbit(), magnitude.Text)
	}
	if s.Precision >= 0 && s.Precision < 15 {
		magnitude.SetPrec(uint(4 + 4*s.Precision))
	}
	exponent := magnitude.MantExp(magnitude)
	mantissa, _ := magnitude.SetMantExp(magnitude, LongBits).Uint64()
	if mantissa != 0 {
		exponent -= 4
	}
	digits := strconv.FormatUint(mantissa, 16)
	fraction := strings.TrimRight(digits[1:], "0")
	fraction += strings.Repeat("0", max(s.Precision-len(fraction), 0))
	if fraction != "" || s.Has('#') {
		fraction = "." + fraction
	}
	return s.cased(s.Pad(s.sign(x.Signbit())+"0x", fmt.Sprintf("%c%sp%+d", digits[0], fraction, exponent), true))
}
