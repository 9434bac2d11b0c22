package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/printable"
	"github.com/leash/leash/vfs"
	"github.com/spf13/cobra"
)

type changesAction func(ctx context.Context, sandbox *engine.Sandbox, paths []string) error

func changesCommand(o *options) *cobra.Command {
	action := func(name, summary string, run changesAction) *cobra.Command {
		return &cobra.Command{Use: name + " [PATH...]", Short: summary, RunE: func(cmd *cobra.Command, args []string) error {
			return o.withSandbox(usage{defaultState: true}, func(_ *engine.Engine, sandbox *engine.Sandbox) error {
				paths := make([]string, len(args))
				for i, arg := range args {
					paths[i] = sandboxPath(cmd.Context(), sandbox, arg)
				}
				return failure(run(cmd.Context(), sandbox, paths))
			})
		}}
	}
	return group("changes", "Review, undo or apply the edits that a state file holds",
		action("list", "Print A, M or D and the path of each change", func(ctx context.Context, s *engine.Sandbox, paths []string) error {
			return printChanges(s.Changes(ctx, paths...))
		}),
		action("diff", "Print the changes as a patch for git apply", printDiff),
		action("revert", "Give the changes up", func(ctx context.Context, s *engine.Sandbox, paths []string) error {
			return printChanges(s.Revert(ctx, paths...))
		}),
		action("apply", "Write the changes to the host; protected paths only if named", func(ctx context.Context, s *engine.Sandbox, paths []string) error {
			applied, err := s.Apply(ctx, paths...)
			for _, problem := range applied.LeftOut {
				warn("left out " + problem.Error())
			}
			if err == nil && len(paths) > 0 && len(applied.Changes) == 0 && len(applied.LeftOut) > 0 {
				err = errors.New("nothing was applied")
			}
			return printChanges(applied.Changes, err)
		}),
	)
}

// sandboxPath takes a path as `changes list` prints it, or as it is on the host.
func sandboxPath(ctx context.Context, sandbox *engine.Sandbox, arg string) string {
	if name, mounted := sandbox.PathOf(arg); mounted {
		if changes, err := sandbox.Changes(ctx, arg); err != nil || len(changes) == 0 || !strings.HasPrefix(arg, "/") {
			return name
		}
	}
	return filepath.ToSlash(arg)
}

// failure reports an error of the action itself, which is not a failure to start.
func failure(err error) error {
	if err == nil {
		return nil
	}
	if warn(err.Error()); errors.Is(err, engine.ErrApplyForbidden) {
		return engine.ExitStatus(126)
	}
	return engine.ExitStatus(1)
}

func printChanges(changes []vfs.Change, err error) error {
	var lines []string
	for _, change := range changes {
		lines = append(lines, change.String())
	}
	return errors.Join(printLines(lines), err)
}

func printDiff(ctx context.Context, sandbox *engine.Sandbox, paths []string) error {
	// The whole patch is read first, so that a pager does not keep the state file locked.
	var patch strings.Builder
	err := sandbox.Diff(ctx, &patch, paths...)
	text := patch.String()
	if isTerminal(os.Stdout) {
		if text = printable.Text(text); os.Getenv("NO_COLOR") == "" {
			text = colour(text)
		}
	}
	_, printErr := fmt.Print(text)
	return errors.Join(err, printErr)
}

func colour(patch string) string {
	const bold, red, green, cyan = "1", "31", "32", "36"
	var out strings.Builder
	inHunk := false
	for line := range strings.Lines(patch) {
		inHunk = line[0] == '@' || inHunk && strings.ContainsAny(line[:1], ` +-\`)
		code := bold
		if inHunk {
			code = map[byte]string{'@': cyan, '-': red, '+': green}[line[0]]
		}
		if code != "" {
			line = "\x1b[" + code + "m" + strings.TrimSuffix(line, "\n") + "\x1b[0m\n"
		}
		out.WriteString(line)
	}
	return out.String()
}
