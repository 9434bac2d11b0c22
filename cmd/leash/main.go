// Leash runs bash scripts in a sandbox, from the command line or as an MCP server.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/printable"
	"github.com/leash/leash/internal/version"
	"github.com/spf13/cobra"
)

const (
	statusCannotStart = 125 // tells leash's own failure from a script's
	statusRefused     = 126
	statusKilled      = 128 // plus the number of the signal
)

func main() { os.Exit(run()) }

func run() int {
	// A closed stdout must reach the script as a broken pipe, not end leash before it has saved its state.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	err := newRoot().Execute()
	if status, ok := errors.AsType[engine.ExitStatus](err); ok || err == nil {
		return int(status)
	}
	warn(err.Error())
	return statusCannotStart
}

func warn(message string) {
	for line := range strings.Lines(message) {
		fmt.Fprintln(os.Stderr, "leash:", printable.Text(strings.TrimSuffix(line, "\n")))
	}
}

func newRoot() *cobra.Command {
	cobra.MousetrapHelpText = "" // an MCP host may look like Windows Explorer
	root := &cobra.Command{
		Use:           "leash",
		Short:         "A policy-enforced shell for AI agents",
		Long:          "leash runs bash scripts whose commands are WebAssembly, over an overlay of your files.\nNo program of the host runs, and nothing is written to the host until it is applied.",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	o := &options{}
	o.declare(root)
	root.AddCommand(
		execCommand(o), replCommand(o), group("mcp", "Serve MCP, or print a host's configuration", stdioCommand(o), httpCommand(o), configCommand(o)),
		changesCommand(o), statusCommand(o), logCommand(o), commandsCommand(o), policyCommand(o), addOnCommand(),
		&cobra.Command{Use: "version", Short: "Print the version", Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Println("leash", version.String())
			return err
		}},
	)
	return root
}

// group makes a command that only holds others. Cobra would answer a mistyped one with status 0.
func group(name, summary string, members ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: summary, Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
		var names []string
		for _, member := range members {
			names = append(names, member.Name())
		}
		return fmt.Errorf("%s needs one of: %s", name, strings.Join(names, ", "))
	}}
	cmd.AddCommand(members...)
	return cmd
}

// interruptible returns a context that the first of the signals ends, with the
// status for it as the cause. A second one ends the process as usual.
func interruptible(parent context.Context, signals ...os.Signal) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(parent)
	received := make(chan os.Signal, 1)
	signal.Notify(received, signals...)
	go func() {
		select {
		case s := <-received:
			cancel(engine.ExitStatus(statusKilled + s.(syscall.Signal)))
		case <-ctx.Done():
		}
		signal.Stop(received)
	}()
	return ctx, func() { cancel(nil) }
}
