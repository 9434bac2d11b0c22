package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/vfs"
	"github.com/spf13/cobra"
)

// changesRun is one run of `leash changes`.
type changesRun struct {
	ctx     context.Context
	sandbox *engine.Sandbox
	console *console
	args    []string
}

// changesAction makes a command that works on the state of the current folder.
func changesAction(o *options, use, summary string, run func(*changesRun) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: summary, RunE: func(cmd *cobra.Command, args []string) error {
		ctx, stop := interruptible(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		term := newConsole()
		found, err := o.findState(ctx, term)
		if err != nil {
			return failure(err)
		}
		return o.withSandbox(usage{defaultState: true, found: found}, func(_ *engine.Engine, sandbox *engine.Sandbox) error {
			return failure(run(&changesRun{ctx, sandbox, term, args}))
		})
	}}
}

func changesCommand(o *options) *cobra.Command {
	withArgs := func(check cobra.PositionalArgs, cmd *cobra.Command) *cobra.Command {
		cmd.Args = check
		return cmd
	}
	return group("changes", "Review, undo or apply the edits that a state file holds",
		changesAction(o, "list [PATH...]", "Print A, M or D and the path of each change", (*changesRun).list),
		diffCommand(o),
		changesAction(o, "review [PATH...]", "Go through the files on a terminal, and apply, skip or revert each", (*changesRun).review),
		applyCommand(o),
		branchCommand(o),
		changesAction(o, "merge [PATH...]", "Bring in what the host has changed in the same files", (*changesRun).merge),
		changesAction(o, "revert [PATH...]", "Give the changes up", (*changesRun).revert),
		withArgs(cobra.NoArgs, changesAction(o, "log", "List the calls that changed mounted files", (*changesRun).log)),
		withArgs(cobra.MaximumNArgs(1), changesAction(o, "undo [N]", "Take back the last call, or call N and all after it", (*changesRun).undo)),
		withArgs(cobra.MaximumNArgs(1), changesAction(o, "export [FILE]", "Write the state as a tar of format 1", (*changesRun).export)),
		adoptCommand(o),
	)
}

// paths takes each argument as `changes list` prints it, or as it is on the host.
func (r *changesRun) paths() []string {
	paths := make([]string, len(r.args))
	for i, arg := range r.args {
		paths[i] = filepath.ToSlash(arg)
		if name, mounted := r.sandbox.PathOf(arg); mounted && !r.isListed(arg) {
			paths[i] = name
		}
	}
	return paths
}

func (r *changesRun) isListed(arg string) bool {
	if !strings.HasPrefix(arg, "/") {
		return false
	}
	changes, err := r.sandbox.Changes(r.ctx, arg)
	return err == nil && len(changes) > 0
}

// failure reports an error of the action itself, which is not a failure to start.
func failure(err error) error {
	if _, isStatus := err.(engine.ExitStatus); isStatus || err == nil {
		return err
	}
	warn(err.Error())
	if errors.Is(err, engine.ErrApplyForbidden) {
		return engine.ExitStatus(statusRefused)
	}
	return engine.ExitStatus(1)
}

func printAll[T fmt.Stringer](items []T, err error) error {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = item.String()
	}
	return errors.Join(printLines(lines), err)
}

func warnOf(prefix string, problems []vfs.Problem) {
	for _, problem := range problems {
		warn(prefix + problem.Error())
	}
}

func (r *changesRun) list() error {
	paths := r.paths()
	if err := printAll(r.sandbox.Changes(r.ctx, paths...)); err != nil {
		return err
	}
	conflicts, err := r.sandbox.Conflicts(r.ctx, paths...)
	warn(strings.Join((&engine.Review{Conflicts: conflicts}).Warnings(), "\n"))
	return err
}

func (r *changesRun) merge() error {
	merged, err := r.sandbox.Merge(r.ctx, r.paths()...)
	warnOf("", merged.Unresolved)
	if err := printAll(merged.Changes, err); err != nil || len(merged.Unresolved) == 0 {
		return err
	}
	return engine.ExitStatus(1)
}

func (r *changesRun) revert() error {
	reverted, err := r.sandbox.Revert(r.ctx, r.paths()...)
	if len(reverted) > 0 {
		r.warnIfFinal()
	}
	return printAll(reverted, err)
}

func (r *changesRun) warnIfFinal() {
	if calls, err := r.sandbox.Calls(r.ctx); err == nil && len(calls) > 0 && !calls[len(calls)-1].Kept {
		warn("this was too large for the history, and cannot be undone")
	}
}

func (r *changesRun) log() error { return printAll(r.sandbox.Calls(r.ctx)) }

func (r *changesRun) undo() error {
	number := 0
	if len(r.args) > 0 {
		number, _ = strconv.Atoi(r.args[0]) // what is no number is refused as 0 is
		if number < 1 {
			return fmt.Errorf("%q is not the number of a call; `leash changes log` lists them", r.args[0])
		}
	}
	undone, err := r.sandbox.Undo(r.ctx, number)
	if err != nil {
		return err
	}
	r.warnIfFinal()
	return printLines([]string{undone.String()})
}

func (r *changesRun) export() error {
	if len(r.args) > 0 && r.args[0] != "-" {
		return exportTo(r.ctx, r.sandbox, r.args[0])
	}
	if isTerminal(os.Stdout) {
		return errors.New("a tar cannot be shown on a terminal; name a FILE, or redirect the output")
	}
	return r.sandbox.Export(r.ctx, os.Stdout)
}

// exportTo replaces no file, since that might be the state itself.
func exportTo(ctx context.Context, sandbox *engine.Sandbox, name string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(sandbox.Export(ctx, file), file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}
