package parse

import (
	"strings"

	"github.com/leash/leash/internal/condition"
)

// test reads what follows [[. How a word is scanned there depends on the
// operator before it, so the whole command is read here and masked as one.
func (p *Parser) test() *Test {
	t := p.testChain("||")
	if !p.seesTestEnd() {
		p.badTest("syntax error in conditional expression")
	}
	p.pos += len("]]")
	return t
}

func (p *Parser) seesTestEnd() bool {
	return p.sees("]]") && (p.at(2) == 0 || p.at(2) == '\r' || strings.IndexByte(metacharacters, p.at(2)) >= 0)
}

func (p *Parser) badTest(message string) {
	if p.pos == len(p.src) {
		p.unclosed(p.pos, "]]")
	}
	panic(p.errorAt(p.pos, "%s", message))
}

func (p *Parser) testChain(op string) *Test {
	var terms []*Test
	for more := true; more; more = p.accept(op) {
		if op == "||" {
			terms = append(terms, p.testChain("&&"))
		} else {
			terms = append(terms, p.testTerm())
		}
		p.skipLines()
	}
	if len(terms) == 1 {
		return terms[0]
	}
	return &Test{Op: op, Terms: terms}
}

func (p *Parser) testTerm() *Test {
	p.enter()
	defer p.leave()
	p.skipLines()
	if p.accept("(") {
		inner := p.testChain("||")
		if !p.accept(")") {
			p.badTest("syntax error in conditional expression: expected `)'")
		}
		return &Test{Op: "(", Terms: []*Test{inner}}
	}
	if p.sees("!(") && !p.Extglob {
		p.pos++
		return &Test{Op: "!", Terms: []*Test{p.testTerm()}}
	}
	x := p.testWord(commandWord, "unexpected token in conditional command")
	switch {
	case x.Text == "!":
		return &Test{Op: "!", Terms: []*Test{p.testTerm()}}
	case condition.IsUnary(x.Text):
		return &Test{Op: x.Text, X: p.testWord(commandWord, "unexpected argument to conditional unary operator")}
	}
	p.skipBlanks()
	if p.seesTestEnd() || p.sees("&&") || p.sees("||") || p.sees(")") {
		return &Test{Op: "-n", X: x}
	}
	return p.binaryTest(x)
}

func (p *Parser) binaryTest(x *Word) *Test {
	const expected = "conditional binary operator expected"
	t := &Test{X: x}
	if c := p.at(0); c == '<' || c == '>' {
		t.Op = string(c)
		p.pos++
	} else {
		t.Op = p.testWord(commandWord, expected).Text
	}
	ctx := commandWord
	switch {
	case t.Op == "=~":
		ctx = context{stop: " \t\n;&<>)", open: '(', shut: ')'}
	case t.Op == "=" || t.Op == "==" || t.Op == "!=":
		ctx.extglob = true
	case !condition.IsBinary(t.Op):
		p.badTest(expected)
	}
	t.Y = p.testWord(ctx, "unexpected argument to conditional binary operator")
	return t
}

func (p *Parser) testWord(ctx context, complaint string) *Word {
	p.skipBlanks()
	if p.seesTestEnd() {
		p.badTest(complaint)
	}
	w := p.word(ctx)
	if w.Text == "" {
		p.badTest(complaint)
	}
	return w
}
