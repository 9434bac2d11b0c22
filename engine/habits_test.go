package engine_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/policies"
)

func withHostPath(t *testing.T, dir string, mode policies.Mode) *engine.Sandbox {
	return newSandbox(t, newEngine(t, open+"apply: always\nblocked_patterns: [rm /work/kept]", engine.Config{}), engine.SandboxConfig{
		Mounts: []engine.Mount{{Source: dir, Mode: mode}}, Env: []string{"H=" + filepath.ToSlash(dir)},
	})
}

func TestTheHostsPathLeadsToTheMount(t *testing.T) {
	dir := hostFolder(t, "a.txt", "a\n", "sub/b.txt", "b\n", ".env", "secret\n", "kept", "")
	s := withHostPath(t, dir, policies.Overlay)
	expect(t, s, `cat "$H/a.txt"; find "$H" -name b.txt | wc -l; (cd "$H/sub" && pwd -P); realpath "$H/sub/b.txt"`, 0, "a\n1\n/work/sub\n/work/sub/b.txt\n")
	r := expect(t, s, `mkdir -p "$H/x/y" && echo new > "$H/x/y/f"; changes list "$H/x"; ls /tmp /home`, 0, "A /work/x/y/f\n/home:\nagent\n\n/tmp:\n")
	if r.Stderr != "" {
		t.Errorf("stderr is %q", r.Stderr)
	}
	expect(t, s, `cat "$H/.env"`, 1, "", "No such file")
	expect(t, s, `rm "$H/kept"`, 127, "", "blocked by the pattern")
	_, err := s.Run(t.Context(), `echo {} > "$H/.mcp.json"; changes apply; changes apply "$H/.mcp.json"`)
	must(t, err)
	wantOnHost(t, dir, "x/y/f", "new\n")
	wantOnHost(t, dir, ".mcp.json", absent)
	expect(t, withHostPath(t, dir, policies.ReadOnly), `echo x > "$H/a.txt"`, 1, "", "Read-only file system")
}

func TestAbsoluteLinksInAProjectWork(t *testing.T) {
	needUnix(t)
	dir := hostFolder(t, "a.txt", "a\n", ".env", "secret\n")
	for link, target := range map[string]string{"good": "a.txt", "sly": ".env", "loop": "loop"} {
		must(t, os.Symlink(filepath.Join(dir, target), filepath.Join(dir, link)))
	}
	expect(t, withHostPath(t, dir, policies.Overlay), "cat good sly loop; readlink -f good", 0, "a\n/work/a.txt\n", "sly: No such file")
}

func TestAWriteOutsideTheMountsIsPointedOut(t *testing.T) {
	s := sandboxUnder(t, open, engine.Mount{Source: t.TempDir()})
	const line = "leash: /opt/app/f is outside every mount, so it never reaches the host; the host's files are in /work\n"
	for _, step := range [][2]string{
		{"mkdir -p /opt/app; echo | tee /opt/app/f > /opt/app/g", line},
		{"cat /opt/app/f; mkdir -p /var/tmp; echo | tee ~/a /tmp/a /var/tmp/a > a", ""},
		{"echo >> /opt/app/f", line},
	} {
		r, err := s.Run(t.Context(), step[0])
		if err != nil || r.Stderr != step[1] {
			t.Errorf("%s: got %q, %v", step[0], r.Stderr, err)
		}
	}
}

func TestACallsDirectoryIsItsOwn(t *testing.T) {
	s := sandboxUnder(t, open)
	expect(t, s, "mkdir sub; cd /tmp; cd /work", 0, "")
	for dir, want := range map[string]string{"sub": "/work/sub /work/sub\n", "~": "/home/agent /home/agent\n", "missing": ""} {
		r, err := s.Exec(t.Context(), engine.Script{Text: `echo $PWD $(realpath .); cd /`, Dir: dir})
		if err != nil || r.Stdout != want || (want == "") != strings.Contains(r.Stderr, "nothing ran") {
			t.Errorf("in %s: got %+v, %v", dir, r, err)
		}
		expect(t, s, "pwd; echo $PWD $OLDPWD", 0, "/work\n/work /tmp\n")
	}
}

