package cli

import (
	"strings"

	"github.com/leash/leash/internal/cformat"
)

// SingleFormat reads a format that must hold exactly one conversion, or ends the command.
func (c *Call) SingleFormat(format string) (before string, spec cformat.Spec, after string) {
	before, rest, found := strings.Cut(format, "%")
	for found && strings.HasPrefix(rest, "%") {
		more := ""
		more, rest, found = strings.Cut(rest[1:], "%")
		before += "%" + more
	}
	spec, rest = cformat.ParseSpec(rest, "L")
	switch {
	case !found:
		c.Fatalf("format %s has no %% directive", QuoteValue(format))
	case spec.Width == cformat.FromArgument || spec.Precision == cformat.FromArgument:
		c.Fatalf("format %s has unknown %%* directive", QuoteValue(format))
	case spec.Verb == 0:
		c.Fatalf("format %s ends in %%", QuoteValue(format))
	case strings.Contains(strings.ReplaceAll(rest, "%%", ""), "%"):
		c.Fatalf("format %s has too many %% directives", QuoteValue(format))
	}
	return before, spec, strings.ReplaceAll(rest, "%%", "%")
}
