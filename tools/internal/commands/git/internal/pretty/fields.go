package pretty

import (
	"strings"

	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
)

// Fill expands a format whose fields are written %(name).
func Fill(format string, value func(field string) string) string {
	var text []byte
	for {
		before, rest, _ := strings.Cut(format, "%(")
		field, rest, closed := strings.Cut(rest, ")")
		if !closed {
			return string(text) + literal(format)
		}
		text, format = append(append(text, literal(before)...), value(field)...), rest
	}
}

// UnknownField ends the command because of a field of a format.
func UnknownField(field string) string {
	fail.Fatalf("the field %%(%s) is unknown, or not supported by the sandbox's git", field)
	return ""
}
