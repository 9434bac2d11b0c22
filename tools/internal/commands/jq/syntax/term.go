package syntax

import (
	"strings"

	"github.com/leash/leash/tools/internal/commands/jq/jsonread"
	"github.com/leash/leash/tools/internal/commands/jq/value"
)

// term reads an operand and its suffixes.
func (p *parser) term() *Node {
	p.enter()
	defer p.leave()
	n := p.primary()
	for {
		switch {
		case p.token.kind == field:
			n = p.optional(node(Index, n, constant(value.String(p.advance().text[1:]))))
		case p.is("["):
			n = p.optional(p.subscript(n))
		case p.accept("."):
			if !p.is("[") {
				n = p.optional(node(Index, n, p.formatted()))
			}
		case p.accept("?"):
			n = node(Try, n, node(Comma))
		default:
			return n
		}
	}
}

func (p *parser) optional(n *Node) *Node {
	n.Optional = p.accept("?")
	return n
}

func (p *parser) subscript(target *Node) *Node {
	p.advance()
	if p.accept("]") {
		return node(Iterate, target)
	}
	from, to := constant(value.Null{}), constant(value.Null{})
	if p.accept(":") {
		return node(Slice, target, from, p.queryBefore("]"))
	}
	from = p.query()
	if p.accept("]") {
		return node(Index, target, from)
	}
	p.expect(":")
	if !p.accept("]") {
		to = p.queryBefore("]")
	}
	return node(Slice, target, from, to)
}

func (p *parser) queryBefore(closing string) *Node {
	n := p.query()
	p.expect(closing)
	return n
}

func (p *parser) primary() *Node {
	switch p.token.kind {
	case field:
		return node(Identity)
	case number:
		return constant(value.ParseNumber(p.advance().text))
	case variable:
		return p.variable()
	case identifier:
		return p.call()
	case format:
		name := p.advance().text[1:]
		if p.is(`"`) {
			return p.quoted(name)
		}
		return named(Format, name)
	case keyword:
		return p.construct()
	}
	return p.punctuated()
}

func (p *parser) punctuated() *Node {
	switch {
	case p.is(`"`):
		return p.quoted("text")
	case p.accept("."):
		if p.is(`"`) || p.token.kind == format {
			return p.optional(node(Index, node(Identity), p.formatted()))
		}
		return node(Identity)
	case p.accept(".."):
		return named(Call, "recurse")
	case p.accept("-"):
		return node(Negate, p.term())
	case p.accept("("):
		return p.queryBefore(")")
	case p.accept("["):
		if p.accept("]") {
			return node(Array, node(Comma))
		}
		return node(Array, p.queryBefore("]"))
	case p.accept("{"):
		return p.object()
	case p.depth <= 3 && p.previous.End == 0:
		p.unexpected("end of file")
	}
	p.unexpected("")
	return nil
}

func (p *parser) variable() *Node {
	t := p.advance()
	if t.text != "$__loc__" {
		return &Node{Kind: Variable, Name: t.text[1:], Span: t.span}
	}
	line := strings.Count(p.source.Text[:t.span.Start], "\n") + 1
	return constant(value.NewObject(
		value.Member{Key: "file", Value: value.String(p.source.Name)},
		value.Member{Key: "line", Value: value.Number(line)}))
}

func (p *parser) call() *Node {
	t := p.advance()
	n := &Node{Kind: Call, Name: t.text, Span: t.span}
	switch {
	case p.accept("("):
		for more := true; more; more = p.accept(";") {
			n.Args = append(n.Args, p.query())
		}
		if !p.accept(")") {
			p.unexpected("';' or ')'")
		}
	case t.text == "null":
		return constant(value.Null{})
	case t.text == "true" || t.text == "false":
		return constant(value.Bool(t.text == "true"))
	default:
		p.calls[t.text]++
	}
	return n
}

// construct reads a term that starts with a keyword.
func (p *parser) construct() *Node {
	switch start := p.token.span.Start; {
	case p.accept("if"):
		return p.conditional()
	case p.accept("try"):
		n := node(Try, p.term(), node(Comma))
		if p.accept("catch") {
			n.Args[1] = p.term()
		}
		return n
	case p.accept("reduce"):
		return p.loop(Reduce)
	case p.accept("foreach"):
		return p.loop(Foreach)
	case p.accept("break"):
		t := p.expectKind(variable)
		return &Node{Kind: Break, Name: t.text[1:], Span: Span{start, t.span.End}}
	}
	p.unexpected("")
	return nil
}

