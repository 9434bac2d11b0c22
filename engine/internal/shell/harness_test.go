package shell

import (
	"context"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/vfs"
)

// testGate has the programs bash and cat, and refuses the word "forbidden".
type testGate struct {
	maxCommands int
	ready       func() // called for the word "ready"
}

func (g testGate) Admit(p *proc.Process, size proc.ScriptSize) int {
	if g.maxCommands > 0 && size.Commands > g.maxCommands {
		p.Warn("too many commands")
		return proc.StatusRefused
	}
	return 0
}

func (g testGate) Screen(p *proc.Process, args []string) int {
	if g.ready != nil && slices.Contains(args, "ready") {
		g.ready()
	}
	if slices.Contains(args, "forbidden") {
		p.Warn("blocked")
		return proc.StatusNotFound
	}
	return 0
}

func (g testGate) ScreenRedirect(p *proc.Process, target string) int {
	return g.Screen(p, []string{target})
}

func (testGate) Exec(p *proc.Process, cmd proc.Command) int {
	switch cmd.Args[0] {
	case "bash":
		return Main(p, cmd)
	case "cat":
		_, err := io.CopyBuffer(p.Stream(1), p.Stream(0), make([]byte, 512))
		return statusOf(err == nil)
	}
	p.NotStarted = true
	p.Warn(cmd.Args[0] + ": command not found")
	return proc.StatusNotFound
}

const testMemory = 128 << 20

// A sandbox runs scripts in one session.
type sandbox struct {
	session *Session
	files   *vfs.FS
	gate    testGate
	timeout time.Duration
	memory  int64

	cancelWhenReady bool
}

type result struct {
	stdout, stderr string
	status         int
	stopped        error
	leaked         bool // the budget holds more or less than the variables that last
}

func newSandbox(tb testing.TB) *sandbox {
	tb.Helper()
	files := vfs.New(1 << 20)
	if err := files.Mkdir("/work", 0o755); err != nil {
		tb.Fatal(err)
	}
	env := []string{"HOME=/work", "LANG=C.UTF-8", "PATH=/bin"}
	return &sandbox{session: NewSession(env, "/work"), files: files, timeout: time.Minute, memory: testMemory}
}

// head keeps the start of what is written to it.
type head struct{ strings.Builder }

func (h *head) Write(data []byte) (int, error) {
	if h.Len() > 1<<20 {
		return len(data), nil
	}
	return h.Builder.Write(data)
}

func (s *sandbox) run(text string) (r result) {
	ctx, cancel := context.WithTimeout(context.Background(), s.timeout)
	defer cancel()
	if s.cancelWhenReady {
		// The pause lets the script get into what follows.
		s.gate.ready = func() { time.AfterFunc(20*time.Millisecond, cancel) }
	}
	system := proc.NewSystem(ctx, proc.Config{FS: s.files, Gate: s.gate, MaxMemory: s.memory, MaxProcesses: 256, MaxBackgroundJobs: 32})
	var stdout, stderr head
	out, diagnostics := proc.FromWriters(&stdout, &stderr)
	root := system.Root(s.session.Dir(), proc.FromReader(nil), out, diagnostics)
	r.status = root.Run(func(p *proc.Process) int { return s.session.Run(p, Script{Text: text}) })
	_, r.stopped = system.Shutdown()
	r.stdout, r.stderr = stdout.String(), stderr.String()
	// What the jobs that outlived the script kept alive is refunded late.
	s.session.vars.SetMeter(func(bytes int) { root.Memory().Release(int64(-bytes)) })
	retained := int64(s.session.vars.Charged())
	r.leaked = r.stopped == nil && (root.Memory().Check(s.memory-retained) != nil || root.Memory().Check(s.memory-retained+1) == nil)
	s.session.vars.SetMeter(nil)
	return r
}
