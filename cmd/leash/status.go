package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/printable"
	"github.com/spf13/cobra"
)

func statusCommand(o *options) *cobra.Command {
	return &cobra.Command{Use: "status", Short: "List every project with pending edits", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		return failure(o.status(cmd.Context()))
	}}
}

func (o *options) status(ctx context.Context) (err error) {
	e, err := o.engineForStates()
	if err != nil {
		return err
	}
	defer closeAfter(&err, e.Close)
	states, problems := engine.DefaultStates()
	var lines []string
	for _, state := range states {
		if !state.Touched {
			continue
		}
		count, err := countChanges(ctx, e, state)
		problems = errors.Join(problems, err)
		if count == 0 {
			continue
		}
		lines = append(lines, fmt.Sprintf("%s: %d pending, last used %s", describeState(state), count, state.Modified.Format(time.DateTime)))
		if i := slices.IndexFunc(state.Mounts, isMissing); i >= 0 {
			gone := printable.Command([]string{state.Mounts[i].Source})
			lines = append(lines, fmt.Sprintf("    The folder is gone. `leash --mount %s changes diff` shows the edits,\n"+
				"    and `leash changes adopt %s` in its new place carries them over.", gone, gone))
		}
	}
	if len(lines) == 0 && problems == nil {
		warn("no edits are pending")
	}
	return errors.Join(printLines(lines), problems)
}

// engineForStates makes an engine that opens state files with the mounts that each one records, and starts no server.
func (o *options) engineForStates() (*engine.Engine, error) {
	policy, err := o.loadPolicy()
	if err != nil {
		return nil, err
	}
	policy.Mounts, policy.MCPServers = nil, nil
	return engine.New(engine.Config{Policy: policy})
}

func countChanges(ctx context.Context, e *engine.Engine, state engine.State) (count int, err error) {
	sandbox, err := e.NewSandbox(engine.SandboxConfig{StateFile: state.File})
	if err != nil {
		return 0, err
	}
	changes, err := sandbox.Changes(ctx)
	return len(changes), errors.Join(err, sandbox.Close())
}
