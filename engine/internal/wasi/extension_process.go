package wasi

import (
	"slices"
	"strings"
	"time"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/internal/errno"
)

const (
	// maxCommandLine is Linux's usual limit on arguments and environment together.
	maxCommandLine = 2 << 20
	maxUnreaped    = 4096
	anyChild       = 1<<32 - 1
)

func (g *guest) pipe(a []uint64) error {
	g.put64(a[0], 0) // a bad address must fail before there is anything to clean up
	r, w, err := g.process.Pipe()
	if err != nil {
		return err
	}
	if err := g.install(&descriptor{file: r}, a[0]); err != nil {
		w.Release()
		return err
	}
	return g.install(&descriptor{file: w}, a[0]+4)
}

// strings reads a list in which each string ends with NUL.
func (g *guest) strings(address, length uint64) []string {
	list := strings.Split(string(g.bytes(address, length)), "\x00")
	return list[:len(list)-1]
}

// spawn starts a command through the gate, exactly as the shell does.
func (g *guest) spawn(a []uint64) error {
	if a[1]+a[3] > maxCommandLine {
		return errno.E2BIG
	}
	cmd := proc.Command{Args: g.strings(a[0], a[1]), Env: g.strings(a[2], a[3])}
	streams, result := g.bytes(a[6], 12), g.bytes(a[7], 4)
	dir := g.name(a[4], a[5])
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
	for fd := range 3 {
		child.SetFile(fd, g.file(uint64(le.Uint32(streams[4*fd:]))).Retain())
	}
	if g.childEnded == nil {
		g.childEnded = make(chan struct{}, 1)
	}
	g.children = append(g.children, child)
	le.PutUint32(result, uint32(child.PID))
	go func(ended chan<- struct{}) {
		child.Run(func(p *proc.Process) int { return p.Gate().Exec(p, cmd) })
		select {
		case ended <- struct{}{}:
		default:
		}
	}(g.childEnded)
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

func (g *guest) wait(a []uint64) error {
	wanted := func(p *proc.Process) bool { return a[0] == anyChild || a[0] == uint64(p.PID) }
	if !slices.ContainsFunc(g.children, wanted) {
		return errno.ECHILD
	}
	var expired <-chan time.Time
	if limit := time.Duration(a[1]); limit >= 0 {
		expired = time.After(limit)
	}
	for {
		if i := slices.IndexFunc(g.children, func(p *proc.Process) bool { return wanted(p) && hasEnded(p) }); i >= 0 {
			child := g.children[i]
			g.children = slices.Delete(g.children, i, i+1)
			status, killer := child.Status()
			g.putWords(a[2], uint64(child.PID)|uint64(status)<<32, uint64(killer))
			if child.NotStarted {
				g.put32(a[2]+12, 1)
			}
			return nil
		}
		select {
		case <-g.childEnded:
		case <-expired:
			return errno.ETIMEDOUT
		case <-g.process.Context().Done():
			return g.process.Err()
		}
	}
}

func (g *guest) kill(a []uint64) error {
	if a[1] == 0 && g.process.Find(int(a[0])) != nil {
		return nil // signal 0 only asks whether a process of this script runs
	}
	for _, child := range g.children {
		if a[0] == uint64(child.PID) {
			return child.SignalTree(proc.Signal(a[1]))
		}
	}
	return errno.ESRCH
}

// ignoreSignal makes the process, and those it starts, ignore a signal that a broken pipe or a hang-up raises.
func (g *guest) ignoreSignal(a []uint64) error {
	signal := proc.Signal(a[0])
	if signal != proc.SIGHUP && signal != proc.SIGPIPE {
		return errno.EINVAL
	}
	g.process.SetDisposition(signal, proc.Ignore)
	return nil
}

// delegate runs the same command, which has passed the gate, in another built-in module.
func (g *guest) delegate(a []uint64) error {
	name := g.name(a[0], a[1])
	for _, m := range g.module.host.modules {
		if m.builtIn && m.name == name && m != g.module {
			g.put32(a[2], uint32(m.Run(g.process, g.command)))
			return nil
		}
	}
	return errno.ENOENT
}
