package engine_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/policies"
	"github.com/spf13/afero"
)

func TestChangesCommand(t *testing.T) {
	dir := hostFolder(t, "a", "one\n", "b", "two\n")
	s := sandboxUnder(t, open, engine.Mount{Source: dir})
	r := expect(t, s, "sed -i s/one/1/ a; rm b; echo > c; echo > /tmp/d; changes list", 0, "M /work/a\nD /work/b\nA /work/c\n")
	if later := expect(t, s, "echo >> c", 0, ""); len(r.Changes) != 3 || fmt.Sprint(later.Changes) != "[A /work/c]" {
		t.Errorf("the calls changed %v and %v", r.Changes, later.Changes)
	}
	expect(t, s, "changes diff a | grep -v ^index", 0, "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-one\n+1\n")
	expect(t, s, "changes revert b c; changes list; cat b", 0, "M /work/a\ntwo\n")
	expect(t, s, "changes revert typo", 1, "", "no such file and no such change")
	expect(t, s, "changes apply --yes", 2, "", `"--yes" is not supported`)
	expect(t, s, "yes | changes apply", 126, "", "nobody to ask", "leash changes apply")
	wantOnHost(t, dir, "a", "one\n")
}

func TestApplyFollowsThePolicy(t *testing.T) {
	dir := hostFolder(t, "policy.yaml", open+"apply: always")
	never := sandboxUnder(t, open+"apply: never", engine.Mount{Source: dir})
	expect(t, never, "echo x > f; changes apply", 126, "", "apply: never")
	if _, err := never.Apply(t.Context()); !errors.Is(err, engine.ErrApplyForbidden) {
		t.Errorf("got %v", err)
	}
	wantOnHost(t, dir, "f", absent)

	always := sandboxUnder(t, "extends: '"+filepath.Join(dir, "policy.yaml")+"'", engine.Mount{Source: dir})
	expect(t, always, "echo x | tee f policy.yaml .mcp.json .env > /dev/null; changes apply . .mcp.json", 0, "A /work/f\n",
		"policy.yaml: it is protected", ".mcp.json: it is protected", ".env: it is a hidden path")
	applied, err := always.Apply(t.Context(), ".mcp.json", ".env")
	must(t, err)
	if len(applied.LeftOut) != 1 {
		t.Errorf("got %+v", applied)
	}
	for name, want := range map[string]string{"f": "x\n", ".mcp.json": "x\n", ".env": absent, "policy.yaml": open + "apply: always"} {
		wantOnHost(t, dir, name, want)
	}
}

func TestApprovedChangesAreTheOnesShown(t *testing.T) {
	dir := t.TempDir()
	s := sandboxUnder(t, open, engine.Mount{Source: dir})
	// The person's time is not the script's. A slow machine gets a longer timeout, but the person always outlasts it.
	var r engine.Result
	for timeout := 100 * time.Millisecond; timeout < 20*time.Second && (r.TimedOut || r.Duration == 0); timeout *= 2 {
		var err error
		r, err = s.Exec(t.Context(), engine.Script{Text: "echo $'shown\\e[8m' > f; changes apply", Timeout: timeout,
			Approve: func(_ context.Context, request engine.ApprovalRequest) (bool, error) {
				time.Sleep(timeout + timeout/5)
				return strings.Contains(request.Text, `+shown\x1b[8m`), afero.WriteFile(s.FS(), "/work/f", []byte("swapped"), 0o644)
			}})
		must(t, err)
	}
	if r.ExitCode != 0 {
		t.Errorf("got %+v", r)
	}
	wantOnHost(t, dir, "f", "shown\x1b[8m\n")
}

func TestReadWriteMount(t *testing.T) {
	dir, other := hostFolder(t, "old", "x"), t.TempDir()
	s := sandboxUnder(t, open, engine.Mount{Source: dir, Mode: policies.ReadWrite}, engine.Mount{Source: other, Target: "/work/other"})
	expect(t, s, "echo 1 | tee new other/f; rm old; exit 3", 3, "1\n", "deleting files on the host needs approval")
	timeOutAfter(t, s, engine.Script{Text: "echo half > torn; echo ready; while :; do :; done"}, "ready")
	expect(t, s, "echo > killed; kill -KILL $$", 137, "")
	expect(t, s, "echo 2 >> new; changes list old", 0, "D /work/old\n")
	for name, want := range map[string]string{"new": "1\n2\n", "old": "x", "torn": absent, "killed": absent} {
		wantOnHost(t, dir, name, want)
	}
	wantOnHost(t, other, "f", absent)
	_, err := s.Exec(t.Context(), engine.Script{Text: "rm new", Approve: func(context.Context, engine.ApprovalRequest) (bool, error) { return true, nil }})
	must(t, err)
	wantOnHost(t, dir, "new", absent)
}

func withState(t *testing.T, policy, state string, mounts ...engine.Mount) *engine.Sandbox {
	t.Helper()
	return newSandbox(t, newEngine(t, policy, engine.Config{}), engine.SandboxConfig{StateFile: state, Mounts: mounts})
}

