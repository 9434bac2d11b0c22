package value

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// Number is a computed number, or a literal that a float64 prints the same.
type Number float64

// Literal is a number that keeps its decimal digits until arithmetic touches it.
type Literal struct {
	text  string // in the canonical form
	float float64
	known bool // float has been worked out
}

// Float returns a number's value, and false for anything else.
func Float(v Value) (float64, bool) {
	switch v := v.(type) {
	case Number:
		return float64(v), true
	case *Literal:
		return v.value(), true
	}
	return 0, false
}

func (l *Literal) value() float64 {
	if !l.known {
		l.float, _ = strconv.ParseFloat(l.text, 64) // out of range gives the infinity we want
		l.known = true
	}
	return l.float
}

// Int is C's conversion to int, with the ends of the range for what lies beyond it.
func Int(f float64) int {
	if f != f {
		return 0
	}
	return int(max(math.MinInt32, min(f, math.MaxInt32)))
}

// ParseNumber reads a number as jq does, or returns nil.
func ParseNumber(text string) Value {
	const exactDigits = 15
	start := 0
	if text != "" && text[0] == '-' {
		start = 1
	}
	i, whole := start, 0
	for ; i < len(text) && text[i]-'0' < 10; i++ {
		whole = whole*10 + int(text[i]-'0')
	}
	digits := i - start
	switch {
	case digits == 0:
	case i == len(text) && digits <= exactDigits:
		if start == 1 {
			return -Number(whole)
		}
		return Number(whole)
	case i+1 < len(text) && text[i] == '.' && (text[start] != '0' || (digits == 1 && text[i+1] != '0')) && allDigits(text[i+1:]):
		return &Literal{text: text}
	}
	return parseUnusual(text)
}

func allDigits(s string) bool {
	for i := range len(s) {
		if s[i]-'0' >= 10 {
			return false
		}
	}
	return true
}

func parseUnusual(text string) Value {
	const maxExponent = 999_999_999
	d, ok := parseDecimal(text)
	switch {
	case !ok:
		return parseNonFinite(text)
	case d.magnitude() > maxExponent || d.magnitude() < -maxExponent:
		return Number((&Literal{text: text}).value())
	}
	return &Literal{text: d.String()}
}

func parseNonFinite(text string) Value {
	word, negative := cutSign(strings.ToLower(text))
	switch {
	case word == "nan" || word == "snan":
		return Number(math.NaN())
	case word != "inf" && word != "infinity":
		return nil
	case negative:
		return Number(math.Inf(-1))
	}
	return Number(math.Inf(1))
}

func cutSign(text string) (rest string, negative bool) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

// decimal is digits times ten to the exponent.
type decimal struct {
	negative bool
	digits   string // without leading zeros, or "0"
	exponent int
}

func parseDecimal(text string) (d decimal, ok bool) {
	text, d.negative = cutSign(text)
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		if digits, _ := cutSign(text[i+1:]); digits == "" || !allDigits(digits) {
			return d, false
		}
		exponent, _ := strconv.ParseInt(text[i+1:], 10, 32) // saturates
		text, d.exponent = text[:i], int(exponent)
	}
	whole, fraction, _ := strings.Cut(text, ".")
	digits := whole + fraction
	d.digits = cmp.Or(strings.TrimLeft(digits, "0"), "0")
	d.exponent -= len(fraction)
	return d, digits != "" && allDigits(digits)
}

// magnitude is the power of ten of the first digit.
func (d decimal) magnitude() int { return d.exponent + len(d.digits) - 1 }

// String gives the scientific string of the General Decimal Arithmetic specification.
func (d decimal) String() string {
	text, point := d.digits, d.magnitude()+1
	switch {
	case d.exponent == 0:
	case d.exponent > 0 || d.magnitude() < -6:
		if len(text) > 1 {
			text = text[:1] + "." + text[1:]
		}
		text += "E"
		if d.magnitude() >= 0 {
			text += "+"
		}
		text += strconv.Itoa(d.magnitude())
	case point > 0:
		text = text[:point] + "." + text[point:]
	default:
		text = "0." + strings.Repeat("0", -point) + text
	}
	if d.negative {
		return "-" + text
	}
	return text
}

func (d decimal) sign() int {
	switch {
	case d.digits == "0":
		return 0
	case d.negative:
		return -1
	}
	return 1
}

// compareLiterals orders two literals by all their digits.
func compareLiterals(a, b *Literal) int {
	if a.text == b.text {
		return 0
	}
	x, _ := parseDecimal(a.text)
	y, _ := parseDecimal(b.text)
	if x.sign() != y.sign() {
		return cmp.Compare(x.sign(), y.sign())
	}
	return x.sign() * cmp.Or(cmp.Compare(x.magnitude(), y.magnitude()),
		strings.Compare(strings.TrimRight(x.digits, "0"), strings.TrimRight(y.digits, "0")))
}

// Negate is the unary minus. It keeps a literal's digits.
func Negate(v Value) (Value, error) {
	switch v := v.(type) {
	case Number:
		return 0 - v, nil
	case *Literal:
		d, _ := parseDecimal(v.text)
		d.negative = d.sign() > 0
		return &Literal{text: d.String()}, nil
	}
	return nil, TypeError(v, "cannot be negated")
}

// appendFloat writes the shortest digits that read back as f, laid out as jq does.
func appendFloat(buf []byte, f float64) []byte {
	switch size := math.Abs(f); {
	case f != f:
		return append(buf, "null"...)
	case size >= 1 && size < 1e15 && f == float64(int64(f)):
		return strconv.AppendInt(buf, int64(f), 10)
	case size == 0 || (size >= 1e-4 && size < 1e16):
		return strconv.AppendFloat(buf, f, 'f', -1, 64)
	}
	f = max(-math.MaxFloat64, min(f, math.MaxFloat64))
	scientific := strconv.FormatFloat(f, 'e', -1, 64)
	if d, _ := parseDecimal(scientific); d.magnitude() > 0 && d.exponent <= 15 {
		return strconv.AppendFloat(buf, f, 'f', -1, 64)
	}
	return append(buf, scientific...)
}
