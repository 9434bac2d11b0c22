// Package cformat has the pieces of C's printf and strtod that commands share.
package cformat

import (
	"math"
	"strconv"
	"strings"
)

// Spec is one conversion, such as %-8.3f.
type Spec struct {
	Flags     string
	Width     int
	Precision int // -1 if absent
	Verb      byte
}

// FromArgument is the width or precision that a * stands for.
const FromArgument = math.MinInt

// MaxWidth bounds widths and precisions, as C's int does.
const MaxWidth = math.MaxInt32

// ParseSpec reads what follows a percent sign and returns the rest. Letters in
// modifiers are skipped before the verb, which is 0 if the text ends first.
func ParseSpec(text, modifiers string) (spec Spec, rest string) {
	rest = strings.TrimLeft(text, "-+ #0'")
	spec = Spec{Flags: text[:len(text)-len(rest)], Precision: -1}
	spec.Width, rest = count(rest)
	if strings.HasPrefix(rest, ".") {
		spec.Precision, rest = count(rest[1:])
	}
	rest = strings.TrimLeft(rest, modifiers)
	if rest != "" {
		spec.Verb, rest = rest[0], rest[1:]
	}
	return spec, rest
}

func count(text string) (n int, rest string) {
	if rest, ok := strings.CutPrefix(text, "*"); ok {
		return FromArgument, rest
	}
	for ; text != "" && text[0]-'0' < 10; text = text[1:] {
		n = min(n*10+int(text[0]-'0'), MaxWidth)
	}
	return n, text
}

// Has reports whether the flag was given.
func (s Spec) Has(flag byte) bool { return strings.IndexByte(s.Flags, flag) >= 0 }

// Text cuts text to the precision and pads it to the width, in bytes.
func (s Spec) Text(text string) string {
	if s.Precision >= 0 && s.Precision < len(text) {
		text = text[:s.Precision]
	}
	return s.Pad("", text, false)
}

// Pad fills to the width. If zeros allows it, the 0 flag puts them between prefix and body.
func (s Spec) Pad(prefix, body string, zeros bool) string {
	missing := max(s.Width, 0) - len(prefix) - len(body)
	switch {
	case missing <= 0:
		return prefix + body
	case s.Has('-'):
		return prefix + body + strings.Repeat(" ", missing)
	case zeros && s.Has('0'):
		return prefix + strings.Repeat("0", missing) + body
	}
	return strings.Repeat(" ", missing) + prefix + body
}

func (s Spec) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case s.Has('+'):
		return "+"
	case s.Has(' '):
		return " "
	}
	return ""
}

// Int formats n by one of the verbs d, i, o, u, x and X. All but d and i take it as unsigned.
func (s Spec) Int(n int64) string {
	prefix, digits := "", ""
	switch s.Verb {
	case 'o':
		digits = strconv.FormatUint(uint64(n), 8)
	case 'u':
		digits = strconv.FormatUint(uint64(n), 10)
	case 'x', 'X':
		digits = strconv.FormatUint(uint64(n), 16)
		if s.Has('#') && n != 0 {
			prefix = "0x"
		}
	default:
		prefix, digits = s.sign(n < 0), strings.TrimPrefix(strconv.FormatInt(n, 10), "-")
	}
	if s.Precision >= 0 {
		digits = strings.TrimPrefix(digits, "0")
		digits = strings.Repeat("0", max(s.Precision-len(digits), 0)) + digits
	}
	if s.Verb == 'o' && s.Has('#') && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return s.cased(s.Pad(prefix, digits, s.Precision < 0))
}

func (s Spec) cased(text string) string {
	if s.Verb < 'a' {
		return strings.ToUpper(text)
	}
	return text
}

// Unescape reads what follows a backslash, if it is one of the letters given or a
// character's code, and returns the byte and how much it read. Zero means neither.
// Listing x or 0 among the letters allows \xHH or \NNN.
func Unescape(text, letters string) (b byte, n int) {
	if text == "" {
		return 0, 0
	}
	start, base, most := 0, 8, 3
	switch first := text[0]; {
	case first-'0' < 8 && strings.Contains(letters, "0"):
	case strings.IndexByte(letters, first) < 0:
		return 0, 0
	case first == 'x':
		start, base = 1, 16
	default:
		if i := strings.IndexByte("abefnrtv", first); i >= 0 {
			first = "\a\b\x1b\f\n\r\t\v"[i]
		}
		return first, 1
	}
	for n = min(most, len(text)); n > start; n-- {
		if code, err := strconv.ParseUint(text[start:n], base, 16); err == nil {
			return byte(code), n
		}
	}
	return 0, 0
}
