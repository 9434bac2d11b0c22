package engine_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/leash/leash/engine"
)

func TestUndoKeepsTheGoodEditAndCanBeUndone(t *testing.T) {
	for name, state := range map[string]string{"in memory": "", "in a file": filepath.Join(t.TempDir(), "state")} {
		t.Run(name, func(t *testing.T) {
			s := withState(t, open, state, engine.Mount{Source: hostFolder(t, "a", "old\n")})
			expect(t, s, "changes undo", 1, "", "no call has changed")
			expect(t, s, "echo good > a\n# and more", 0, "")
			expect(t, s, "cat a; echo scratch > /tmp/x", 0, "good\n")
			expect(t, s, "echo bad > a; mkdir d; echo > d/f", 0, "")
			expect(t, s, "changes log | sed 's/  20.*Z  / /'", 0,
				"1 go  echo good > a ...\n    M /work/a\n2 go  echo bad > a; mkdir d; echo > d/f\n    M /work/a\n    A /work/d/f\n")
			expect(t, s, "changes diff --call 2 | grep '^[-+][a-z]'", 0, "-good\n+bad\n")
			expect(t, s, "changes undo | grep -c 'undid 2'; cat a; ls", 0, "1\ngood\na\n")
			expect(t, s, "changes undo >/dev/null; cat a d/f", 0, "bad\n\n")
			expect(t, s, "changes undo 1 | grep -c undid; cat a; changes list", 0, "4\nold\n")
			expect(t, s, "changes undo 99", 1, "", "there is no call 99")
			expect(t, s, "changes undo x", 2, "", "its number")
		})
	}
}

func TestARevertOfAnothersWorkIsOnRecordAndCanBeUndone(t *testing.T) {
	log := &logBuffer{}
	e := newEngine(t, open, engine.Config{AuditLog: log})
	config := engine.SandboxConfig{StateFile: filepath.Join(t.TempDir(), "state"), Mounts: []engine.Mount{{Source: t.TempDir()}}, Who: "first"}
	first := newSandbox(t, e, config)
	config.Who = "second"
	second := newSandbox(t, e, config)
	expect(t, first, "echo work > f", 0, "")
	expect(t, second, "changes revert", 0, "", "reverted A /work/f")
	expect(t, first, "ls; changes log | grep -c 'second  changes revert'; changes undo > /dev/null; cat f", 0, "1\nwork\n")
	for _, record := range []string{"changes reverted", "changes undone", `"second"`} {
		if !strings.Contains(log.String(), record) {
			t.Errorf("the audit log lacks %s:\n%s", record, log)
		}
	}
}

func TestWhatWasAppliedCannotBeUndone(t *testing.T) {
	dir := hostFolder(t, "a", "old\n", "b", "old\n")
	s := sandboxUnder(t, open+"apply: always", engine.Mount{Source: dir})
	expect(t, s, "echo new > a", 0, "")
	expect(t, s, "echo new > b", 0, "")
	expect(t, s, "changes apply a", 0, "M /work/a\n")
	expect(t, s, "changes undo 1", 1, "", "/work/a has since been applied")
	expect(t, s, "changes undo > /dev/null; cat a b", 0, "new\nold\n")
	wantOnHost(t, dir, "a", "new\n")
}

func TestUndoFreesNoEditOfItsPolicy(t *testing.T) {
	dir, state := t.TempDir(), filepath.Join(t.TempDir(), "state")
	expect(t, withState(t, open+"apply: never", state, engine.Mount{Source: dir}), "echo x > f; changes revert 2>/dev/null", 0, "")
	expect(t, withState(t, open+"apply: always", state, engine.Mount{Source: dir}), "changes undo >&2; ls; changes apply", 126, "f\n", "apply: never")
	wantOnHost(t, dir, "f", absent)
}

func TestTheHistoryIsBounded(t *testing.T) {
	s := sandboxUnder(t, open, engine.Mount{Source: t.TempDir()})
	const kept = 200
	for range kept + 5 {
		expect(t, s, "echo >> f", 0, "")
	}
	calls, err := s.Calls(t.Context())
	if err != nil || len(calls) != kept || calls[0].Number != 6 {
		t.Fatalf("%d calls: %v", len(calls), err)
	}
	expect(t, s, "changes undo 6 > /dev/null; wc -l < f", 0, "5\n")
}
