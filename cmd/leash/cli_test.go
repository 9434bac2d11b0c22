package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/leash/leash/engine"
)

func TestExec(t *testing.T) {
	p := newProject(t, "README.md", "TODO\n", "src/a.go", "// TODO\n", "tests/run.sh", "\ufeffecho \"$0 $*\"\r\ncat\r\nexit 3")
	p.expect(outcome{stdout: "HELLO\n"}, "", "--policy", "policies/default.yaml", "exec", "--exec", "echo hello | tr a-z A-Z")
	p.expect(outcome{stdout: "2\n"}, "", "--mount", p.dir, "exec", "-e", "grep -r 'TODO' . | wc -l")
	p.expect(outcome{stdout: "x\n"}, "", "exec", "-e", "echo x > README.md; cat README.md")
	p.wantFile("README.md", "TODO\n")
	p.expect(outcome{"/work/tests/run.sh -e --policy\nin", "", 3}, "in", "exec", filepath.Join("tests", "run.sh"), "-e", "--policy")
	p.expect(outcome{stdout: "from stdin\n"}, "echo from stdin", "exec")
	p.expect(outcome{"a\n", "line 2", 2}, "echo a\nfi", "exec")
	p.expect(outcome{"so far\n", "cancelled after 200ms", 124}, "", "--timeout", "0.2", "exec", "-e", "echo so far; while :; do :; done")
	p.expect(outcome{"", "Read-only file system", 1}, "", "--mount", "src:/logs:ro", "exec", "-e", "echo > /logs/x")
	p.env = []string{"PASSED=1", "KEPT_OUT=2", "LEASH_POLICY=audit"}
	p.expect(outcome{"1 3\n", "allowed_binaries", 127}, "", "--env", "PASSED", "--env", "SET=3", "exec", "-e", "echo $PASSED $KEPT_OUT $SET; sed")
}

