package wasi

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/internal/errno"
)

const (
	// maxCommandLine is Linux's usual limit on arguments and environment together.
	maxCommandLine  = 2 << 20
	maxUnreaped     = 4096
	standardStreams = 3
	wordSize        = 4
	anyChild        = 1<<32 - 1
)

func (g *guest) pipe(endsAt word) error { return g.installPair(g.process.Pipe, endsAt) }

// strings reads a list in which each string ends with NUL.
func (g *guest) strings(address, length uint64) []string {
	list := strings.Split(string(g.bytes(address, length)), "\x00")
	return list[:len(list)-1]
}

// spawn starts a command through the gate, exactly as the shell does.
func (g *guest) spawn(argsAt, argsLen, envAt, envLen, dirAt, dirLen, streamsAt, pidAt word) error {
	if argsLen+envLen > maxCommandLine {
		return errno.E2BIG
	}
	cmd := proc.Command{Args: g.strings(argsAt, argsLen), Env: g.strings(envAt, envLen)}
	streams, result := g.bytes(streamsAt, standardStreams*wordSize), g.bytes(pidAt, wordSize)
	return g.launch(cmd, g.name(dirAt, dirLen), result, func(child *proc.Process) { g.handOver(child, streams) })
}

// exec runs a command through the gate in the guest's own process, so that the process's id and signals are the command's.
func (g *guest) exec(argsAt, argsLen, envAt, envLen, dirAt, dirLen, statusAt word) error {
	if argsLen+envLen > maxCommandLine {
		return errno.E2BIG
	}
	cmd := proc.Command{Args: g.strings(argsAt, argsLen), Env: g.strings(envAt, envLen)}
	result := g.bytes(statusAt, wordSize)
	if len(cmd.Args) == 0 {
		return errno.EINVAL
	}
	g.process.StartIn(g.name(dirAt, dirLen))
	le.PutUint32(result, uint32(g.process.Gate().Exec(g.process, cmd)))
	g.process.NotStarted = false // the guest's own program did start
	return nil
}

// handOver gives a child the guest's files that a list of numbers names, as its descriptors from 0 on.
func (g *guest) handOver(child *proc.Process, numbers []byte) {
	for fd := range len(numbers) / wordSize {
		child.SetFile(fd, g.file(word(le.Uint32(numbers[wordSize*fd:]))).Retain())
	}
}

// launch starts a child once it has been prepared, and stores its id in result.
func (g *guest) launch(cmd proc.Command, dir string, result []byte, prepare func(child *proc.Process)) error {
	switch {
	case len(cmd.Args) == 0:
		return errno.EINVAL
	case len(g.children) == maxUnreaped:
		return errno.EAGAIN
	}
	child, err := g.process.Fork()
	if err != nil {
		return err
	}
	child.StartIn(dir)
	prepare(child)
	if g.childEnded == nil {
		g.childEnded = make(chan struct{}, 1)
	}
	g.children = append(g.children, child)
	le.PutUint32(result, uint32(child.PID))
	go func(parent *proc.Process, ended chan<- struct{}) {
		child.Run(func(p *proc.Process) int { return p.Gate().Exec(p, cmd) })
		select {
		case ended <- struct{}{}:
		default:
		}
		if g.isPOSIX() {
			_ = parent.Signal(proc.SIGCHLD) // a valid signal cannot fail
		}
	}(g.process, g.childEnded)
	return nil
}

func hasEnded(p *proc.Process) bool {
	select {
	case <-p.Done():
		return true
	default:
		return false
	}
}

func (g *guest) wait(pid word, timeout int64, resultAt word) error {
	wanted := func(p *proc.Process) bool { return pid == anyChild || pid == uint64(p.PID) }
	if !slices.ContainsFunc(g.children, wanted) {
		return errno.ECHILD
	}
	isOver := func(p *proc.Process) bool { return wanted(p) && hasEnded(p) }
	var expired <-chan time.Time
	if limit := time.Duration(timeout); limit >= 0 {
		expired = time.After(limit)
	}
	err := g.interruptible(func(ctx context.Context) error {
		for !slices.ContainsFunc(g.children, isOver) {
			select {
			case <-g.childEnded:
			case <-expired:
				return errno.ETIMEDOUT
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	i := slices.IndexFunc(g.children, isOver)
	child := g.children[i]
	g.children = slices.Delete(g.children, i, i+1)
	status, killer := child.Status()
	var notStarted uint64
	if child.NotStarted {
		notStarted = 1
	}
	g.putWords(resultAt, uint64(child.PID)|uint64(status)<<32, uint64(killer)|notStarted<<32)
	return nil
}

func (g *guest) kill(pid, signal word) error {
	if signal == 0 && g.process.Find(int(pid)) != nil {
		return nil // signal 0 only asks whether a process of this script runs
	}
	for _, child := range g.children {
		if pid == uint64(child.PID) {
			return child.SignalTree(proc.Signal(signal))
		}
	}
	return errno.ESRCH
}

// ignoreSignal makes the process, and those it starts, ignore a signal that a broken pipe or a hang-up raises.
func (g *guest) ignoreSignal(number word) error {
	signal := proc.Signal(number)
	if signal != proc.SIGHUP && signal != proc.SIGPIPE {
		return errno.EINVAL
	}
	g.process.SetDisposition(signal, proc.Ignore)
	return nil
}

// delegate runs the same command, which has passed the gate, in another built-in module.
// That one may have no capability that the first lacks.
func (g *guest) delegate(nameAt, nameLen, statusAt word) error {
	name := g.name(nameAt, nameLen)
	for _, m := range g.module.host.modules {
		if m.Pooled && m.Name == name && m != g.module && g.module.Can.Has(m.Can) {
			g.put32(statusAt, uint32(m.Run(g.process, g.command)))
			return nil
		}
	}
	return errno.ENOENT
}
