package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/printable"
	"github.com/spf13/cobra"
)

const replHelp = `Type bash. An unfinished command goes on in the next line. Ctrl-C stops a script, and Ctrl-D leaves.
Tab completes a name, and the arrow keys bring back lines, those of earlier runs too.
Files, the directory, variables and functions last from one command to the next.

  :help       this text
  :commands   the commands that the policy allows
  :history    what you have run
  :audit      the latest records of the audit log
  :policy     the policy
  :quit       leave
`

type repl struct {
	engine  *engine.Engine
	sandbox *engine.Sandbox
	console *console
	audit   *recentLines
	history []string
}

func replCommand(o *options) *cobra.Command {
	return &cobra.Command{Use: "repl", Short: "Run scripts interactively", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		r := &repl{console: newConsole(), audit: &recentLines{}}
		return o.withSandbox(usage{approve: r.console.approver(), copyAudit: r.audit}, func(e *engine.Engine, sandbox *engine.Sandbox) error {
			if err := sandbox.Ready(); err != nil {
				return err
			}
			r.engine, r.sandbox = e, sandbox
			ctx, stop := interruptible(cmd.Context(), syscall.SIGTERM)
			defer stop()
			err := r.loop(ctx)
			if r.console.keyboard == nil || ctx.Err() != nil {
				warnOfDiscarded(sandbox)
				return err
			}
			return errors.Join(err, offerToKeep(ctx, r.console, sandbox))
		})
	}}
}

func (r *repl) loop(ctx context.Context) error {
	readLine := plainLines(ctx, int(r.sandbox.Policy().Execution.MaxScriptBytes))
	if r.console.keyboard != nil {
		fmt.Printf("leash, under the policy %s. Type :help for help.\n", r.sandbox.Policy().Name)
		if r.sandbox.StateFile() == "" {
			fmt.Println("Edits stay in the sandbox. When you leave, you can apply, save or discard them.")
		}
		readLine = editedLines(ctx, r.console.keyboard, loadHistory(historyFile()), completeIn(r.sandbox))
	}
	for text := ""; ctx.Err() == nil; {
		prompt := "leash> "
		if text != "" {
			prompt = "   ... "
		}
		line, err := readLine(prompt)
		word := strings.TrimSpace(line)
		switch {
		case errors.Is(err, errInterrupted):
			text = ""
			continue
		case err == io.EOF && text == "", text == "" && (word == ":quit" || word == ":q" || word == "exit"):
			return context.Cause(ctx)
		case err != nil && err != io.EOF:
			return err
		case text == "" && word == "":
			continue
		case text == "" && len(word) > 1 && word[0] == ':' && word[1] >= 'a' && word[1] <= 'z':
			err = r.meta(word)
		case err == nil && engine.Incomplete(text+line+"\n"):
			text += line + "\n"
			continue
		default:
			err = r.run(ctx, text+line)
		}
		text = ""
		if err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

func (r *repl) run(ctx context.Context, text string) error {
	r.history = append(r.history, text)
	ctx, stop := interruptible(ctx, os.Interrupt)
	defer stop()
	stdout := &lineTracker{Writer: r.console.output(os.Stdout)}
	script := engine.Script{Text: text, Stdout: stdout, Stderr: r.console.output(os.Stderr)}
	if r.console.keyboard != nil {
		script.Stdin, script.Typed = r.console.input(ctx), true
	}
	result, err := r.sandbox.Exec(ctx, script)
	if r.console.keyboard != nil && stdout.midLine {
		fmt.Println() // the prompt would overwrite it
	}
	if r.console.keyboard != nil && result.ExitCode != 0 {
		fmt.Printf("[exit %d]\n", result.ExitCode)
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (r *repl) meta(command string) error {
	switch command {
	case ":help":
		fmt.Print(replHelp)
	case ":commands":
		fmt.Println(strings.Join(r.engine.Commands(), " "))
	case ":history":
		for i, text := range r.history {
			fmt.Printf("%4d  %s\n", i+1, printable.Text(text))
		}
	case ":audit":
		fmt.Print(printable.Text(r.audit.String()))
	case ":policy":
		return showPolicy(r.sandbox.Policy())
	default:
		warn(command + " is not a command of the prompt; :help lists them")
	}
	return nil
}

type lineTracker struct {
	io.Writer
	midLine bool
}

func (t *lineTracker) Write(p []byte) (int, error) {
	if len(p) > 0 {
		t.midLine = p[len(p)-1] != '\n'
	}
	return t.Writer.Write(p)
}

// recentLines keeps the last writes, each of which is one record.
type recentLines struct {
	mu    sync.Mutex
	lines []string
}

func (r *recentLines) Write(p []byte) (int, error) {
	const kept = 50
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lines = append(r.lines[max(0, len(r.lines)+1-kept):], string(p))
	return len(p), nil
}

func (r *recentLines) String() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Join(r.lines, "")
}
