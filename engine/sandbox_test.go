package engine_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/policies"
	"github.com/spf13/afero"
)

func TestWhatLastsBetweenCalls(t *testing.T) {
	s := sandboxUnder(t, open)
	r := expect(t, s, "cd /tmp; v=1; f() { echo f; }; echo x > file; set -eu; trap 'echo bye' EXIT; sleep 1000 & exit 3", 3, "bye\n")
	if !r.JobsStopped {
		t.Error("the job is not reported")
	}
	expect(t, s, "false; echo $PWD $v $unset $(f) $(cat file) $(jobs)", 0, "/tmp 1 f x\n")
}

func TestARemovedDirectoryIsNotReplacedByAnother(t *testing.T) {
	s := sandboxUnder(t, open)
	expect(t, s, "mkdir /tmp/d; cd /tmp/d; rmdir /tmp/d", 0, "")
	expect(t, s, "echo x > f", 1, "", "No such file")
}

func TestOverlappingCallsTakeTurns(t *testing.T) {
	s := sandboxUnder(t, open)
	var calls sync.WaitGroup
	for range 8 {
		calls.Go(func() { expect(t, s, "mkdir /tmp/lock && n=$(echo $((n + 1)) | cat) && rmdir /tmp/lock", 0, "") })
	}
	calls.Wait()
	expect(t, s, "echo $n", 0, "8\n")
}

type cancelOnWrite struct{ cancel context.CancelFunc }

func (c cancelOnWrite) Write(p []byte) (int, error) { c.cancel(); return len(p), nil }

func TestCancellingKeepsTheSandbox(t *testing.T) {
	s := sandboxUnder(t, open)
	ctx, cancel := context.WithCancel(t.Context())
	r, err := s.Exec(ctx, engine.Script{Text: "v=kept; echo started; sleep 1000", Stdout: cancelOnWrite{cancel}})
	if err != nil || r.ExitCode != 130 || r.TimedOut {
		t.Errorf("got %+v, %v", r, err)
	}
	expect(t, s, "echo $v", 0, "kept\n")
}

func TestLongOutputKeepsBothEndsAndIsSaved(t *testing.T) {
	s := sandboxUnder(t, open+"execution: {max_output_bytes: 1000, max_disk_bytes: 1MiB}")
	r, err := s.Run(t.Context(), "seq 10000")
	must(t, err)
	head, tail, _ := strings.Cut(r.Stdout, "[output truncated: ")
	marker, tail, _ := strings.Cut(tail, "\n")
	var omitted, lines int
	_, err = fmt.Sscanf(marker, "%d bytes (%d lines)", &omitted, &lines)
	if err != nil || !r.Truncated || len(r.Stdout) > 1000 || len(tail) <= len(head) || !strings.HasPrefix(head, "1\n2\n") ||
		!strings.HasSuffix(tail, "\n10000\n") || omitted+len(head+tail) != 48894 || lines+strings.Count(head+tail, "\n") != 10000 {
		t.Errorf("got %q", r.Stdout)
	}
	expect(t, s, "wc -l < "+strings.TrimSuffix(marker[strings.LastIndex(marker, " ")+1:], "]"), 0, "10000\n")
	for range 10 {
		r, _ = s.Run(t.Context(), "printf 'é%.0s' {1..100000}")
		if strings.ToValidUTF8(r.Stdout, "") != r.Stdout || !strings.Contains(r.Stdout, "the first 131072 bytes") {
			t.Fatalf("got %q", r.Stdout)
		}
	}
	expect(t, s, "head -c 700000 /dev/zero > room", 0, "")
}

