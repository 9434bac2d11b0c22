package awk

import (
	"slices"

	"github.com/leash/leash/tools/internal/commands/awk/internal/syntax"
)

// compiler turns a syntax tree into closures. Each expression is compiled for
// the type that its user wants, so most values are never boxed or converted.
type compiler struct {
	in       *interp
	function *function // being compiled, or nil
	depth    int
}

// code is a compiled expression, in those forms that it has of its own. If val
// is nil, its type is fixed: a string if it has str, and otherwise a number.
type code struct {
	val  func() value
	num  func() float64
	str  func() string
	test func() bool
}

func (k code) isNumber() bool { return k.val == nil && k.str == nil }
func (k code) isString() bool { return k.val == nil && k.str != nil }

func (in *interp) compile(program *syntax.Program) (err *syntax.Error) {
	defer syntax.Recover(&err)
	c := &compiler{in: in}
	for _, f := range program.Functions {
		in.functions[f.Name] = &function{Function: f}
	}
	for _, f := range program.Functions {
		c.function = in.functions[f.Name]
		c.function.body = c.statement(f.Body)
	}
	c.function = nil
	in.begin, in.beginFile = c.section(program.Begin), c.section(program.BeginFile)
	in.rules = c.rules(program.Rules)
	in.endFile, in.end = c.section(program.EndFile), c.section(program.End)
	in.at = &syntax.Pos{}
	return nil
}

func (c *compiler) enter(pos syntax.Pos) {
	c.depth++
	if c.depth > syntax.MaxNesting {
		syntax.Reject(pos, "the program is nested too deeply")
	}
}

func (c *compiler) leave() { c.depth-- }

func (c *compiler) expr(e *syntax.Expr) code {
	c.enter(e.Pos)
	defer c.leave()
	switch e.Kind {
	case syntax.Number:
		n := e.Value
		return code{num: func() float64 { return n }}
	case syntax.String:
		s := e.Text
		return code{str: func() string { return s }}
	case syntax.Regexp:
		p, r := c.constantPattern(e), &c.in.record
		return code{test: func() bool { return p.matches(r.line()) }}
	case syntax.TypedRegexp:
		v := value{s: c.constantPattern(e).source, kind: kindRegexp}
		return code{val: func() value { return v }}
	case syntax.Variable, syntax.Index:
		return c.load(e)
	case syntax.Field:
		return c.field(e)
	case syntax.Group:
		if len(e.Args) > 1 {
			panic(&syntax.Error{Pos: e.Pos, Message: "syntax error", Pointed: true})
		}
		return c.expr(e.Args[0])
	case syntax.Assign:
		return c.assignment(e)
	case syntax.PreStep, syntax.PostStep:
		return c.step(e)
	case syntax.Builtin:
		return c.builtin(e)
	case syntax.Call:
		return c.call(e)
	case syntax.IndirectCall:
		return c.indirectCall(e)
	case syntax.Getline:
		return c.getline(e)
	}
	return c.operator(e)
}

func (c *compiler) num(e *syntax.Expr) func() float64 { return c.expr(e).asNumber() }
func (c *compiler) str(e *syntax.Expr) func() string  { return c.asString(c.expr(e)) }
func (c *compiler) val(e *syntax.Expr) func() value   { return c.expr(e).asValue() }
func (c *compiler) test(e *syntax.Expr) func() bool   { return c.expr(e).asTest() }

func (k code) asNumber() func() float64 {
	switch val, str, test := k.val, k.str, k.test; {
	case k.num != nil:
		return k.num
	case val != nil:
		return func() float64 { v := val(); return v.number() }
	case str != nil:
		return func() float64 { n, _ := parseNumber(str()); return n }
	default:
		return func() float64 { return truth(test()) }
	}
}

func (c *compiler) asString(k code) func() string {
	in, val := c.in, k.val
	if k.str != nil {
		return k.str
	} else if val != nil {
		return func() string { v := val(); return in.text(&v) }
	}
	num := k.asNumber()
	return func() string { return in.numberText(num()) }
}

func (k code) asValue() func() value {
	if str := k.str; k.val != nil {
		return k.val
	} else if str != nil {
		return func() value { return text(str()) }
	}
	num := k.asNumber()
	return func() value { return number(num()) }
}

func (k code) asTest() func() bool {
	switch val, str, num := k.val, k.str, k.num; {
	case k.test != nil:
		return k.test
	case val != nil:
		return func() bool { v := val(); return v.isTrue() }
	case str != nil:
		return func() bool { return str() != "" }
	default:
		return func() bool { return num() != 0 }
	}
}

func each[T any](list []*syntax.Expr, compile func(*syntax.Expr) T) []T {
	compiled := make([]T, len(list))
	for i, e := range list {
		compiled[i] = compile(e)
	}
	return compiled
}

func (c *compiler) constantPattern(e *syntax.Expr) *pattern {
	c.in.at = &e.Pos
	p, err := c.in.newPattern(e.Text)
	if err != nil {
		syntax.Reject(e.Pos, "%v", err)
	}
	return p
}

// pattern compiles an expression that is used as a regular expression.
func (c *compiler) pattern(e *syntax.Expr) func() *pattern {
	e = ungrouped(e)
	if e.Kind == syntax.Regexp {
		p := c.constantPattern(e)
		return func() *pattern { return p }
	}
	in, source := c.in, c.str(e)
	var last *pattern
	return func() *pattern {
		if s := source(); last == nil || last.source != s {
			last = in.pattern(s)
		}
		return last
	}
}

func ungrouped(e *syntax.Expr) *syntax.Expr {
	for e.Kind == syntax.Group && len(e.Args) == 1 {
		e = e.Args[0]
	}
	return e
}

// local returns the index of a parameter of the function being compiled, or -1.
func (c *compiler) local(name string) int {
	if c.function == nil {
		return -1
	}
	return slices.Index(c.function.Params, name)
}

// global returns the global variable that e is, or nil.
func (c *compiler) global(e *syntax.Expr) *global {
	switch {
	case e.Kind != syntax.Variable || c.local(e.Text) >= 0:
		return nil
	case c.in.functions[e.Text] != nil:
		syntax.Reject(e.Pos, "function `%s' called with space between name and `(',\nor used as a variable or an array", e.Text)
	case e.Text == "SYMTAB" || e.Text == "FUNCTAB":
		syntax.Reject(e.Pos, "%s is not supported in this sandbox", e.Text)
	}
	return c.in.global(e.Text)
}
