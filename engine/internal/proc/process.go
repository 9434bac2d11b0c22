package proc

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/leash/leash/vfs"
)

// Process is a shell, a subshell or a command.
type Process struct {
	PID    int
	Umask  fs.FileMode
	Limits Limits
	// Nesting is inherited, for the shell to count its depth across bash -c and xargs.
	Nesting int
	// NotStarted is set by the gate when it finds no program to run, or refuses it.
	NotStarted bool

	system  *System
	fs      *vfs.FS // a view that stops with the process
	named   operands
	title   atomic.Pointer[Title]
	started time.Time
	dir     workDir
	// ancestors holds ids rather than pointers, so that a chain of ended parents is not kept alive.
	ancestors []int
	files     []*File
	ctx       context.Context
	stop      context.CancelCauseFunc
	lingers   atomic.Bool

	signalMu        sync.Mutex
	ignored, caught signalSet
	pending         atomic.Uint64
	signaled        chan struct{}

	done   chan struct{}
	status int
	killer Signal
}

// FS returns the sandbox's filesystem, whose long operations stop with the process. Prefer the process's own path methods.
func (p *Process) FS() *vfs.FS { return p.fs }

// Gate returns the validator chain.
func (p *Process) Gate() Gate { return p.system.config.Gate }

// Memory returns the script's memory budget.
func (p *Process) Memory() *Budget { return &p.system.memory }

// MaxBackgroundJobs returns how many jobs a shell may have running at once.
func (p *Process) MaxBackgroundJobs() int { return p.system.config.MaxBackgroundJobs }

// ParentPID returns the id of the process that forked this one.
func (p *Process) ParentPID() int {
	if len(p.ancestors) == 0 {
		return 1
	}
	return p.ancestors[len(p.ancestors)-1]
}

// Context ends when the process is killed or the script is stopped.
func (p *Process) Context() context.Context { return p.ctx }

// Err is nil while the process may go on. After that it is a [*Killed], or why
// the script was stopped; return from the process's function without a message.
func (p *Process) Err() error {
	if p.ctx.Err() != nil {
		return context.Cause(p.ctx)
	}
	// The script's end reaches its processes one by one, and none may act on seeing another go first.
	if p.system.ctx.Err() != nil {
		return p.system.Err()
	}
	return nil
}

// Abort stops the whole script. A [*LimitError] gives status 137, and the engine prints it.
func (p *Process) Abort(cause error) { p.system.abort(cause) }

// Fork returns a child with copies of the directory, umask, descriptors and
// ignored signals. It must be given to Run or Start. If Fork fails, [Process.Err] is set.
func (p *Process) Fork() (*Process, error) {
	if err := p.Err(); err != nil {
		return nil, err
	}
	limit := p.system.config.MaxProcesses
	recent := p.ancestors[max(0, len(p.ancestors)-limit):]
	child := &Process{
		dir: p.dir, Umask: p.Umask, Limits: p.Limits, Nesting: p.Nesting, ignored: p.ignored,
		ancestors: append(slices.Clip(recent), p.PID),
	}
	child.title.Store(p.title.Load())
	if !p.system.add(child) {
		p.Abort(&LimitError{fmt.Sprintf("too many processes: the limit is %d at once (execution.max_processes)", limit)})
		return nil, p.Err()
	}
	child.dir.handle.Retain()
	child.files = slices.Clone(p.files)
	for _, f := range child.files {
		if f != nil {
			f.Retain()
		}
	}
	return child, nil
}

// Start is Run in a new goroutine.
func (p *Process) Start(main func(*Process) int) { go p.Run(main) }

// Run calls main, closes the process's descriptors and returns its status:
// main's, or 128+N if signal N killed it. A panic stops the script, not the host.
func (p *Process) Run(main func(*Process) int) (status int) {
	defer func() {
		if r := recover(); r != nil {
			LogPanic(r)
			p.Abort(fmt.Errorf("internal error: %v", r))
		}
		status = p.finish(status)
	}()
	return main(p) & 0xff
}

// Outcome returns the status that the process would end with if its function returned status now.
func (p *Process) Outcome(status int) int {
	if killer := p.killedBy(); killer != 0 {
		return StatusKilled + int(killer)
	}
	return status
}

func (p *Process) killedBy() Signal {
	err := p.Err()
	if killed, ok := errors.AsType[*Killed](err); ok {
		return killed.Signal
	} else if err != nil {
		return SIGKILL
	}
	return 0
}

func (p *Process) finish(status int) int {
	p.killer = p.killedBy()
	if p.killer != 0 {
		status = StatusKilled + int(p.killer)
	}
	p.status = status
	for _, f := range p.files {
		f.Release()
	}
	p.files = nil
	p.dir.handle.Release()
	p.stop(context.Canceled)
	p.system.remove(p)
	close(p.done)
	return status
}

// Linger marks a process substitution, which may finish its input after the script has ended.
func (p *Process) Linger() { p.lingers.Store(true) }

// Done is closed once the process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Status waits for the process and returns its status, and the signal that killed it or 0.
func (p *Process) Status() (status int, killer Signal) {
	<-p.done
	return p.status, p.killer
}

// Sleep pauses the process, unless it is stopped first.
func (p *Process) Sleep(d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-p.ctx.Done():
	}
	return p.Err()
}
