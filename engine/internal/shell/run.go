package shell

import (
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/vars"
)

// A flow is a jump that is under way.
type flow uint8

const (
	proceed flow = iota
	breaking
	continuing
	returning
)

// list runs statements. With last, the shell ends after them, so the final
// command may take over its process.
func (sh *shell) list(list parse.List, last bool) {
	for i, s := range list {
		if sh.flow != proceed || sh.opts[optNoExec] {
			return
		}
		if s.Background {
			sh.background(s)
		} else {
			sh.statement(s, last && i == len(list)-1)
		}
	}
}

func (sh *shell) statement(s *parse.Statement, last bool) {
	final := len(s.Pipelines) - 1
	for i, p := range s.Pipelines {
		switch {
		case sh.flow != proceed:
			return
		case i > 0 && p.AfterOr == (sh.status == 0):
		case i == final:
			sh.pipeline(p, last)
		default:
			sh.errExitIgnored++
			sh.pipeline(p, false)
			sh.errExitIgnored--
		}
	}
}

func (sh *shell) pipeline(p *parse.Pipeline, last bool) {
	if p.Timed {
		defer sh.startTimer(p.PosixTime)()
	}
	// Bash ignores errors under ! only if errexit was on when it got there.
	ignored := p.Negated && (sh.opts[optErrExit] || sh.traps != nil)
	if ignored {
		sh.errExitIgnored++
	}
	trapped := sh.hasTrap(trapErr)
	counts := true
	if len(p.Commands) == 1 {
		counts = sh.command(p.Commands[0], last && !p.Negated && !p.Timed)
		if counts && sh.flow == proceed || len(sh.pipeStatus) == 0 {
			sh.pipeStatus = append(sh.pipeStatus[:0], sh.status)
		}
	} else {
		sh.runStages(p.Commands)
	}
	if ignored {
		sh.errExitIgnored--
	}
	switch {
	case sh.flow == returning:
	case p.Negated:
		sh.status = statusOf(sh.status != 0)
	case counts && sh.status != 0 && sh.errExitIgnored == 0:
		sh.failed(p.Commands[len(p.Commands)-1].Line, trapped)
	}
	sh.handleSignals()
}

// failed runs the ERR trap and applies errexit.
func (sh *shell) failed(line int, trapped bool) {
	if trapped {
		sh.line = line
		sh.runTrap(trapErr)
	}
	if sh.opts[optErrExit] && sh.flow != returning {
		sh.exit(sh.status)
	}
}

// command runs cmd, and reports whether its status is its own rather than that
// of a command inside it, which errexit has dealt with.
func (sh *shell) command(cmd *parse.Command, last bool) (counts bool) {
	sh.poll()
	sh.descend()
	sh.line = cmd.Line
	mark, substitutions := sh.scratch, len(sh.substitutions)
	if simple, ok := cmd.Body.(*parse.Simple); ok {
		sh.simple(cmd, simple, last)
		counts = true
	} else if len(cmd.Redirects) > 0 {
		counts = sh.redirectedCompound(cmd)
	} else {
		counts = sh.compound(cmd)
	}
	for _, fd := range sh.substitutions[substitutions:] {
		sh.proc.SetFile(fd, nil)
	}
	sh.substitutions = sh.substitutions[:substitutions]
	sh.release(mark)
	sh.ascend()
	return counts
}

func (sh *shell) redirectedCompound(cmd *parse.Command) bool {
	saved := redirections{stdinRedirected: sh.stdinRedirected}
	defer sh.restore(&saved)
	redirect := sh.redirect
	if _, ok := cmd.Body.(*parse.Subshell); ok {
		redirect = sh.redirectForChild
	}
	if !redirect(cmd.Redirects, &saved) {
		return true
	}
	sh.stdinRedirected = sh.stdinRedirected || slices.ContainsFunc(saved.files, func(f savedFile) bool { return f.fd == 0 })
	return sh.compound(cmd)
}

func (sh *shell) compound(cmd *parse.Command) (counts bool) {
	switch c := cmd.Body.(type) {
	case *parse.Group:
		sh.list(c.Body, false)
	case *parse.Subshell:
		sh.runSubshell(cmd, c)
		return true
	case *parse.If:
		sh.runIf(c)
	case *parse.While:
		sh.runWhile(c)
	case *parse.For:
		sh.runFor(cmd, c)
	case *parse.ArithFor:
		sh.runArithFor(cmd, c)
	case *parse.Case:
		sh.runCase(cmd, c)
	case *parse.Function:
		sh.status = sh.defineFunction(c, cmd.Line)
	case *parse.Coproc:
		sh.runCoproc(c)
	case *parse.ArithCommand:
		if sh.announce(cmd) {
			n, ok := sh.arithCommand(c.Expr)
			sh.status = statusOf(ok && n != 0)
		}
		return true
	case *parse.Test:
		if sh.announce(cmd) {
			sh.status = sh.test(c, false)
		}
		return true
	}
	return false
}

// announce makes cmd the current command, and reports whether the DEBUG trap lets it run.
func (sh *shell) announce(cmd *parse.Command) bool {
	if sh.line = cmd.Line; sh.inTrap == 0 {
		sh.current = cmd
	}
	return !sh.hasTrap(trapDebug) || (sh.runTrap(trapDebug) == 0 || !sh.opts[optExtDebug]) && sh.flow == proceed
}

