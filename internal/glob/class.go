package glob

import (
	"strings"
	"unicode"

	"github.com/leash/leash/internal/regex"
)

// A charClass is a bracket expression.
type charClass struct {
	negated bool
	ranges  [][2]rune
	named   []func(rune) bool
}

// namedClass returns the members of [:name:], or nil. Bash has two classes more than POSIX.
func namedClass(name string) func(rune) bool {
	switch name {
	case "ascii":
		return func(r rune) bool { return r <= unicode.MaxASCII }
	case "word":
		isAlnum := regex.NamedClass("alnum")
		return func(r rune) bool { return r == '_' || isAlnum(r) }
	}
	return regex.NamedClass(name)
}

// parseClass reads the bracket expression that s starts with. One that does not
// close is a plain [.
func (p *Pattern) parseClass(s string) (item, int) {
	c := &charClass{}
	i := 1
	if i < len(s) && (s[i] == '!' || s[i] == '^') {
		c.negated = true
		i++
	}
	for first := i; i < len(s); {
		p.step(1, 0)
		if s[i] == ']' && i > first {
			return item{kind: class, class: c}, i + 1
		}
		if name, n := bracketed(s[i:], ':'); n > 0 {
			if test := namedClass(name); test != nil {
				c.named = append(c.named, test)
			}
			i += n
			continue
		}
		low, n := p.classChar(s[i:])
		high := low
		i += n
		if i+1 < len(s) && s[i] == '-' && s[i+1] != ']' {
			high, n = p.classChar(s[i+1:])
			i += 1 + n
		}
		c.ranges = append(c.ranges, [2]rune{low, high})
	}
	return item{}, 1
}

// bracketed reads [:name:], or the like with another mark, and returns its length.
func bracketed(s string, mark byte) (name string, n int) {
	const longest = 32
	if len(s) > 3 && s[0] == '[' && s[1] == mark {
		if name, _, ok := strings.Cut(s[2:min(len(s), longest)], string(mark)+"]"); ok && name != "" {
			return name, len(name) + 4
		}
	}
	return "", 0
}

func (p *Pattern) classChar(s string) (rune, int) {
	for _, mark := range []byte{'.', '='} {
		if name, n := bracketed(s, mark); n > 0 {
			r, _ := p.decode(name)
			return r, n
		}
	}
	if s[0] == '\\' && len(s) > 1 {
		r, n := p.decode(s[1:])
		return r, n + 1
	}
	return p.decode(s)
}

func (c *charClass) matches(r rune, fold bool) bool {
	for _, test := range c.named {
		if test(r) {
			return !c.negated
		}
	}
	found := c.inRanges(r) || (fold && (c.inRanges(unicode.ToLower(r)) || c.inRanges(unicode.ToUpper(r))))
	return found != c.negated
}

func (c *charClass) inRanges(r rune) bool {
	for _, span := range c.ranges {
		if span[0] <= r && r <= span[1] {
			return true
		}
	}
	return false
}

// SplitList cuts a list of patterns at the colons that are outside brackets.
func SplitList(list string) (patterns []string) {
	var p Pattern
	start := 0
	for i := 0; i < len(list); i++ {
		switch list[i] {
		case '\\':
			i++
		case '[':
			_, n := p.parseClass(list[i:min(len(list), i+256)])
			i += n - 1
		case ':':
			patterns, start = append(patterns, list[start:i]), i+1
		}
	}
	return append(patterns, list[start:])
}
