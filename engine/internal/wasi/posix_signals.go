package wasi

import (
	"context"
	"iter"
	"math"
	"time"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/internal/errno"
)

const (
	// deliverExport is the function by which a module takes a signal that it catches.
	deliverExport = "leash_deliver"
	lastSignal    = 64
	sigALRM       = 14
	allSignals    = math.MaxUint64
	// shortestInterval keeps a repeating alarm from occupying the host.
	shortestInterval = 100 * time.Microsecond
)

// signalsIn lists a set in which bit N-1 stands for signal N.
func signalsIn(set uint64) iter.Seq[proc.Signal] {
	return func(yield func(proc.Signal) bool) {
		for bit := range lastSignal {
			if set>>bit&1 != 0 && !yield(proc.Signal(bit+1)) {
				return
			}
		}
	}
}

func (g *guest) disposition(number, how word) error {
	if number < 1 || number > lastSignal || how > word(proc.Catch) {
		return errno.EINVAL
	}
	g.process.SetDisposition(proc.Signal(number), proc.Disposition(how))
	return nil
}

func (g *guest) ignoredSignals(setAt word) error {
	var set uint64
	for signal := range signalsIn(allSignals) {
		if g.process.Ignores(signal) {
			set |= 1 << (signal - 1)
		}
	}
	g.put64(setAt, set)
	return nil
}

// setAlarm replaces the timer that raises SIGALRM. A delay of 0 only stops it.
func (g *guest) setAlarm(delay, interval int64) error {
	if g.stopAlarm != nil {
		g.stopAlarm()
	}
	if delay <= 0 {
		return nil
	}
	ctx, stop := context.WithCancel(g.process.Context())
	g.stopAlarm = stop
	go func(p *proc.Process) {
		for pause := time.Duration(delay); sleep(ctx, pause) == nil && ctx.Err() == nil; {
			_ = p.Signal(sigALRM) // a valid signal cannot fail
			if interval <= 0 {
				return
			}
			pause = max(time.Duration(interval), shortestInterval)
		}
	}(g.process)
	return nil
}

// deliverSignals runs the module's handlers, as a kernel would, wherever its code has stopped for the host.
func (g *guest) deliverSignals() {
	if g.deliver == nil || g.delivering {
		return
	}
	for signal := g.process.TakeSignal(); signal != 0; signal = g.process.TakeSignal() {
		select {
		case <-g.process.Signaled(): // or the next wait would be interrupted for this signal
		default:
		}
		g.delivering = true
		_, err := g.deliver.Call(g.context(), uint64(signal))
		g.delivering = false
		if err != nil {
			panic(err) // the handler exited or crashed, and so does what it interrupted
		}
	}
}

// interruptible runs something that waits. Its context also ends, with EINTR, when a caught signal arrives.
func (g *guest) interruptible(wait func(ctx context.Context) error) error {
	if g.deliver == nil {
		return wait(g.process.Context())
	}
	ctx, cancel := context.WithCancelCause(g.process.Context())
	listened := make(chan struct{})
	go func() {
		defer close(listened)
		select {
		case <-g.process.Signaled():
			cancel(errno.EINTR)
		case <-ctx.Done():
		}
	}()
	defer func() {
		cancel(nil)
		<-listened
	}()
	return wait(ctx)
}

func sleep(ctx context.Context, length time.Duration) error {
	timer := time.NewTimer(length)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
