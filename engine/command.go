package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/leash/leash/engine/internal/gate"
	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/policies"
	"github.com/leash/leash/vfs"
)

// Command is a Go function that scripts can run. It passes the gate like any
// other command, but runs with all the rights of the program that registers it.
type Command struct {
	Name string
	// Description is the one line that an agent is told about it.
	Description string
	// Help is what `NAME --help` and `leash-help NAME` print.
	Help string
	// Run may be called for several scripts at once, and should return when ctx
	// ends. An error goes to stderr and makes the status 1, unless it is an [ExitStatus].
	Run func(ctx context.Context, call *Invocation) error
}

// Invocation is what a [Command] is given. None of it may be used after Run returns.
type Invocation struct {
	Args           []string // without the command's name
	Env            []string // NAME=value
	Dir            string   // the working directory in FS
	FS             *vfs.FS
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// forks asks the command's own goroutine for a child, since only that may use its process.
	forks chan chan<- *proc.Process
	ended <-chan struct{}
}

// Getenv returns a variable of the script, or "" if it is not set.
func (c *Invocation) Getenv(name string) string {
	for _, pair := range c.Env {
		if value, found := strings.CutPrefix(pair, name+"="); found {
			return value
		}
	}
	return ""
}

// Path turns a name among the arguments into one for FS.
func (c *Invocation) Path(name string) string {
	if name == "" || path.IsAbs(name) {
		return name
	}
	return c.Dir + "/" + name
}

// ExitStatus, returned by a [Command], sets its status and prints nothing.
type ExitStatus int

func (s ExitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func (c Command) program(rules policies.Custom) *gate.Program {
	program := &gate.Program{Name: c.Name, Kind: gate.Function, Description: c.Description, Help: c.Help, Run: c.run}
	if program.Help == "" {
		program.Help = c.Name + ": " + c.Description
	}
	if gate.Listed(rules.Disabled, c.Name) {
		program.Forbidden = "builtins.disabled"
	} else if len(rules.Enabled) > 0 && !gate.Listed(rules.Enabled, c.Name) {
		program.Forbidden = "builtins.enabled"
	}
	if gate.Listed(rules.RequireConfirmation, c.Name) {
		program.Confirm = requireConfirmation
	}
	return program
}

// run calls the function in a goroutine, so that one which ignores its context cannot hold up a timeout.
func (c Command) run(p *proc.Process, cmd proc.Command) int {
	call := &Invocation{
		Args: cmd.Args[1:], Env: cmd.Env, Dir: p.Dir(), FS: p.FS(),
		Stdin: p.Stream(0), Stdout: p.Stream(1), Stderr: p.Stream(2),
		forks: make(chan chan<- *proc.Process), ended: p.Context().Done(),
	}
	finished := make(chan error, 1)
	go func() {
		err := errors.New("it ended without returning")
		defer func() {
			if r := recover(); r != nil {
				proc.LogPanic(r)
				err = fmt.Errorf("panic: %v", r)
			}
			finished <- err
		}()
		err = c.Run(p.Context(), call)
	}()
	for {
		select {
		case reply := <-call.forks:
			child, _ := p.Fork() // a failure stops the script
			reply <- child
		case err := <-finished:
			status, isStatus := errors.AsType[ExitStatus](err)
			if isStatus || err == nil {
				return int(status)
			}
			p.Warn(c.Name + ": " + err.Error())
			return 1
		case <-p.Context().Done():
			return 1
		}
	}
}
