package engine

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/leash/leash/engine/internal/proc"
)

// Subcommand is a command that a [Command] starts. A stream that is nil is the invocation's own.
type Subcommand struct {
	// Args starts with the command's name. To run a script, use "bash", "-c" and its text.
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

var errScriptEnded = errors.New("the script has been stopped")

// Run runs a command of the sandbox in the invocation's Dir and Env, and waits for it. It passes the gate as a script's
// command does, so one that is refused or missing has the status 126 or 127. If ctx ends, the command is killed.
func (c *Invocation) Run(ctx context.Context, sub Subcommand) (status int, err error) {
	if len(sub.Args) == 0 || c.forks == nil {
		return 0, errors.New("a subcommand needs a name, and an invocation that a script has made")
	}
	reply := make(chan *proc.Process, 1)
	select {
	case c.forks <- reply:
	case <-c.ended:
		return 0, errScriptEnded
	}
	child := <-reply
	if child == nil {
		return 0, errScriptEnded
	}
	child.StartIn(c.Dir)
	if sub.Stdin != nil {
		child.SetFile(0, proc.FromReader(sub.Stdin))
	}
	if sub.Stdout != nil || sub.Stderr != nil {
		stdout, stderr := proc.FromWriters(cmp.Or(sub.Stdout, c.Stdout), cmp.Or(sub.Stderr, c.Stderr))
		child.SetFile(1, stdout)
		child.SetFile(2, stderr)
	}
	defer context.AfterFunc(ctx, func() { _ = child.SignalTree(proc.SIGKILL) })() // a valid signal cannot fail
	status = child.Run(func(p *proc.Process) int { return p.Gate().Exec(p, proc.Command{Args: sub.Args, Env: c.Env}) })
	return status, context.Cause(ctx)
}
