package syntax

import (
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/commands/jq/value"
)

// MaxNesting bounds the depth of a program's tree.
const MaxNesting = 10_000

// parser descends recursively, and panics with an *Error at the first fault.
type parser struct {
	source   Source
	lexer    lexer
	token    token
	previous Span
	depth    int
	calls    map[string]int // how often each name has been called so far
}

// Parse reads a program or a library.
func Parse(source Source) (program *Program, err error) {
	defer Catch(&err)
	p := &parser{source: source, lexer: lexer{text: source.Text}, calls: map[string]int{}}
	p.advance()
	program = &Program{Meta: value.NewObject()}
	if p.accept("module") {
		program.Meta = p.metadata()
	}
	for p.is("import") || p.is("include") {
		program.Imports = append(program.Imports, p.directive())
	}
	program.Body = p.topLevel()
	if p.token.kind != endOfFile {
		p.unexpected("end of file")
	}
	return program, nil
}

// Catch, when deferred, turns a panic with an [*Error] into a result.
func Catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case *Error:
		*err = r
	default:
		panic(r)
	}
}

func (p *parser) advance() token {
	t := p.token
	p.previous, p.token = t.span, p.lexer.next()
	return t
}

func (p *parser) is(text string) bool { return p.token.text == text }

func (p *parser) accept(text string) bool {
	found := p.is(text)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected("")
	}
}

func (p *parser) expectKind(kind tokenKind) token {
	if p.token.kind != kind {
		p.unexpected(token{kind: kind}.String())
	}
	return p.advance()
}

func (p *parser) fail(span Span, message string) { panic(&Error{message, p.source, span}) }

func (p *parser) unexpected(wanted string) {
	message, span := "syntax error, unexpected "+p.token.String(), p.token.span
	if wanted != "" {
		message += ", expecting " + wanted
	}
	if p.token.kind == endOfFile {
		span = p.previous
	}
	p.fail(span, message)
}

