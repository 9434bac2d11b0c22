// Package glob matches the wildcards of the shell and of the commands, bash's extended ones included.
//
// No pattern takes exponential time in the length of the text: a plain one is
// matched greedily, star by star, and an extended one by sets of positions.
package glob

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Special holds the characters that a backslash must precede to be literal.
const Special = `\*?[]()|!@+^-`

// maxGroupDepth bounds groups inside groups; deeper parentheses are plain text.
const maxGroupDepth = 64

// Options change how a pattern is read and matched.
type Options struct {
	Extended bool // extglob
	Fold     bool // ignore case
	Bytes    bool // a character is a byte, as in the C locale
}

// A Pattern is a compiled pattern.
type Pattern struct {
	work     func(bytes int)
	options  Options
	items    []item
	extended bool
	chunks   [][]item // the items between stars, if not extended
	steps    int
}

type kind uint8

const (
	text kind = iota
	anyChar
	star
	class
	group
)

type item struct {
	kind  kind
	op    byte // of a group: one of ?*+@!
	text  string
	class *charClass
	alts  [][]item
}

// Parse reads a pattern in which a backslash quotes the next character.
// During long matches work, unless nil, is called with the bytes of memory that
// they need. It may panic to stop them.
func Parse(source string, options Options, work func(bytes int)) *Pattern {
	p := &Pattern{options: options, work: work}
	p.items = p.parse(source, 0)
	start := 0
	for i, it := range p.items {
		if it.kind == star {
			p.chunks, start = append(p.chunks, p.items[start:i]), i+1
		}
	}
	p.chunks = append(p.chunks, p.items[start:])
	return p
}

func (p *Pattern) parse(s string, depth int) []item {
	var items []item
	var literal []byte
	flush := func() {
		if len(literal) > 0 {
			items, literal = append(items, item{text: string(literal)}), literal[:0]
		}
	}
	brackets, groups := true, p.options.Extended && depth < maxGroupDepth
	for len(s) > 0 {
		it, n := item{}, 1
		switch c := s[0]; {
		case groups && len(s) > 1 && s[1] == '(' && strings.IndexByte("?*+@!", c) >= 0:
			it, n = p.parseGroup(s, depth)
			groups = it.kind == group
		case c == '*':
			it.kind = star
		case c == '?':
			it.kind = anyChar
		case c == '[' && brackets:
			it, n = p.parseClass(s)
			brackets = it.kind == class
		case c == '\\' && len(s) > 1:
			s = s[1:]
		}
		if it.kind == text {
			literal = append(literal, s[0])
		} else {
			flush()
			if it.kind != star || len(items) == 0 || items[len(items)-1].kind != star {
				items = append(items, it)
			}
		}
		s = s[n:]
	}
	flush()
	return items
}

func (p *Pattern) parseGroup(s string, depth int) (item, int) {
	var alts []string
	level, start := 0, 2
	for i := 2; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case c == '[':
			_, n := p.parseClass(s[i:])
			i += n - 1
		case c == '(':
			level++
		case c == ')' && level > 0:
			level--
		case c == '|' && level == 0:
			alts, start = append(alts, s[start:i]), i+1
		case c == ')':
			it := item{kind: group, op: s[0]}
			for _, alt := range append(alts, s[start:i]) {
				it.alts = append(it.alts, p.parse(alt, depth+1))
			}
			p.extended = true
			return it, i + 1
		}
	}
	return item{}, 1
}

// Literal returns the only text that p matches, if it has no wildcard.
func (p *Pattern) Literal() (string, bool) {
	if len(p.items) == 1 && p.items[0].kind == text {
		return p.items[0].text, true
	}
	return "", len(p.items) == 0
}

// StartsWithDot reports whether p spells out a leading dot, as it must to match
// a hidden file.
func (p *Pattern) StartsWithDot() bool { return startsWithDot(p.items) }

func startsWithDot(items []item) bool {
	for _, it := range items {
		if it.kind != group || it.op == '!' {
			return it.kind == text && it.text[0] == '.'
		}
		for _, alt := range it.alts {
			if startsWithDot(alt) {
				return true
			}
		}
		if it.op != '?' && it.op != '*' {
			break
		}
	}
	return false
}

// invalid is added to a byte that is no character, to keep it apart from all that are.
const invalid = unicode.MaxRune + 1

func (p *Pattern) decode(s string) (rune, int) {
	if s[0] < utf8.RuneSelf {
		return rune(s[0]), 1
	}
	if r, n := utf8.DecodeRuneInString(s); n > 1 && !p.options.Bytes {
		return r, n
	}
	return invalid + rune(s[0]), 1
}

// after returns the offset of the character after the one at i.
func (p *Pattern) after(s string, i int) int {
	if i >= len(s) {
		return i + 1
	}
	_, n := p.decode(s[i:])
	return i + n
}

// before returns the offset of the character that ends at i.
func (p *Pattern) before(s string, i int) int {
	if i == 0 || p.options.Bytes {
		return i - 1
	}
	_, n := utf8.DecodeLastRuneInString(s[:i])
	return i - n
}

// step changes nothing without a work function, so such a pattern may be shared.
func (p *Pattern) step(cost, bytes int) {
	const stepsPerReport = 1 << 14
	if p.work == nil {
		return
	}
	p.steps += cost
	if p.steps > stepsPerReport {
		p.steps = 0
		p.work(bytes)
	}
}
