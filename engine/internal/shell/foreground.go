package shell

import "github.com/leash/leash/engine/internal/proc"

// await waits for a process in the foreground, where traps wait too.
func (sh *shell) await(child *proc.Process) int {
	var status [1]int
	sh.awaitAll([]*proc.Process{child}, status[:], true)
	return status[0]
}

// awaitQuietly is await for a command substitution, whose death by a signal bash does not report.
func (sh *shell) awaitQuietly(child *proc.Process) int {
	var status [1]int
	sh.awaitAll([]*proc.Process{child}, status[:], false)
	return status[0]
}

// awaitAll is await for the stages of a pipeline. Meanwhile an interrupt is theirs to deal
// with: as in bash, it ends the shell only if it has ended one of them too.
func (sh *shell) awaitAll(children []*proc.Process, statuses []int, reportSignals bool) {
	holdsInterrupt := !sh.hasTrap(proc.SIGINT) && !sh.proc.Ignores(proc.SIGINT)
	if holdsInterrupt {
		sh.proc.SetDisposition(proc.SIGINT, proc.Catch)
		sh.awaiting = true
		defer sh.releaseInterrupt()
	}
	childInterrupted := false
	for i, child := range children {
		sh.untilDone(child)
		status, killer := child.Status()
		statuses[i], childInterrupted = status, childInterrupted || killer == proc.SIGINT
		sh.poll()
		if !reportSignals {
			killer = 0
		}
		sh.childEnded(child, killer)
	}
	if !childInterrupted {
		return
	}
	sh.collectSignals()
	if sh.interrupted {
		sh.dieOf(proc.SIGINT)
	}
}

func (sh *shell) releaseInterrupt() {
	sh.updateDisposition(proc.SIGINT)
	defer func() { sh.awaiting, sh.interrupted = false, false }()
	if sh.dying == 0 {
		sh.collectSignals() // one that has just come must not be taken for a later one
	}
}

func (sh *shell) untilDone(child *proc.Process) {
	for {
		select {
		case <-child.Done():
			return
		case <-sh.proc.Context().Done():
			panic(exitShell)
		case <-sh.proc.Signaled():
			sh.collectSignals()
		}
	}
}

// childEnded tells the CHLD trap, and the user if a signal ended the child.
func (sh *shell) childEnded(child *proc.Process, killer proc.Signal) {
	if sh.hasTrap(proc.SIGCHLD) && !sh.running[proc.SIGCHLD] {
		sh.runTrap(proc.SIGCHLD)
	}
	switch killer {
	case 0, proc.SIGINT, proc.SIGPIPE:
	case proc.SIGTERM:
		sh.proc.Warn(signalDescription(killer))
	default:
		sh.errorf("%5d %s", child.PID, signalDescription(killer))
	}
}
