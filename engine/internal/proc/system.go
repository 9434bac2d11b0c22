// Package proc is the small operating system of one script: processes,
// signals, open files, pipes and a memory budget. The shell and the WASI host
// both run on it, so they share one kind of descriptor.
//
// A Process belongs to the goroutine that runs it. Others may only signal it,
// wait for it and read its ids. Errors are those of package errno, possibly
// wrapped, or else the process's own [Process.Err].
package proc

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/leash/leash/vfs"
)

// Statuses that leash gives a meaning to.
const (
	StatusTimeout  = 124
	StatusRefused  = 126
	StatusNotFound = 127
	StatusKilled   = 128 // plus the number of the signal
	StatusLimit    = 137
)

// RootPID is the virtual process id of every script's shell.
const RootPID = 100

// Config describes a system.
type Config struct {
	FS                *vfs.FS
	Gate              Gate
	MaxMemory         int64
	ReserveMemory     func(bytes int64) bool // if set, it has to grant the memory too, and gets it back at Shutdown
	MaxProcesses      int
	MaxBackgroundJobs int // running at once; the shell enforces it
}

// System holds the processes of one script.
type System struct {
	config Config
	memory Budget
	ctx    context.Context
	abort  context.CancelCauseFunc

	mu        sync.Mutex
	processes map[int]*Process
	lastPID   int
	stderr    *File // the caller's

	locks lockTable

	// namedMu is taken before a pipe's own lock.
	namedMu    sync.Mutex
	namedPipes map[uint64]*namedPipe // those that are open, by inode
}

// NewSystem returns a system whose processes all stop when ctx ends.
func NewSystem(ctx context.Context, config Config) *System {
	s := &System{config: config, processes: map[int]*Process{}, namedPipes: map[uint64]*namedPipe{}, lastPID: RootPID - 1}
	s.memory.limit, s.memory.reserve = config.MaxMemory, config.ReserveMemory
	s.ctx, s.abort = context.WithCancelCause(ctx)
	return s
}

// Root returns the first process. It takes over the three files.
func (s *System) Root(dir string, stdin, stdout, stderr *File) *Process {
	p := &Process{Umask: 0o022, Limits: startingLimits, files: []*File{stdin, stdout, stderr}}
	p.title.Store(&Title{"bash", []string{"bash"}, RootPID})
	s.stderr = stderr
	s.add(p)
	p.StartIn(dir)
	return p
}

// add gives p an id, and reports whether there was room for it.
func (s *System) add(p *Process) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.processes) >= max(1, s.config.MaxProcesses) {
		return false
	}
	s.lastPID++
	p.system, p.PID, p.done, p.started = s, s.lastPID, make(chan struct{}), time.Now()
	p.ctx, p.stop = context.WithCancelCause(s.ctx)
	p.fs = s.config.FS.WithContext(p.ctx)
	p.signaled = make(chan struct{}, 1)
	s.processes[p.PID] = p
	return true
}

func (s *System) remove(p *Process) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.processes, p.PID)
}

// running lists parents before their children, which is the order that a signal must reach them in.
func (s *System) running() []*Process {
	s.mu.Lock()
	defer s.mu.Unlock()
	list := make([]*Process, 0, len(s.processes))
	for _, p := range s.processes {
		list = append(list, p)
	}
	slices.SortFunc(list, func(a, b *Process) int { return a.PID - b.PID })
	return list
}

// Err returns why the whole script was stopped, or nil.
func (s *System) Err() error { return context.Cause(s.ctx) }

// lingerLimit bounds the wait for a process substitution that outlasts the script.
const lingerLimit = 2 * time.Second

// Shutdown ends what the script left running and waits for it. It returns
// whether there was any such process, and why the script was stopped, if it was.
func (s *System) Shutdown() (leftovers bool, cause error) {
	deadline := time.Now().Add(lingerLimit)
	for _, p := range s.running() {
		if p.lingers.Load() {
			select {
			case <-p.done:
			case <-s.ctx.Done():
			case <-time.After(time.Until(deadline)):
			}
		}
	}
	cause = s.Err()
	s.abort(&Killed{SIGKILL})
	for left := s.running(); len(left) > 0; left = s.running() {
		leftovers = true
		for _, p := range left {
			<-p.done
		}
	}
	s.memory.giveBack()
	return leftovers, cause
}
