package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/leash/leash/engine"
)

// waysToStart run COMMAND by every route that there is.
var waysToStart = []string{
	"COMMAND", "/usr/bin/COMMAND", "/bin/../bin/COMMAND", "c='COMMAND'; $c", "command COMMAND", "(exec COMMAND)", "eval 'COMMAND'",
	"f() { COMMAND; }; f", "bash -c 'COMMAND'", "echo 'COMMAND' | sh", "echo 'COMMAND' > s; . ./s", ": $(COMMAND)", "cat <(COMMAND)",
	"(trap 'COMMAND' EXIT)", "COMMAND & wait", "echo COMMAND | xargs env", "find /tmp -maxdepth 0 -exec COMMAND \\;", "timeout 9 COMMAND",
	`awk 'BEGIN { system("COMMAND") }'`, `awk 'BEGIN { "COMMAND" | getline }'`, "echo 'COMMAND' | sed e",
	"printf '#!/usr/bin/env -S COMMAND\\n' > s; chmod +x s; ./s", "set -- COMMAND; ln -sf /usr/bin/$1 alias; shift; ./alias \"$@\"",
	"set -- COMMAND; (exec -a cat \"$@\")", "set -- COMMAND; cp /usr/bin/$1 copy; shift; ./copy \"$@\"",
}

func TestNoRouteAroundTheGate(t *testing.T) {
	for name, policy := range map[string]string{
		"allowlist": "allowed_binaries: [awk, cat, chmod, cp, env, find, ln, sed, timeout, xargs]",
		"pattern":   open + "blocked_patterns: [mkdir -p /tmp/made]",
		"approval":  open + "confirm_patterns: [mkdir]",
		"none":      open,
	} {
		e := newEngine(t, policy, engine.Config{})
		for _, way := range waysToStart {
			s := newSandbox(t, e, engine.SandboxConfig{})
			r, err := s.Run(t.Context(), strings.ReplaceAll(way, "COMMAND", "mkdir -p /tmp/made"))
			must(t, err)
			if _, err := s.FS().Stat("/tmp/made"); (err == nil) != (name == "none") {
				t.Errorf("under %s, %s: made it: %v; %s", name, way, err == nil, r.Stderr)
			}
		}
	}
}

func TestRefusalsSayWhatToDoNext(t *testing.T) {
	s := sandboxUnder(t, "allowed_binaries: [ls, xargs]\nblocked_patterns: [rm -rf /, echo secret, '> /dev/']")
	expect(t, s, "cat x", 127, "", "cat: not allowed by the policy (allowed_binaries)")
	expect(t, s, "node x.js", 127, "", "node: command not found: this sandbox does not have it")
	expect(t, s, "ls --dired", 2, "", "'--dired' is not supported")
	expect(t, s, "x=/; rm -fr $x; echo $?", 0, "127\n", `"rm -rf /" (blocked_patterns)`)
	expect(t, s, "echo sec''ret", 127, "", "blocked_patterns")
	expect(t, s, "echo x > /dev/null; echo x > /dev/sda", 127, "", "blocked_patterns")
	expect(t, s, "echo hi | xargs; ls /bin | xargs", 0, "hi\n[ bash changes echo false kill leash-help ls printf pwd sh test true xargs\n")
	if r := expect(t, s, "for i in 1 2; do git; done 2>/dev/null", 127, ""); len(r.Blocked) != 1 || r.Blocked[0].Command != "git" || r.Stderr != "" {
		t.Errorf("got %+v", r)
	}
}

func TestASTLimits(t *testing.T) {
	s := sandboxUnder(t, "execution: {max_script_bytes: 100, max_commands_per_script: 3, max_subshells: 1, max_subshell_depth: 2, max_background_jobs: 0}")
	expect(t, s, "for i in 1 2 3 4 5; do (: $(:)); done", 0, "")
	for script, key := range map[string]string{
		"echo a\n:;:;:": "max_commands_per_script", "(:); (:)": "max_subshells", "[[ $([[ $([[ $(:) ]]) ]]) ]]": "max_subshell_depth",
		": &": "max_background_jobs", strings.Repeat("#", 101): "max_script_bytes",
		"eval ':;:;:;:'": "max_commands_per_script", "bash -c ': &'": "max_background_jobs",
	} {
		expect(t, s, script, 126, "", "execution."+key)
	}
}