func TestNoInputIsTheNullDevice(t *testing.T) {
	// rg searches the folder only if its input is no pipe.
	if out, err := newProject(t, "a", "x\n").command("exec", "-e", "rg x").Output(); string(out) != "a:x\n" {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestFailuresToStart(t *testing.T) {
	p := newProject(t, "bad.yaml", "apply: ask\nmount: []", "junk", "not a state file")
	for cause, flags := range map[string][]string{
		"unknown flag": {"--nope"}, `bad.yaml:2: unknown key "mount"`: {"-p", "bad.yaml"}, "cannot mount": {"--mount", "missing"},
		"DEST must be": {"--mount", ".:ro"}, "--timeout": {"--timeout", "0"}, "not a state file": {"--state", "junk"},
		"audit log": {"-A", "missing/log"}, "would loosen": {"-p", "audit", "--mount", ".:/work:rw"},
	} {
		p.expect(outcome{"", cause, 125}, "", append(flags, "exec", "-e", "echo ran")...)
	}
	p.expect(outcome{"", "missing.sh", 125}, "", "exec", "missing.sh")
	p.expect(outcome{"", "unknown command", 125}, "", "changes", "lst")
	p.wantFile("junk", "not a state file")
}

func TestParseMount(t *testing.T) {
	for text, want := range map[string]engine.Mount{
		"a": {Source: "a"}, "a:/b": {Source: "a", Target: "/b"}, "dir::ro": {Source: "dir", Mode: "ro"},
		`C:\proj`: {Source: `C:\proj`}, `C:\proj:/work:rw`: {Source: `C:\proj`, Target: "/work", Mode: "rw"},
	} {
		if runtime.GOOS == "windows" && text == "a:/b" {
			want = engine.Mount{Source: text}
		}
		if got, err := parseMount(text); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}

func TestJSON(t *testing.T) {
	got := newProject(t).run("", "exec", "-e", "echo out; echo > f; npm 2>/dev/null", "--json")
	var fields map[string]json.RawMessage
	must(t, json.Unmarshal([]byte(got.stdout), &fields))
	summary := fmt.Sprintf("%s %s %s %s %s %s %.17s", fields["stdout"], fields["stderr"], fields["exit_code"], fields["timed_out"], fields["truncated"], fields["changes"], fields["blocked"])
	if summary != `"out\n" "" 127 false false [{"kind":"A","path":"/work/f"}] [{"command":"npm"` || fields["duration_ms"] == nil || got.status != 127 {
		t.Errorf("got %+v", got)
	}
}

func TestPolicyAndCommands(t *testing.T) {
	p := newProject(t, "old.yaml", "allowed_binaries: [node, ls]\nsandbox: {backend: bwrap}")
	p.expect(outcome{stdout: "default\nrestrictive\nsandboxed\naudit\n"}, "", "policy", "list")
	if got := p.run("", "policy", "check", "old.yaml"); got.status != 0 || strings.Count(got.stdout, "notice: ") != 2 {
		t.Errorf("got %+v", got)
	}
	if got := p.run("", "-p", "restrictive", "policy", "show"); !strings.Contains(got.stdout, "max_duration: 10s") {
		t.Errorf("got %+v", got)
	}
	if names := strings.Fields(p.run("", "-p", "audit", "commands").stdout); !slices.Contains(names, "grep") || slices.Contains(names, "sed") {
		t.Errorf("got %q", names)
	}
	for _, name := range []string{"default", "restrictive", "sandboxed", "audit"} {
		p.expect(outcome{stdout: name + ": ok\n"}, "", "policy", "check", name)
	}
	if got := p.run("", "completion", "bash").stdout + p.run("", "version").stdout; !strings.Contains(got, "__start_leash") || !strings.Contains(got, "\nleash ") {
		t.Errorf("got %.200q", got)
	}
}

func TestREPL(t *testing.T) {
	got := newProject(t).run("x=1\nif true; then\n  echo $x | cat\nfi\n:history\n:nope\n:audit\n:help\n:commands\n:policy\n:quit\necho late\n", "repl")
	for _, want := range []string{"1\n   1  x=1\n   2  if true", `"command":"cat"`, ":commands", " grep ", "max_duration: 30s"} {
		if !strings.Contains(got.stdout, want) || strings.Contains(got.stdout, "\nlate\n") || !strings.Contains(got.stderr, ":nope") {
			t.Errorf("%q is missing from %+v", want, got)
		}
	}
}

func TestMCPConfigStartsTheSameServerAnywhere(t *testing.T) {
	p := newProject(t, "marker", "", "own.yaml", "extends: default")
	var config struct{ Servers map[string]serverEntry }
	must(t, json.Unmarshal([]byte(p.run("", "-p", "own.yaml", "--env", "A=b", "mcp", "config", "vscode").stdout), &config))
	entry := config.Servers["leash"]
	if !filepath.IsAbs(entry.Command) || entry.Type != "stdio" {
		t.Fatalf("got %+v", entry)
	}
	session := newProject(t).connect("", nil, entry.Args[:len(entry.Args)-2]...)
	session.expect("echo $A *", "## STDOUT\nb marker own.yaml\n\n## EXIT CODE\n0")
}

func TestChangesFromTheTerminal(t *testing.T) {
	p := newProject(t, "a", "old\n", "b", "old\n", "c", "old\n")
	state := []string{"--state", filepath.Join(p.state, "file")}
	with := func(args ...string) []string { return slices.Concat(state, args) }
	p.expect(outcome{}, "", with("exec", "-e", "sed -i s/old/new/ a b c; mkdir .vscode; echo > .vscode/tasks.json")...)
	p.expect(outcome{stdout: "M /work/b\n"}, "", with("changes", "revert", "b")...)
	p.write("c", "theirs\n")
	p.expect(outcome{"", "/work/c: conflict", 1}, "", with("changes", "apply")...)
	p.wantFile("a", "old\n")
	p.expect(outcome{stdout: "M /work/c\n"}, "", with("changes", "revert", filepath.Join(p.dir, "c"))...)
	p.expect(outcome{"", "apply: never", 126}, "", with("-p", "sandboxed", "--mount", ".", "changes", "apply")...)
	p.expect(outcome{stdout: "M /work/a\n", stderr: "protected"}, "", with("changes", "apply")...)
	p.expect(outcome{stdout: "A /work/.vscode/tasks.json\n"}, "", with("changes", "apply", "/work/.vscode")...)
	p.expect(outcome{}, "", with("changes", "list")...)
	p.wantFile("a", "new\n")
}

func TestApplyKilledMidway(t *testing.T) {
	const files = 400
	p, state := newProject(t), "--state="+filepath.Join(t.TempDir(), "state")
	for i := range files {
		p.write(fmt.Sprint(i), "old")
	}
	content := strings.Repeat(" ", 9999) + "new"
	p.expect(outcome{}, "", state, "exec", "-e", "for f in *; do printf '%9999snew' > $f; done")
	apply := p.command(state, "changes", "apply")
	must(t, apply.Start())
	for begun := false; !begun; {
		entries, err := os.ReadDir(p.dir)
		first, _ := os.ReadFile(filepath.Join(p.dir, "0"))
		must(t, err)
		begun = len(entries) > files+20 || string(first) == content
	}
	_ = apply.Process.Kill() // on a fast machine it may be done
	_ = apply.Wait()
	for i := range files {
		if data, _ := os.ReadFile(filepath.Join(p.dir, fmt.Sprint(i))); string(data) != "old" && string(data) != content {
			t.Fatalf("file %d is torn", i)
		}
	}
	if got := p.run("", state, "changes", "apply"); got.status != 0 {
		t.Errorf("got %+v", got)
	}
	for i := range files {
		p.wantFile(fmt.Sprint(i), content)
	}
	if entries, _ := os.ReadDir(p.dir); len(entries) != files {
		t.Errorf("%d files are left over", len(entries)-files)
	}
}

func TestSignalsEndExecCleanly(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a test cannot send a console event to one process")
	}
	for signal, want := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143} {
		p := newProject(t)
		state := "--state=" + filepath.Join(p.state, "file")
		cmd := p.command(state, "exec", "-e", "echo > kept; echo ready; sleep 1000")
		stdout, err := cmd.StdoutPipe()
		must(t, err)
		must(t, cmd.Start())
		bufio.NewScanner(stdout).Scan()
		must(t, cmd.Process.Signal(signal))
		_ = cmd.Wait()
		if cmd.ProcessState.ExitCode() != want {
			t.Errorf("after %v: %v", signal, cmd.ProcessState)
		}
		p.expect(outcome{stdout: "A /work/kept\n"}, "", state, "changes", "list")
	}
}
