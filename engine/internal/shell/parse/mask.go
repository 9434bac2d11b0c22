package parse

import (
	"slices"
	"strings"
)

// A position is what the scanner expects next. It decides whether a word is
// reserved, an alias or an assignment, as the token before does in bash.
type position int

const (
	atCommand     position = iota
	atPrefix               // after assignments or redirections, before the command's name
	atArgument             // after the name
	atDeclaration          // after a name, such as declare, that takes name=(...)
	atClosed               // after a compound command
	atLoopName
	atLoopIn
	atFunctionName
	atCoproc
	atCaseWord
	atCaseIn
	atPatternStart
	atPattern
)

// A token is what a piece of the masked text stands for.
type token struct {
	offset   int // in the masked text
	pos      int // in the source
	line     int // where it ends
	text     string
	word     *Word
	redirect *Redirect
	node     Node
	prefix   *Pipeline // the flags of ! and time
}

// A masker scans one list of commands into masked text.
type masker struct {
	*Parser
	masked []byte
	tokens []token
	open   []string // the closers of the compound commands that are open
	expect position
	inFor  bool // before the body of a for or a select
}

// controlOperators lists longer operators before their prefixes.
var controlOperators = []string{";;&", ";;", ";&", ";", "&&", "&", "||", "|&", "|", "(", ")"}

var closers = map[string]string{"if": "fi", "while": "do", "until": "do", "{": "}", "do": "done", "case": "esac", "(": ")"}

// Keywords are bash's reserved words.
var Keywords = strings.Fields("if then else elif fi case esac for select while until do done in function time { } ! [[ ]] coproc")

var declarationCommands = strings.Fields("declare typeset local export readonly alias eval let")

// list reads one complete command, or with inParens all up to a closing parenthesis.
func (p *Parser) list(inParens bool) List {
	p.enter()
	defer p.leave()
	m := masker{Parser: p}
	start := p.pos
	for {
		p.skipBlanks()
		switch {
		case p.pos == len(p.src) && inParens:
			p.unclosed(start, ")")
		case p.pos == len(p.src):
			p.readHeredocs()
			list, _ := m.parse(true)
			return list
		case inParens && p.at(0) == ')' && m.closesSubstitution():
			m.endPrefix()
			list, _ := m.parse(true)
			p.pos++
			return list
		case p.at(0) == '\n':
			if m.newline() && !inParens {
				if list, complete := m.parse(false); complete {
					return list
				}
			}
		default:
			m.scanToken()
		}
	}
}

func (m *masker) closesSubstitution() bool {
	return m.expect != atPattern && !slices.Contains(m.open, ")")
}

func (m *masker) last() string {
	if len(m.tokens) == 0 {
		return ""
	}
	return m.tokens[len(m.tokens)-1].text
}

func (m *masker) emit(mask string, t token) {
	m.spend(nodeBytes)
	if (m.expect == atCommand || m.expect == atCoproc) && (t.word != nil || t.redirect != nil) {
		m.Counts.Commands++
	}
	t.offset, t.line = len(m.masked), m.lineAt(m.pos)
	m.tokens = append(m.tokens, t)
	m.masked = append(append(m.masked, mask...), ' ')
}

// newline scans one, and reports whether it may end the command.
// Each time that it wrongly says so, the whole command is parsed for nothing.
func (m *masker) newline() bool {
	m.endPrefix()
	last := m.last()
	continues := last == "\n" || last == "|" || last == "|&" || last == "&&" || last == "||"
	awaitsBody := m.inFor || m.endsInFunctionHeader()
	if !continues {
		m.emit("\n", token{pos: m.pos, text: "\n"})
	}
	m.pos++
	m.readHeredocs()
	if m.expect != atLoopIn && m.expect != atCaseIn && m.expect != atPatternStart {
		m.expect = atCommand
	}
	return len(m.open) == 0 && !continues && !awaitsBody
}

func (m *masker) endsInFunctionHeader() bool {
	n := len(m.tokens)
	if m.expect != atCommand || n < 2 {
		return false
	}
	afterKeyword := m.tokens[n-2].text == "function" && m.tokens[n-2].word == nil
	return afterKeyword || m.last() == ")"
}

