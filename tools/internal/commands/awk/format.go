package awk

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/internal/cformat"
)

// format is a parsed argument of printf.
type format struct {
	source string
	parts  []formatPart
}

// formatPart is literal text, then a conversion unless its Verb is 0.
type formatPart struct {
	literal string
	cformat.Spec
	position int // the N of %N$, or 0
}

func parseFormat(source string) *format {
	f := &format{source: source}
	for rest := source; rest != ""; {
		literal, conversion, found := strings.Cut(rest, "%")
		part, after := formatPart{literal: literal}, strings.TrimLeft(conversion, "0123456789")
		rest = conversion
		if len(after) < len(conversion) && strings.HasPrefix(after, "$") {
			part.position, _ = strconv.Atoi(conversion[:len(conversion)-len(after)]) // too many digits give the largest int
			rest = after[1:]
		}
		part.Spec, rest = cformat.ParseSpec(rest, "hlLjzt")
		if part.Verb == '%' {
			part.literal, part.Verb = literal+"%", 0
		} else if found && !strings.Contains("cdiouxXeEfFgGaAs", string(rune(part.Verb))) {
			part.literal, part.Verb = literal+"%"+conversion[:len(conversion)-len(rest)], 0
		}
		f.parts = append(f.parts, part)
	}
	return f
}

func (in *interp) appendFormat(out []byte, f *format, args []value) []byte {
	next := 0
	take := func() *value {
		next++
		if next > len(args) {
			in.fatalf("not enough arguments to satisfy format string\n\t`%s'", f.source)
		}
		return &args[next-1]
	}
	for i := range f.parts {
		part := &f.parts[i]
		out = append(out, part.literal...)
		if part.Verb == 0 {
			continue
		}
		spec := part.Spec
		if spec.Width == cformat.FromArgument {
			width := toInt(take().number())
			spec.Width = min(max(width, -width), cformat.MaxWidth)
			if width < 0 {
				spec.Flags += "-"
			}
		}
		if spec.Precision == cformat.FromArgument {
			spec.Precision = min(max(toInt(take().number()), -1), cformat.MaxWidth)
		}
		if part.position > 0 {
			next = part.position - 1
		}
		out = in.appendConversion(out, &spec, take())
	}
	return out
}

func (in *interp) appendConversion(out []byte, spec *cformat.Spec, v *value) []byte {
	switch spec.Verb {
	case 's':
		s := in.text(v)
		if spec.Precision >= 0 {
			s = s[:in.prefixSize(s, spec.Precision)]
		}
		return in.appendPadded(out, spec, s)
	case 'c':
		return in.appendPadded(out, spec, in.character(v))
	}
	n, plain := v.number(), spec.Flags == "" || spec.Flags == "-"
	var space [32]byte
	switch {
	case n-n != 0:
		if spec.Verb < 'a' {
			return append(out, strings.ToUpper(nonFinite(n))...)
		}
		return append(out, nonFinite(n)...)
	case plain && spec.Verb == 'd' && spec.Precision < 0 && math.Abs(n) < 1e18:
		return in.appendPadded(out, spec, stringOf(strconv.AppendInt(space[:0], int64(n), 10)))
	case plain && spec.Verb == 'f' && spec.Precision >= 0:
		return in.appendPadded(out, spec, stringOf(strconv.AppendFloat(space[:0], n, 'f', spec.Precision, 64)))
	case spec.Verb|0x20 == 'a':
		return append(out, hexadecimalFloat(*spec, n)...)
	case strings.IndexByte("eEfFgG", spec.Verb) >= 0:
		return append(out, spec.Float(n)...)
	}
	return append(out, integer(*spec, math.Trunc(n))...)
}

// appendPadded fills the width, which counts characters, with spaces.
func (in *interp) appendPadded(out []byte, spec *cformat.Spec, s string) []byte {
	if spec.Width == 0 {
		return append(out, s...)
	}
	left := spec.Has('-')
	if left {
		out = append(out, s...)
	}
	for range spec.Width - in.countChars(s) {
		out = append(out, ' ')
	}
	if !left {
		out = append(out, s...)
	}
	return out
}

func (in *interp) character(v *value) string {
	n, isNumber := v.numeric()
	switch code := toInt(n); {
	case !isNumber && v.s != "":
		return v.s[:in.charSize(v.s)]
	case !in.bytes && code >= 0 && code <= utf8.MaxRune && utf8.ValidRune(rune(code)):
		return string(rune(code))
	default:
		return string([]byte{byte(code)})
	}
}

func integer(spec cformat.Spec, n float64) string {
	signed := spec.Verb == 'd' || spec.Verb == 'i'
	switch {
	case -(1<<63) <= n && n < 1<<63:
		return spec.Int(int64(n))
	case signed:
		spec.Verb, spec.Precision = 'f', 0
	case n > 0 && n < 1<<64:
		return spec.Int(int64(uint64(n)))
	default:
		spec.Verb = 'g'
	}
	return spec.Float(n)
}

func hexadecimalFloat(spec cformat.Spec, n float64) string {
	digits, power, _ := strings.Cut(strconv.FormatFloat(n, 'x', spec.Precision, 64), "p")
	text := digits + "p" + power[:1] + strings.TrimPrefix(power[1:], "0")
	if spec.Verb == 'A' {
		text = strings.ToUpper(text)
	}
	return spec.Pad("", text, false)
}
