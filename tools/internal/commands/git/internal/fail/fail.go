// Package fail ends git from any depth, with one of its messages and statuses.
package fail

import "fmt"

// The statuses of git's failures.
const (
	StatusError = 1
	StatusFatal = 128
	StatusUsage = 129
)

// Failure is what a command panics with to end early.
type Failure struct {
	Status int
	Text   string // for standard error
}

// With ends the command with a status and a line of text.
//
//go:noinline
func With(status int, format string, args ...any) {
	panic(Failure{status, fmt.Sprintf(format, args...) + "\n"})
}

// Quietly ends the command with a status.
func Quietly(status int) { panic(Failure{Status: status}) }

// Fatalf ends the command as git does when it cannot go on.
//
//go:noinline
func Fatalf(format string, args ...any) { With(StatusFatal, "fatal: "+format, args...) }

// Errorf ends the command as git does when it declines.
//
//go:noinline
func Errorf(format string, args ...any) { With(StatusError, "error: "+format, args...) }

// Usagef ends the command because of its arguments.
//
//go:noinline
func Usagef(format string, args ...any) { With(StatusUsage, "error: "+format, args...) }

// Unsupported ends the command because the real git has a feature that this one lacks.
//
//go:noinline
func Unsupported(feature string) { Fatalf("%s is not supported by the sandbox's git", feature) }

// Check ends the command if there was an error.
//
//go:noinline
func Check(err error) {
	if err != nil {
		Fatalf("%v", err)
	}
}

// Catch runs a function, and returns the failure that ended it, if any.
func Catch(run func()) (failure *Failure) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case Failure:
			failure = &cause
		default:
			panic(cause)
		}
	}()
	run()
	return nil
}
