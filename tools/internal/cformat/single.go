package cformat

import (
	"strings"

	"github.com/leash/leash/tools/internal/cli"
)

// ParseSingle reads a format that must hold exactly one conversion, or ends the command.
func ParseSingle(c *cli.Call, format string) (before string, spec Spec, after string) {
	before, rest, found := strings.Cut(format, "%")
	for found && strings.HasPrefix(rest, "%") {
		more := ""
		more, rest, found = strings.Cut(rest[1:], "%")
		before += "%" + more
	}
	switch spec, rest = ParseSpec(rest, "L"); {
	case !found:
		c.Fatalf("format %s has no %% directive", cli.QuoteValue(format))
	case spec.Verb == 0:
		c.Fatalf("format %s ends in %%", cli.QuoteValue(format))
	case strings.Contains(strings.ReplaceAll(rest, "%%", ""), "%"):
		c.Fatalf("format %s has too many %% directives", cli.QuoteValue(format))
	}
	return before, spec, strings.ReplaceAll(rest, "%%", "%")
}
