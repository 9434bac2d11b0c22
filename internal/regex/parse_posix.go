package regex

import "strings"

// GNU's diagnostics.
const (
	badPreceding   = "Invalid preceding regular expression"
	badInterval    = `Invalid content of \{\}`
	unmatchedBrace = `Unmatched \{`
	unmatchedOpen  = `Unmatched ( or \(`
	unmatchedClose = `Unmatched ) or \)`
	unmatchedList  = "Unmatched [, [^, [:, [., or [="
	badRange       = "Invalid range end"
)

// posixParser reads the Basic, Extended, Awk, Emacs and Bash dialects.
type posixParser struct {
	*parser
	extended bool
	closed   uint32 // bit n is set once group n may be referred to
	open     int

	// The operators' spellings.
	or, left, right, plus, optional, leftBrace, rightBrace string
}

func parsePOSIX(base *parser) *node {
	p := &posixParser{
		parser: base, or: `\|`, left: `\(`, right: `\)`,
		plus: `\+`, optional: `\?`, leftBrace: `\{`, rightBrace: `\}`,
	}
	switch p.opt.Syntax {
	case Extended, Awk, Bash:
		p.extended = true
		p.or, p.left, p.right, p.plus, p.optional, p.leftBrace, p.rightBrace = "|", "(", ")", "+", "?", "{", "}"
	case Emacs:
		p.plus, p.optional = "+", "?"
	}
	if p.opt.Syntax == Awk {
		p.rest = expandHighEscapes(p.rest)
	}
	return p.alternation()
}

func (p *posixParser) alternation() *node {
	before := p.closed
	branches := []*node{p.branch()}
	for p.eat(p.or) {
		earlier := p.closed
		p.closed = before // a backreference cannot reach into another branch
		branches = append(branches, p.branch())
		p.closed |= earlier
	}
	return alternate(branches...)
}

func (p *posixParser) branch() *node {
	var items []*node
	for p.rest != "" && !p.sees(p.or) && (p.open == 0 || !p.sees(p.right)) {
		if p.extended && p.skipStrayRepetition() {
			continue
		}
		item := p.atom(len(items) == 0)
		if item.kind != nodeAssert || (p.extended && p.opt.Lenient) {
			item = p.repetitions(item)
		}
		items = append(items, item)
	}
	return concat(items...)
}

// skipStrayRepetition deals with an ERE operator that has nothing to repeat.
func (p *posixParser) skipStrayRepetition() bool {
	operator := p.rest[:1]
	if p.opt.Syntax == Awk || !strings.Contains("*+?{", operator) {
		return false
	}
	if !p.opt.Lenient {
		p.fail(badPreceding)
	}
	if _, _, ok := p.repetition(); !ok {
		return false
	}
	if operator == "{" {
		operator = "{...}"
	}
	p.warnings = append(p.warnings, operator+" at start of expression")
	return true
}

func (p *posixParser) repetitions(item *node) *node {
	depth := p.depth
	for {
		if p.depth > depth && p.opt.Syntax == Basic && !p.opt.Lenient && (p.sees("*") || p.sees(p.leftBrace)) {
			p.fail(badPreceding)
		}
		least, most, ok := p.repetition()
		if !ok {
			p.depth = depth
			return item
		}
		p.enter()
		item = repeat(item, least, most)
	}
}

func (p *posixParser) repetition() (least, most int, ok bool) {
	switch {
	case p.eat("*"):
		return 0, unbounded, true
	case p.eat(p.plus):
		return 1, unbounded, true
	case p.eat(p.optional):
		return 0, 1, true
	case p.opt.Syntax != Emacs && p.sees(p.leftBrace):
		return p.interval()
	}
	return 0, 0, false
}

