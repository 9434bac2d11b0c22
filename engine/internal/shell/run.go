package shell

import (
	"slices"

	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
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
		if sh.flow != proceed || sh.opts[option.NoExec] {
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
	if p.Timed && isRedirectedSubshell(p) {
		sh.timed = p // bash times that from inside, so the report obeys the redirections
	} else if p.Timed {
		defer sh.startTimer(p.PosixTime)()
	}
	// Bash ignores errors under ! only if errexit was on when it got there.
	ignored := p.Negated && (sh.opts[option.ErrExit] || sh.traps != nil)
	if ignored {
		sh.errExitIgnored++
	}
	trapped := sh.hasTrap(trapErr)
	counts := true
	if len(p.Commands) == 1 {
		counts = sh.command(p.Commands[0], last && !p.Negated && !p.Timed)
		if (counts && sh.flow == proceed) || len(sh.pipeStatus) == 0 {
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

func isRedirectedSubshell(p *parse.Pipeline) bool {
	if len(p.Commands) != 1 {
		return false
	}
	_, isSubshell := p.Commands[0].Body.(*parse.Subshell)
	return isSubshell && len(p.Commands[0].Redirects) > 0
}

// failed runs the ERR trap and applies errexit.
func (sh *shell) failed(line int, trapped bool) {
	if trapped {
		sh.handleSignals()
		sh.line = line
		sh.runTrap(trapErr)
	}
	if sh.opts[option.ErrExit] && sh.flow != returning {
		sh.exitOnError()
	}
}

// command runs cmd, and reports whether its status is its own rather than that
// of a command inside it, which errexit has dealt with.
func (sh *shell) command(cmd *parse.Command, last bool) (counts bool) {
	sh.poll()
	sh.descend()
	sh.line = cmd.Line
	mark, substitutions := sh.memory.Mark(), len(sh.substitutions)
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
	sh.memory.Release(mark)
	sh.ascend()
	return counts
}

func (sh *shell) redirectedCompound(cmd *parse.Command) bool {
	saved := redirections{stdinRedirected: sh.stdinRedirected}
	defer sh.restore(&saved)
	redirect, timed := sh.redirect, sh.timed
	sh.timed = nil
	if _, ok := cmd.Body.(*parse.Subshell); ok {
		redirect = sh.redirectForChild
	}
	if !redirect(cmd.Redirects, &saved) {
		return true
	}
	if timed != nil {
		defer sh.startTimer(timed.PosixTime)()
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
	sh.line = cmd.Line
	if sh.inTrap == 0 {
		sh.current = cmd
	}
	return !sh.hasTrap(trapDebug) || ((sh.runTrap(trapDebug) == 0 || !sh.opts[option.ExtDebug]) && sh.flow == proceed)
}
