package cli

import (
	"fmt"
	"strings"
)

// QuoteJSON writes text as a JSON string.
func QuoteJSON(text string) string {
	quoted := []byte{'"'}
	for _, b := range []byte(text) {
		if i := strings.IndexByte("\"\\\b\f\n\r\t", b); i >= 0 {
			quoted = append(quoted, '\\', `"\bfnrt`[i])
		} else if b < ' ' {
			quoted = fmt.Appendf(quoted, `\u%04x`, b)
		} else {
			quoted = append(quoted, b)
		}
	}
	return string(quoted) + `"`
}
