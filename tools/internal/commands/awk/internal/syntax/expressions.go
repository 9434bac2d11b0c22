package syntax

import (
	"slices"
	"strings"
)

func (p *parser) node(kind ExprKind, text string, args ...*Expr) *Expr {
	return &Expr{Kind: kind, Pos: p.pos(), Text: text, Args: args}
}

func (p *parser) list() []*Expr {
	list := []*Expr{p.expr()}
	for p.eat(",") {
		p.skipNewlines()
		list = append(list, p.expr())
	}
	return list
}

// enclosed reads a list, within which > compares again, and its closer.
func (p *parser) enclosed(closer string) []*Expr {
	inPrint := p.inPrint
	p.inPrint = false
	list := p.list()
	p.inPrint = inPrint
	p.expect(closer)
	return list
}

func (p *parser) expr() *Expr {
	p.enter()
	defer p.leave()
	test := p.chain(Logical, p.conjunction, "||")
	if !p.eat("?") {
		return test
	}
	p.skipNewlines()
	yes := p.expr()
	p.expect(":")
	p.skipNewlines()
	return p.node(Conditional, "", test, yes, p.expr())
}

// chain reads operands joined by operators that associate to the left.
func (p *parser) chain(kind ExprKind, operand func() *Expr, operators ...string) *Expr {
	left := operand()
	for p.at(operators...) {
		left = p.node(kind, p.tok.text, left)
		p.advance()
		if kind == Logical {
			p.skipNewlines()
		}
		left.Args = append(left.Args, operand())
	}
	return left
}

func (p *parser) conjunction() *Expr { return p.chain(Logical, p.membership, "&&") }

func (p *parser) membership() *Expr {
	left := p.chain(Match, p.comparison, "~", "!~")
	for p.eat("in") {
		left = p.node(In, "", p.variable(), left)
		if p.atComparison() {
			left = p.node(Compare, p.advance().text, left, p.pipeline())
		}
	}
	return left
}

func (p *parser) atComparison() bool {
	return p.at("<", "<=", "==", "!=", ">=") || (p.at(">") && !p.inPrint)
}

func (p *parser) comparison() *Expr {
	left := p.pipeline()
	if p.atComparison() {
		return p.node(Compare, p.advance().text, left, p.pipeline())
	}
	return left
}

func (p *parser) pipeline() *Expr {
	left := p.concatenation()
	for p.at("|", "|&") {
		pipe := p.advance()
		if !p.eat("getline") {
			p.tok = pipe
			break
		}
		p.readAhead = p.node(Getline, pipe.text, p.getlineTarget(), left)
		left = p.concatenation()
	}
	return left
}

