package regex

import (
	"slices"
	"strings"
)

// perlFlags are the modes that (?imsxU) changes until its group ends.
type perlFlags struct {
	multiline, dotAll, spaced, ungreedy, unicode bool
}

// perlParser reads the Perl and Rust dialects.
type perlParser struct {
	*parser
	perlFlags
	rust       bool
	quoting    bool // between \Q and \E
	references []reference
}

// reference is a use of a group, checked once every group is known.
type reference struct {
	node *node
	name string
}

func parsePerl(base *parser) *node {
	p := &perlParser{parser: base, rust: base.opt.Syntax == Rust}
	p.perlFlags = perlFlags{
		multiline: p.opt.Multiline || p.opt.CRLF, dotAll: p.opt.DotAll,
		unicode: (p.rust || p.opt.UnicodeWords) && !p.opt.Bytes,
	}
	for !p.rust && (p.eat("(*UTF8)") || p.eat("(*UTF)") || p.sees("(*UCP)")) {
		p.unicode = p.eat("(*UCP)") || p.unicode
	}
	tree := alternate(p.branches(false)...)
	if p.rest != "" {
		p.failAs("unmatched closing parenthesis", "unopened group")
	}
	for _, ref := range p.references {
		if ref.name != "" {
			ref.node.group = p.names[ref.name]
		}
		if g := ref.node.group; g > p.groups || g < 0 || (g == 0 && (ref.name != "" || ref.node.kind != nodeCall)) {
			p.fail("reference to non-existent subpattern")
		}
	}
	return tree
}

func (p *perlParser) failAs(perl, rust string) {
	if p.rust {
		p.fail(rust)
	}
	p.fail(perl)
}

// branches reads alternatives. With renumber, each counts its groups from the
// same number.
func (p *perlParser) branches(renumber bool) []*node {
	first := p.groups
	branches := []*node{p.branch()}
	for p.eat("|") {
		most := p.groups
		if renumber {
			p.groups = first
		}
		branches = append(branches, p.branch())
		p.groups = max(p.groups, most)
	}
	return branches
}

func (p *perlParser) branch() *node {
	var items []*node
	for p.skipIgnored(); p.rest != "" && (p.quoting || (!p.sees("|") && !p.sees(")"))); p.skipIgnored() {
		if item := p.atom(); item != nil {
			items = append(items, p.repetitions(item))
		}
	}
	return concat(items...)
}

// skipIgnored passes comments, quoting marks and, under (?x), white space.
func (p *perlParser) skipIgnored() {
	for p.rest != "" {
		switch {
		case !p.rust && p.eat(`\E`):
			p.quoting = false
		case p.quoting:
			return
		case !p.rust && p.eat(`\Q`):
			p.quoting = true
		case !p.rust && p.eat("(?#"):
			p.until(")")
		case p.spaced && p.sees("#"):
			_, p.rest, _ = strings.Cut(p.rest, "\n")
		case p.spaced && p.rest[0] < 0x80 && isSpace(rune(p.rest[0])):
			p.next()
		default:
			return
		}
	}
}

func (p *perlParser) until(closer string) string {
	text, rest, found := strings.Cut(p.rest, closer)
	if !found {
		p.fail("missing " + closer)
	}
	p.rest = rest
	return text
}

func (p *perlParser) repetitions(item *node) *node {
	depth := p.depth
	for p.skipIgnored(); !p.quoting; p.skipIgnored() {
		least, most, ok := p.repetition()
		if !ok {
			break
		}
		p.enter()
		item = repeat(item, least, most)
		if !p.rust && p.eat("+") {
			item = p.backtracked(wrap(nodeAtomic, item))
		} else {
			item.lazy = p.eat("?") != p.ungreedy
		}
		if !p.rust {
			break
		}
	}
	p.depth = depth
	return item
}

