package parse

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"sort"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

var grammars = sync.Pool{New: func() any { return syntax.NewParser() }}

var errTooDeep = errors.New("nested too deeply")

// stackGuard stops a parse whose stack has grown too deep. The syntax package
// has no limit of its own, and reads little at a time.
type stackGuard struct{ io.Reader }

func (g stackGuard) Read(b []byte) (int, error) {
	var frame [1]uintptr
	if runtime.Callers(20*maxNesting, frame[:]) > 0 {
		return 0, errTooDeep
	}
	return g.Reader.Read(b)
}

// parse parses what has been masked. Unless that is final, it may be incomplete.
func (m *masker) parse(final bool) (list List, complete bool) {
	m.endPrefix()
	if len(m.tokens) == 0 || (len(m.tokens) == 1 && m.last() == "\n") {
		return nil, true
	}
	var r io.Reader = bytes.NewReader(m.masked)
	if len(m.tokens) > maxNesting {
		r = stackGuard{r}
	}
	m.spend(len(m.masked))
	grammar := grammars.Get().(*syntax.Parser)
	file, err := grammar.Parse(r, "")
	grammars.Put(grammar)
	switch {
	case err == nil:
		return m.statements(file.Stmts), true
	case errors.Is(err, errTooDeep):
		m.tooDeep()
	case !syntax.IsIncomplete(err):
		m.fail(err)
	case final && m.pos < len(m.src):
		m.unexpected(m.pos, ")")
	case final:
		failure := m.errorAt(m.pos, "syntax error: unexpected end of file")
		if n := len(m.open); n > 0 {
			failure.Message += " (wanted `" + m.open[n-1] + "')"
		}
		failure.Incomplete = true
		panic(failure)
	}
	return nil, false
}

// fail reports the grammar's complaint at the token that it is about.
func (m *masker) fail(err error) {
	var parseErr syntax.ParseError
	var langErr syntax.LangError
	switch {
	case errors.As(err, &parseErr) && strings.Contains(parseErr.Text, "must be followed by"):
		t := m.tokenAt(parseErr.Pos)
		if t.word != nil && t.offset < m.tokens[len(m.tokens)-1].offset {
			next := m.tokenAtOffset(t.offset + len("w "))
			m.unexpected(next.pos, next.text)
		}
		panic(m.errorAt(t.pos, "syntax error: %s", parseErr.Text))
	case errors.As(err, &langErr):
		parseErr.Pos = langErr.Pos
	}
	t := m.tokenAt(parseErr.Pos)
	m.unexpected(t.pos, t.text)
}

func (m *masker) tokenAt(pos syntax.Pos) *token { return m.tokenAtOffset(int(pos.Offset())) }

func (m *masker) tokenAtOffset(offset int) *token {
	i := sort.Search(len(m.tokens), func(i int) bool { return m.tokens[i].offset > offset })
	return &m.tokens[max(i-1, 0)]
}

func (m *masker) wordAt(pos syntax.Pos) *Word {
	t := m.tokenAt(pos)
	if t.word == nil {
		m.unexpected(t.pos, t.text)
	}
	return t.word
}

func (m *masker) words(masks []*syntax.Word) []*Word {
	words := make([]*Word, len(masks))
	for i, mask := range masks {
		words[i] = m.wordAt(mask.Pos())
	}
	return words
}

func (m *masker) statements(stmts []*syntax.Stmt) List {
	list := make(List, len(stmts))
	for i, stmt := range stmts {
		list[i] = &Statement{Background: stmt.Background}
		m.link(list[i], stmt, syntax.AndStmt)
		if stmt.Background {
			m.Counts.Background++
		}
	}
	return list
}

// link appends the commands of stmt to s, the first of them joined by op.
// It returns that first command.
func (m *masker) link(s *Statement, stmt *syntax.Stmt, op syntax.BinCmdOperator) *Command {
	var rest []*syntax.BinaryCmd
	for {
		chain, ok := stmt.Cmd.(*syntax.BinaryCmd)
		if !ok {
			break
		}
		rest, stmt = append(rest, chain), chain.X
	}
	first := m.linkOne(s, stmt, op)
	for i := len(rest) - 1; i >= 0; i-- {
		m.link(s, rest[i].Y, rest[i].Op)
	}
	return first
}

func (m *masker) linkOne(s *Statement, stmt *syntax.Stmt, op syntax.BinCmdOperator) *Command {
	// The grammar gives a function or a coprocess all the commands linked to
	// its body, where bash gives it only the first.
	switch c := stmt.Cmd.(type) {
	case *syntax.FuncDecl:
		if c.Name == nil {
			m.unexpected(m.tokenAt(c.Pos()).pos, ")")
		}
		cmd := m.linkBody(s, stmt, c.Body, op)
		body := *cmd
		switch body.Body.(type) {
		case *Simple, *Function, *Coproc:
			t := m.tokenAt(c.Body.Pos())
			m.unexpected(t.pos, t.text)
		}
		start := m.tokenAt(c.Pos())
		size := max(m.tokenAt(c.End()).pos-start.pos, 0)
		*cmd = Command{Body: &Function{m.wordAt(c.Name.Pos()), &body, size}, Line: start.line}
		return cmd
	case *syntax.CoprocClause:
		cmd := m.linkBody(s, stmt, c.Stmt, op)
		body, name := *cmd, "COPROC"
		if c.Name != nil {
			name = m.wordAt(c.Name.Pos()).Text
		}
		*cmd = Command{Body: &Coproc{name, &body}, Line: body.Line}
		m.Counts.Background++
		return cmd
	}
	pipeline := m.pipeline(s, stmt, op)
	cmd := m.command(stmt)
	pipeline.Commands = append(pipeline.Commands, cmd)
	return cmd
}