// endPrefix gives a ! or time that stands alone an empty command.
func (m *masker) endPrefix() {
	if n := len(m.tokens); n > 0 && m.tokens[n-1].prefix != nil {
		m.emit("w", token{pos: m.pos})
	}
}

func (m *masker) scanToken() {
	start := m.pos
	if r := m.redirect(); r != nil {
		m.emit(">w", token{pos: start, text: r.Op, redirect: r})
		if m.expect == atCommand || m.expect == atCoproc {
			m.expect = atPrefix
		}
		return
	}
	if m.sees("((") && m.scanArithmetic() {
		return
	}
	if c := m.at(0); strings.IndexByte(";&|()", c) >= 0 {
		for _, op := range controlOperators {
			if m.acceptOperator(op) {
				m.scanOperator(op, start)
				return
			}
		}
	}
	m.scanWord()
}

// acceptOperator is accept for what may be continued on the next line.
func (p *Parser) acceptOperator(op string) bool {
	start := p.pos
	for i := range len(op) {
		for i > 0 && p.acceptContinuation() {
		}
		if !p.accept(op[i : i+1]) {
			p.pos = start
			return false
		}
	}
	return true
}

func (m *masker) scanArithmetic() bool {
	start := m.pos
	switch m.expect {
	case atLoopName:
		m.emit("((;;))", token{pos: start, text: "((", node: m.arithmeticFor()})
		m.expect = atLoopIn
		return true
	case atCommand, atCoproc:
		if expr := m.arithmetic(); expr != nil {
			m.emit("((w))", token{pos: start, text: "((", node: &ArithCommand{expr}})
			m.expect = atClosed
			return true
		}
	}
	return false
}

func (p *Parser) arithmeticFor() *ArithFor {
	start := p.pos
	p.pos += 2
	var exprs [3]*Word
	for i, end := range []string{";", ";", "))"} {
		for p.accept(" ") || p.accept("\t") {
		}
		exprs[i] = p.word(context{stop: ";)", open: '(', shut: ')', quoted: true})
		if p.pos == len(p.src) {
			p.unclosed(start, ")")
		}
		if !p.accept(end) {
			panic(p.errorAt(start, "syntax error: three arithmetic expressions required"))
		}
	}
	return &ArithFor{Init: exprs[0], Cond: exprs[1], Step: exprs[2]}
}

func (m *masker) scanOperator(op string, start int) {
	inPattern := m.expect == atPatternStart || m.expect == atPattern
	switch {
	case inPattern && (op == "(" || op == "|"):
		m.expect = atPattern
	case inPattern && op == ")":
		m.expect = atCommand
	case op == "(":
		named := m.expect == atArgument
		m.expect = atCommand
		m.skipBlanks()
		if m.accept(")") {
			if named {
				m.Counts.Commands-- // that word was a function's name
			}
			m.emit("()", token{pos: start, text: ")"})
			return
		}
		if n := len(m.tokens); n > 1 && m.tokens[n-2].text == "function" && m.tokens[n-2].word == nil && m.tokens[n-1].word != nil {
			m.emit("()", token{pos: start, text: ")"}) // the grammar wants these before a subshell
		}
		m.push(op)
		m.Counts.Subshells++
		m.enterSubshell()
	case op == ")":
		m.pop(op, start)
		m.subshell--
	case op == ";;" || op == ";&" || op == ";;&":
		m.expect = atPatternStart
	default:
		if op == ";" {
			m.endPrefix()
		}
		m.expect = atCommand
	}
	m.emit(op, token{pos: start, text: op})
}

func (m *masker) push(opener string) {
	m.open = append(m.open, closers[opener])
	m.enter()
}

func (m *masker) pop(closer string, pos int) {
	n := len(m.open)
	if n == 0 || m.open[n-1] != closer {
		m.unexpected(pos, closer)
	}
	m.open, m.expect = m.open[:n-1], atClosed
	m.leave()
}
