// Package strftime prints times by a format of percent signs.
package strftime

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Format is the strftime of GNU's date, in the C locale.
func Format(format string, t time.Time) string { return expandAll(format, t, false, math.MaxInt) }

// Libc is the C library's strftime, which lacks %N, %q, %:z and the + flag.
// Its result is empty unless it is shorter than size.
func Libc(format string, t time.Time, size int) string { return expandAll(format, t, true, size) }

func expandAll(format string, t time.Time, libc bool, size int) string {
	var out []byte
	for format != "" {
		before, rest, found := strings.Cut(format, "%")
		text := ""
		if found {
			text, rest = expandFirst(rest, t, libc)
		}
		if len(out)+len(before)+len(text) >= size {
			return ""
		}
		out, format = append(append(out, before...), text...), rest
	}
	return string(out)
}

// expandFirst expands the directive whose percent sign came before format. One that is unknown stands for itself.
func expandFirst(format string, t time.Time, libc bool) (text, rest string) {
	d, n := parseDirective(format, libc)
	text, known := d.expand(t)
	if !known || !d.inDialect() {
		text = d.text("%" + format[:n])
	}
	return text, format[n:]
}

// inDialect reports whether the verb exists in the directive's dialect, and takes its modifier.
func (d directive) inDialect() bool {
	switch {
	case d.libc && (d.verb == 'N' || d.verb == 'q'):
		return false
	case d.modifier == 'E':
		return strings.IndexByte("cnpqrstuxyzCPRTXYZ%", d.verb) >= 0
	case d.modifier == 'O':
		return strings.IndexByte("bdeghjklmnprstuwyzBCGHIMNPRSTUVWZ%", d.verb) >= 0
	}
	return true
}

type directive struct {
	pad           byte // one of _-0+, or 0
	upper, invert bool
	width, colons int
	modifier      byte // E or O, which change nothing in the C locale
	verb          byte
	libc          bool
}

const maxWidth = 1 << 20

func parseDirective(s string, libc bool) (d directive, n int) {
	flags := "_-0^#+"
	if libc {
		d.libc, flags = true, strings.TrimSuffix(flags, "+")
	}
	for ; n < len(s) && strings.IndexByte(flags, s[n]) >= 0; n++ {
		switch s[n] {
		case '^':
			d.upper = true
		case '#':
			d.invert = true
		default:
			d.pad = s[n]
		}
	}
	for ; n < len(s) && s[n]-'0' < 10; n++ {
		d.width = min(d.width*10+int(s[n]-'0'), maxWidth)
	}
	if n < len(s) && (s[n] == 'E' || s[n] == 'O') {
		d.modifier = s[n]
		n++
	}
	if after := strings.TrimLeft(s[n:], ":"); !libc && strings.HasPrefix(after, "z") {
		d.colons, n = len(s[n:])-len(after), len(s)-len(after)
	}
	if n < len(s) {
		d.verb = s[n]
		n++
	}
	if libc && d.pad == '-' && d.width > 0 {
		d.pad = '_' // there a width outweighs the flag
	}
	return d, n
}

func (d directive) expand(t time.Time) (string, bool) {
	if n, digits, ok := numberOf(d.verb, t); ok {
		padsWithSpaces := strings.IndexByte("ekl", d.verb) >= 0 || (d.libc && d.verb == 's')
		if d.pad == 0 && padsWithSpaces {
			d.pad = '_'
		}
		return d.number(n, digits), true
	}
	text := ""
	switch d.verb {
	case 'a', 'A', 'b', 'h', 'B':
		text = t.Month().String()
		if d.verb|0x20 == 'a' {
			text = t.Weekday().String()
		}
		d.upper = d.upper || d.invert
		if d.verb >= 'a' {
			text = text[:3]
		}
	case 'p', 'P', 'Z':
		text = [...]string{"AM", "PM"}[t.Hour()/12]
		if d.verb == 'Z' {
			text, _ = t.Zone()
		}
		if d.invert || d.verb == 'P' {
			text, d.upper = strings.ToLower(text), false
		}
	case 'n', 't', '%':
		text = string("\n\t%"[strings.IndexByte("nt%", d.verb)])
	case 'N':
		return d.fraction(t), true
	case 'z':
		return d.offset(t), d.colons <= 3
	case 'F':
		if d.pad == 0 && d.width == 0 && !d.libc {
			d.pad = '+'
		}
		d.width = max(d.width-6, 0)
		return d.number(int64(t.Year()), 4) + Format("-%m-%d", t), true
	default:
		i := strings.IndexByte("cDxrRTX", d.verb)
		if i < 0 {
			return "", false
		}
		text = Format([...]string{"%a %b %e %H:%M:%S %Y", "%m/%d/%y", "%m/%d/%y", "%I:%M:%S %p", "%H:%M", "%H:%M:%S", "%H:%M:%S"}[i], t)
	}
	return d.text(text), true
}

