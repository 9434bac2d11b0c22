package regex

import (
	"strings"
	"unicode"
)

// escape reads what follows a backslash outside brackets.
func (p *perlParser) escape() *node {
	if has := p.classEscape(); has != nil {
		return p.class(has)
	}
	if when := p.assertionEscape(); when != 0 {
		return p.assert(when)
	}
	if !p.rust {
		if n := p.perlEscape(); n != nil {
			return n
		}
	}
	return p.char(p.charEscape())
}

func (p *perlParser) assertionEscape() condition {
	switch {
	case p.rust && (p.eat("<") || p.eat("b{start}")):
		return atWordStart
	case p.rust && (p.eat(">") || p.eat("b{end}")):
		return atWordEnd
	case p.rust && p.eat("b{start-half}"):
		return noWordBefore
	case p.rust && p.eat("b{end-half}"):
		return noWordAfter
	case p.eat("b"):
		return atWordEdge
	case p.eat("B"):
		return offWordEdge
	case p.eat("A"):
		return atTextStart
	case p.eat("z"):
		return atTextEnd
	}
	return 0
}

// perlEscape reads the escapes that Rust lacks, or returns nil.
func (p *perlParser) perlEscape() *node {
	switch {
	case p.eat("K"):
		p.keeps = true
		return &node{kind: nodeKeep}
	case p.eat("G"):
		return p.backtracked(&node{kind: nodeResume})
	case p.eat("Z"):
		return p.backtracked(wrap(nodeLook, concat(repeat(p.literal('\n'), 0, 1), p.assert(atTextEnd))))
	case p.eat("N"):
		return p.class(not(between('\n', '\n')))
	case p.eat("R"):
		return alternate(concat(p.literal('\r'), p.literal('\n')), p.class(isVerticalSpace))
	case p.eat("X"):
		return concat(p.class(not(union(nil))), repeat(p.class(unicode.IsMark), 0, unbounded))
	case p.eat("g{") || p.eat("k{"):
		return p.refer(nodeBackref, p.until("}"))
	case p.eat("k<"):
		return p.refer(nodeBackref, p.until(">"))
	case p.eat("k'"):
		return p.refer(nodeBackref, p.until("'"))
	case p.eat("g<"):
		return p.refer(nodeCall, p.until(">"))
	}
	explicit := p.eat("g")
	start := p.rest
	if explicit {
		p.eat("-")
	}
	// \10 and up are octal unless there are that many groups.
	if number := p.decimal(); explicit || (number > 0 && start[0] != '0' && (number < 10 || number <= p.groups)) {
		return p.refer(nodeBackref, start[:len(start)-len(p.rest)])
	}
	p.rest = start
	return nil
}

func isVerticalSpace(r rune) bool {
	return ('\n' <= r && r <= '\r') || r == 0x85 || r == 0x2028 || r == 0x2029
}

// classEscape reads an escape that stands for several characters, or returns nil.
func (p *perlParser) classEscape() (has predicate) {
	if p.rest == "" {
		p.failAs(`\ at end of pattern`, "incomplete escape sequence, reached end of pattern prematurely")
	}
	letter := p.rest[0]
	small := letter | 0x20
	if !isLetter(rune(letter)) || !strings.ContainsRune("dwsphv", rune(small)) || (p.rust && (small == 'h' || small == 'v')) {
		return nil
	}
	p.next()
	switch small {
	case 'd':
		has = p.perlClass(unicode.IsDigit)
	case 'w':
		has = p.perlClass(isUnicodeWord)
	case 's':
		has = p.perlClass(unicode.IsSpace)
	case 'p':
		has = p.property()
	case 'h':
		has = func(r rune) bool { return r == '\t' || unicode.Is(unicode.Zs, r) }
	case 'v':
		has = isVerticalSpace
	}
	if letter != small {
		return not(has)
	}
	return has
}

func (p *perlParser) perlClass(has predicate) predicate {
	if p.unicode {
		return has
	}
	return asciiOnly(has)
}

func (p *perlParser) property() predicate {
	name := ""
	if p.eat("{") {
		name = p.until("}")
	} else if p.rest != "" {
		name = string(p.next())
	}
	name, negated := strings.CutPrefix(name, "^")
	has := unicodeProperty(name, p.opt.Properties)
	if has == nil {
		p.fail("unknown or unsupported Unicode property " + name)
	}
	if negated {
		return not(has)
	}
	return has
}

