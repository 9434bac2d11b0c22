package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/leash/leash/engine"
)

// ToolName is the name of the one tool.
const ToolName = "execute_shell"

// maxDescription is where several hosts cut a tool's description.
const maxDescription = 2048

const inputSchema = `{"type":"object","properties":{
"script":{"type":"string","description":"The bash script to run."},
"cwd":{"type":"string","description":"The directory to run in, for this call only."},
"timeout_seconds":{"type":"number","description":"Stop it after this long: %v by default, and at most %v."}},
"required":["script"]}`

func instructionsFor(ctx context.Context, sandbox *engine.Sandbox) (string, error) {
	if err := sandbox.Ready(); err != nil {
		return "", err
	}
	pending, err := sandbox.Changes(ctx)
	if err != nil {
		return "", err
	}
	if len(pending) == 0 {
		return sandbox.Instructions(), nil
	}
	return fmt.Sprintf("%d change(s) to mounted files are still pending from earlier, such as `%.200s`; `changes list` and `changes diff` show them.\n\n%s",
		len(pending), pending[0], sandbox.Instructions()), nil
}

func define(sandbox *engine.Sandbox, instructions string) mcp.Tool {
	limits, reach := sandbox.Policy().Execution, sandbox.Reach()
	schema := fmt.Sprintf(inputSchema, time.Duration(limits.MaxDuration).Seconds(), time.Duration(limits.LongestDuration()).Seconds())
	tool := mcp.NewToolWithRawSchema(ToolName, describe(instructions), json.RawMessage(schema))
	tool.Annotations = mcp.ToolAnnotation{
		Title:           "Run a bash script in a sandbox",
		ReadOnlyHint:    new(!reach.Edits && !reach.World),
		DestructiveHint: new(reach.Host || reach.World),
		IdempotentHint:  new(false),
		OpenWorldHint:   new(reach.World),
	}
	return tool
}

// describe repeats the instructions, which some hosts ignore, as far as they fit.
func describe(instructions string) string {
	const more = "... `leash-help` lists the rest."
	text := "Run a bash script and get its output and exit code. Combine steps with pipes and loops in one call.\n" + instructions
	if len(text) < maxDescription {
		return text
	}
	text = text[:maxDescription-len(more)-1]
	return text[:strings.LastIndexAny(text, " \n")+1] + more
}