func (m *masker) linkBody(s *Statement, stmt, body *syntax.Stmt, op syntax.BinCmdOperator) *Command {
	m.pipeline(s, stmt, op)
	return m.link(s, body, syntax.Pipe)
}

// pipeline returns the pipeline of s that stmt belongs to.
func (m *masker) pipeline(s *Statement, stmt *syntax.Stmt, op syntax.BinCmdOperator) *Pipeline {
	if op == syntax.Pipe || op == syntax.PipeAll {
		pipeline := s.Pipelines[len(s.Pipelines)-1]
		if op == syntax.PipeAll {
			one := &Word{Text: "1", Plain: true, Parts: []Part{&Literal{Text: "1"}}}
			before := pipeline.Commands[len(pipeline.Commands)-1]
			before.Redirects = append(before.Redirects, &Redirect{Op: ">&", FD: 2, Target: one})
		}
		return pipeline
	}
	pipeline := &Pipeline{}
	if offset := int(startOf(stmt).Offset()); offset > 0 {
		if prefix := m.tokenAtOffset(offset - 1).prefix; prefix != nil {
			pipeline = prefix
		}
	}
	pipeline.AfterOr = op == syntax.OrStmt
	s.Pipelines = append(s.Pipelines, pipeline)
	return pipeline
}

// startOf returns where a statement starts, after any !.
func startOf(stmt *syntax.Stmt) syntax.Pos {
	if len(stmt.Redirs) > 0 && (stmt.Cmd == nil || stmt.Cmd.Pos().After(stmt.Redirs[0].Pos())) {
		return stmt.Redirs[0].Pos()
	}
	return stmt.Cmd.Pos()
}

func (m *masker) command(stmt *syntax.Stmt) *Command {
	first := m.tokenAt(startOf(stmt))
	cmd := &Command{Line: first.line}
	for _, r := range stmt.Redirs {
		cmd.Redirects = append(cmd.Redirects, m.tokenAt(r.OpPos).redirect)
	}
	switch c := stmt.Cmd.(type) {
	case nil:
		cmd.Body = m.simple(nil)
	case *syntax.CallExpr:
		if first.text == "" {
			c.Args = nil
		}
		cmd.Body = m.simple(m.words(c.Args))
		if first.word != nil && first.word.Assign == nil {
			// Bash notes the line once it has looked one token ahead.
			cmd.Line = m.tokenAtOffset(first.offset + len("w ")).line
		}
	case *syntax.Block:
		cmd.Body = &Group{m.statements(c.Stmts)}
	case *syntax.Subshell:
		cmd.Body = &Subshell{m.statements(c.Stmts)}
	case *syntax.IfClause:
		cmd.Body = m.ifClause(c)
	case *syntax.WhileClause:
		cmd.Body = &While{c.Until, m.statements(c.Cond), m.statements(c.Do)}
	case *syntax.ForClause:
		cmd.Body = m.forClause(c)
	case *syntax.CaseClause:
		cmd.Body = m.caseClause(c)
	default:
		cmd.Body = first.node
		if cmd.Body == nil {
			m.unexpected(first.pos, first.text)
		}
	}
	return cmd
}

func (m *masker) simple(words []*Word) *Simple {
	n := 0
	for n < len(words) && words[n].Assign != nil {
		n++
	}
	return &Simple{Assigns: words[:n], Words: words[n:]}
}

func (m *masker) ifClause(c *syntax.IfClause) *If {
	node := &If{}
	for ; c != nil && len(c.Cond) > 0; c = c.Else {
		node.Branches = append(node.Branches, Branch{m.statements(c.Cond), m.statements(c.Then)})
	}
	if c != nil {
		node.Else = m.statements(c.Then)
	}
	return node
}

var allArguments = &Word{Text: `"$@"`, Parts: []Part{&DoubleQuoted{[]Part{&Param{Text: "$@", Name: "@"}}}}}

func (m *masker) forClause(c *syntax.ForClause) Node {
	loop, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		node := m.tokenAt(c.Loop.Pos()).node.(*ArithFor)
		node.Body = m.statements(c.Do)
		return node
	}
	node := &For{c.Select, m.wordAt(loop.Name.Pos()).Text, m.words(loop.Items), m.statements(c.Do)}
	if !loop.InPos.IsValid() {
		node.Items = []*Word{allArguments}
	}
	return node
}

func (m *masker) caseClause(c *syntax.CaseClause) *Case {
	node := &Case{Word: m.wordAt(c.Word.Pos())}
	for _, item := range c.Items {
		node.Items = append(node.Items, CaseItem{m.words(item.Patterns), m.statements(item.Stmts), item.Op.String()})
	}
	return node
}
