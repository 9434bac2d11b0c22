package engine_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/policies"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open allows every command and blocks no pattern.
const open = "allowed_binaries: ['*']\n"

func newEngine(t testing.TB, policy string, config engine.Config) *engine.Engine {
	t.Helper()
	var err error
	config.Policy, err = policies.Parse([]byte(policy))
	must(t, err)
	e, err := engine.New(config)
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	return e
}

func newSandbox(t testing.TB, e *engine.Engine, config engine.SandboxConfig) *engine.Sandbox {
	t.Helper()
	s, err := e.NewSandbox(config)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func sandboxUnder(t testing.TB, policy string, mounts ...engine.Mount) *engine.Sandbox {
	t.Helper()
	return newSandbox(t, newEngine(t, policy, engine.Config{}), engine.SandboxConfig{Mounts: mounts})
}

// expect runs a script and checks its status and stdout, and that stderr holds each fragment.
func expect(t testing.TB, s *engine.Sandbox, script string, status int, stdout string, stderr ...string) engine.Result {
	t.Helper()
	r, err := s.Run(t.Context(), script)
	must(t, err)
	ok := r.ExitCode == status && r.Stdout == stdout
	for _, fragment := range stderr {
		ok = ok && strings.Contains(r.Stderr, fragment)
	}
	if !ok {
		t.Errorf("%.300s\n got %d %.300q %.600q\nwant %d %q %q", script, r.ExitCode, r.Stdout, r.Stderr, status, stdout, stderr)
	}
	return r
}

func hostFolder(t testing.TB, namesAndContents ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(namesAndContents); i += 2 {
		name := filepath.Join(dir, namesAndContents[i])
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		must(t, os.WriteFile(name, []byte(namesAndContents[i+1]), 0o644))
	}
	return dir
}

// absent is what wantOnHost takes for a file that does not exist.
const absent = "(absent)"

func wantOnHost(t testing.TB, dir, name, want string) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if os.IsNotExist(err) {
		data = []byte(absent)
	}
	if string(data) != want {
		t.Errorf("on the host %s is %q, want %q", name, data, want)
	}
}

func needUnix(t testing.TB) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a host with Unix links and modes")
	}
}

type logBuffer struct {
	mu sync.Mutex
	bytes.Buffer
	// failAfter, if positive, counts down the writes that still work.
	failAfter int
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.failAfter == 1 {
		return 0, os.ErrClosed
	}
	l.failAfter--
	return l.Buffer.Write(p)
}

// timeOutAfter runs a script that never ends until its timeout comes after it has printed proof
// of having got there. The timeout starts short, and doubles for a machine that is slow.
func timeOutAfter(t *testing.T, s *engine.Sandbox, script engine.Script, proof string) (r engine.Result) {
	t.Helper()
	for script.Timeout = 50 * time.Millisecond; script.Timeout < time.Minute; script.Timeout *= 2 {
		var err error
		r, err = s.Exec(t.Context(), script)
		must(t, err)
		if !r.TimedOut || r.ExitCode != 124 {
			break
		}
		if strings.Contains(r.Stdout, proof) {
			return r
		}
	}
	t.Errorf("%.300s: got %d %.300q %.300q, want a timeout after %q", script.Text, r.ExitCode, r.Stdout, r.Stderr, proof)
	return r
}
