package engine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/leash/leash/engine"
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
