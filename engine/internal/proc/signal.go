package proc

import (
	"math/bits"
	"slices"
	"strconv"

	"github.com/leash/leash/internal/errno"
)

// Signal is a signal's number on Linux, from 1 to 64.
type Signal int

// The signals that this package or its users treat specially.
const (
	SIGHUP   Signal = 1
	SIGINT   Signal = 2
	SIGKILL  Signal = 9
	SIGPIPE  Signal = 13
	SIGTERM  Signal = 15
	SIGCHLD  Signal = 17
	SIGCONT  Signal = 18
	SIGSTOP  Signal = 19
	SIGTSTP  Signal = 20
	SIGTTIN  Signal = 21
	SIGTTOU  Signal = 22
	SIGURG   Signal = 23
	SIGWINCH Signal = 28
)

type signalSet uint64

func (s Signal) bit() signalSet { return 1 << (s - 1) }

// Killed is the error of a process that a signal ended.
type Killed struct{ Signal Signal }

func (k *Killed) Error() string { return "killed by signal " + strconv.Itoa(int(k.Signal)) }

// Disposition is what a process does on a signal.
type Disposition int

// A caught signal waits for [Process.TakeSignal]. An ignored one stays ignored in children.
const (
	Default Disposition = iota
	Ignore
	Catch
)

// SetDisposition sets what a signal does. SIGKILL always kills.
func (p *Process) SetDisposition(s Signal, d Disposition) {
	if s == SIGKILL {
		return
	}
	p.signalMu.Lock()
	defer p.signalMu.Unlock()
	p.ignored &^= s.bit()
	p.caught &^= s.bit()
	switch d {
	case Ignore:
		p.ignored |= s.bit()
	case Catch:
		p.caught |= s.bit()
	}
}

// Ignores reports whether the process ignores a signal.
func (p *Process) Ignores(s Signal) bool { return p.ignored&s.bit() != 0 }

// Signal delivers a signal, or does nothing for 0. Suspending a process is ENOTSUP.
func (p *Process) Signal(s Signal) error {
	if s < 0 || s > 64 {
		return errno.EINVAL
	}
	p.signalMu.Lock()
	defer p.signalMu.Unlock()
	switch {
	case s == 0 || p.ignored&s.bit() != 0:
	case p.caught&s.bit() != 0:
		p.pending.Or(uint64(s.bit()))
		select {
		case p.signaled <- struct{}{}:
		default:
		}
	case s >= SIGSTOP && s <= SIGTTOU:
		return errno.ENOTSUP
	case s != SIGCHLD && s != SIGCONT && s != SIGURG && s != SIGWINCH:
		p.stop(&Killed{s})
	}
	return nil
}

// SignalTree delivers a signal to the process and to all that descend from it.
func (p *Process) SignalTree(s Signal) error {
	err := p.Signal(s)
	for _, other := range p.system.running() {
		if slices.Contains(other.ancestors, p.PID) {
			err = other.Signal(s)
		}
	}
	return err
}

// TakeSignal returns a caught signal that is waiting, or 0. It is cheap enough to call after each command.
func (p *Process) TakeSignal() Signal {
	pending := p.pending.Load()
	if pending == 0 {
		return 0
	}
	s := Signal(bits.TrailingZeros64(pending) + 1)
	p.pending.And(^uint64(s.bit()))
	return s
}

// Signaled receives when a caught signal may be waiting, to interrupt a wait.
func (p *Process) Signaled() <-chan struct{} { return p.signaled }

// Find returns the running process of this script that has an id, or nil.
func (p *Process) Find(pid int) *Process {
	p.system.mu.Lock()
	defer p.system.mu.Unlock()
	return p.system.processes[pid]
}
