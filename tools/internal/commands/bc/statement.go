package bc

import "strings"

// flow is how a statement ended.
type flow int

const (
	onward flow = iota
	breaking
	continuing
	returning
)

// statement is compiled code.
type statement func() flow

type parser struct {
	lexer
	*machine
	depth, loops int
	inFunction   bool
	silent       bool // the last expression was an assignment, or a call that has no value
}

func nothing() flow { return onward }

// sequence compiles statements up to a closing brace, or at the top level up to the end of the line.
func (p *parser) sequence(end string) statement {
	var list []statement
	for p.token != end {
		if p.accept(";") || p.accept("\n") {
			continue
		}
		defining := p.token == "define"
		list = append(list, p.statement())
		if !defining && p.token != ";" && p.token != "\n" && p.token != end {
			p.fail()
		}
	}
	return func() flow {
		for _, s := range list {
			if f := s(); f != onward {
				return f
			}
		}
		return onward
	}
}

func (p *parser) statement() statement {
	defer p.nest()()
	switch token := p.token; {
	case p.accept("{"):
		defer p.next()
		return p.sequence("}")
	case p.accept("if"):
		return p.conditional()
	case p.accept("while"):
		return p.loop(nil, p.parenthesized(), nil)
	case p.accept("for"):
		p.expect("(")
		return p.loop(p.optional(";"), p.optional(";"), p.optional(")"))
	case p.loops > 0 && p.accept("break"):
		return func() flow { return breaking }
	case p.loops > 0 && p.accept("continue"):
		return func() flow { return continuing }
	case p.inFunction && p.accept("return"):
		return p.returnStatement()
	case p.depth == 1 && p.accept("define"):
		p.define()
		return nothing
	case p.accept("print"):
		return p.print()
	case p.accept("halt"):
		return func() flow { p.Exit(0); return onward }
	case token == "quit": // it acts when it is read
		p.Exit(0)
	case token == "limits" || token == "warranty":
		p.Unsupported(token)
	case len(token) > 1 && token[0] == '"':
		p.next()
		return func() flow { p.write(token[1 : len(token)-1]); return onward }
	}
	value := p.expression(anyLevel)
	if p.silent {
		return func() flow { value(); return onward }
	}
	return func() flow { p.show(value()); p.write("\n"); return onward }
}

func (p *parser) conditional() statement {
	condition := p.parenthesized()
	p.skipNewlines()
	then, otherwise := p.statement(), statement(nothing)
	if p.accept("else") {
		p.skipNewlines()
		otherwise = p.statement()
	}
	return func() flow {
		if condition().sign() != 0 {
			return then()
		}
		return otherwise()
	}
}

func (p *parser) optional(end string) (e expression) {
	if p.token != end {
		e = p.expression(anyLevel)
	}
	p.expect(end)
	return e
}

func (p *parser) loop(start, condition, step expression) statement {
	p.skipNewlines()
	p.loops++
	body := statement(nothing)
	if p.token != ";" {
		body = p.statement()
	}
	p.loops--
	holds := func(e expression) bool { return e == nil || e().sign() != 0 }
	return func() flow {
		for holds(start); holds(condition); holds(step) {
			if f := body(); f == returning {
				return f
			} else if f == breaking {
				break
			}
		}
		return onward
	}
}

func (p *parser) returnStatement() statement {
	value := func() number { return p.zero }
	if p.token == "(" && strings.HasPrefix(strings.TrimLeft(p.source, " "), ")") {
		p.next()
		p.next()
	} else if p.token != ";" && p.token != "\n" && p.token != "}" && p.token != "else" {
		value = p.expression(anyLevel)
	}
	return func() flow { p.result = value(); return returning }
}

func (p *parser) print() statement {
	var parts []func()
	for more := true; more; more = p.accept(",") {
		if len(p.token) > 1 && p.token[0] == '"' {
			text := strings.NewReplacer(`\a`, "\a", `\b`, "\b", `\f`, "\f", `\n`, "\n", `\r`, "\r", `\t`, "\t", `\q`, `"`, `\\`, `\`).Replace(p.next())
			parts = append(parts, func() { p.write(text[1 : len(text)-1]) })
		} else {
			value := p.expression(anyLevel)
			parts = append(parts, func() { p.show(value()) })
		}
	}
	return func() flow {
		for _, part := range parts {
			part()
		}
		return onward
	}
}

func (p *parser) variables() (list []variable) {
	for more := p.token != ")"; more; more = p.accept(",") {
		v := variable{shared: p.accept("*"), name: p.name()}
		v.isArray = p.accept("[")
		if v.isArray {
			p.expect("]")
		}
		list = append(list, v)
	}
	return list
}

func (p *parser) define() {
	f := &function{void: p.accept("void")}
	name := p.name()
	p.expect("(")
	f.params = p.variables()
	p.expect(")")
	p.skipNewlines()
	p.expect("{")
	p.skipNewlines()
	if p.accept("auto") {
		f.autos = p.variables()
	}
	p.inFunction = true
	f.body = p.sequence("}")
	p.inFunction, p.functions[name] = false, f
	p.next()
}
