package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/vfs"
	"github.com/spf13/cobra"
)

func execCommand(o *options) *cobra.Command {
	var text string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "exec [--exec SCRIPT | FILE [ARG...]] [--json]",
		Short: "Run a script, from a flag, a file or standard input",
		Long: "Run a script and exit with its status. What follows FILE is the script's, except a\n" +
			"--json at the very end; put -- before FILE to pass that on too.",
	}
	cmd.Flags().StringVarP(&text, "exec", "e", "", "the `SCRIPT` to run")
	cmd.Flags().StringVarP(&text, "command", "c", "", "the same as --exec `SCRIPT`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as one JSON object")
	cmd.Flags().SetInterspersed(false)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 1 && args[len(args)-1] == "--json" && cmd.ArgsLenAtDash() < 0 {
			args, asJSON = args[:len(args)-1], true
		}
		term := newConsole()
		return o.withSandbox(usage{approve: term.approver()}, func(_ *engine.Engine, sandbox *engine.Sandbox) (err error) {
			script := engine.Script{Text: text, Args: args}
			if !cmd.Flags().Changed("exec") && !cmd.Flags().Changed("command") {
				script, err = readScript(sandbox, args)
				if err != nil {
					return err
				}
			}
			ctx, stop := interruptible(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			script.Stdin = term.input(ctx)
			if !asJSON {
				script.Typed = term.keyboard != nil
				script.Stdout, script.Stderr = term.output(os.Stdout), term.output(os.Stderr)
			}
			result, err := sandbox.Exec(ctx, script)
			if status, ok := errors.AsType[engine.ExitStatus](context.Cause(ctx)); ok {
				result.ExitCode = int(status)
			}
			if err == nil && asJSON {
				err = printJSON(result)
			}
			if err != nil {
				return err
			}
			warnOfDiscarded(sandbox)
			return engine.ExitStatus(result.ExitCode)
		})
	}
	return cmd
}

// readScript reads the file that args name, or standard input. Past the limit it stops, and the gate refuses.
func readScript(sandbox *engine.Sandbox, args []string) (script engine.Script, err error) {
	source := os.Stdin
	if len(args) > 0 {
		script.Args = args[1:]
	}
	if len(args) > 0 && args[0] != "-" {
		source, err = os.Open(args[0])
		if err != nil {
			return script, err
		}
		defer closeAfter(&err, source.Close)
		mounted := false
		script.Name, mounted = sandbox.PathOf(args[0])
		if !mounted {
			script.Name = filepath.Base(args[0])
		}
	}
	text, err := io.ReadAll(io.LimitReader(source, int64(sandbox.Policy().Execution.MaxScriptBytes)+1))
	script.Text = string(text)
	return script, err
}

func printJSON(r engine.Result) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		Stdout    string           `json:"stdout"`
		Stderr    string           `json:"stderr"`
		ExitCode  int              `json:"exit_code"`
		Duration  int64            `json:"duration_ms"`
		TimedOut  bool             `json:"timed_out"`
		Truncated bool             `json:"truncated"`
		Blocked   []engine.Blocked `json:"blocked"`
		Changes   []vfs.Change     `json:"changes"`
	}{r.Stdout, r.Stderr, r.ExitCode, r.Duration.Milliseconds(), r.TimedOut, r.Truncated, r.Blocked, r.Changes})
}
