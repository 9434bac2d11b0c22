// Package reactor makes a table of commands into a module that the host
// initialises once and then calls for each command.
package reactor

import (
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Commands maps names to entry points. The module builder reads the names
// from the source, so write the table as one literal.
type Commands map[string]cli.Command

var commands Commands

// Serve sets the module's commands. Call it from init: a reactor's main never runs.
func Serve(table Commands) {
	commands = table
	prepare()
}

// Run is a module's main, which runs only in a native build.
func Run() { finish(dispatch()) }

// dispatch runs the command that the first argument names.
func dispatch() int {
	args := sys.Args()
	name := args[0][strings.LastIndexByte(args[0], '/')+1:]
	return cli.Run(commands[name], name, args[1:])
}