func TestStateIsSharedAndWrittenOnlyOnChange(t *testing.T) {
	dir := hostFolder(t, "a", "old\n", "c", "read\n")
	state, mount := filepath.Join(dir, "state.tar"), engine.Mount{Source: dir}
	server, person := withState(t, open, state, mount), withState(t, open, state, mount)
	expect(t, server, "ls; echo x > /tmp/scratch", 0, "a\nc\n")
	wantOnHost(t, dir, "state.tar", absent)
	expect(t, server, "cat c; echo new | tee a b ~/note", 0, "read\nnew\n")
	before, err := os.Stat(state)
	must(t, err)
	expect(t, person, "cat a c ~/note; ls -A . /tmp", 0, "new\nread\nnew\n.:\na\nb\nc\n\n/tmp:\n")
	if after, err := os.Stat(state); err != nil || !after.ModTime().Equal(before.ModTime()) {
		t.Errorf("reading rewrote the state: %v", err)
	}
	_, reverting := person.Revert(t.Context(), "b")
	_, applying := person.Apply(t.Context())
	must(t, errors.Join(reverting, applying))
	expect(t, server, "changes list; ls; cat a /tmp/scratch", 0, "a\nc\nnew\nx\n")
	wantOnHost(t, dir, "a", "new\n")
}

func TestNamedPipesAreNeitherSavedNorApplied(t *testing.T) {
	dir := hostFolder(t, "replaced", "old\n")
	state, mount := filepath.Join(t.TempDir(), "state.tar"), engine.Mount{Source: dir}
	first, second := withState(t, open, state, mount), withState(t, open, state, mount)
	expect(t, first, "rm replaced; mkdir d; mkfifo p replaced d/p ~/p; changes list", 0, "A /work/d/\nD /work/replaced\n")
	expect(t, first, "echo hi > p & cat p", 0, "hi\n")
	expect(t, second, "find . ~ -mindepth 1", 0, "./d\n")
	_, err := first.Apply(t.Context())
	must(t, err)
	for _, name := range []string{"p", "replaced", "d/p"} {
		wantOnHost(t, dir, name, absent)
	}
	expect(t, first, "changes list; ls -F", 0, "d/\n")
}

func TestStateRemembersRestrictionsAndIsNotTrusted(t *testing.T) {
	dir, state := hostFolder(t, "private", "x"), filepath.Join(t.TempDir(), "state")
	expect(t, withState(t, open+"apply: never\nhidden_paths: [private]", state, engine.Mount{Source: dir}), "echo x > f", 0, "")
	looser := withState(t, open+"apply: always", state, engine.Mount{Source: dir, Mode: policies.ReadWrite})
	expect(t, looser, "echo y > g; ls; changes apply", 126, "f\ng\n", "apply: never")
	wantOnHost(t, dir, "g", absent)

	state += "2"
	expect(t, withState(t, open, state, engine.Mount{Source: dir}), "echo x > f", 0, "")
	other := t.TempDir()
	for _, mounts := range [][]engine.Mount{nil, {{Source: other}}} {
		elsewhere := withState(t, open, state, mounts...)
		changes, err := elsewhere.Changes(t.Context())
		_, applying := elsewhere.Apply(t.Context())
		_, running := elsewhere.Run(t.Context(), "cat private")
		if err != nil || len(changes) != 1 || applying == nil || running == nil || !strings.Contains(running.Error(), "--mount") {
			t.Errorf("listing: %v, %v; applying: %v; running: %v", changes, err, applying, running)
		}
	}
	wantOnHost(t, dir, "f", absent)
	wantOnHost(t, other, "f", absent)
}

// The fixture was written by the first release, and every later one has to read it. Never regenerate it.
func TestStateOfFormatVersion1(t *testing.T) {
	saved, err := os.ReadFile("testdata/state-v1.tar")
	must(t, err)
	source := afero.NewMemMapFs()
	for _, name := range []string{"edited", "deleted", "chmodded", "folder/inner"} {
		must(t, afero.WriteFile(source, "/"+name, []byte("host\n"), 0o644))
	}
	e, dir := newEngine(t, open+"apply: always", engine.Config{}), t.TempDir()
	config := engine.SandboxConfig{StateFile: filepath.Join(dir, "state"), Mounts: []engine.Mount{{FS: source}}}
	for want, data := range map[string][]byte{
		"damaged": saved[:len(saved)/2], "format version 7": bytes.Replace(saved, []byte("format=1"), []byte("format=7"), 1),
	} {
		must(t, os.WriteFile(config.StateFile, data, 0o600))
		if _, err := e.NewSandbox(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		wantOnHost(t, dir, "state", string(data))
	}
	must(t, os.WriteFile(config.StateFile, saved, 0o600))
	s := newSandbox(t, e, config)
	expect(t, s, "changes list; cat link chmodded ~/note; stat -c '%a %h' chmodded hard; date -r hard +%s", 0,
		"M /work/chmodded\nD /work/deleted\nM /work/edited\nA /work/empty/\nD /work/folder/inner\nA /work/hard\nA /work/link\n"+
			"host\nedit\nhost\nnote\n755 1\n644 2\n1000000000\n")
	expect(t, s, "changes apply edited", 126, "", "apply: ask")
	_, err = s.Apply(t.Context(), "edited", "deleted")
	must(t, err)
}
