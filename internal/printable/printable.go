// Package printable shows a script's text to a person, so that it cannot pass for anything else.
package printable

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Line escapes control characters, invisible ones and bytes that are not UTF-8.
func Line(s string) string { return escape(s, "") }

// Text is Line that keeps newlines and tabs.
func Text(s string) string { return escape(s, "\n\t") }

func escape(s, kept string) string {
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, `\x%02x`, s[0])
		case strconv.IsPrint(r) || strings.ContainsRune(kept, r):
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
		s = s[size:]
	}
	return b.String()
}

// Path returns a name as it is, or in Go's quotes if it holds something that has to be escaped.
func Path(name string) string {
	if Line(name) == name {
		return name
	}
	return strconv.Quote(name)
}

// Command writes arguments on one line, as bash would read them back.
func Command(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		switch {
		case Line(arg) != arg:
			words[i] = "$'" + Line(strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(arg)) + "'"
		case arg == "" || strings.ContainsAny(arg, " !\"#$&'()*;<>?[\\]^`{|}~"):
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		default:
			words[i] = arg
		}
	}
	return strings.Join(words, " ")
}
