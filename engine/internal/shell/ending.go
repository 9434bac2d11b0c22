package shell

import (
	"slices"

	"github.com/leash/leash/engine/internal/proc"
)

// What the EXIT trap sees depends on why the shell ends, as in bash:
//
//	a fatal error, or exit in a function   everything as it stands: the calls, their locals and their redirections
//	errexit                                the calls and their arguments, but no locals or redirections
//	a signal                               only the redirections

// ending is why and where a shell has begun to end.
type ending struct {
	// dying is the signal to end with, once the EXIT trap has run.
	dying proc.Signal
	// failedIn and failedWith are the calls and the arguments at the command that errexit stopped at.
	failedIn   []frame
	failedWith []string
	// contained counts the expansions under way whose fatal errors end only themselves.
	contained int
}

// live runs the body of a shell or subshell to its end, and returns its status.
func (sh *shell) live(body func()) int {
	defer sh.memory.Close()
	sh.catch(body)
	killer := sh.dying
	sh.dying = 0
	if sh.failedIn != nil {
		sh.frames, sh.args = sh.failedIn, sh.failedWith
	}
	if sh.proc.Err() == nil {
		sh.catch(sh.runExitTrap)
		sh.catch(sh.saveHistory)
	}
	if killer != 0 {
		sh.raise(killer)
	}
	return sh.status & 0xff
}

func (sh *shell) exit(status int) {
	sh.status = status
	panic(exitShell)
}

// exitInPlace runs the EXIT trap before anything is undone.
func (sh *shell) exitInPlace(status int) {
	sh.status = status
	if sh.contained == 0 {
		sh.runExitTrap()
	}
	panic(exitShell)
}

// exitOnError is errexit.
func (sh *shell) exitOnError() {
	sh.handleSignals()
	if sh.hasTrap(trapExit) {
		sh.failedIn, sh.failedWith = slices.Clone(sh.frames), sh.args
	}
	panic(exitShell)
}

// dieOf ends the shell by a signal that it has caught.
func (sh *shell) dieOf(s proc.Signal) {
	if sh.running[trapExit] {
		sh.raise(s)
	} else {
		sh.dying = s
	}
	panic(exitShell)
}

func (sh *shell) raise(s proc.Signal) {
	sh.proc.SetDisposition(s, proc.Default)
	_ = sh.proc.Signal(s) // a signal that was delivered once is valid
}

// contain is catch for an expansion that bash makes in another process, or whose errors it survives.
func (sh *shell) contain(f func()) unwind {
	sh.contained++
	left := sh.catch(f)
	sh.contained--
	if sh.dying != 0 {
		panic(exitShell)
	}
	return left
}

func (sh *shell) runExitTrap() {
	if sh.hasTrap(trapExit) && !sh.running[trapExit] {
		defer delete(sh.traps, trapExit)
		status := sh.status
		sh.errExitIgnored = 0
		ending := sh.catch(func() { sh.runTrap(trapExit) })
		if ending != exitShell {
			sh.status = status
		}
	}
}
