package parse

import (
	"strconv"
	"strings"
)

// maxIndent keeps the output in proportion to the source.
const maxIndent = 30

// A printer lays commands out as bash's declare -f does.
type printer struct {
	strings.Builder
	indent   int
	oneLine  bool // statements are joined by "; ", as outside a function
	heredocs []*Redirect
}

// FormatFunction returns a function's definition as declare -f prints it.
func FormatFunction(name string, body *Command) string {
	var p printer
	p.function(name, body)
	p.flushHeredocs()
	return strings.TrimSuffix(p.String(), "\n")
}

// FormatStatement returns s as jobs shows it.
func FormatStatement(s *Statement) string {
	p := printer{oneLine: true}
	p.statement(s)
	return p.String()
}

// FormatCommand returns cmd as BASH_COMMAND shows it: only the head of a loop or a case.
func FormatCommand(cmd *Command) string {
	p := printer{oneLine: true}
	if !p.head(cmd.Body) {
		p.command(cmd)
	}
	return p.String()
}

func (p *printer) write(texts ...string) {
	for _, text := range texts {
		p.WriteString(text)
	}
}

func (p *printer) newline() {
	p.flushHeredocs()
	p.write("\n", strings.Repeat("    ", min(p.indent, maxIndent)))
}

// flushHeredocs writes the pending bodies, and reports whether there were any.
func (p *printer) flushHeredocs() bool {
	if len(p.heredocs) == 0 {
		return false
	}
	p.write("\n")
	for _, r := range p.heredocs {
		delimiter, _ := r.Delimiter()
		p.write(r.Body.Text, delimiter, "\n")
	}
	p.heredocs = nil
	return true
}

func (p *printer) semicolon() {
	if text := p.String(); !p.flushHeredocs() && !strings.HasSuffix(text, " &") {
		p.write(";")
	}
}

func (p *printer) function(name string, body *Command) {
	p.write(name, " () ")
	p.newline()
	group, ok := body.Body.(*Group)
	redirects := body.Redirects
	if !ok {
		group, redirects = &Group{List{{Pipelines: []*Pipeline{{Commands: []*Command{body}}}}}}, nil
	}
	outer := p.oneLine
	p.oneLine = false
	p.group(group)
	p.oneLine = outer
	p.redirects(redirects, " ")
}

func (p *printer) group(g *Group) {
	p.write("{ ")
	if p.oneLine {
		p.list(g.Body)
		p.semicolon()
		p.write(" }")
		return
	}
	p.block(g.Body, false)
	p.write("}")
}

// block writes an indented list and starts the line after it.
func (p *printer) block(list List, semicolon bool) {
	p.indent++
	p.newline()
	p.list(list)
	if semicolon {
		p.semicolon()
	}
	p.indent--
	p.newline()
}

func (p *printer) list(list List) {
	for i, s := range list {
		p.statement(s)
		if s.Background {
			p.write(" &")
		}
		if i == len(list)-1 {
			break
		}
		p.semicolon()
		if s.Background || p.oneLine {
			p.write(" ")
		} else {
			p.newline()
		}
	}
}

func (p *printer) statement(s *Statement) {
	for i, pipeline := range s.Pipelines {
		if pipeline.AfterOr {
			p.connect("||")
		} else if i > 0 {
			p.connect("&&")
		}
		if pipeline.Timed {
			p.write("time ")
		}
		if pipeline.PosixTime {
			p.write("-p ")
		}
		if pipeline.Negated {
			p.write("! ")
		}
		for j, cmd := range pipeline.Commands {
			if j > 0 {
				p.connect("|")
			}
			p.command(cmd)
		}
	}
}

func (p *printer) connect(op string) {
	p.write(" ", op)
	if p.flushHeredocs() {
		p.write(" ")
	}
	p.write(" ")
}

func joinWords(words []*Word, separator string) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.Text
	}
	return strings.Join(texts, separator)
}

func orOne(expr *Word) string {
	if expr.Text == "" {
		return "1"
	}
	return expr.Text
}

func (p *printer) head(node Node) bool {
	switch c := node.(type) {
	case *For:
		keyword := "for "
		if c.Select {
			keyword = "select "
		}
		p.write(keyword, c.Name, " in ", joinWords(c.Items, " "))
	case *ArithFor:
		p.write("for ((", orOne(c.Init), "; ", orOne(c.Cond), "; ", orOne(c.Step), "))")
	case *Case:
		p.write("case ", c.Word.Text, " in ")
	default:
		return false
	}
	return true
}