// charEscape reads an escape that stands for one character.
func (p *perlParser) charEscape() rune {
	if p.rust && isDigit(rune(p.rest[0])) {
		p.fail("backreferences are not supported without -P")
	}
	if value := p.number(8, 3); value >= 0 {
		return rune(value)
	}
	switch char := p.next(); {
	case strings.ContainsRune("afnrtv", char):
		return rune("\a\f\n\r\t\v"[strings.IndexRune("afnrtv", char)])
	case char == 'x':
		return p.codePoint(16, 2)
	case char == 'u' && p.rust:
		return p.codePoint(16, 4)
	case char == 'U' && p.rust:
		return p.codePoint(16, 8)
	case char == 'o' && !p.rust && p.sees("{"):
		return p.codePoint(8, 0)
	case char == 'e' && !p.rust:
		return 0x1b
	case char == 'b' && !p.rust:
		return '\b'
	case char == 'c' && !p.rust && p.rest != "":
		return unicode.ToUpper(p.next()) ^ 0x40
	case isLetter(char):
		p.failAs(`unrecognized character follows \`, "unrecognized escape sequence")
		return 0
	default:
		return char
	}
}

func (p *perlParser) codePoint(base, digits int) rune {
	var value int
	if p.eat("{") {
		value = p.number(base, 8)
		if !p.eat("}") {
			value = -1
		}
	} else {
		value = p.number(base, digits)
		if !p.rust {
			value = max(value, 0)
		}
	}
	if value < 0 || value > unicode.MaxRune {
		p.fail("invalid character code in escape sequence")
	}
	if p.rust && !p.unicode && !p.opt.Bytes && 0x80 <= value && value <= 0xff {
		return strayByte + rune(value)
	}
	return rune(value)
}

// bracket reads a class whose [ has been read.
func (p *perlParser) bracket() predicate {
	depth := p.depth
	p.enter()
	if name, _, ok := strings.Cut(p.rest, "]"); ok && !p.rust && looksLikeClassName(name) {
		p.fail("POSIX named classes are supported only within a class")
	}
	negated := p.eat("^")
	has := p.bracketUnion(true)
	for !p.eat("]") {
		p.enter()
		operator := p.rest[0]
		p.rest = p.rest[2:]
		has = combine(operator, has, p.bracketUnion(false))
	}
	p.depth = depth
	if negated {
		return not(has)
	}
	return has
}

// combine applies one of Rust's set operators: &&, -- or ~~.
func combine(operator byte, left, right predicate) predicate {
	return func(r rune) bool {
		if operator == '~' {
			return left(r) != right(r)
		}
		return left(r) && right(r) == (operator == '&')
	}
}

func (p *perlParser) seesSetOperator() bool {
	return p.rust && (p.sees("&&") || p.sees("--") || p.sees("~~"))
}

func (p *perlParser) bracketUnion(first bool) predicate {
	var members []predicate
	for ; first || (!p.sees("]") && !p.seesSetOperator()); first = false {
		members = append(members, p.bracketMember())
	}
	return p.caseless(union(members))
}

func (p *perlParser) bracketMember() predicate {
	if has := p.bracketClass(); has != nil {
		return has
	}
	lo := p.bracketChar()
	if !p.seesRange() || p.seesSetOperator() {
		return between(lo, lo)
	}
	p.next()
	if p.bracketClass() != nil {
		p.failAs("invalid range in character class", "invalid range boundary, must be a literal")
	}
	hi := p.bracketChar()
	if hi < lo {
		p.failAs("range out of order in character class", "invalid character class range, the start must be <= the end")
	}
	return between(lo, hi)
}

// bracketClass reads a member that stands for several characters, or returns nil.
func (p *perlParser) bracketClass() predicate {
	start := p.rest
	if p.eat(`\`) {
		if has := p.classEscape(); has != nil {
			return has
		}
	} else if name, rest, ok := strings.Cut(p.rest, ":]"); ok && p.sees("[:") && len(name) > 2 && !strings.Contains(name, "]") {
		p.rest = rest
		return p.posixClass(name[2:])
	} else if p.rust && p.eat("[") {
		return p.bracket()
	}
	p.rest = start
	return nil
}

func (p *perlParser) posixClass(name string) predicate {
	name, negated := strings.CutPrefix(name, "^")
	has := NamedClass(name)
	switch {
	case name == "word":
		has = isWord
	case name == "ascii":
		has = between(0, unicode.MaxASCII)
	case has == nil:
		p.fail("unknown POSIX class name")
	}
	if p.rust || !p.unicode {
		has = asciiOnly(has)
	}
	if negated {
		return not(has)
	}
	return has
}

func (p *perlParser) bracketChar() (char rune) {
	if p.rest == "" {
		p.failAs("missing terminating ] for character class", "unclosed character class")
	}
	char = p.next()
	if char == '\\' {
		char = p.charEscape()
	}
	p.noteCase(char)
	return char
}
