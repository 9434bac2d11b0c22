package engine_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/policies"
)

func TestACommandRunsOthersThroughTheGate(t *testing.T) {
	twice := engine.Command{Name: "twice", Run: func(ctx context.Context, call *engine.Invocation) error {
		var first strings.Builder
		status, err := call.Run(ctx, engine.Subcommand{Args: call.Args, Stdout: &first})
		if err == nil && status == 0 {
			status, err = call.Run(ctx, engine.Subcommand{Args: call.Args, Stdin: strings.NewReader(first.String())})
		}
		return errors.Join(err, engine.ExitStatus(status))
	}}
	giveUp := engine.Command{Name: "give-up", Run: func(ctx context.Context, call *engine.Invocation) error {
		ctx, cancel := context.WithCancel(ctx)
		cancel()
		status, err := call.Run(ctx, engine.Subcommand{Args: []string{"bash", "-c", "while :; do :; done"}})
		_, err = fmt.Fprintln(call.Stdout, status, err)
		return err
	}}
	s := newSandbox(t, newEngine(t, "allowed_binaries: [sed]", engine.Config{Commands: []engine.Command{twice, giveUp}}), engine.SandboxConfig{})
	expect(t, s, "cd /tmp; echo 's/^/+/' > script; echo x | twice sed -f script", 0, "++x\n")
	expect(t, s, "give-up", 0, "137 context canceled\n")
	if r := expect(t, s, "twice rm script", 127, "", "allowed_binaries"); len(r.Blocked) != 1 {
		t.Errorf("blocked: %v", r.Blocked)
	}
}

func TestAClosedSandboxCanBeToldFromOtherFailures(t *testing.T) {
	s := sandboxUnder(t, open)
	must(t, s.Close())
	_, running := s.Run(t.Context(), ":")
	_, listing := s.Changes(t.Context())
	if !errors.Is(running, engine.ErrClosed) || !errors.Is(listing, engine.ErrClosed) {
		t.Errorf("got %v and %v", running, listing)
	}
}

func TestAPolicysScriptIsACommandInTheSandbox(t *testing.T) {
	dir := hostFolder(t,
		"greet.sh", "\ufeff#!/bin/bash -e\r\n[[ $BASH_SOURCE == \"$0\" ]]\r\necho \"$0: $1 $(cat)\" | tee out\r\nleaked=1\r\n$2\r\necho not reached\r\n",
		"other.py", "#!/usr/bin/env python3\n")
	entry := func(file string) string {
		return fmt.Sprintf("allowed_binaries: [cat, tee, grep]\nscripts: [{name: greet, path: '%s', description: say hello}]\n", filepath.Join(dir, file))
	}
	s := sandboxUnder(t, entry("greet.sh")+"apply: always", engine.Mount{Source: dir})
	expect(t, s, "echo there | greet hello false; echo $? $leaked; cat out", 0, "greet: hello there\n1\ngreet: hello there\n")
	expect(t, s, "greet a rm", 127, "greet: a \n", "allowed_binaries")
	expect(t, s, "leash-help | grep greet; greet --help", 0, "- greet: say hello\ngreet: say hello\n")
	expect(t, s, "echo 'echo changed' > greet.sh; changes apply greet.sh; greet --help", 0, "greet: say hello\n", "protected")
	for file, want := range map[string]string{"other.py": "not a script for bash", "missing": "scripts: greet"} {
		policy, err := policies.Parse([]byte(entry(file)))
		must(t, err)
		if _, err := engine.New(engine.Config{Policy: policy}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", file, err)
		}
	}
}
