// Package basicre compiles the basic regular expressions that commands take as arguments.
package basicre

import (
	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Pattern is an expression whose failure to finish ends the command.
type Pattern struct {
	*regex.Regexp
	call *cli.Call
}

// MustCompile reads a pattern in the locale's encoding, or ends the command.
func MustCompile(c *cli.Call, pattern string, anchored bool) Pattern {
	re, err := regex.Compile(pattern, regex.Options{Anchored: anchored, Bytes: !sys.UTF8()})
	if err != nil {
		c.Fatalf("%v", err)
	}
	return Pattern{re, c}
}

// Matches reports whether text has a match.
func (p Pattern) Matches(text []byte) bool {
	matched, err := p.Match(text)
	if err != nil {
		p.call.Fatalf("%v", err)
	}
	return matched
}
