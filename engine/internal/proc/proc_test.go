package proc

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/vfs"
)

const (
	testMemory    = 1 << 20
	testProcesses = 16
)

// inSystem runs main as the first process of a system, on synctest's clock, where a process
// that is left blocked fails the test. It returns what Shutdown does, and checks the budget.
func inSystem(t *testing.T, main func(t *testing.T, p *Process)) (leftovers bool, cause error) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		system := NewSystem(t.Context(), Config{FS: vfs.New(testMemory), MaxMemory: testMemory, MaxProcesses: testProcesses})
		stdout, stderr := FromWriters(io.Discard, io.Discard)
		system.Root("/", FromReader(nil), stdout, stderr).Run(func(p *Process) int {
			main(t, p)
			return 0
		})
		leftovers, cause = system.Shutdown()
		if used := system.memory.used.Load(); used != 0 {
			t.Errorf("%d bytes are still charged", used)
		}
	})
	return leftovers, cause
}

func runsToItsEnd(t *testing.T, main func(t *testing.T, p *Process)) {
	t.Helper()
	if leftovers, cause := inSystem(t, main); leftovers || cause != nil {
		t.Errorf("processes left over: %v; stopped by: %v", leftovers, cause)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start runs main in a child, which takes over the file, if any, as its stdout.
func start(t *testing.T, p *Process, stdout *File, main func(*Process) error) *Process {
	t.Helper()
	child, err := p.Fork()
	must(t, err)
	if stdout != nil {
		child.SetFile(1, stdout)
	}
	child.Start(func(child *Process) int {
		if main(child) != nil {
			return 1
		}
		return 0
	})
	return child
}

func sleeps(p *Process) error { return p.Sleep(time.Hour) }

func wantBlocked(t *testing.T, p *Process) {
	t.Helper()
	synctest.Wait()
	select {
	case <-p.Done():
		t.Errorf("process %d ended with %d, and should be waiting", p.PID, p.status)
	default:
	}
}

func wantStatus(t *testing.T, p *Process, want int) {
	t.Helper()
	if got, _ := p.Status(); got != want {
		t.Errorf("process %d ended with %d, want %d", p.PID, got, want)
	}
}

func killedBy(s Signal) int { return 128 + int(s) }

func TestSmallWritesAreNotInterleaved(t *testing.T) {
	const letters, recordsEach, size = "abcdefgh", 50, atomicWrite - 1
	runsToItsEnd(t, func(t *testing.T, p *Process) {
		r, w, err := p.Pipe()
		must(t, err)
		defer r.Release()
		var writers []*Process
		for _, letter := range letters {
			writers = append(writers, start(t, p, w.Retain(), func(p *Process) (err error) {
				for range recordsEach {
					err = errors.Join(err, p.WriteString(1, strings.Repeat(string(letter), size)))
				}
				return err
			}))
		}
		w.Release()
		data, err := io.ReadAll(stdStream{p, r})
		if err != nil || len(data) != len(letters)*recordsEach*size {
			t.Fatalf("read %d bytes: %v", len(data), err)
		}
		for at := 0; at < len(data); at += size {
			if bytes.Count(data[at:at+size], data[at:at+1]) != size {
				t.Fatalf("the record at %d is mixed with another", at)
			}
		}
		for _, writer := range writers {
			wantStatus(t, writer, 0)
		}
	})
}

func TestClosingAPipeWakesItsWriter(t *testing.T) {
	for disposition, want := range map[Disposition]int{Default: killedBy(SIGPIPE), Ignore: 1} {
		runsToItsEnd(t, func(t *testing.T, p *Process) {
			r, w, err := p.Pipe()
			must(t, err)
			p.SetDisposition(SIGPIPE, disposition)
			writer := start(t, p, w, func(p *Process) error { return p.WriteString(1, strings.Repeat("x", pipeCapacity+1)) })
			wantBlocked(t, writer)
			r.Release()
			wantStatus(t, writer, want)
		})
	}
}

func TestASignalEndsEveryKindOfWait(t *testing.T) {
	onPipe := func(wait func(p *Process, r, w *File) (int, error)) func(*Process) error {
		return func(p *Process) error {
			r, w, err := p.Pipe()
			if err == nil {
				defer r.Release()
				defer w.Release()
				_, err = wait(p, r, w)
			}
			return err
		}
	}
	for name, wait := range map[string]func(*Process) error{
		"sleep": sleeps,
		"read":  onPipe(func(p *Process, r, _ *File) (int, error) { return p.Read(r, make([]byte, 1)) }),
		"write": onPipe(func(p *Process, _, w *File) (int, error) { return p.Write(w, make([]byte, pipeCapacity+1)) }),
		"named pipe": func(p *Process) error {
			_, err := p.Open("/fifo", ReadOnly, 0)
			return err
		},
		"capture": func(p *Process) error {
			capture, sink := p.NewCapture()
			defer sink.Release()
			_, err := capture.Wait()
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			runsToItsEnd(t, func(t *testing.T, p *Process) {
				must(t, p.FS().Mkfifo("/fifo", 0o644))
				child := start(t, p, nil, wait)
				wantBlocked(t, child)
				must(t, child.Signal(SIGTERM))
				wantStatus(t, child, killedBy(SIGTERM))
			})
		})
	}
}

func TestANamedPipeWaitsForItsPartner(t *testing.T) {
	runsToItsEnd(t, func(t *testing.T, p *Process) {
		must(t, p.FS().Mkfifo("/fifo", 0o644))
		var got string
		reader := start(t, p, nil, func(p *Process) (err error) {
			got, err = p.ReadFile("/fifo")
			return err
		})
		wantBlocked(t, reader)
		w, err := p.Open("/fifo", WriteOnly, 0)
		must(t, err)
		_, err = p.Write(w, []byte("come and gone"))
		must(t, err)
		w.Release()
		wantStatus(t, reader, 0)
		if got != "come and gone" {
			t.Errorf("read %q", got)
		}
	})
}

func TestSignalTreeReachesOrphansAndSparesSiblings(t *testing.T) {
	runsToItsEnd(t, func(t *testing.T, p *Process) {
		var orphan *Process
		sibling := start(t, p, nil, sleeps)
		parent := start(t, p, nil, func(p *Process) error {
			orphan = start(t, p, nil, sleeps)
			return nil
		})
		wantStatus(t, parent, 0)
		must(t, parent.SignalTree(SIGINT))
		wantStatus(t, orphan, killedBy(SIGINT))
		wantBlocked(t, sibling)
		wantStatus(t, sibling, 0)
	})
}

func TestNoCaughtSignalIsLost(t *testing.T) {
	runsToItsEnd(t, func(t *testing.T, p *Process) {
		var senders sync.WaitGroup
		awaited := map[Signal]bool{}
		for s := Signal(34); s <= 64; s++ {
			awaited[s] = true
			p.SetDisposition(s, Catch)
			senders.Go(func() { must(t, p.Signal(s)) })
		}
		for len(awaited) > 0 {
			<-p.Signaled()
			for s := p.TakeSignal(); s != 0; s = p.TakeSignal() {
				delete(awaited, s)
			}
		}
		senders.Wait()
		must(t, p.Err())
	})
}

func TestForksAtOnceKeepToTheLimit(t *testing.T) {
	var started atomic.Int32
	var multiply func(p *Process) int
	multiply = func(p *Process) int {
		started.Add(1)
		for child, err := p.Fork(); err == nil; child, err = p.Fork() {
			child.Start(multiply)
		}
		return 0
	}
	_, cause := inSystem(t, func(_ *testing.T, p *Process) { multiply(p) })
	if _, isLimit := errors.AsType[*LimitError](cause); !isLimit || started.Load() < testProcesses || started.Load() > 2*testProcesses {
		t.Errorf("%d processes started, and were stopped by %v", started.Load(), cause)
	}
}

func TestShutdownWaitsOnlyForWhatLingers(t *testing.T) {
	var job, quick, slow *Process
	pause := func(d time.Duration) func(*Process) error { return func(p *Process) error { return p.Sleep(d) } }
	leftovers, cause := inSystem(t, func(t *testing.T, p *Process) {
		job, quick, slow = start(t, p, nil, sleeps), start(t, p, nil, pause(lingerLimit/2)), start(t, p, nil, pause(2*lingerLimit))
		quick.Linger()
		slow.Linger()
	})
	if cause != nil || job.killer != SIGKILL || quick.killer != 0 || slow.killer != SIGKILL {
		t.Errorf("stopped by %v, with leftovers %v; the signals were %d, %d and %d", cause, leftovers, job.killer, quick.killer, slow.killer)
	}
}

func TestTheBudgetIsNeverOverdrawn(t *testing.T) {
	const share = testMemory / 3
	budget := Budget{limit: testMemory}
	var held atomic.Int64
	var users sync.WaitGroup
	for range 8 {
		users.Go(func() {
			for range 5000 {
				if budget.Charge(share) != nil {
					continue
				}
				if held.Add(share) > testMemory {
					t.Error("more was granted than the limit")
				}
				held.Add(-share)
				budget.Release(share)
			}
		})
	}
	users.Wait()
	must(t, budget.Charge(testMemory))
}

func TestInputThatNeverComesDoesNotHoldAReader(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source, feed := io.Pipe()
		input := FromReader(source)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		buf := make([]byte, 8)
		if _, err := input.ReadUntil(ctx, buf, NoDelimiter); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		_, err := io.WriteString(feed, "late")
		must(t, err)
		if n, err := input.ReadUntil(t.Context(), buf, NoDelimiter); string(buf[:n]) != "late" {
			t.Errorf("the next reader got %q, %v", buf[:n], err)
		}
	})
}

func faultyProgram(*Process) error { panic(errno.EIO) }

func TestAPanicStopsTheScriptAndIsLoggedWithItsStack(t *testing.T) {
	var hostLog strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&hostLog)
	_, cause := inSystem(t, func(t *testing.T, p *Process) {
		bystander := start(t, p, nil, sleeps)
		start(t, p, nil, faultyProgram)
		wantStatus(t, bystander, killedBy(SIGKILL))
	})
	if cause == nil || !strings.HasPrefix(cause.Error(), "internal error") || strings.Contains(cause.Error(), "faultyProgram") {
		t.Errorf("the script was told %v", cause)
	}
	if !strings.Contains(hostLog.String(), "faultyProgram") {
		t.Errorf("the host's log has %q", hostLog.String())
	}
}
