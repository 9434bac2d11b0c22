// Package cli is what all commands share: the call, its buffered output, its
// diagnostics and a GNU-style option parser.
//
// A module's memory is reset before each command, so package variables start
// afresh every time and nothing needs to be freed.
package cli

import (
	"fmt"
	"strings"

	"github.com/leash/leash/tools/internal/sys"
)

// Command is a command's entry point. It reports failure through the call.
type Command func(c *Call)

// Call is one run of a command.
type Call struct {
	Name string   // the command's name, which starts each diagnostic
	Args []string // the arguments after it
	Out  *Writer  // standard output, flushed when the command ends
	// Status is the exit status when the command returns.
	Status int
	// FailStatus is the status of errors, usage errors included. It starts as 1.
	FailStatus int
}

// exit unwinds a command to [Run]. Code that recovers must pass it on.
type exit struct{}

// BufferingVariable passes the mode of stdbuf -o to a command. L and 0 keep its output from being held back.
const BufferingVariable = "_STDBUF_O"

// Run runs a command to its end and returns its status.
func Run(command Command, name string, args []string) int {
	c := &Call{Name: name, Args: args, FailStatus: 1}
	c.Out = NewWriter(sys.Stdout, func(err error) { c.Fatalf("write error: %v", err) })
	if mode := sys.Getenv(BufferingVariable); mode == "L" || mode == "0" {
		c.Out.full = 1
	}
	c.untilExit(func() { command(c) })
	c.untilExit(c.Out.Flush)
	return c.Status
}

// statusAborted is that of a process ended by SIGABRT.
const statusAborted = 134

// untilExit reports a panic in one line, since a traceback is of no use to a script.
func (c *Call) untilExit(run func()) {
	defer func() {
		if r := recover(); r != nil && r != (exit{}) {
			c.Status = statusAborted
			cause := strings.ReplaceAll(fmt.Sprint(r), "\n", " ")
			_, _ = sys.Stderr.Write([]byte(c.Name + ": internal error: " + cause + "\n")) // not Warnf, whose flush may panic
		}
	}()
	run()
}

// Exit ends the command with a status. Deferred functions run.
//
//go:noinline
func (c *Call) Exit(status int) {
	c.Status = status
	panic(exit{})
}

// Stderrf writes to standard error as is, after the output so far.
func (c *Call) Stderrf(format string, args ...any) {
	c.Out.Flush()
	_, _ = sys.Stderr.Write(fmt.Appendf(nil, format, args...)) // there is nowhere left to report to
}

// Warnf prints "name: message" on standard error.
//
//go:noinline
func (c *Call) Warnf(format string, args ...any) {
	c.Stderrf("%s: %s\n", c.Name, fmt.Sprintf(format, args...))
}

// Errorf is Warnf for an error that the command survives but that makes it fail.
//
//go:noinline
func (c *Call) Errorf(format string, args ...any) {
	c.Warnf(format, args...)
	c.Status = c.FailStatus
}

// Fatalf is Errorf that ends the command.
//
//go:noinline
func (c *Call) Fatalf(format string, args ...any) {
	c.Warnf(format, args...)
	c.Exit(c.FailStatus)
}

// Usagef is Fatalf that also points to --help.
func (c *Call) Usagef(format string, args ...any) {
	c.Warnf(format, args...)
	c.Stderrf("Try '%s --help' for more information.\n", c.Name)
	c.Exit(c.FailStatus)
}

// Unsupported ends the command because the real one has a feature that this one lacks.
func (c *Call) Unsupported(feature string) {
	c.Fatalf("%s is not supported in this sandbox; '%s --help' lists what is", feature, c.Name)
}

// Delegate runs the command afresh in a larger module, and ends with its status. Call it before any other effect.
func (c *Call) Delegate(module string) {
	status, err := sys.Delegate(module)
	if err != nil {
		c.Fatalf("cannot load module %s: %v", module, err)
	}
	c.Exit(status)
}
