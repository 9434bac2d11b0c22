package syntax

import "slices"

func (p *parser) block() *Stmt {
	p.expect("{")
	s := p.statements()
	p.expect("}")
	return s
}

func (p *parser) statements() *Stmt {
	s := &Stmt{Kind: Block, Pos: p.pos()}
	for p.skipTerminators(); !p.at("}", "case", "default"); p.skipTerminators() {
		s.Body = append(s.Body, p.statement())
	}
	return s
}

func (p *parser) statement() *Stmt {
	p.enter()
	defer p.leave()
	p.skipNewlines()
	s := &Stmt{Pos: p.pos()}
	switch {
	case p.at("{"):
		return p.block()
	case p.eat(";"):
	case p.eat("if"):
		p.ifStatement(s)
	case p.eat("while"):
		s.Kind, s.Expr = Loop, p.condition()
		s.Body = []*Stmt{p.loopBody()}
	case p.eat("do"):
		s.Kind, s.Body = DoWhile, []*Stmt{p.loopBody()}
		p.skipTerminators()
		p.expect("while")
		s.Expr = p.condition()
	case p.eat("for"):
		return p.forStatement(s)
	case p.eat("switch"):
		p.switchStatement(s)
	default:
		if !p.jump(s) {
			s = p.simpleStatement()
		}
		if !p.at("}") && !p.eat(";") {
			p.expect("\n")
		}
	}
	return s
}

func (p *parser) condition() *Expr {
	p.expect("(")
	e := p.expr()
	p.expect(")")
	return e
}

func (p *parser) ifStatement(s *Stmt) {
	s.Kind, s.Expr = If, p.condition()
	s.Body = []*Stmt{p.statement()}
	p.skipNewlines()
	if p.eat("else") {
		s.Body = append(s.Body, p.statement())
	}
}

func (p *parser) loopBody() *Stmt {
	canBreak, canContinue := p.canBreak, p.canContinue
	p.canBreak, p.canContinue = true, true
	body := p.statement()
	p.canBreak, p.canContinue = canBreak, canContinue
	return body
}

func (p *parser) forStatement(s *Stmt) *Stmt {
	p.expect("(")
	outer := &Stmt{Kind: Block, Pos: s.Pos}
	if !p.at(";") {
		first := p.simpleStatement()
		if e := first.Expr; first.Kind == Evaluate && e.Kind == In && len(e.Args) == 2 && e.Args[1].Kind == Variable && p.eat(")") {
			s.Kind, s.Expr, s.Args, s.Body = ForIn, e.Args[0], e.Args[1:], []*Stmt{p.loopBody()}
			return s
		}
		outer.Body = []*Stmt{first}
	}
	p.expect(";")
	p.skipNewlines()
	if !p.at(";") {
		s.Expr = p.expr()
	}
	p.expect(";")
	var step []*Stmt
	p.skipNewlines()
	if !p.at(")") {
		step = []*Stmt{p.simpleStatement()}
	}
	p.expect(")")
	s.Kind, s.Body = Loop, append([]*Stmt{p.loopBody()}, step...)
	outer.Body = append(outer.Body, s)
	return outer
}

func (p *parser) switchStatement(s *Stmt) {
	s.Kind, s.Expr = Switch, p.condition()
	p.skipNewlines()
	p.expect("{")
	canBreak := p.canBreak
	p.canBreak = true
	for p.skipNewlines(); !p.eat("}"); {
		pos, label := p.pos(), p.caseLabel()
		if slices.ContainsFunc(s.Args, func(e *Expr) bool {
			return e == label || (e != nil && label != nil && e.Kind == label.Kind && e.Text == label.Text && e.Value == label.Value)
		}) {
			Reject(pos, "duplicate case values in switch body")
		}
		p.expect(":")
		s.Args, s.Body = append(s.Args, label), append(s.Body, p.statements())
	}
	p.canBreak = canBreak
}

func (p *parser) caseLabel() *Expr {
	if p.eat("default") {
		return nil
	}
	p.expect("case")
	label := p.unary()
	if label.Kind > TypedRegexp {
		p.unexpected()
	}
	return label
}

func (p *parser) atStatementEnd() bool { return p.at(";", "\n", "}") }

// jump reads a statement that transfers control, if there is one.
func (p *parser) jump(s *Stmt) bool {
	switch word := p.tok.text; {
	case p.eat("break"):
		s.Kind = Break
		if !p.canBreak {
			Reject(s.Pos, "`break' is not allowed outside a loop or switch")
		}
	case p.eat("continue"):
		s.Kind = Continue
		if !p.canContinue {
			Reject(s.Pos, "`continue' is not allowed outside a loop")
		}
	case p.eat("next") || p.eat("nextfile"):
		s.Kind = Next
		if word == "nextfile" {
			s.Kind = NextFile
		}
		if p.section != "" && p.section != "function" && (s.Kind == Next || p.section != "BEGINFILE") {
			Reject(s.Pos, "`%s' used in %s action", word, p.section)
		}
	case p.at("return") && p.section != "function":
		p.failf("`return' used outside function context")
	case p.eat("return") || p.eat("exit"):
		s.Kind = Return
		if word == "exit" {
			s.Kind = Exit
		}
		if !p.atStatementEnd() {
			s.Expr = p.expr()
		}
	default:
		return false
	}
	return true
}

func (p *parser) simpleStatement() *Stmt {
	s := &Stmt{Pos: p.pos()}
	switch {
	case p.eat("print"):
		p.printStatement(s, Print)
	case p.eat("printf"):
		p.printStatement(s, Printf)
	case p.eat("delete"):
		parenthesized := p.eat("(")
		s.Kind, s.Expr = Delete, p.variable()
		if parenthesized {
			p.expect(")")
		}
	default:
		s.Kind, s.Expr = Evaluate, p.expr()
	}
	return s
}

func (p *parser) printStatement(s *Stmt, kind StmtKind) {
	s.Kind, p.inPrint = kind, true
	if !p.atStatementEnd() && !p.at(">", ">>", "|", "|&", ")") {
		s.Args = p.list()
	}
	if len(s.Args) == 1 && s.Args[0].Kind == Group {
		s.Args = s.Args[0].Args
	}
	if p.at(">", ">>", "|", "|&") {
		s.Redirect = p.advance().text
		s.Expr = p.concatenation()
	}
	p.inPrint = false
}