func (p *posixParser) interval() (least, most int, ok bool) {
	start := p.rest
	p.eat(p.leftBrace)
	least = p.decimal()
	most = least
	if p.eat(",") {
		least, most = max(least, 0), p.decimal()
	}
	switch {
	case p.eat(p.rightBrace):
	case p.opt.Syntax == Awk || (p.extended && p.opt.Lenient):
		p.rest = start // the brace is an ordinary character
		return 0, 0, false
	case strings.Contains(p.rest, p.rightBrace):
		p.fail(badInterval)
	default:
		p.fail(unmatchedBrace)
	}
	if least < 0 || (most != unbounded && most < least) {
		p.fail(badInterval)
	}
	if max(least, most) > maxRepeat {
		p.fail(tooBig)
	}
	return least, most, true
}

func (p *posixParser) atom(first bool) *node {
	switch {
	case p.eatQuoteMark():
		return p.literal(p.next())
	case p.eat(p.left):
		return p.group()
	case p.sees(p.right) && (!p.extended || (p.opt.Syntax == Extended && !p.opt.Lenient)):
		p.fail(unmatchedClose)
	case p.opt.Syntax == Basic && !p.opt.Lenient && p.sees(p.leftBrace):
		p.fail(badPreceding)
	case p.eat("."):
		return p.class(p.allBut(union(nil)))
	case p.eat("["):
		return p.bracket()
	case (first || p.extended) && p.eat("^"):
		return p.anchor(atTextStart, atLineStart)
	case p.eat("$"):
		if p.extended || p.rest == "" || p.sees(p.or) || p.sees(p.right) {
			return p.anchor(atTextEnd, atLineEnd)
		}
		return p.literal('$')
	case p.eat(`\`):
		return p.escape()
	}
	return p.literal(p.next())
}

// eatQuoteMark reads the mark of a quoted character, which then follows.
func (p *posixParser) eatQuoteMark() bool {
	return p.opt.Syntax == Bash && len(p.rest) > 1 && p.eat(string(QuoteMark))
}

func (p *posixParser) anchor(text, line condition) *node {
	if p.opt.Multiline {
		return p.assert(line)
	}
	return p.assert(text)
}

func (p *posixParser) allBut(has predicate) predicate {
	if !p.opt.Multiline {
		return not(has)
	}
	eol := rune(p.opt.lineEnd())
	return not(union([]predicate{has, between(eol, eol)}))
}

func (p *posixParser) group() *node {
	p.enter()
	p.groups++
	p.open++
	n := &node{kind: nodeGroup, group: p.groups}
	n.subs = []*node{p.alternation()}
	if !p.eat(p.right) {
		p.fail(unmatchedOpen)
	}
	p.closed |= 1 << (n.group - p.firstGroup)
	p.open--
	p.depth--
	return n
}

func (p *posixParser) escape() *node {
	if p.rest == "" {
		p.fail("Trailing backslash")
	}
	if p.opt.Syntax == Awk {
		if p.eat("y") {
			return p.assert(atWordEdge)
		}
		if char, ok := p.awkEscape(); ok {
			return p.literal(char)
		}
	}
	char := p.next()
	switch char {
	case 'w':
		return p.class(p.localized(isWord))
	case 'W':
		return p.class(not(p.localized(isWord)))
	case 's':
		return p.class(p.localized(isSpace))
	case 'S':
		return p.class(not(p.localized(isSpace)))
	case 'b':
		return p.assert(atWordEdge)
	case 'B':
		return p.assert(offWordEdge)
	case '<':
		return p.assert(atWordStart)
	case '>':
		return p.assert(atWordEnd)
	case '`':
		return p.assert(atTextStart)
	case '\'':
		return p.assert(atTextEnd)
	}
	if char < '1' || char > '9' || p.opt.Syntax == Awk {
		return p.literal(char)
	}
	if p.closed>>(char-'0')&1 == 0 {
		p.fail("Invalid back reference")
	}
	return p.backtracked(&node{kind: nodeBackref, group: p.firstGroup + int(char-'0'), fold: p.fold})
}

// awkEscape reads a C escape whose backslash has been read.
func (p *parser) awkEscape() (char rune, ok bool) {
	if i := strings.IndexByte("abfnrtv", p.rest[0]); i >= 0 {
		p.next()
		return rune("\a\b\f\n\r\t\v"[i]), true
	}
	value := p.number(8, 3)
	if value < 0 && len(p.rest) > 1 && isHex(rune(p.rest[1])) && p.eat("x") {
		value = p.number(16, 2)
	}
	return rune(value & 0xff), value >= 0
}

// expandHighEscapes replaces the escapes of bytes beyond ASCII by those bytes,
// since several of them may spell one character.
func expandHighEscapes(pattern string) string {
	var out []byte
	for {
		before, after, found := strings.Cut(pattern, `\`)
		if !found || after == "" {
			return string(out) + pattern
		}
		out = append(out, before...)
		p := parser{rest: after}
		if char, ok := p.awkEscape(); ok && char >= 0x80 {
			out, pattern = append(out, byte(char)), p.rest
		} else {
			out, pattern = append(out, '\\', after[0]), after[1:]
		}
	}
}

// bracket reads a bracket expression whose [ has been read.
func (p *posixParser) bracket() *node {
	if p.rest == "" || p.rest == "^" {
		p.fail("Invalid regular expression")
	}
	negated := p.eat("^")
	start := p.rest
	var members []predicate
	for p.eatQuoteMark(); len(members) == 0 || !p.eat("]"); p.eatQuoteMark() {
		members = append(members, p.bracketMember())
	}
	if body := start[:len(start)-len(p.rest)-1]; p.opt.Syntax <= Extended && looksLikeClassName(body) {
		p.fail("character class syntax is [[:space:]], not [:space:]")
	}
	has := p.caseless(union(members))
	if negated {
		has = p.allBut(has)
	}
	return p.class(has)
}

func looksLikeClassName(body string) bool {
	return len(body) > 2 && body[0] == ':' && body[len(body)-1] == ':' &&
		strings.Trim(body, ":") != "" && !strings.ContainsAny(body, "-[")
}

func (p *posixParser) bracketMember() predicate {
	if p.opt.Syntax != Emacs && p.eat("[:") {
		name := p.bracketName(":]")
		if p.fold && (name == "upper" || name == "lower") {
			name = "alpha"
		}
		has := NamedClass(name)
		if has == nil {
			p.fail("Invalid character class name")
		}
		if p.seesRange() {
			p.fail(badRange)
		}
		return p.localized(has)
	}
	lo := p.bracketChar()
	if !p.seesRange() {
		return between(lo, lo)
	}
	p.next()
	p.eatQuoteMark()
	if p.sees("[:") {
		p.fail(badRange)
	}
	hi := p.bracketChar()
	if (hi < lo && p.opt.Syntax != Emacs) || p.seesRange() {
		p.fail(badRange)
	}
	return between(lo, hi)
}

func (p *parser) seesRange() bool { return len(p.rest) > 1 && p.sees("-") && !p.sees("-]") }

func (p *posixParser) bracketChar() rune {
	if p.rest == "" {
		p.fail(unmatchedList)
	}
	if p.sees("[.") || p.sees("[=") {
		closer := p.rest[1:2] + "]"
		p.rest = p.rest[2:]
		name := parser{opt: p.opt, rest: p.bracketName(closer)}
		if name.rest != "" {
			if char := name.next(); name.rest == "" {
				return char
			}
		}
		p.fail("Invalid collation character")
	}
	if p.opt.Syntax == Awk && len(p.rest) > 1 && p.eat(`\`) {
		if char, ok := p.awkEscape(); ok {
			return char
		}
	}
	return p.next()
}

func (p *posixParser) bracketName(closer string) string {
	name, rest, found := strings.Cut(p.rest, closer)
	if !found {
		p.fail(unmatchedList)
	}
	p.rest = rest
	return name
}