func (sh *shell) arithCommand(expr *parse.Word) (int64, bool) {
	mark := sh.scratch
	text := sh.arithmeticText(expr)
	if sh.opts[optXTrace] {
		sh.traceText("(( " + text + " ))")
	}
	n, err := sh.evaluate(text)
	if err != nil {
		sh.arithmeticFailed("((", err)
	}
	sh.release(mark)
	return n, err == nil
}

func (sh *shell) arithmeticFailed(command string, err error) {
	sh.checkDepth(err)
	if _, ok := err.(readonlyError); ok {
		sh.errorf("%v", err)
	} else {
		sh.errorf("%s: %v", command, err)
	}
}

func (sh *shell) condition(list parse.List) bool {
	sh.errExitIgnored++
	sh.list(list, false)
	sh.errExitIgnored--
	return sh.status == 0
}

func (sh *shell) runIf(c *parse.If) {
	for _, branch := range c.Branches {
		if holds := sh.condition(branch.Cond); holds || sh.flow != proceed {
			sh.list(branch.Body, false)
			return
		}
	}
	if c.Else == nil {
		sh.status = 0
	}
	sh.list(c.Else, false)
}

// loopEnds settles a break or continue, and reports whether the loop is to end.
func (sh *shell) loopEnds() bool {
	switch sh.flow {
	case proceed:
		return sh.opts[optNoExec]
	case returning:
		return true
	}
	if sh.flowLeft--; sh.flowLeft > 0 {
		return true
	}
	ends := sh.flow == breaking
	sh.flow = proceed
	return ends
}

func (sh *shell) runWhile(c *parse.While) {
	status := 0
	for sh.loops++; ; {
		holds := sh.condition(c.Cond) != c.Until
		if sh.flow == proceed && !holds {
			sh.status = status
			break
		}
		sh.list(c.Body, false)
		if status = sh.status; sh.loopEnds() {
			break
		}
	}
	sh.loops--
}

func (sh *shell) runFor(cmd *parse.Command, c *parse.For) {
	if !parse.IsName(c.Name) {
		sh.errorf("%v", identifierError(c.Name))
		sh.status = 1
		return
	}
	items := sh.fields(c.Items)
	if len(items) == 0 {
		sh.status = 0
		return
	}
	sh.loops++
	if c.Select {
		sh.runSelect(cmd, c, items)
	}
	for i := 0; i < len(items) && !c.Select; i++ {
		if sh.traceHead(cmd); !sh.announce(cmd) {
			continue
		}
		if !sh.setLoopVariable(c.Name, items[i]) {
			break
		}
		if sh.list(c.Body, false); sh.loopEnds() {
			break
		}
	}
	sh.loops--
}

// setLoopVariable assigns to name, or points it elsewhere if it is a nameref.
func (sh *shell) setLoopVariable(name, value string) bool {
	ok := sh.check(sh.assign(named(name), value, false))
	if !ok {
		sh.status = 1
	}
	return ok
}

func (sh *shell) runArithFor(cmd *parse.Command, c *parse.ArithFor) {
	status, ok := 0, true
	holds := func(expr *parse.Word) bool {
		if expr.Text == "" {
			expr = &parse.Word{Text: "1", Plain: true}
		}
		sh.poll()
		if sh.line = cmd.Line; sh.traps != nil {
			sh.announce(&parse.Command{Body: &parse.ArithCommand{Expr: expr}, Line: cmd.Line})
		}
		var n int64
		n, ok = sh.arithCommand(expr)
		return n != 0
	}
	sh.loops++
	for holds(c.Init); ok && holds(c.Cond); holds(c.Step) {
		sh.list(c.Body, false)
		if status = sh.status; sh.loopEnds() {
			break
		}
	}
	sh.loops--
	if sh.status = status; !ok {
		sh.status = 1
	}
}

func (sh *shell) runCase(cmd *parse.Command, c *parse.Case) {
	if sh.traceHead(cmd); !sh.announce(cmd) {
		return
	}
	subject := sh.text(c.Word)
	status, fallen := 0, false
	for _, item := range c.Items {
		if !fallen && !slices.ContainsFunc(item.Patterns, func(w *parse.Word) bool { return sh.matches(subject, w, sh.opts[optExtGlob]) }) {
			continue
		}
		if sh.list(item.Body, false); len(item.Body) > 0 {
			status = sh.status
		}
		if fallen = item.End == ";&"; item.End == ";;" || sh.flow != proceed {
			break
		}
	}
	sh.status = status
}

func (sh *shell) matches(subject string, w *parse.Word, extended bool) bool {
	if w.Plain && !sh.opts[optNoCaseMatch] {
		return subject == w.Text
	}
	return sh.matchesPattern(subject, sh.patternText(w), extended)
}

func (sh *shell) matchesPattern(subject, source string, extended bool) bool {
	if !strings.ContainsAny(source, `*?[(\`) && !sh.opts[optNoCaseMatch] {
		return subject == source
	}
	return sh.pattern(source, extended, sh.opts[optNoCaseMatch]).Match(subject)
}

// isExported reports whether programs see the variable.
func (sh *shell) isExported(name string) bool { return sh.vars.Get(name).Has(vars.Exported) }