func (p *perlParser) repetition() (least, most int, ok bool) {
	start := p.rest
	switch {
	case p.eat("*"):
		return 0, unbounded, true
	case p.eat("+"):
		return 1, unbounded, true
	case p.eat("?"):
		return 0, 1, true
	case !p.eat("{"):
		return 0, 0, false
	}
	least = p.decimal()
	most = least
	if p.eat(",") {
		most = p.decimal()
	}
	switch {
	case least < 0 && p.rust:
		p.fail("repetition quantifier expects a valid decimal")
	case least < 0 || !p.eat("}"):
		if p.rust {
			p.fail("unclosed counted repetition")
		}
		p.rest = start
		return 0, 0, false
	case most != unbounded && most < least:
		p.failAs("numbers out of order in {} quantifier", "invalid repetition count range, the start must be <= the end")
	case max(least, most) > 2*maxRepeat+1:
		p.fail("number too big in {} quantifier")
	}
	return least, most, true
}

// atom returns nil for something that only changes flags.
func (p *perlParser) atom() *node {
	if p.quoting {
		return p.char(p.next())
	}
	if _, _, ok := p.repetition(); ok {
		p.failAs("quantifier does not follow a repeatable item", "repetition operator missing expression")
	}
	switch char := p.next(); char {
	case '(':
		return p.group()
	case '[':
		return p.class(p.bracket())
	case '\\':
		return p.escape()
	case '.':
		return p.class(p.dot())
	case '^':
		if p.multiline {
			return p.assert(atLineStart)
		}
		return p.assert(atTextStart)
	case '$':
		if p.multiline {
			return p.assert(lineEndAssertion(p.opt.CRLF))
		}
		return p.assert(atTextEnd)
	default:
		return p.char(char)
	}
}

func (p *perlParser) dot() predicate {
	all, crlf := p.dotAll, p.opt.CRLF
	return not(func(r rune) bool { return !all && (r == '\n' || (crlf && r == '\r')) })
}

func (p *perlParser) char(char rune) *node {
	if p.rust && p.opt.Lines && char == '\n' && !p.opt.NulLines {
		p.fail(`the literal "\n" is not allowed in a regex; multiline mode (-U) can match one`)
	}
	if p.opt.Bytes && char > 0xff {
		p.fail("character code point value is too large")
	}
	return p.literal(char)
}

// group reads what follows an opening parenthesis.
func (p *perlParser) group() *node {
	switch {
	case !p.rust && (p.eat("*FAIL)") || p.eat("*F)")):
		return alternate()
	case !p.rust && p.eat("*SKIP)"):
		return p.backtracked(&node{kind: nodeSkip})
	case !p.rust && p.sees("*"):
		p.fail("(" + p.until(")") + ") is not supported")
	case !p.eat("?"):
		return p.capture("")
	case p.sees("=") || p.sees("!") || p.sees("<=") || p.sees("<!"):
		return p.lookAround()
	case p.eat("P<") || p.eat("<"):
		return p.capture(p.groupName(">"))
	case !p.rust:
		if n := p.perlGroup(); n != nil {
			return n
		}
	}
	return p.flagGroup()
}

// perlGroup reads the (? forms that Rust lacks, or returns nil.
func (p *perlParser) perlGroup() *node {
	switch {
	case p.eat("'"):
		return p.capture(p.groupName("'"))
	case p.eat(">"):
		return p.backtracked(wrap(nodeAtomic, alternate(p.body(false)...)))
	case p.eat("|"):
		return alternate(p.body(true)...)
	case p.eat("P="):
		return p.refer(nodeBackref, p.until(")"))
	case p.eat("P>") || p.eat("&"):
		return p.refer(nodeCall, p.until(")"))
	case p.eat("R)"):
		return p.refer(nodeCall, "0")
	case p.eat("("):
		return p.conditional()
	}
	if digits := strings.TrimLeft(p.rest, "+-"); digits != "" && isDigit(rune(digits[0])) {
		return p.refer(nodeCall, p.until(")"))
	}
	return nil
}

// body reads a group's alternatives and its closing parenthesis.
func (p *perlParser) body(renumber bool) []*node {
	p.enter()
	flags, fold := p.perlFlags, p.fold
	branches := p.branches(renumber)
	if !p.eat(")") {
		p.failAs("missing closing parenthesis", "unclosed group")
	}
	p.perlFlags, p.fold = flags, fold
	p.depth--
	return branches
}

