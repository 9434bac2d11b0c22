// Package search compiles the regular expressions that git's commands take.
package search

import (
	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/sys"
)

// Pattern is an expression whose failure to finish ends the command.
type Pattern struct{ re *regex.Regexp }

// Compile returns a pattern that matches what any of the sources does.
func Compile(options regex.Options, sources ...string) *Pattern {
	options.Bytes = options.Bytes || !sys.UTF8()
	re, err := regex.CompileAny(sources, options)
	if err != nil {
		fail.Fatalf("'%s': %v", sources[0], err)
	}
	return &Pattern{re}
}

// Extended compiles an extended expression whose anchors also match at the ends of lines.
func Extended(sources ...string) *Pattern {
	return Compile(regex.Options{Syntax: regex.Extended, Multiline: true}, sources...)
}

// DeclareSyntax declares the options that choose a dialect.
func DeclareSyntax(p *opts.Parser, syntax *regex.Syntax) {
	opts.Assign(p, syntax, regex.Basic, "basic-regexp")
	opts.Assign(p, syntax, regex.Extended, "E,extended-regexp")
	opts.Assign(p, syntax, regex.Fixed, "F,fixed-strings")
	opts.Assign(p, syntax, regex.Perl, "P,perl-regexp")
}

// Matches reports whether a text has a match.
func (p *Pattern) Matches(text string) bool { return p.MatchesBytes([]byte(text)) }

// MatchesBytes is Matches for bytes.
func (p *Pattern) MatchesBytes(text []byte) bool {
	matches, err := p.re.Match(text)
	fail.Check(err)
	return matches
}

// Find returns the first match at or after from, or -1 twice.
func (p *Pattern) Find(text []byte, from int) (start, end int) {
	start, end, err := p.re.Find(text, from)
	fail.Check(err)
	return start, end
}

// FindLine returns the first line with a match, for a pattern that was compiled with Lines.
func (p *Pattern) FindLine(text []byte, from int) (start, end int) {
	start, end, err := p.re.FindLine(text, from)
	fail.Check(err)
	return start, end
}

// capture returns what the first group matches, or without one the whole match.
func (p *Pattern) capture(text string) (string, bool) {
	m, err := p.re.FindGroups([]byte(text), 0)
	fail.Check(err)
	if m == nil {
		return "", false
	}
	if len(m) > 2 && m[2] >= 0 {
		m = m[2:]
	}
	return text[m[0]:m[1]], true
}

// Count returns how many matches a text has.
func (p *Pattern) Count(text []byte) (count int) {
	for at := 0; at < len(text); count++ {
		start, end := p.Find(text, at)
		if start < 0 {
			break
		}
		at = max(end, start+1)
	}
	return count
}