func numberOf(verb byte, t time.Time) (value int64, digits int, ok bool) {
	n, digits := 0, 2
	switch verb {
	case 'C':
		n = t.Year() / 100
	case 'd', 'e':
		n = t.Day()
	case 'g':
		n, _ = t.ISOWeek()
		n %= 100
	case 'G':
		n, _ = t.ISOWeek()
		digits = 4
	case 'H', 'k':
		n = t.Hour()
	case 'I', 'l':
		n = (t.Hour()+11)%12 + 1
	case 'j':
		n, digits = t.YearDay(), 3
	case 'm':
		n = int(t.Month())
	case 'M':
		n = t.Minute()
	case 'q':
		n, digits = int(t.Month()+2)/3, 1
	case 's':
		return t.Unix(), 1, true
	case 'S':
		n = t.Second()
	case 'u':
		n, digits = int(t.Weekday()+6)%7+1, 1
	case 'U':
		n = (t.YearDay() + 6 - int(t.Weekday())) / 7
	case 'V':
		_, n = t.ISOWeek()
	case 'w':
		n, digits = int(t.Weekday()), 1
	case 'W':
		n = (t.YearDay() + 6 - int(t.Weekday()+6)%7) / 7
	case 'y':
		n = t.Year() % 100
	case 'Y':
		n, digits = t.Year(), 4
	default:
		return 0, 0, false
	}
	return int64(n), digits, true
}

func (d directive) number(n int64, digits int) string {
	text, sign := strconv.FormatInt(max(n, -n), 10), ""
	if n < 0 {
		sign = "-"
	} else if d.pad == '+' && strings.IndexByte("CFGY", d.verb) >= 0 && max(len(text), d.width) > digits {
		sign = "+"
	}
	return d.signed(sign, text, digits)
}

func (d directive) signed(sign, text string, defaultWidth int) string {
	missing := max(cmp.Or(d.width, defaultWidth)-len(sign)-len(text), 0)
	switch d.pad {
	case '-':
		return sign + text
	case '_':
		return strings.Repeat(" ", missing) + sign + text
	}
	return sign + strings.Repeat("0", missing) + text
}

func (d directive) text(text string) string {
	if d.upper {
		text = strings.ToUpper(text)
	}
	if d.pad == 0 {
		d.pad = '_'
	}
	return d.signed("", text, 0)
}

func (d directive) fraction(t time.Time) string {
	digits := cmp.Or(d.width, 9)
	text := (strconv.Itoa(1e9 + t.Nanosecond())[1:] + strings.Repeat("0", digits))[:digits]
	if d.pad == '_' {
		return fmt.Sprintf("%-*s", digits, cmp.Or(strings.TrimRight(text, "0"), "0"))
	}
	return text
}

func (d directive) offset(t time.Time) string {
	_, seconds := t.Zone()
	sign := "+"
	if seconds < 0 {
		sign, seconds = "-", -seconds
	}
	h, m, s := seconds/3600, seconds/60%60, seconds%60
	switch {
	case d.colons == 0:
		return d.signed(sign, strconv.Itoa(h*100+m), 5)
	case d.colons == 3 && m == 0 && s == 0:
		return d.signed(sign, strconv.Itoa(h), 3)
	case d.colons == 1 || (d.colons == 3 && s == 0):
		return d.signed(sign, fmt.Sprintf("%d:%02d", h, m), 6)
	}
	return d.signed(sign, fmt.Sprintf("%d:%02d:%02d", h, m, s), 9)
}