func (p *perlParser) groupName(closer string) string {
	name := p.until(closer)
	if name == "" || isDigit(rune(name[0])) || strings.ContainsFunc(name, not(isWord)) {
		p.failAs("syntax error in subpattern name", "invalid capture group character")
	}
	return name
}

func (p *perlParser) capture(name string) *node {
	p.groups++
	n := &node{kind: nodeGroup, group: p.groups}
	if name != "" {
		if p.names == nil {
			p.names = map[string]int{}
		}
		if earlier := p.names[name]; earlier > p.firstGroup && earlier != n.group {
			p.failAs("two named subpatterns have the same name", "duplicate capture group name")
		}
		p.names[name] = n.group
	}
	n.subs = []*node{alternate(p.body(false)...)}
	return n
}

func (p *perlParser) lookAround() *node {
	if p.rust {
		p.fail("look-around, including look-ahead and look-behind, is not supported without -P")
	}
	behind := p.eat("<")
	negated := p.next() == '!'
	branches := p.body(false)
	for i := 0; behind && i < len(branches); i++ {
		width := branches[i].width()
		if width < 0 {
			p.fail("lookbehind assertion is not fixed length")
		}
		branches[i] = concat(&node{kind: nodeStepBack, min: width}, branches[i])
	}
	n := wrap(nodeLook, alternate(branches...))
	n.negated = negated
	return p.backtracked(n)
}

func (p *perlParser) conditional() *node {
	var look, n *node
	switch {
	case p.eat("DEFINE)"):
		return repeat(alternate(p.body(false)...), 0, 0)
	case p.sees("?=") || p.sees("?!") || p.sees("?<=") || p.sees("?<!"):
		p.next()
		look = p.lookAround()
	default:
		n = p.refer(nodeCondition, strings.Trim(p.until(")"), "<>'"))
	}
	branches := append(p.body(false), concat())
	if len(branches) > 3 {
		p.fail("conditional subpattern contains more than two branches")
	}
	if look != nil {
		opposite := *look
		opposite.negated = !look.negated
		return alternate(concat(look, branches[0]), concat(&opposite, branches[1]))
	}
	n.subs = slices.Clip(branches[:2])
	return n
}

// refer makes a node that uses a group, given by name, number or relative number.
func (p *perlParser) refer(kind nodeKind, target string) *node {
	ref := reference{node: &node{kind: kind, fold: p.fold}}
	digits := parser{rest: strings.TrimLeft(target, "+-")}
	switch number := digits.decimal(); {
	case target == "":
		p.fail("subpattern name expected")
	case number < 0 || digits.rest != "":
		ref.name = target
	case target[0] == '-':
		ref.node.group = p.groups + 1 - number
	case target[0] == '+':
		ref.node.group = p.groups + number
	case number > 0:
		ref.node.group = p.firstGroup + number
	}
	p.references = append(p.references, ref)
	return p.backtracked(ref.node)
}

// flagGroup reads (?flags) or (?flags:...).
func (p *perlParser) flagGroup() *node {
	flags, fold := p.perlFlags, p.fold
	for on := true; p.rest != ""; {
		switch flag := p.next(); {
		case flag == ')':
			return nil
		case flag == ':':
			n := alternate(p.body(false)...)
			p.perlFlags, p.fold = flags, fold
			return n
		case flag == '-' && on:
			on = false
		case flag == 'i':
			p.fold = on
		case flag == 'm':
			p.multiline = on
		case flag == 's':
			p.dotAll = on
		case flag == 'x':
			p.spaced = on
		case flag == 'U':
			p.ungreedy = on
		case flag == 'u' && p.rust:
			p.unicode = on && !p.opt.Bytes
		default:
			p.failAs("unrecognized character after (? or (?-", "unrecognized flag")
		}
	}
	p.failAs("missing closing parenthesis", "unclosed group")
	return nil
}
