package awk

import (
	"math"
	"strconv"
	"strings"
	"unsafe"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/tools/internal/commands/awk/internal/syntax"
)

type kind uint8

const (
	kindNever      kind = iota // never used, so it may yet become an array
	kindArray                  // only in a cell
	kindUnassigned             // both 0 and ""
	kindNumber
	kindString
	kindInput   // text that compares as a number if it looks like one
	kindMissing // a field beyond NF
	kindIndex   // a whole number from for-in: text, except when compared with a number
	kindRegexp  // @/.../
)

// value is a scalar. Only a kindNumber uses n, and only the others use s.
type value struct {
	s    string
	n    float64
	kind kind
}

func number(n float64) value { return value{n: n, kind: kindNumber} }
func text(s string) value    { return value{s: s, kind: kindString} }
func input(s string) value   { return value{s: s, kind: kindInput} }

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// cell is a variable or an element of an array.
type cell struct {
	value
	array  *array
	origin *cell   // the unused variable that was passed for this parameter
	buffer *[]byte // holds s and room to append to it, if they start at the same byte
}

func bytesOf(s string) []byte  { return unsafe.Slice(unsafe.StringData(s), len(s)) }
func stringOf(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func (v *value) number() float64 {
	if v.kind == kindNumber {
		return v.n
	}
	n, _ := parseNumber(v.s)
	return n
}

// numeric returns the value as a number, if it compares as one.
func (v *value) numeric() (float64, bool) {
	switch v.kind {
	case kindNumber:
		return v.n, true
	case kindInput:
		return parseNumber(v.s)
	}
	return 0, v.kind <= kindUnassigned
}

func (v *value) isTrue() bool {
	if n, ok := v.numeric(); ok {
		return n != 0
	}
	return v.s != ""
}

// exactPowers are those of ten that divide a 15-digit number with one rounding.
var exactPowers = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

const blanks = " \t\n\r\f\v"

// nonDecimalData is the option -n, under which text may hold octal and hexadecimal numbers.
var nonDecimalData bool

// parseNumber reads the number that starts s, and reports whether that is all of s.
func parseNumber(s string) (n float64, whole bool) {
	if nonDecimalData {
		if digits, rest := cformat.FloatPrefix(strings.Trim(s, blanks)); strings.HasPrefix(digits, "0") {
			return syntax.NumberValue(digits), rest == ""
		}
	}
	digits, i := int64(0), 0
	for ; i < len(s) && s[i]-'0' < 10; i++ {
		digits = digits*10 + int64(s[i]-'0')
	}
	decimals := 0
	if i > 0 && i < len(s) && s[i] == '.' {
		for i++; i < len(s) && s[i]-'0' < 10; i++ {
			digits = digits*10 + int64(s[i]-'0')
			decimals++
		}
	}
	switch {
	case i >= len(exactPowers):
	case i == len(s):
		return float64(digits) / exactPowers[decimals], i > 0
	case s[i] > '9' && s[i]|0x20 != 'e':
		return float64(digits) / exactPowers[decimals], false
	}
	return parseUnusualNumber(s)
}

func parseUnusualNumber(s string) (n float64, whole bool) {
	s = strings.Trim(s, blanks)
	digits, rest := cformat.FloatPrefix(s)
	switch {
	case digits == "", strings.ContainsAny(digits, "xX"):
		return 0, false
	case strings.ContainsAny(digits, "nN") && (len(s) != 4 || len(digits) != 4):
		return 0, false // only +inf, -inf, +nan and -nan are numbers
	}
	n = cformat.Float64(digits)
	if digits[0] == '-' {
		n = math.Copysign(n, -1)
	}
	return n, rest == ""
}

// toInt truncates, and keeps the result far enough from overflow to add to.
func toInt(n float64) int {
	const limit = 1 << 53
	if n > -limit && n < limit {
		return int(n)
	} else if n > 0 {
		return limit
	}
	return -limit
}

func isSmallInteger(n float64) bool { return n > -1e18 && n < 1e18 && n == float64(int64(n)) }

// nonFinite returns gawk's spelling of an infinity or a NaN, or else "".
func nonFinite(n float64) string {
	name := "inf"
	if math.IsNaN(n) {
		name = "nan"
	} else if !math.IsInf(n, 0) {
		return ""
	}
	if math.Signbit(n) {
		return "-" + name
	}
	return "+" + name
}

// appendNumber writes an integer in full, and any other number by format.
func (in *interp) appendNumber(out []byte, n float64, format *cell) []byte {
	switch {
	case isSmallInteger(n):
		return strconv.AppendInt(out, int64(n), 10)
	case nonFinite(n) != "":
		return append(out, nonFinite(n)...)
	case n == math.Trunc(n):
		return strconv.AppendFloat(out, n, 'f', 0, 64)
	case format.s == defaultNumberFormat || in.formattingNumber:
		return strconv.AppendFloat(out, n, 'g', 6, 64)
	}
	in.formattingNumber = true // a format of %s would come back here
	out = in.appendFormat(out, parseFormat(format.s), []value{number(n)})
	in.formattingNumber = false
	return out
}

func (in *interp) numberText(n float64) string {
	if isSmallInteger(n) {
		return strconv.FormatInt(int64(n), 10)
	}
	return stringOf(in.appendNumber(nil, n, in.convfmt))
}

func (in *interp) text(v *value) string {
	if v.kind == kindNumber {
		return in.numberText(v.n)
	}
	return v.s
}

// order is the outcome of a comparison. An operator is the set that it accepts.
type order uint8

const (
	less order = 1 << iota
	equal
	greater
	unordered
)

func orderOf(a, b float64) order {
	switch {
	case a < b:
		return less
	case a == b:
		return equal
	case a > b:
		return greater
	}
	return unordered
}

func (in *interp) compareText(a, b string) order {
	if in.ignoreCase {
		a, b = in.lower(a), in.lower(b)
	}
	return less << (strings.Compare(a, b) + 1)
}

func (in *interp) compare(a, b *value) order {
	if x, ok := a.numeric(); ok {
		if y, ok := b.numeric(); ok {
			return orderOf(x, y)
		}
	}
	if (a.kind == kindIndex && b.kind == kindNumber) || (a.kind == kindNumber && b.kind == kindIndex) {
		return orderOf(a.number(), b.number())
	}
	return in.compareText(in.text(a), in.text(b))
}
