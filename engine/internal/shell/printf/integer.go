package printf

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

const blanks = " \t\n\v\f\r"

// character returns the code that an argument such as 'a stands for.
func character(arg string) (code uint64, ok bool) {
	if arg == "" || arg[0] != '\'' && arg[0] != '"' {
		return 0, false
	}
	r, n := utf8.DecodeRuneInString(arg[1:])
	switch n {
	case 0:
		return 0, true
	case 1:
		return uint64(arg[1]), true
	}
	return uint64(r), true
}

func cutSign(s string) (rest string, negative bool) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:], s[0] == '-'
	}
	return s, false
}

// magnitude reads the next argument as C's strtol does.
func (f *formatter) magnitude(limit func(negative bool) uint64) (n uint64, negative bool) {
	arg := f.next()
	if code, ok := character(arg); ok || arg == "" {
		return code, false
	}
	text, negative := cutSign(strings.TrimLeft(arg, blanks))
	base, digits, kind := 10, "0123456789", ""
	if len(text) > 1 && text[0] == '0' && text[1]|0x20 == 'x' {
		base, digits, kind, text = 16, "0123456789abcdefABCDEF", "hex ", text[2:]
	} else if strings.HasPrefix(text, "0") {
		base, digits = 8, "01234567"
		if len(text) > 1 && text[1]-'0' <= 9 {
			kind = "octal "
		}
	}
	rest := strings.TrimLeft(text, digits)
	n, err := strconv.ParseUint(text[:len(text)-len(rest)], base, 64)
	switch {
	case rest != "" || text == "":
		f.complain("%s: invalid %snumber", arg, kind)
	case err != nil || n > limit(negative):
		f.env.Complain("warning: " + arg + ": Numerical result out of range")
		negative = negative && limit(true) != math.MaxUint64
	}
	return min(n, limit(negative)), negative
}

func (f *formatter) signed() int64 {
	n, negative := f.magnitude(func(negative bool) uint64 {
		if negative {
			return math.MaxInt64 + 1
		}
		return math.MaxInt64
	})
	if negative {
		return -int64(n)
	}
	return int64(n)
}

func (f *formatter) unsigned() uint64 {
	n, negative := f.magnitude(func(bool) uint64 { return math.MaxUint64 })
	if negative {
		return -n
	}
	return n
}

func (s spec) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case s.has('+'):
		return "+"
	case s.has(' '):
		return " "
	}
	return ""
}

// zeros returns how many zeros the 0 flag puts before length bytes.
func (s spec) zeros(length int) int {
	if s.has('0') && !s.has('-') {
		return max(s.width-length, 0)
	}
	return 0
}

func (f *formatter) integer(s spec, verb byte) {
	var prefix, digits string
	switch verb {
	case 'd', 'i':
		n := f.signed()
		prefix, digits = s.sign(n < 0), strings.TrimPrefix(strconv.FormatInt(n, 10), "-")
	case 'u':
		digits = strconv.FormatUint(f.unsigned(), 10)
	case 'o':
		if digits = strconv.FormatUint(f.unsigned(), 8); s.has('#') && digits != "0" {
			digits = "0" + digits
		}
	default:
		if digits = strconv.FormatUint(f.unsigned(), 16); s.has('#') && digits != "0" {
			prefix = "0" + string(verb)
		}
		if verb == 'X' {
			digits = strings.ToUpper(digits)
		}
	}
	if s.precision < 0 {
		f.pad(s, prefix, s.zeros(len(prefix)+len(digits)), digits)
		return
	}
	if s.precision == 0 && digits == "0" && (verb != 'o' || !s.has('#')) {
		digits = ""
	}
	f.pad(s, prefix, max(s.precision-len(digits), 0), digits)
}