func (p *parser) conditional() *Node {
	p.enter()
	defer p.leave()
	n := node(If, p.queryBefore("then"), p.query(), node(Identity))
	switch {
	case p.accept("elif"):
		n.Args[2] = p.conditional()
	case p.accept("else"):
		n.Args[2] = p.queryBefore("end")
	default:
		p.expect("end")
	}
	return n
}

func (p *parser) loop(kind Kind) *Node {
	n := node(kind, p.expression(1))
	n.Patterns = p.patterns()
	p.expect("(")
	n.Args = append(n.Args, p.queryBefore(";"), p.query(), node(Identity))
	if kind == Foreach && p.accept(";") {
		n.Args[3] = p.query()
	}
	p.expect(")")
	return n
}

func (p *parser) object() *Node {
	n := node(Object)
	for !p.accept("}") {
		key, v := p.member()
		n.Args = append(n.Args, key, v)
		if !p.accept(",") && !p.is("}") {
			p.unexpected("'}'")
		}
	}
	return n
}

func (p *parser) member() (key, v *Node) {
	first := p.token
	if first.kind == variable {
		key = p.variable()
	} else {
		key = p.objectKey()
	}
	switch {
	case p.accept(":"):
		return key, p.memberValue()
	case first.kind == variable:
		return constant(value.String(first.text[1:])), key
	case first.text == "(":
		p.unexpected("':'")
	}
	return key, node(SameKey)
}

func (p *parser) memberValue() *Node {
	p.enter()
	defer p.leave()
	n := p.expression(1)
	if p.accept("|") {
		return node(Pipe, n, p.memberValue())
	}
	return n
}

func (p *parser) objectKey() *Node {
	if p.token.kind == identifier || p.token.kind == keyword {
		return constant(value.String(p.advance().text))
	}
	if !p.accept("(") {
		return p.formatted()
	}
	start := p.token.span.Start
	key := p.query()
	if v := literal(key); v != nil && v.Kind() != value.StringKind {
		p.fail(Span{start, p.previous.End}, "Cannot use "+value.Describe(v)+" as object key")
	}
	p.expect(")")
	return key
}

// formatted reads a string that may have a format before it.
func (p *parser) formatted() *Node {
	if p.token.kind == format {
		return p.quoted(p.advance().text[1:])
	}
	return p.quoted("text")
}

// quoted reads a string, as the sum of its pieces.
func (p *parser) quoted(format string) *Node {
	if !p.is(`"`) {
		p.unexpected("")
	}
	n := constant(p.stringPiece())
	for p.lexer.at(0) == '\\' {
		p.lexer.pos += len(`\(`)
		p.advance()
		n = named(Operator, "+", n, node(Pipe, p.query(), named(Format, format)))
		if !p.is(")") {
			p.unexpected("")
		}
		if piece := p.stringPiece(); piece != "" {
			n = named(Operator, "+", n, constant(piece))
		}
	}
	p.lexer.pos++
	p.token.span.End = p.lexer.pos
	p.advance()
	return n
}

// stringPiece reads text up to the closing quote or an interpolation.
func (p *parser) stringPiece() value.String {
	var text strings.Builder
	for l := &p.lexer; l.at(0) != '"' && (l.at(0) != '\\' || l.at(1) != '('); {
		switch {
		case l.pos >= len(l.text):
			p.fail(p.token.span, "syntax error, unexpected end of file, expecting QQSTRING_TEXT or QQSTRING_INTERP_START or QQSTRING_END")
		case l.at(0) == '\\':
			text.WriteString(p.escapes())
		default:
			text.WriteByte(l.at(0))
			l.pos++
		}
	}
	return value.Text(text.String())
}

// escapes reads a run of escape sequences, which keeps surrogate pairs together.
func (p *parser) escapes() string {
	l := &p.lexer
	start := l.pos
	for l.at(0) == '\\' && l.at(1) != '(' {
		l.pos = min(l.pos+2, len(l.text))
		if l.at(-1) == 'u' {
			for end := l.pos + 4; l.pos < end && (isDigit(l.at(0)) || isLetter(l.at(0))); {
				l.pos++
			}
		}
	}
	v, err := jsonread.Parse(`"` + l.text[start:l.pos] + `"`)
	if err != nil {
		p.fail(Span{start, l.pos}, err.Error())
	}
	return value.ToString(v)
}
