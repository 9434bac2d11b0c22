package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/leash/leash/engine/internal/audit"
	"github.com/leash/leash/engine/internal/gate"
	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell"
	"github.com/leash/leash/vfs"
)

// Script is a script and how to run it.
type Script struct {
	Text string
	// Name is $0, and marks the text as a file's. Without it the text runs as under bash -c.
	Name string
	Args []string
	// Stdin is read only if the script reads. Nil is empty.
	Stdin io.Reader
	// Typed says that a person types Stdin, so that `read -p` shows its prompt.
	Typed bool
	// Stdout and Stderr receive the output as it comes. Where one is nil, that
	// stream goes into the Result instead, shortened to the policy's limit.
	Stdout, Stderr io.Writer
	// Dir, if set, is where the script starts. The sandbox's own directory is then the same afterwards as before.
	Dir string
	// Timeout, if set, replaces the policy's max_duration, up to its max_requested_duration.
	Timeout time.Duration
	// Approve, if set, is asked in place of the sandbox's.
	Approve Approver
}

// Result is what a script did.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
	Duration       time.Duration
	TimedOut       bool
	// Truncated is set if Stdout or Stderr lacks its middle. A marker there names the file that has it.
	Truncated bool
	// Saved lists the captured streams that are too long or binary, and the files that hold them.
	Saved []SavedOutput
	// Blocked lists the commands that were refused or missing, whatever became of stderr.
	Blocked []Blocked
	// Changes lists the mounted paths that this script changed.
	Changes []vfs.Change
	// JobsStopped is set if background jobs were still running at the end, and were killed.
	JobsStopped bool
}

// Blocked is a command that did not run.
type Blocked struct {
	Command string `json:"command"`
	Reason  string `json:"reason"`
}

// statusInterrupted is what bash reports after Ctrl-C.
const statusInterrupted = 130

// Incomplete reports whether a text stops in the middle of a command, so that a prompt should ask for more.
func Incomplete(text string) bool { return shell.Incomplete(text) }

// Run runs a script and captures its output.
func (s *Sandbox) Run(ctx context.Context, script string) (Result, error) {
	return s.Exec(ctx, Script{Text: script})
}

// Exec runs a script. Files, the directory, variables and functions last until
// the next. Whatever the script does, timeouts and refusals included, is in the
// Result; if ctx ends, its status is 130. An error means that leash itself
// failed: the state file or the audit log, or ctx ended before the script's turn.
func (s *Sandbox) Exec(ctx context.Context, script Script) (result Result, err error) {
	err = s.withTurn(ctx, func() error {
		if err := s.Ready(); err != nil {
			return err
		}
		s.scripts++
		c := &call{sandbox: s, script: script, since: s.fs.Version()}
		if s.log != nil {
			c.Log = s.log.For(strings.ToLower(rand.Text()[:16]), s.secrets)
		}
		s.running(cmp.Or(strings.TrimSpace(script.Text), ":"), c.Log)
		defer s.running("", nil)
		result, err = c.run(ctx)
		return err
	})
	reclaimAfter(result.Duration)
	if failure, unsaved := errors.AsType[*saveError](err); unsaved && script.Stderr == nil {
		result.Stderr += "leash: " + failure.forScript() + "\n"
	}
	return result, err
}

// call is one run of a script.
type call struct {
	gate.Gate
	sandbox *Sandbox
	script  Script
	since   vfs.Version
	clock   *clock
	// asking lets one question be open at a time.
	asking sync.Mutex
	// applied holds what the script changed and applied itself, which is no longer pending.
	applied   []vfs.Change
	appliedMu sync.Mutex
}

type callKey struct{}

// callOf returns the call that a process belongs to.
func callOf(p *proc.Process) *call { return p.Context().Value(callKey{}).(*call) }