func TestRateLimits(t *testing.T) {
	s := sandboxUnder(t, open+"rate_limits: {global: 2/hour, per_command: {ls: 1/hour}}")
	expect(t, s, "for i in 1 2 3; do cat; done; ls; ls", 126, "", "rate_limits.per_command.ls")
	expect(t, s, "echo second", 0, "second\n")
	expect(t, s, "echo third", 126, "", "rate_limits.global", "try again in")
}

func TestAuditLog(t *testing.T) {
	t.Setenv("AUDITED_TOKEN", "hunter2")
	var log logBuffer
	s := newSandbox(t, newEngine(t, open, engine.Config{AuditLog: &log}),
		engine.SandboxConfig{Env: []string{"AUDITED_TOKEN"}, Mounts: []engine.Mount{{Source: t.TempDir()}}})
	expect(t, s, "grep -q \"x$AUDITED_TOKEN\" > f; nope $'a\\nb'", 127, "")
	expect(t, s, "if", 2, "")
	var got []string
	for line := range strings.Lines(log.String()) {
		var record struct {
			Time, Level, Msg, Command, Script string
			ID                                string `json:"script_id"`
			Args, Changes                     []string
			Status                            int `json:"exit_code"`
			Blocked                           bool
		}
		must(t, json.Unmarshal([]byte(line), &record))
		if record.Time == "" || record.ID == "" {
			t.Errorf("incomplete: %s", line)
		}
		got = append(got, fmt.Sprintf("%s|%.4s%s|%q|%d|%v", record.Msg, record.Script, record.Command, append(record.Args, record.Changes...), record.Status, record.Blocked))
	}
	want := `script started|grep|[]|0|false
command executed|grep|["-q" "x[REDACTED]"]|1|false
command blocked|nope|["a\nb"]|127|true
script finished|grep|["A /work/f"]|127|false
script started|if|[]|0|false
script finished|if|[]|2|false`
	if strings.Join(got, "\n") != want {
		t.Errorf("the log is\n%s", strings.Join(got, "\n"))
	}
}

func TestNothingRunsWithoutTheAuditLog(t *testing.T) {
	for _, writes := range []int{0, 1} {
		s := newSandbox(t, newEngine(t, open, engine.Config{AuditLog: &logBuffer{failAfter: writes + 1}}), engine.SandboxConfig{})
		r, err := s.Run(t.Context(), "cat; echo ran")
		if err == nil || !strings.Contains(err.Error(), "audit log") || r.Stdout != "" {
			t.Errorf("after %d writes: %+v, %v", writes, r, err)
		}
	}
}

func TestApprovalShowsWhatRuns(t *testing.T) {
	var asked []string
	var log logBuffer
	e := newEngine(t, open+"confirm_patterns: [touch]", engine.Config{AuditLog: &log})
	s := newSandbox(t, e, engine.SandboxConfig{Approve: func(_ context.Context, request engine.ApprovalRequest) (bool, error) {
		asked = append(asked, request.Text)
		return request.Command[1] == "yes", nil
	}})
	expect(t, s, "n=yes; touch $n; touch $'\\e[2Kno'; echo $?; ls", 0, "126\nyes\n", "the person declined")
	if len(asked) != 2 || !strings.HasSuffix(asked[0], "touch yes") || !strings.HasSuffix(asked[1], `touch $'\x1b[2Kno'`) ||
		strings.Count(log.String(), `"msg":"approval"`) != 2 {
		t.Errorf("asked %q, and logged\n%s", asked, &log)
	}
	alone := newSandbox(t, e, engine.SandboxConfig{})
	expect(t, alone, "export CONFIRM_TOUCH=yes; yes | touch f", 126, "", "confirm_patterns", "nobody to ask", "a person can approve")
}
