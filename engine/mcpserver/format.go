package mcpserver

import (
	"fmt"
	"strings"

	"github.com/leash/leash/engine"
)

const maxChangesListed = 20

// Format lays a result out as the tool's text, for a program that talks to a model without MCP.
func Format(result engine.Result) string {
	var sections []string
	add := func(title, body string) {
		if body != "" {
			sections = append(sections, "## "+title+"\n"+strings.TrimSuffix(body, "\n"))
		}
	}
	if result.JobsStopped {
		result.Stderr += "leash: background jobs that were still running have been stopped; end the script with `wait` to let them finish\n"
	}
	add("STDOUT", result.Stdout)
	add("STDERR", result.Stderr)
	add("EXIT CODE", fmt.Sprint(result.ExitCode))
	var blocked, changes strings.Builder
	for _, b := range result.Blocked {
		fmt.Fprintf(&blocked, "%s: %s\n", b.Command, b.Reason)
	}
	for i, change := range result.Changes {
		if i == maxChangesListed {
			fmt.Fprintf(&changes, "... and %d more; `changes list` shows all that are pending\n", len(result.Changes)-i)
			break
		}
		fmt.Fprintln(&changes, change)
	}
	add("BLOCKED", blocked.String())
	add("CHANGES", changes.String())
	return strings.Join(sections, "\n\n")
}
