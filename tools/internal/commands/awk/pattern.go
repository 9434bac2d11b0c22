package awk

import (
	"fmt"
	"strings"

	"github.com/leash/leash/internal/regex"
)

// maxPatterns bounds the cache of regular expressions made from strings.
const maxPatterns = 1000

// pattern is a regular expression that follows IGNORECASE.
type pattern struct {
	in            *interp
	source        string
	exact, folded *regex.Regexp
}

func (in *interp) newPattern(source string) (*pattern, error) {
	for i := 0; i+1 < len(source); i++ {
		if source[i] != '\\' {
			continue
		}
		i++
		if !strings.Contains("abfnrtvx01234567yBwWsS<>`'{}()|*+?.^$\\[]/-", source[i:i+1]) {
			in.warnOnce(fmt.Sprintf("regexp escape sequence `\\%s' is not a known regexp operator", source[i:i+1]))
		}
	}
	re, err := regex.Compile(source, regex.Options{Syntax: regex.Awk, Bytes: in.bytes})
	if err != nil {
		return nil, fmt.Errorf("%w: /%s/", err, source)
	}
	return &pattern{in: in, source: source, exact: re}, nil
}

// pattern compiles a string, or finds it in the cache.
func (in *interp) pattern(source string) *pattern {
	p := in.patterns[source]
	if p == nil {
		var err error
		p, err = in.newPattern(strings.Clone(source))
		if err != nil {
			in.fatalf("invalid regexp: %v", err)
		}
		if len(in.patterns) == maxPatterns {
			clear(in.patterns)
		}
		in.patterns[p.source] = p
	}
	return p
}

func (p *pattern) current() *regex.Regexp {
	if p.in.ignoreCase {
		return p.caseless()
	}
	return p.exact
}

func (p *pattern) caseless() *regex.Regexp {
	if p.folded == nil {
		var err error
		p.folded, err = regex.Compile(p.source, regex.Options{Syntax: regex.Awk, Bytes: p.in.bytes, IgnoreCase: true})
		p.check(err)
	}
	return p.folded
}

func (p *pattern) check(err error) {
	if err != nil {
		p.fail(err)
	}
}

func (p *pattern) fail(err error) { p.in.fatalf("%v: /%s/", err, p.source) }

func (p *pattern) matches(s string) bool {
	found, err := p.current().Match(bytesOf(s))
	p.check(err)
	return found
}

func (p *pattern) find(s string, from int) (start, end int) {
	start, end, err := p.current().Find(bytesOf(s), from)
	p.check(err)
	return start, end
}

func (p *pattern) findGroups(s string, from int) []int {
	m, err := p.current().FindGroups(bytesOf(s), from)
	p.check(err)
	return m
}

func (p *pattern) findNonEmpty(s string, from int) (start, end int) {
	for from < len(s) {
		start, end = p.find(s, from)
		if start < end || start < 0 {
			return start, end
		}
		from = end + p.in.charSize(s[end:])
	}
	return -1, -1
}