func TestMountsCannotLoosenThePolicy(t *testing.T) {
	dir := hostFolder(t, "file", "x")
	for _, c := range []struct {
		policy string
		mount  engine.Mount
		want   string
	}{
		{"audit", engine.Mount{Source: dir, Mode: policies.Overlay}, "would loosen"},
		{"audit", engine.Mount{Source: dir, Target: "/work/sub", Mode: policies.Overlay}, "would loosen"},
		{"sandboxed", engine.Mount{Source: dir, Mode: policies.ReadWrite}, "apply: never"},
		{"default", engine.Mount{Source: dir, Mode: "rx"}, "not one of"},
		{"default", engine.Mount{Source: dir, Target: "/usr"}, "apart from /bin"},
		{"default", engine.Mount{Source: filepath.Join(dir, "missing")}, "cannot mount"},
		{"default", engine.Mount{Source: filepath.Join(dir, "file")}, "cannot mount"},
	} {
		_, err := newEngine(t, "extends: "+c.policy, engine.Config{}).NewSandbox(engine.SandboxConfig{Mounts: []engine.Mount{c.mount}})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
	expect(t, sandboxUnder(t, "extends: audit", engine.Mount{Source: dir}), "cat file; echo y > file", 1, "x", "Read-only file system")
}

func TestHomeIsNotMountedByAccident(t *testing.T) {
	home := hostFolder(t, "diary", "x")
	t.Chdir(home)
	e := newEngine(t, "extends: default", engine.Config{})
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	s := newSandbox(t, e, engine.SandboxConfig{})
	expect(t, s, "echo *", 0, "*\n")
	if len(s.Notices()) != 1 || !strings.Contains(s.Notices()[0], "--mount") {
		t.Errorf("the notices are %q", s.Notices())
	}
	expect(t, newSandbox(t, e, engine.SandboxConfig{Mounts: []engine.Mount{{Source: "."}}}), "echo *", 0, "diary\n")
}

func TestLeaSHLayout(t *testing.T) {
	s := sandboxUnder(t, open+"sandbox: {workdir: /data, tmpfs: [/scratch], symlinks: [{source: usr/bin, target: /bin}, {source: data, target: /d}]}")
	expect(t, s, "pwd; readlink /d; ls -d /scratch", 0, "/data\ndata\n/scratch\n")
}

func TestSnapshotRestoreAndFork(t *testing.T) {
	s := sandboxUnder(t, open, engine.Mount{Source: hostFolder(t, "host", "h")})
	expect(t, s, "v=1; echo -n one > file", 0, "")
	snapshot, err := s.Snapshot(t.Context())
	must(t, err)
	expect(t, s, "v=2; echo -n two >> file; rm host", 0, "")
	fork, err := s.Fork(t.Context())
	must(t, errors.Join(err, s.Restore(t.Context(), snapshot)))
	expect(t, s, "echo $v; cat *", 0, "1\noneh")
	must(t, s.Close())
	expect(t, fork, "echo $v; cat *; changes revert host; cat host", 0, "2\nonetwoh")
	if fork.Restore(t.Context(), snapshot) == nil {
		t.Error("another sandbox's snapshot was accepted")
	}
	must(t, fork.Close())
}

func TestCustomCommands(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	command := func(name string, run func(call *engine.Invocation) error) engine.Command {
		return engine.Command{Name: name, Description: "about " + name, Help: "help of " + name,
			Run: func(_ context.Context, call *engine.Invocation) error { return run(call) }}
	}
	nothing := func(*engine.Invocation) error { return nil }
	e := newEngine(t, open+"builtins: {disabled: [off], require_confirmation: [risky]}", engine.Config{Commands: []engine.Command{
		command("store", func(call *engine.Invocation) error {
			data, err := io.ReadAll(call.Stdin)
			return errors.Join(err, afero.WriteFile(call.FS, call.Path(call.Args[0]), append(data, call.Getenv("SUFFIX")...), 0o644))
		}),
		command("crash", func(*engine.Invocation) error { panic("oops") }),
		command("seven", func(*engine.Invocation) error { return engine.ExitStatus(7) }),
		command("stuck", func(*engine.Invocation) error { <-release; return nil }),
		command("off", nothing), command("risky", nothing),
	}})
	s := newSandbox(t, e, engine.SandboxConfig{})
	expect(t, s, "cd /tmp; echo a | SUFFIX=b store f; cat f", 0, "a\nb")
	expect(t, s, "store no/dir", 1, "", "store: open /tmp/no/dir")
	expect(t, s, "crash; echo $?; seven", 7, "1\n", "crash: panic: oops")
	expect(t, s, "risky --help; leash-help seven; leash-help | grep store", 0, "help of risky\nhelp of seven\n- store: about store\n")
	expect(t, s, "off", 127, "", "builtins.disabled")
	expect(t, s, "CONFIRM_RISKY=yes risky", 126, "", "CONFIRM_RISKY=yes")
	t.Setenv("CONFIRM_RISKY", "yes")
	expect(t, s, "risky", 0, "")
	if r, err := s.Exec(t.Context(), engine.Script{Text: "stuck", Timeout: 10 * time.Millisecond}); err != nil || !r.TimedOut {
		t.Errorf("got %+v, %v", r, err)
	}
	for _, name := range []string{"cd", "changes", "a b", "../x", ""} {
		if _, err := engine.New(engine.Config{Commands: []engine.Command{command(name, nothing)}}); err == nil {
			t.Errorf("the name %q was accepted", name)
		}
	}
}

func TestCompilationCache(t *testing.T) {
	cache, compiled := filepath.Join(t.TempDir(), "cache"), 0
	run := func(dir, script string) {
		t.Helper()
		e, err := engine.New(engine.Config{CacheDir: dir, OnCompile: func(string) { compiled++ }})
		must(t, err)
		s, err := e.NewSandbox(engine.SandboxConfig{})
		must(t, err)
		expect(t, s, script, 0, "x\n")
		must(t, errors.Join(s.Close(), e.Close()))
	}
	for i, script := range []string{"echo x", "echo x | cat", "echo x | cat"} {
		run(cache, script)
		if compiled != min(i, 1) {
			t.Errorf("after run %d, %d modules were compiled", i, compiled)
		}
	}
	entries, err := filepath.Glob(filepath.Join(cache, "*", "*", "*"))
	if err != nil || len(entries) != 1 {
		t.Fatalf("the cache holds %v, %v", entries, err)
	}
	must(t, os.Truncate(entries[0], 1000))
	run(cache, "echo x | cat")
	if info, err := os.Stat(entries[0]); err != nil || info.Size() == 1000 {
		t.Errorf("the damaged entry was not replaced: %v", err)
	}
	run(filepath.Join(entries[0], "not a folder"), "echo x | cat")
}
