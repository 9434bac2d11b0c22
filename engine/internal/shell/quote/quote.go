// Package quote writes strings in the forms that bash reads back, and decodes
// its backslash escapes.
package quote

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Growth is the most that quoting multiplies a string's length by.
const Growth = 4

func printable(r rune, size int) bool {
	if r < utf8.RuneSelf {
		return r >= ' ' && r != 0x7f
	}
	return size > 1 && (unicode.IsGraphic(r) || unicode.In(r, unicode.Cf, unicode.Co))
}

// needsANSI reports whether s holds something that only $'...' can show.
func needsANSI(s string) bool {
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if !printable(r, size) {
			return true
		}
		s = s[size:]
	}
	return false
}

func ansi(s string) string { return ansiUpTo(s, unicode.MaxRune) }

// ansiUpTo writes the characters from limit on in octal.
func ansiUpTo(s string, limit rune) string {
	b := []byte("$'")
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if i := strings.IndexByte("\a\b\x1b\f\n\r\t\v\\'", s[0]); i >= 0 {
			b = append(b, '\\', `abEfnrtv\'`[i])
		} else if r < limit && printable(r, size) {
			b = append(b, s[:size]...)
		} else {
			b, size = fmt.Appendf(b, `\%03o`, s[0]), 1
		}
		s = s[size:]
	}
	return string(append(b, '\''))
}

// Escape puts a backslash before each byte of s that is in special.
func Escape(s, special string) string { return Mark(s, special, '\\') }

// Mark puts mark before each byte of s that is in special.
func Mark(s, special string, mark byte) string {
	if !strings.ContainsAny(s, special) {
		return s
	}
	b := make([]byte, 0, len(s)+8)
	for i := range len(s) {
		if strings.IndexByte(special, s[i]) >= 0 {
			b = append(b, mark)
		}
		b = append(b, s[i])
	}
	return string(b)
}

// Single always uses single quotes, as alias and trap do.
func Single(s string) string {
	if s == "'" {
		return `\'`
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// Reusable quotes as ${name@Q} does.
func Reusable(s string) string {
	if needsANSI(s) {
		return ansi(s)
	}
	return Single(s)
}

// Double quotes as declare -p does.
func Double(s string) string {
	if needsANSI(s) {
		return ansi(s)
	}
	return `"` + Escape(s, "\"\\$`") + `"`
}

const metacharacters = " \t\n'\"\\|&;()<>!{}*[?]^$`"

func hasMetacharacters(s string) bool {
	return strings.ContainsAny(s, metacharacters) || (s != "" && (s[0] == '~' || s[0] == '#')) ||
		strings.Contains(s, "=~") || strings.Contains(s, ":~")
}

// Backslashed quotes as printf %q does.
func Backslashed(s string) string {
	switch {
	case s == "":
		return "''"
	case needsANSI(s):
		return ansi(s)
	}
	s = strings.NewReplacer("=~", `=\~`, ":~", `:\~`).Replace(Escape(s, metacharacters+","))
	if s[0] == '~' || s[0] == '#' {
		return `\` + s
	}
	return s
}

// Traced quotes as set -x does: only where needed.
func Traced(s string) string {
	switch {
	case s == "" || hasMetacharacters(s):
		return Single(s)
	case needsANSI(s):
		return ansi(s)
	}
	return s
}

// Listed quotes a value as set lists it.
func Listed(s string) string {
	if needsANSI(s) || hasMetacharacters(s) {
		return Reusable(s)
	}
	return s
}

// Key quotes a key of an associative array as declare -p does.
func Key(s string) string {
	if needsANSI(s) || hasMetacharacters(s) || s == "@" {
		return Double(s)
	}
	return s
}

// Bytewise adapts a style to the C locale, where only ASCII is printable.
func Bytewise(style func(string) string) func(string) string {
	return func(s string) string {
		if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
			return style(s)
		}
		return ansiUpTo(s, utf8.RuneSelf)
	}
}
