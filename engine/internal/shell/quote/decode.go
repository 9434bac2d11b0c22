package quote

import "strings"

// A Dialect is one of bash's sets of backslash escapes.
type Dialect int

// The dialects differ in octal escapes, quotes and \c.
const (
	ANSI     Dialect = iota // $'...'
	Format                  // printf's format
	Argument                // printf's %b
	Echo                    // echo -e
)

// DecodeANSI decodes the inside of $'...', which ends at a NUL.
func DecodeANSI(s string) string {
	decoded, _ := Decode(s, ANSI)
	decoded, _, _ = strings.Cut(decoded, "\x00")
	return decoded
}

// Decode replaces the escapes in s, and reports whether a \c cut it short.
func Decode(s string, dialect Dialect) (decoded string, stopped bool) {
	var b []byte
	for {
		i := strings.IndexByte(s, '\\')
		if i < 0 {
			return string(b) + s, false
		}
		b, s = append(b, s[:i]...), s[i:]
		if dialect >= Argument && strings.HasPrefix(s, `\c`) {
			return string(b), true
		}
		b, s = AppendEscape(b, s, dialect)
	}
}

// AppendEscape decodes the escape that s starts with, and returns what follows it.
func AppendEscape(b []byte, s string, dialect Dialect) ([]byte, string) {
	if len(s) < 2 {
		return append(b, s...), ""
	}
	c, rest := s[1], s[2:]
	if i := strings.IndexByte(`abeEfnrtv\`, c); i >= 0 {
		return append(b, "\a\b\x1b\x1b\f\n\r\t\v\\"[i]), rest
	}
	switch {
	case dialect <= Format && (c == '\'' || c == '"' || c == '?'):
		return append(b, c), rest
	case c == '0' && dialect >= Argument:
		value, n := digits(rest, 8, 3)
		return append(b, byte(value)), rest[n:]
	case '0' <= c && c <= '7' && dialect != Echo:
		value, n := digits(s[1:], 8, 3)
		return append(b, byte(value)), s[1+n:]
	case c == 'x' && dialect == ANSI && strings.HasPrefix(rest, "{"):
		value, n := digits(rest[1:], 16, len(rest))
		return append(b, byte(value)), strings.TrimPrefix(rest[1+n:], "}")
	case c == 'x':
		if value, n := digits(rest, 16, 2); n > 0 {
			return append(b, byte(value)), rest[n:]
		}
	case c == 'u' || c == 'U':
		if value, n := digits(rest, 16, 4+4*strings.IndexByte("uU", c)); n > 0 {
			return appendCodePoint(b, value), rest[n:]
		}
	case c == 'c' && dialect == ANSI && rest != "":
		if rest[0] == '?' {
			return append(b, 0x7f), rest[1:]
		}
		if strings.HasPrefix(rest, `\\`) {
			rest = rest[1:]
		}
		return append(b, rest[0]&0x1f), rest[1:]
	}
	return append(b, '\\'), s[1:]
}

func digits(s string, base uint32, most int) (value uint32, n int) {
	for ; n < most && n < len(s); n++ {
		c := s[n]
		if 'A' <= c && c <= 'F' {
			c += 'a' - 'A'
		}
		digit := strings.IndexByte("0123456789abcdef"[:base], c)
		if digit < 0 {
			break
		}
		value = value*base + uint32(digit)
	}
	return value, n
}

// appendCodePoint encodes as the original UTF-8 did, since bash does not refuse
// surrogates or values past Unicode's last.
func appendCodePoint(b []byte, value uint32) []byte {
	if value < 0x80 {
		return append(b, byte(value))
	}
	for more := 1; more <= 5; more++ {
		if value < 1<<(5*more+6) {
			b = append(b, ^byte(0xff>>(more+1))|byte(value>>(6*more)))
			for more--; more >= 0; more-- {
				b = append(b, 0x80|byte(value>>(6*more))&0x3f)
			}
			break
		}
	}
	return b
}
