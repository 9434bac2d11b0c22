package cformat

import (
	"math"
	"strconv"
	"strings"
)

// FloatVerbs are the conversions of floating-point numbers.
const FloatVerbs = "aefgAEFG"

// FloatPrefix returns the longest start of text that strtod would read, without
// its leading space, and the rest. The number is "" if there is none.
func FloatPrefix(text string) (number, rest string) {
	s := strings.TrimLeft(text, " \t\n\v\f\r")
	i := 0
	if s != "" && (s[0] == '-' || s[0] == '+') {
		i++
	}
	if i < len(s) && s[i] > '9' {
		for _, word := range [...]string{"infinity", "inf", "nan"} {
			if end := i + len(word); end <= len(s) && strings.EqualFold(s[i:end], word) {
				return s[:end], s[end:]
			}
		}
	}
	end := 0
	if len(s) > i+2 && s[i] == '0' && s[i+1]|0x20 == 'x' {
		end = numberEnd(s, i+2, true)
	}
	if end == 0 {
		end = numberEnd(s, i, false)
	}
	if end == 0 {
		return "", text
	}
	return s[:end], s[end:]
}

func numberEnd(s string, i int, hexadecimal bool) int {
	digits, point, marker := 0, false, byte('e')
	if hexadecimal {
		marker = 'p'
	}
	for ; i < len(s); i++ {
		if b := s[i]; b-'0' < 10 || (hexadecimal && b|0x20-'a' < 6) {
			digits++
		} else if b == '.' && !point {
			point = true
		} else {
			break
		}
	}
	if digits == 0 {
		return 0
	}
	if i+1 < len(s) && s[i]|0x20 == marker {
		j := i + 1
		if s[j] == '-' || s[j] == '+' {
			j++
		}
		for ; j < len(s) && s[j]-'0' < 10; j++ {
			i = j + 1
		}
	}
	return i
}

// Float64 converts what [FloatPrefix] found. Too large a number is infinite.
func Float64(number string) float64 {
	if strings.ContainsAny(number, "xX") && !strings.ContainsAny(number, "pP") {
		number += "p0"
	}
	if strings.HasSuffix(number, "n") || strings.HasSuffix(number, "N") {
		return math.NaN()
	}
	f, _ := strconv.ParseFloat(number, 64)
	return f
}

// Float formats f by one of the verbs e, f and g, or their capitals.
func (s Spec) Float(f float64) string {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return s.NotFinite(f < 0, math.IsNaN(f))
	}
	return s.Decimal(math.Signbit(f), func(verb byte, precision int) string {
		return strconv.FormatFloat(math.Abs(f), verb, precision, 64)
	})
}

// NotFinite formats an infinity, or what is not a number.
func (s Spec) NotFinite(negative, isNaN bool) string {
	word := "inf"
	if isNaN {
		word = "nan"
	}
	return s.cased(s.Pad(s.sign(negative), word, false))
}

// Decimal is [Spec.Float] for a finite number of any type. digits prints its magnitude in style 'e' or 'f'.
func (s Spec) Decimal(negative bool, digits func(verb byte, precision int) string) string {
	verb, precision := s.Verb|0x20, s.Precision
	if precision < 0 {
		precision = 6
	}
	general := verb == 'g'
	if general {
		verb, precision = 'e', max(precision-1, 0)
		_, power, _ := strings.Cut(digits(verb, precision), "e")
		if exponent, _ := strconv.Atoi(power); exponent >= -4 && exponent <= precision {
			verb, precision = 'f', precision-exponent
		}
	}
	body, power, scientific := strings.Cut(digits(verb, precision), "e")
	if s.Has('#') && precision == 0 {
		body += "."
	} else if general && !s.Has('#') && precision > 0 {
		body = strings.TrimSuffix(strings.TrimRight(body, "0"), ".")
	}
	if scientific {
		body += "e" + power
	}
	return s.cased(s.Pad(s.sign(negative), body, true))
}