func (p *printer) command(cmd *Command) {
	separator := " "
	p.head(cmd.Body)
	switch c := cmd.Body.(type) {
	case *Simple:
		words := append(append([]*Word{}, c.Assigns...), c.Words...)
		p.write(joinWords(words, " "))
		if len(words) == 0 {
			separator = ""
		}
	case *Group:
		p.group(c)
	case *Subshell:
		p.write("( ")
		p.list(c.Body)
		p.flushHeredocs()
		p.write(" )")
	case *If:
		p.ifClause(c.Branches, c.Else)
	case *While:
		p.while(c)
	case *For:
		p.write(";")
		p.newline()
		p.loopBody(c.Body)
	case *ArithFor:
		p.newline()
		p.loopBody(c.Body)
	case *Case:
		p.caseItems(c.Items)
	case *Function:
		p.write("function ")
		p.function(c.Name.Text, c.Body)
	case *ArithCommand:
		p.write("((", c.Expr.Text, "))")
	case *Test:
		p.write("[[ ")
		p.test(c)
		p.write(" ]]")
	case *Coproc:
		p.write("coproc ", c.Name, " ")
		p.command(c.Body)
	}
	p.redirects(cmd.Redirects, separator)
}

func (p *printer) while(c *While) {
	if c.Until {
		p.write("until ")
	} else {
		p.write("while ")
	}
	p.list(c.Cond)
	p.semicolon()
	p.write(" ")
	p.loopBody(c.Body)
}

func (p *printer) loopBody(body List) {
	p.write("do")
	p.block(body, true)
	p.write("done")
}

// ifClause writes each elif as an if inside an else, as bash does.
func (p *printer) ifClause(branches []Branch, otherwise List) {
	nested := 0
	for i, branch := range branches {
		if i > 0 {
			p.write("else")
			p.indent++
			nested++
			p.newline()
		}
		p.write("if ")
		p.list(branch.Cond)
		p.semicolon()
		p.write(" then")
		p.block(branch.Body, true)
	}
	if otherwise != nil {
		p.write("else")
		p.block(otherwise, true)
	}
	for p.write("fi"); nested > 0; nested-- {
		p.write(";")
		p.indent--
		p.newline()
		p.write("fi")
	}
}

func (p *printer) caseItems(items []CaseItem) {
	p.indent++
	for _, item := range items {
		p.newline()
		p.write(joinWords(item.Patterns, " | "), ")")
		if len(item.Body) == 0 {
			p.write("\n")
			p.newline()
		} else {
			p.block(item.Body, false)
		}
		p.write(item.End)
	}
	p.indent--
	p.newline()
	p.write("esac")
}

func (p *printer) test(t *Test) {
	switch {
	case t.Op == "(":
		p.write("( ")
		p.test(t.Terms[0])
		p.write(" )")
	case t.Op == "!":
		p.write("! ")
		p.test(t.Terms[0])
	case t.Terms != nil:
		for i, term := range t.Terms {
			if i > 0 {
				p.write(" ", t.Op, " ")
			}
			p.test(term)
		}
	case t.Y == nil:
		p.write(t.Op, " ", t.X.Text)
	default:
		p.write(t.X.Text, " ", t.Op, " ", t.Y.Text)
	}
}

// Descriptor returns the descriptor that r changes, if it has no Var.
func (r *Redirect) Descriptor() int {
	switch {
	case r.FD >= 0:
		return r.FD
	case r.Op[0] == '<':
		return 0
	}
	return 1
}

func (p *printer) redirects(redirects []*Redirect, separator string) {
	for _, r := range redirects {
		p.write(separator)
		separator = " "
		duplicates := r.Op == ">&" || r.Op == "<&"
		implied := (&Redirect{Op: r.Op, FD: -1}).Descriptor()
		numeric := digitsLength(r.Target.Text) == len(r.Target.Text) || r.Target.Text == "-"
		if r.Var != "" {
			p.write("{", r.Var, "}")
		} else if r.Descriptor() != implied || (duplicates && numeric) {
			p.write(strconv.Itoa(r.Descriptor()))
		}
		switch p.write(r.Op); {
		case r.Body != nil:
			p.heredocs = append(p.heredocs, r)
			if delimiter, quoted := r.Delimiter(); quoted {
				p.write("'", delimiter, "'")
				continue
			}
		case !duplicates:
			p.write(" ")
		}
		p.write(r.Target.Text)
	}
}
