// Package quote writes and reads paths in the C-style quotes that git puts around unusual ones.
package quote

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	controls       = "\a\b\t\n\v\f\r\"\\"
	controlLetters = `abtnvfr"\`
	del            = 0x7f
)

// Path quotes a path if it needs that. Bytes outside ASCII do only if highBytes is set.
func Path(path string, highBytes bool) string {
	var quoted []byte
	for i := range len(path) {
		c := path[i]
		if c >= ' ' && c != '"' && c != '\\' && c != del && (c < utf8.RuneSelf || !highBytes) {
			if quoted != nil {
				quoted = append(quoted, c)
			}
			continue
		}
		if quoted == nil {
			quoted = append([]byte{'"'}, path[:i]...)
		}
		if at := strings.IndexByte(controls, c); at >= 0 {
			quoted = append(quoted, '\\', controlLetters[at])
		} else {
			quoted = append(quoted, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		}
	}
	if quoted == nil {
		return path
	}
	return string(append(quoted, '"'))
}

// Cut reads a quoted path at the start of text, and returns what follows it.
func Cut(text string) (path, rest string, ok bool) {
	rest, ok = strings.CutPrefix(text, `"`)
	var plain []byte
	for ok && rest != "" {
		switch rest[0] {
		case '"':
			return string(plain), rest[1:], true
		case '\\':
			c, _, after, err := strconv.UnquoteChar(rest, '"')
			plain, rest, ok = append(plain, byte(c)), after, err == nil
		default:
			plain, rest = append(plain, rest[0]), rest[1:]
		}
	}
	return "", text, false
}
