package printable

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// colourCode also matches what grep and tput put beside one.
var colourCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\x1b\(B)?\x1b\[[0-9;:]*m(\x1b\[K)?`)
})

// Output drops colour codes, and escapes the other control characters and bytes that are not UTF-8.
// Unlike [Text] it keeps CRLF and every character that belongs in prose, such as a no-break space.
func Output(s string) string {
	if strings.Contains(s, "\x1b") {
		s = colourCode().ReplaceAllString(s, "")
	}
	var b strings.Builder
	b.Grow(len(s))
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		isLayout := r == '\n' || r == '\t' || strings.HasPrefix(s, "\r\n")
		if (unicode.IsControl(r) && !isLayout) || (r == utf8.RuneError && size == 1) {
			b.WriteString(Line(s[:size]))
		} else {
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	return b.String()
}
