package mcpserver

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/printable"
)

const (
	maxChangesListed = 20
	maxChangesInMeta = 1000
)

// Format lays a result out as the tool's text, for a program that talks to a model without MCP.
func Format(result engine.Result) string { return layOut(readable(result)) }

// toolResult has the text for the agent, and the same fields as `leash exec --json` for programs.
func toolResult(result engine.Result) *mcp.CallToolResult {
	result = readable(result)
	answer := mcp.NewToolResultText(layOut(result))
	answer.IsError = result.ExitCode != 0
	listed := min(len(result.Changes), maxChangesInMeta)
	answer.Meta = mcp.NewMetaFromMap(map[string]any{
		"stdout": result.Stdout, "stderr": result.Stderr, "exit_code": result.ExitCode, "duration_ms": result.Duration.Milliseconds(),
		"timed_out": result.TimedOut, "truncated": result.Truncated, "blocked": result.Blocked,
		"changes": result.Changes[:listed], "changes_omitted": len(result.Changes) - listed,
	})
	return answer
}

// readable makes the output fit for a model and its host, some of which break on a NUL.
func readable(result engine.Result) engine.Result {
	for _, saved := range result.Saved {
		switch {
		case saved.Binary && saved.Stream == "stdout":
			result.Stdout = describeBinary(saved)
		case saved.Binary && saved.Stream == "stderr":
			result.Stderr = describeBinary(saved) + closingMessages().FindString(result.Stderr)
		}
	}
	result.Stdout, result.Stderr = printable.Output(result.Stdout), printable.Output(result.Stderr)
	return result
}

// closingMessages matches what leash itself says after a script, such as that it timed out or was not saved.
var closingMessages = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(leash: [^\n\x00]*\n)+$`) })

func describeBinary(saved engine.SavedOutput) string {
	where := "it is in " + saved.Path
	if saved.Path == "" {
		where = "it could not be saved"
	} else if saved.Kept < saved.Size {
		where = fmt.Sprintf("the first %d are in %s", saved.Kept, saved.Path)
	}
	return fmt.Sprintf("[binary output of %d bytes is not shown; %s; try file, xxd, strings or iconv]\n", saved.Size, where)
}

func layOut(result engine.Result) string {
	var sections []string
	add := func(title, body string) {
		if body != "" {
			body = strings.TrimSuffix(body, "\n")
			sections = append(sections, heading(title, body)+"\n"+body)
		}
	}
	stderr := withoutAdvice(result.Stderr, result.Blocked)
	if result.JobsStopped {
		stderr += "leash: background jobs that were still running have been stopped; end the script with `wait` to let them finish\n"
	}
	add("STDOUT", result.Stdout)
	add("STDERR", stderr)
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

var headingLike = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[\t\pZ\p{Cf}]*#+[\t\pZ\p{Cf}]*(STDOUT|STDERR|EXIT CODE|BLOCKED|CHANGES)\b`)
})

// heading says how long a section is, if a line in it could pass for the start of the next.
func heading(title, body string) string {
	if !strings.Contains(body, "#") || !headingLike().MatchString(body) {
		return "## " + title
	}
	return fmt.Sprintf("## %s (the next %d lines, %d bytes; what looks like a heading in them is the script's output)",
		title, strings.Count(body, "\n")+1, len(body))
}

// withoutAdvice leaves the explanation of a refusal to the BLOCKED section. Standard error still shows where it happened.
func withoutAdvice(stderr string, blocked []engine.Blocked) string {
	for _, b := range blocked {
		brief := "see BLOCKED"
		if strings.HasPrefix(b.Reason, notFound) {
			brief = notFound
		}
		stderr = strings.ReplaceAll(stderr, ": "+b.Command+": "+b.Reason+"\n", ": "+b.Command+": "+brief+"\n")
	}
	return stderr
}

const notFound = "command not found"