func (c *call) run(ctx context.Context) (result Result, err error) {
	s, started := c.sandbox, time.Now()
	limits := s.engine.policy.Execution
	logged := c.script.Text[:min(len(c.script.Text), int(limits.MaxScriptBytes))]
	if err := c.Log.ScriptStarted(logged); err != nil {
		return result, err
	}
	c.Rules, c.Approve = s.rules, c.approveCommand
	stdout, stderr := s.newOutput(c.script.Stdout, "stdout"), s.newOutput(c.script.Stderr, "stderr")

	s.ledger.journal.RanOutOfSpace()
	status, endedByItself, stop := c.execute(ctx, stdout, stderr, &result)
	switch timeout, timedOut := errors.AsType[*timeoutError](stop); {
	case stop == nil:
	case timedOut:
		status, result.TimedOut = proc.StatusTimeout, true
		say(stderr, timeout.Error())
	case errors.As(stop, new(*audit.Error)):
		status, err = proc.StatusRefused, stop
	case ctx.Err() != nil:
		status = statusInterrupted
		say(stderr, "the script was cancelled")
	default:
		status = proc.StatusLimit
		say(stderr, stop.Error())
	}

	if s.ledger.journal.RanOutOfSpace() {
		say(stderr, fmt.Sprintf("no space was left: the sandbox's files may take %v in all (execution.max_disk_bytes)", limits.MaxDiskBytes))
	}

	say(stderr, s.strayWrite(c.since))

	pending, listErr := s.fs.Changes(vfs.Selection{Since: c.since})
	if listErr != nil {
		say(stderr, "the changes cannot be listed: "+listErr.Error())
	}
	result.Changes = mergeChanges(c.applied, pending)
	if endedByItself && len(pending) > 0 && !c.applyWritable(ctx, stderr) && status == 0 {
		status = 1
	}
	result.Blocked = []Blocked{}
	for _, refusal := range c.Refusals() {
		result.Blocked = append(result.Blocked, Blocked(refusal))
	}
	result.ExitCode, result.Duration = status, time.Since(started)
	result.Stdout, result.Stderr = stdout.finish(&result), stderr.finish(&result)
	return result, errors.Join(err, c.Log.ScriptFinished(logged, status, result.Duration, texts(result.Changes)))
}

// execute runs the shell and ends all that it started. stop is why the script was stopped, if it was.
func (c *call) execute(ctx context.Context, stdout, stderr io.Writer, result *Result) (status int, endedByItself bool, stop error) {
	s, limits := c.sandbox, c.sandbox.engine.policy.Execution
	timeout := timeoutFor(limits, c.script.Timeout)
	ctx, cancel := context.WithCancelCause(context.WithValue(ctx, callKey{}, c))
	defer cancel(nil)
	c.clock = startClock(timeout.limit, func() { cancel(timeout) })
	defer c.clock.stop()

	system := proc.NewSystem(ctx, proc.Config{
		FS: s.fs, Gate: &c.Gate, MaxMemory: int64(limits.MaxMemoryBytes), ReserveMemory: s.reserve,
		MaxProcesses: limits.MaxProcesses, MaxBackgroundJobs: limits.MaxBackgroundJobs,
	})
	out, diagnostics := proc.FromWriters(stdout, stderr)
	in := proc.FromReader(c.script.Stdin)
	if c.script.Typed {
		in.MarkTyped()
	}
	root := system.Root(s.engine.workDir(), in, out, diagnostics)
	root.Run(func(p *proc.Process) int {
		if status := c.Begin(p); status != 0 {
			return status
		}
		return s.session.Run(p, shell.Script{
			Text: c.script.Text, Name: c.script.Name, Args: c.script.Args, File: c.script.Name != "", Dir: c.script.Dir,
		})
	})
	status, killer := root.Status()
	result.JobsStopped, stop = system.Shutdown()
	result.JobsStopped = result.JobsStopped && stop == nil
	return status, stop == nil && killer == 0, stop
}

// say writes leash's own message. If that fails, there is nowhere left to say so.
func say(w io.Writer, message string) {
	for line := range strings.Lines(message) {
		_, _ = io.WriteString(w, "leash: "+strings.TrimSuffix(line, "\n")+"\n")
	}
}

func texts[T fmt.Stringer](items []T) []string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = item.String()
	}
	return lines
}
