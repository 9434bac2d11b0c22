// Package kill is the kill command.
package kill

import (
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/wrapper"
)

// Main is the kill command, for xargs and find to start. The shell's builtin does the work.
func Main(c *cli.Call) {
	if len(c.Args) > 0 && len(c.Args[0]) > 2 && strings.HasPrefix(c.Args[0], "--") {
		c.Options("[-s SIGNAL | -SIGNAL] PID... | -l [SIGNAL]", "Send a signal, TERM by default, to processes of this script, or list the signals.").Parse()
	}
	wrapper.RunIn(c, "", sys.Environ(), append([]string{"/bin/bash", "-c", `builtin kill "$@"`, "bash"}, c.Args...))
}
