// Package escapes reads the backslash escapes of the echo and printf commands.
package escapes

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/tools/internal/cli"
)

// WriteEscaped writes an argument of echo -e or %b, in which an octal code may have an extra leading zero.
func WriteEscaped(c *cli.Call, text, letters string) {
	for {
		before, rest, found := strings.Cut(text, `\`)
		c.Out.String(before)
		if !found {
			return
		}
		if len(rest) > 1 && rest[0] == '0' && rest[1]-'0' < 8 {
			rest = rest[1:]
		}
		text = WriteEscape(c, rest, letters)
	}
}

// WriteEscape writes the escape whose backslash came before text, and returns what follows it.
func WriteEscape(c *cli.Call, text, letters string) string {
	b, n := cformat.Unescape(text, letters)
	switch strict := strings.Contains(letters, `"`); { // only printf knows \" and \u
	case n > 0:
		c.Out.Byte(b)
	case strings.HasPrefix(text, "c"):
		c.Exit(0)
	case strict && text != "" && (text[0] == 'x' || text[0] == 'u' || text[0] == 'U'):
		const firstAfterControls = 0xa0
		n = len("uXXXX")
		if text[0] == 'U' {
			n = len("UXXXXXXXX")
		}
		code, err := strconv.ParseUint(text[1:min(n, len(text))], 16, 31)
		if err != nil || len(text) < n {
			c.Fatalf("missing hexadecimal number in escape")
		} else if !utf8.ValidRune(rune(code)) || (code < firstAfterControls && !strings.ContainsRune("$@`", rune(code))) {
			c.Fatalf(`invalid universal character name \%c%0*x`, text[0], n-1, code)
		}
		c.Out.String(string(rune(code)))
	default:
		c.Out.Byte('\\')
	}
	return text[n:]
}
