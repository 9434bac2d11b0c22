// Package echo has echo and printf, for when another command starts them. The shell has its own.
package echo

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/tools/internal/cli"
)

// Echo is the echo command.
func Echo(c *cli.Call) {
	c.Options("[-neE] [WORD]...", "Print the WORDs. -n leaves out the newline, and -e reads backslash escapes.").ParseLone()
	args, escapes, end := c.Args, false, "\n"
	for ; len(args) > 0 && len(args[0]) > 1 && strings.TrimRight(args[0], "neE") == "-"; args = args[1:] {
		for _, letter := range args[0][1:] {
			if letter == 'n' {
				end = ""
			} else {
				escapes = letter == 'e'
			}
		}
	}
	if text := strings.Join(args, " "); escapes {
		writeEscaped(c, text, `abefnrtvx0\`)
	} else {
		c.Out.String(text)
	}
	c.Out.String(end)
}

// writeEscaped writes an argument of echo -e or %b, in which an octal code may have an extra leading zero.
func writeEscaped(c *cli.Call, text, letters string) {
	for {
		before, rest, found := strings.Cut(text, `\`)
		if c.Out.String(before); !found {
			return
		}
		if len(rest) > 1 && rest[0] == '0' && rest[1]-'0' < 8 {
			rest = rest[1:]
		}
		text = writeEscape(c, rest, letters)
	}
}

// writeEscape writes the escape whose backslash came before text, and returns what follows it.
func writeEscape(c *cli.Call, text, letters string) string {
	b, n := cformat.Unescape(text, letters)
	switch strict := strings.Contains(letters, `"`); { // only printf knows \" and \u
	case n > 0:
		c.Out.Byte(b)
	case strings.HasPrefix(text, "c"):
		c.Exit(0)
	case strict && text != "" && (text[0] == 'x' || text[0]|0x20 == 'u'):
		if n = 5; text[0] == 'U' {
			n = 9
		}
		code, err := strconv.ParseUint(text[1:min(n, len(text))], 16, 31)
		if err != nil || len(text) < n {
			c.Fatalf("missing hexadecimal number in escape")
		} else if !utf8.ValidRune(rune(code)) || code < 0xa0 && !strings.ContainsRune("$@`", rune(code)) {
			c.Fatalf(`invalid universal character name \%c%0*x`, text[0], n-1, code)
		}
		c.Out.String(string(rune(code)))
	default:
		c.Out.Byte('\\')
	}
	return text[n:]
}
