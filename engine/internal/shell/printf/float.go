package printf

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// Bash computes in x86's long double, and rounds accordingly.
const (
	mantissaBits = 64
	maxExponent  = 16384
)

var floatSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?i:0x(?:[\da-f]+\.?[\da-f]*|\.[\da-f]+)(?:p[-+]?\d+)?|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?|nan)`)
})

// real reads the next argument as C's strtold does. Special is inf or nan.
func (f *formatter) real() (x *big.Float, negative bool, special string) {
	arg := f.next()
	x = new(big.Float).SetPrec(mantissaBits)
	if code, ok := character(arg); ok || arg == "" {
		return x.SetUint64(code), false, ""
	}
	text, negative := cutSign(strings.TrimLeft(arg, blanks))
	number := strings.ToLower(floatSyntax().FindString(text[:min(len(text), maxExponent)]))
	if len(number) < len(text) || number == "" {
		f.complain("%s: invalid number", arg)
	}
	switch {
	case number == "":
		return x, false, ""
	case number[0] == 'i' || number[0] == 'n':
		return x, negative, number[:3]
	}
	_, _, err := x.Parse(number, 0)
	if exponent := x.MantExp(nil); err != nil || x.IsInf() || exponent > maxExponent || exponent < -maxExponent {
		f.env.Complain("warning: " + arg + ": Numerical result out of range")
		if !strings.Contains(number, "-") {
			special = "inf"
		}
		return new(big.Float), negative, special
	}
	return x, negative, ""
}

func (f *formatter) float(s spec, verb byte) {
	x, negative, body := f.real()
	prefix, zeros := s.sign(negative), 0
	if body == "" {
		f.env.Reserve(4 * max(s.precision, 0))
		if body = s.digits(x, verb|0x20); verb|0x20 == 'a' {
			prefix += "0x"
		}
		zeros = s.zeros(len(prefix) + len(body))
	}
	if verb < 'a' {
		prefix, body = strings.ToUpper(prefix), strings.ToUpper(body)
	}
	f.pad(s, prefix, zeros, body)
}

func (s spec) digits(x *big.Float, verb byte) string {
	if verb == 'a' {
		return hexadecimal(x, s.precision)
	}
	precision := s.precision
	if precision < 0 {
		precision = 6
	}
	trim := verb == 'g' && !s.has('#')
	if verb == 'g' {
		verb, precision = 'e', max(precision, 1)-1
		_, text, _ := strings.Cut(x.Text('e', precision), "e")
		if exponent, _ := strconv.Atoi(text); -4 <= exponent && exponent <= precision {
			verb, precision = 'f', precision-exponent
		}
	}
	mantissa, exponent, scientific := strings.Cut(x.Text(verb, precision), "e")
	if trim && precision > 0 {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	} else if precision == 0 && s.has('#') {
		mantissa += "."
	}
	if scientific {
		return mantissa + "e" + exponent
	}
	return mantissa
}

// hexadecimal writes x as glibc does a long double: four bits before the point.
func hexadecimal(x *big.Float, precision int) string {
	const digits = mantissaBits/4 - 1
	text, exponent := strings.Repeat("0", digits+1), 0
	if x.Sign() != 0 {
		if 0 <= precision && precision < digits {
			x.SetPrec(uint(4 + 4*precision))
		}
		mantissa := new(big.Float)
		exponent = x.MantExp(mantissa) - 4
		bits, _ := mantissa.SetMantExp(mantissa, mantissaBits).Uint64()
		text = strconv.FormatUint(bits, 16)
	}
	fraction := strings.TrimRight(text[1:], "0")
	if fraction += strings.Repeat("0", max(precision-len(fraction), 0)); fraction != "" {
		fraction = "." + fraction
	}
	return fmt.Sprintf("%c%sp%+d", text[0], fraction, exponent)
}