func (p *parser) enter() {
	p.depth++
	if p.depth > MaxNesting {
		p.fail(p.token.span, "nesting depth exceeded")
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) metadata() *value.Object {
	start := p.token.span.Start
	v := literal(p.query())
	meta, ok := v.(*value.Object)
	if span := (Span{start, p.previous.End}); v == nil {
		p.fail(span, "Module metadata must be constant")
	} else if !ok {
		p.fail(span, "Module metadata must be an object")
	}
	p.expect(";")
	return meta
}

func (p *parser) directive() Import {
	hasAlias := p.advance().text == "import"
	start := p.token.span.Start
	path, ok := p.quoted("text").Value.(value.String)
	if !ok {
		p.fail(Span{start, p.previous.End}, "Import path must be constant")
	}
	directive := Import{Path: string(path), Meta: value.NewObject()}
	if hasAlias {
		p.expect("as")
		directive.IsData = p.token.kind == variable
		if directive.IsData {
			directive.Alias = p.advance().text[1:]
		} else {
			directive.Alias = p.expectKind(identifier).text
		}
	}
	if !p.accept(";") {
		directive.Meta = p.metadata()
	}
	return directive
}

// topLevel is a query, except that it may end after its definitions.
func (p *parser) topLevel() (body *Node) {
	rest := &body
	for p.is("def") {
		*rest = p.definition()
		rest = &(*rest).Args[1]
	}
	if p.token.kind != endOfFile {
		*rest = p.query()
	}
	return body
}

// definition leaves the scope of the definition for its caller to fill in.
func (p *parser) definition() *Node {
	p.advance()
	n := named(Define, p.expectKind(identifier).text, nil, nil)
	if p.accept("(") {
		for more := true; more; more = p.accept(";") {
			if p.token.kind != variable && p.token.kind != identifier {
				p.unexpected("IDENT or BINDING")
			}
			n.Params = append(n.Params, p.advance().text)
		}
		p.expect(")")
	}
	p.expect(":")
	n.Args[0] = p.functionBody(n.Params)
	p.expect(";")
	return n
}

// functionBody reads a body. A parameter $x may also be called as x; in that
// rare case the parameters become filters, which the body starts by binding.
func (p *parser) functionBody(params []string) *Node {
	calls := func() (n int) {
		for _, param := range params {
			if param[0] == '$' {
				n += p.calls[param[1:]]
			}
		}
		return n
	}
	before := calls()
	body := p.query()
	if calls() == before {
		return body
	}
	for i := len(params) - 1; i >= 0; i-- {
		if name, isValue := strings.CutPrefix(params[i], "$"); isValue {
			params[i] = name
			body = BindFilter(name, body)
		}
	}
	return body
}

func (p *parser) query() *Node {
	p.enter()
	defer p.leave()
	n := p.listItem()
	if p.is(",") {
		n = node(Comma, n)
		for p.accept(",") {
			n.Args = append(n.Args, p.listItem())
		}
	}
	if p.accept("|") {
		return node(Pipe, n, p.query())
	}
	return n
}

// listItem reads an expression, or a form that reaches as far to the right as it can.
func (p *parser) listItem() *Node {
	if p.is("def") {
		n := p.definition()
		n.Args[1] = p.query()
		return n
	}
	if p.accept("label") {
		name := p.expectKind(variable).text[1:]
		p.expect("|")
		return named(Label, name, p.query())
	}
	n := p.expression(1)
	if p.is("as") {
		patterns := p.patterns()
		p.expect("|")
		return &Node{Kind: Bind, Args: []*Node{n, p.query()}, Patterns: patterns}
	}
	return n
}

const (
	alternativeLevel = iota + 1
	assignLevel
	orLevel
	andLevel
	compareLevel
	sumLevel
	productLevel
)

func precedence(operator string) int {
	switch operator {
	case "//":
		return alternativeLevel
	case "=", "|=", "+=", "-=", "*=", "/=", "%=", "//=":
		return assignLevel
	case "or":
		return orLevel
	case "and":
		return andLevel
	case "==", "!=", "<", "<=", ">", ">=":
		return compareLevel
	case "+", "-":
		return sumLevel
	case "*", "/", "%":
		return productLevel
	}
	return 0
}

// expression reads terms joined by operators of at least the given precedence.
func (p *parser) expression(least int) *Node {
	p.enter()
	defer p.leave()
	n := p.term()
	for level := precedence(p.token.text); level >= least; level = precedence(p.token.text) {
		kind, rightLevel := Operator, level+1
		switch level {
		case alternativeLevel:
			rightLevel = level
		case assignLevel:
			kind = Assign
		}
		operator := p.advance().text
		n = named(kind, operator, n, p.expression(rightLevel))
		if (level == assignLevel || level == compareLevel) && precedence(p.token.text) == level {
			p.unexpected("")
		}
	}
	return n
}

func (p *parser) patterns() []*Pattern {
	p.expect("as")
	patterns := []*Pattern{p.pattern()}
	for p.accept("?//") {
		patterns = append(patterns, p.pattern())
	}
	return patterns
}

func (p *parser) pattern() *Pattern {
	p.enter()
	defer p.leave()
	pattern := &Pattern{}
	switch {
	case p.token.kind == variable:
		pattern.Name = p.advance().text[1:]
	case p.accept("["):
		for more := true; more; more = p.accept(",") {
			part := p.pattern()
			part.Key = constant(value.Number(len(pattern.Parts)))
			pattern.Parts = append(pattern.Parts, part)
		}
		p.expect("]")
		slices.Reverse(pattern.Parts) // jq takes the last first, as its errors show
	case p.accept("{"):
		for more := true; more; more = p.accept(",") {
			pattern.Parts = append(pattern.Parts, p.memberPattern()...)
		}
		p.expect("}")
	default:
		p.unexpected("BINDING or '[' or '{'")
	}
	return pattern
}

func (p *parser) memberPattern() (parts []*Pattern) {
	var key *Node
	if p.token.kind == variable {
		name := p.advance().text[1:]
		key = constant(value.String(name))
		parts = []*Pattern{{Name: name, Key: key}}
		if !p.is(":") {
			return parts
		}
	} else {
		key = p.objectKey()
	}
	p.expect(":")
	part := p.pattern()
	part.Key = key
	return append(parts, part)
}