func (p *parser) concatenation() *Expr {
	parts := []*Expr{p.sum()}
	for p.tok.kind > tokenSymbol || p.at("$", "!", "(", "++", "--", "@", "getline") {
		parts = append(parts, p.sum())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return p.node(Concat, "", parts...)
}

func (p *parser) sum() *Expr     { return p.chain(Arithmetic, p.product, "+", "-") }
func (p *parser) product() *Expr { return p.chain(Arithmetic, p.unary, "*", "/", "%") }

func (p *parser) unary() *Expr {
	p.enter()
	defer p.leave()
	if p.readAhead == nil && p.at("!", "-", "+") {
		e := p.node(Unary, p.advance().text, p.unary())
		if operand := e.Args[0]; operand.Kind == Number && e.Text != "!" {
			if e.Text == "-" {
				operand.Value = -operand.Value
			}
			return operand
		}
		return e
	}
	base := p.operand()
	if p.eat("^") {
		return p.node(Arithmetic, "^", base, p.unary())
	}
	return base
}

// operand reads a primary, with the step or assignment that follows it. Taking
// assignments here lets them end a larger expression, as in a && b = c.
func (p *parser) operand() *Expr {
	e := p.primary()
	switch {
	case !e.Assignable():
	case p.at("++", "--"):
		return p.step(PostStep, p.advance().text, e)
	case p.at("=", "+=", "-=", "*=", "/=", "%=", "^="):
		e = p.node(Assign, strings.TrimSuffix(p.advance().text, "="), e, p.expr())
		if p.atComparison() {
			p.unexpected() // comparisons do not chain
		}
	}
	return e
}

func (p *parser) step(kind ExprKind, operator string, target *Expr) *Expr {
	if !target.Assignable() {
		p.unexpected()
	}
	e := p.node(kind, operator, target)
	e.Value = 1
	if operator == "--" {
		e.Value = -1
	}
	return e
}

func (p *parser) primary() *Expr {
	p.enter()
	defer p.leave()
	e := p.node(Number, "")
	switch kind := p.tok.kind; {
	case p.readAhead != nil:
		e, p.readAhead = p.readAhead, nil
	case kind == tokenNumber:
		e.Value = NumberValue(p.advance().text)
	case kind == tokenString:
		e.Kind, e.Text = String, p.stringValue()
	case kind == tokenName, kind == tokenBuiltin && slices.Contains(p.params, p.tok.text):
		p.tok.kind = tokenName
		return p.variable()
	case kind == tokenFunction:
		e.Kind, e.Text, e.Args = Call, p.advance().text, p.arguments()
	case kind == tokenBuiltin:
		p.builtin(e)
	case p.at("/", "/="):
		e.Kind, e.Text = Regexp, p.regexp()
	case p.eat("$"):
		e.Kind, e.Args = Field, []*Expr{p.fieldNumber()}
	case p.at("++", "--"):
		return p.step(PreStep, p.advance().text, p.primary())
	case p.eat("("):
		return p.group()
	case p.eat("@"):
		p.prefixed(e)
	case p.eat("getline"):
		e.Kind, e.Args = Getline, []*Expr{p.getlineTarget(), nil}
		if p.eat("<") {
			e.Text, e.Args[1] = "<", p.sum()
		}
	default:
		p.unexpected()
	}
	return e
}

func (p *parser) fieldNumber() *Expr {
	if p.at("!", "-", "+") {
		return p.unary()
	}
	e := p.primary()
	if e.Kind == Field && p.at("++", "--") {
		return p.step(PostStep, p.advance().text, e) // $$i++ is $($i++)
	}
	return e
}

func (p *parser) group() *Expr {
	list := p.enclosed(")")
	if len(list) > 1 && p.eat("in") {
		return p.node(In, "", append([]*Expr{p.variable()}, list...)...)
	}
	return p.node(Group, "", list...)
}

// prefixed reads what follows an @.
func (p *parser) prefixed(e *Expr) {
	if p.at("/", "/=") {
		e.Kind, e.Text = TypedRegexp, p.regexp()
		return
	}
	name := p.node(Variable, p.take(tokenFunction))
	e.Kind, e.Args = IndirectCall, append([]*Expr{name}, p.arguments()...)
}

func (p *parser) variable() *Expr {
	e := p.node(Variable, "")
	for e.Text = p.take(tokenName); p.eat("["); {
		e = p.node(Index, e.Text, append([]*Expr{e}, p.enclosed("]")...)...)
	}
	return e
}

func (p *parser) arguments() []*Expr {
	p.expect("(")
	if p.eat(")") {
		return nil
	}
	return p.enclosed(")")
}

func (p *parser) builtin(e *Expr) {
	e.Kind, e.Text = Builtin, p.advance().text
	if e.Text != "length" || p.at("(") {
		e.Args = p.arguments()
	}
	if !Accepts(e.Text, len(e.Args)) {
		p.tok.start = strings.LastIndexByte(p.source.Text[:p.tok.start], ')')
		p.failf("%d is invalid as number of arguments for %s", len(e.Args), e.Text)
	}
}

func (p *parser) getlineTarget() *Expr {
	if p.tok.kind == tokenName || p.at("$") {
		return p.primary()
	}
	return nil
}