func TestACallMayAskForLonger(t *testing.T) {
	s := sandboxUnder(t, open+"execution: {max_duration: 1ms, max_requested_duration: 1m}")
	r, err := s.Exec(t.Context(), engine.Script{Text: "sleep 0.05", Timeout: time.Hour})
	if err != nil || r.ExitCode != 0 {
		t.Errorf("got %+v, %v", r, err)
	}
	expect(t, s, "sleep 99", 124, "", "pass timeout_seconds, up to 60 ")
	for policy, want := range map[string]string{
		"execution: {max_duration: 1ms, max_requested_duration: 5ms}":  "after 5ms (execution.max_requested_duration); split",
		"extends: default\nmounts: []\nexecution: {max_duration: 1ms}": "after 1ms (execution.max_duration); split",
	} {
		r, err := sandboxUnder(t, policy).Exec(t.Context(), engine.Script{Text: "while :; do :; done", Timeout: time.Minute})
		if err != nil || !strings.Contains(r.Stderr, want) {
			t.Errorf("%s: got %+v, %v", policy, r, err)
		}
	}
}

func TestAllowedBinariesTakeAway(t *testing.T) {
	e := newEngine(t, "extends: audit\nmounts: []\nallowed_binaries: [..., 'sha*', '!/bin/cat', '!sha1*', '!changes', '!echo']", engine.Config{})
	for name, want := range map[string]bool{"grep": true, "sha256sum": true, "cat": false, "sha1sum": false, "changes": false, "rm": false} {
		if slices.Contains(e.Commands(), name) != want {
			t.Errorf("%s is allowed: %v", name, !want)
		}
	}
	if notices := e.Notices(); len(notices) != 1 || !strings.Contains(notices[0], "put echo in blocked_patterns") {
		t.Errorf("the notices are %q", notices)
	}
	expect(t, sandboxUnder(t, "allowed_binaries: ['*', '!rm']"), "touch f; rm f; echo f | xargs rm; ls", 0, "f\n", "rm: not allowed")
}

func TestAMissingCommandNamesAnAllowedSubstitute(t *testing.T) {
	expect(t, sandboxUnder(t, open), "perl -pi -e s/a/b/ f", 127, "", "use `sed -i` for `perl -pi`")
	expect(t, sandboxUnder(t, "allowed_binaries: [cat]"), "perl", 127, "", "`leash-help` lists")
}

// fullDisk takes only part of the first record.
type fullDisk struct{ bytes.Buffer }

func (d *fullDisk) Write(record []byte) (int, error) {
	if d.Len() == 0 {
		n, _ := d.Buffer.Write(record[:10])
		return n, syscall.ENOSPC
	}
	return d.Buffer.Write(record)
}

func TestTheAuditLogGoesOnOnANewLineAfterAFullDisk(t *testing.T) {
	var disk fullDisk
	s := newSandbox(t, newEngine(t, open, engine.Config{AuditLog: &disk}), engine.SandboxConfig{})
	if _, err := s.Run(t.Context(), "true"); err == nil {
		t.Error("it ran without a log")
	}
	expect(t, s, "true", 0, "")
	if lines := strings.Split(disk.String(), "\n"); len(lines) != 4 || !json.Valid([]byte(lines[1])) {
		t.Errorf("the log is %q", lines)
	}
}

func TestReadPromptsOnlyAPerson(t *testing.T) {
	for typed, want := range map[bool]string{true: "name? ", false: ""} {
		script := engine.Script{Text: "read -p 'name? ' n; read -p no m <<< x; echo $n", Stdin: strings.NewReader("Al\n"), Typed: typed}
		r, err := sandboxUnder(t, open).Exec(t.Context(), script)
		if err != nil || r.Stdout != "Al\n" || r.Stderr != want {
			t.Errorf("got %+v, %v", r, err)
		}
	}
}

func TestTheMadeUpEtcGivesWayToAStatesOwn(t *testing.T) {
	e, state := newEngine(t, open, engine.Config{}), filepath.Join(t.TempDir(), "state")
	for _, step := range [][2]string{
		{`grep -c "^$USER:x:$UID:" /etc/passwd; . /etc/os-release; echo $ID; echo own > /etc/hosts`, "1\nleash\n"},
		{"cat /etc/hosts /etc/hostname; rm -r /etc", "own\nleash\n"},
		{"echo more >> /etc/hostname", ""},
		{"cat /etc/hostname; rm -r /etc; echo file > /etc", "leash\nmore\n"},
		{"cat /etc; rm /etc; ln -s /work /etc", "file\n"},
		{"ls /etc/", ""},
	} {
		s := newSandbox(t, e, engine.SandboxConfig{StateFile: state})
		expect(t, s, step[0], 0, step[1])
		must(t, s.Close())
	}
}
