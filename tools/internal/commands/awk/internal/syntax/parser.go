package syntax

import (
	"fmt"
	"slices"
	"strings"
)

// MaxNesting bounds the recursion of the parser, and of whatever walks its trees.
const MaxNesting = 5000

// Parser builds one program from any number of sources.
type Parser struct {
	// Portable makes the names of gawk's own functions and keywords ordinary.
	Portable bool
	Program  Program
	// Include handles @include, usually by calling Parse.
	Include func(name string) *Error
	Warn    func(pos Pos, message string)
}

// parser is the state for one source.
type parser struct {
	*Parser
	lexer
	depth   int
	section string   // the kind of rule being read, or "function"
	inPrint bool     // > redirects rather than compares
	params  []string // of the function being read
	// readAhead is a `command | getline`, which is the first operand of what follows it.
	readAhead *Expr

	canBreak, canContinue bool
}

// Parse adds a source's rules and functions to the program.
func (owner *Parser) Parse(source Source) (err *Error) {
	defer Recover(&err)
	source.Text = strings.TrimPrefix(source.Text, "\ufeff")
	p := &parser{Parser: owner, lexer: lexer{source: &source, portable: owner.Portable}}
	p.advance()
	for p.skipTerminators(); p.tok.kind != tokenEnd; p.skipTerminators() {
		p.item()
	}
	return nil
}

// Recover, when deferred, turns a panic with an *Error into a result.
func Recover(err **Error) {
	if r := recover(); r != nil {
		*err, _ = r.(*Error)
		if *err == nil {
			panic(r)
		}
	}
}

// Reject panics with an error that is not one of syntax.
func Reject(pos Pos, format string, args ...any) {
	panic(&Error{Pos: pos, Message: "error: " + fmt.Sprintf(format, args...)})
}

func (p *parser) at(symbols ...string) bool {
	return p.tok.kind == tokenSymbol && slices.Contains(symbols, p.tok.text)
}

func (p *parser) eat(symbol string) bool {
	found := p.at(symbol)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) unexpected() {
	if p.tok.kind == tokenEnd || p.at("\n") {
		p.failf("unexpected newline or end of string")
	}
	p.failf("syntax error")
}

func (p *parser) expect(symbol string) {
	if !p.eat(symbol) {
		p.unexpected()
	}
}

func (p *parser) take(kind tokenKind) string {
	if p.tok.kind != kind {
		p.unexpected()
	}
	return p.advance().text
}

func (p *parser) skipNewlines() {
	for p.eat("\n") {
	}
}

func (p *parser) skipTerminators() {
	for p.eat("\n") || p.eat(";") {
	}
}

func (p *parser) enter() {
	p.depth++
	if p.depth > MaxNesting {
		Reject(p.pos(), "the program is nested too deeply")
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) item() {
	program := &p.Program
	switch p.section = p.tok.text; {
	case p.eat("function") || p.eat("func"):
		p.function()
	case p.at("BEGIN"):
		p.specialRule(&program.Begin)
	case p.at("END"):
		p.specialRule(&program.End)
	case p.at("BEGINFILE"):
		p.specialRule(&program.BeginFile)
	case p.at("ENDFILE"):
		p.specialRule(&program.EndFile)
	case !p.directive():
		p.rule()
	}
}

func (p *parser) specialRule(list *[]*Stmt) {
	p.advance()
	if !p.at("{") {
		panic(&Error{Pos: p.pos(), Message: p.section + " blocks must have an action part"})
	}
	*list = append(*list, p.block())
	p.Program.ReadsInput = p.Program.ReadsInput || p.section != "BEGIN"
}

func (p *parser) directive() bool {
	start := p.tok
	if !p.eat("@") || p.tok.kind != tokenName {
		p.tok = start
		return false
	}
	pos, name := p.pos(), p.advance().text
	if name != "include" {
		Reject(pos, "@%s is not supported in this sandbox", name)
	}
	if err := p.Include(p.stringValue()); err != nil {
		panic(err)
	}
	return true
}

func (p *parser) stringValue() string {
	pos, text := p.pos(), p.take(tokenString)
	return Unescape(text[1:len(text)-1], func(message string) { p.Warn(pos, message) })
}

func (p *parser) rule() {
	p.section = ""
	rule := Rule{Action: &Stmt{Kind: Print, Pos: p.pos()}}
	if !p.at("{") {
		rule.From = p.expr()
		if p.eat(",") {
			p.skipNewlines()
			rule.To = p.expr()
		}
	}
	if p.at("{") {
		rule.Action = p.block()
	} else if !p.at("\n", ";") && p.tok.kind != tokenEnd {
		p.unexpected()
	}
	p.Program.Rules, p.Program.ReadsInput = append(p.Program.Rules, rule), true
}

// extraBuiltins are gawk's own, whose names a portable program may give its parameters.
var extraBuiltins = []string{
	"and", "asort", "asorti", "compl", "gensub", "isarray", "lshift", "mkbool", "mktime",
	"or", "patsplit", "rshift", "strftime", "strtonum", "systime", "typeof", "xor",
}

var posixVariables = []string{
	"ARGC", "ARGV", "CONVFMT", "ENVIRON", "FILENAME", "FNR", "FS", "NF", "NR", "OFMT", "OFS", "ORS", "RLENGTH", "RS", "RSTART", "SUBSEP",
}

func (p *parser) function() {
	p.section = "function"
	f, pos := &Function{Name: p.tok.text}, p.pos()
	if p.tok.kind == tokenBuiltin {
		p.failf("`%s' is a built-in function, it cannot be redefined", f.Name)
	} else if p.tok.kind != tokenName && p.tok.kind != tokenFunction {
		p.unexpected()
	}
	if slices.ContainsFunc(p.Program.Functions, func(g *Function) bool { return g.Name == f.Name }) {
		Reject(pos, "function name `%s' previously defined", f.Name)
	}
	p.advance()
	for p.expect("("); !p.eat(")"); {
		if len(f.Params) > 0 {
			p.expect(",")
			p.skipNewlines()
		}
		f.Params = append(f.Params, p.parameter(f))
	}
	p.skipNewlines()
	p.params = f.Params
	f.Body = p.block()
	p.params = nil
	p.Program.Functions = append(p.Program.Functions, f)
}

func (p *parser) parameter(f *Function) string {
	if p.tok.kind == tokenBuiltin && slices.Contains(extraBuiltins, p.tok.text) {
		p.tok.kind = tokenName
	}
	pos, name := p.pos(), p.take(tokenName)
	if i := slices.Index(f.Params, name); i >= 0 {
		Reject(pos, "function `%s': parameter #%d, `%s', duplicates parameter #%d", f.Name, len(f.Params)+1, name, i+1)
	} else if slices.Contains(posixVariables, name) {
		Reject(pos, "function `%s': cannot use special variable `%s' as a function parameter", f.Name, name)
	} else if name == f.Name {
		Reject(pos, "function `%s': cannot use function name as parameter name", name)
	}
	return name
}
