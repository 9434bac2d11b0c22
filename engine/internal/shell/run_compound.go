package shell

import (
	"slices"

	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
)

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
		return sh.opts[option.NoExec]
	case returning:
		return true
	}
	sh.flowLeft--
	if sh.flowLeft > 0 {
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
		status = sh.status
		if sh.loopEnds() {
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
		sh.traceHead(cmd)
		if !sh.announce(cmd) {
			continue
		}
		assigned := sh.setLoopVariable(c.Name, items[i])
		if !assigned {
			break
		}
		sh.list(c.Body, false)
		if sh.loopEnds() {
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
		sh.line = cmd.Line
		if sh.traps != nil {
			sh.announce(&parse.Command{Body: &parse.ArithCommand{Expr: expr}, Line: cmd.Line})
		}
		var n int64
		n, ok = sh.arithCommand(expr)
		return n != 0
	}
	sh.loops++
	for holds(c.Init); ok && holds(c.Cond); holds(c.Step) {
		sh.list(c.Body, false)
		status = sh.status
		if sh.loopEnds() {
			break
		}
	}
	sh.loops--
	sh.status = status
	if !ok {
		sh.status = 1
	}
}

func (sh *shell) runCase(cmd *parse.Command, c *parse.Case) {
	sh.traceHead(cmd)
	if !sh.announce(cmd) {
		return
	}
	subject := sh.text(c.Word)
	status, fallen := 0, false
	for _, item := range c.Items {
		if !fallen && !slices.ContainsFunc(item.Patterns, func(w *parse.Word) bool { return sh.matches(subject, w, sh.opts[option.ExtGlob]) }) {
			continue
		}
		sh.list(item.Body, false)
		if len(item.Body) > 0 {
			status = sh.status
		}
		fallen = item.End == ";&"
		if item.End == ";;" || sh.flow != proceed {
			break
		}
	}
	sh.status = status
}

func (sh *shell) matches(subject string, w *parse.Word, extended bool) bool {
	if w.Plain && !sh.opts[option.NoCaseMatch] {
		return subject == w.Text
	}
	return sh.matchesPattern(subject, sh.patternText(w), extended)
}
