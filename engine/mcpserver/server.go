// Package mcpserver offers a sandbox to an agent as one MCP tool, execute_shell.
package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/version"
)

// ToolName is the name of the one tool.
const ToolName = "execute_shell"

// maxDescription is where several hosts cut a tool's description.
const maxDescription = 2048

const inputSchema = `{"type":"object","properties":{
"script":{"type":"string","description":"The bash script to run."},
"timeout_seconds":{"type":"number","description":"Stop it after this long, if that is less than the limit."}},
"required":["script"]}`

// ServeStdio speaks MCP over a pair of streams until the input or ctx ends.
// Scripts run one after another, in the order of their requests.
func ServeStdio(ctx context.Context, sandbox *engine.Sandbox, in io.Reader, out io.Writer) error {
	if err := sandbox.Ready(); err != nil {
		return err
	}
	pending, err := sandbox.Changes(ctx)
	if err != nil {
		return err
	}
	instructions := sandbox.Instructions()
	if len(pending) > 0 {
		instructions = fmt.Sprintf("%d change(s) to mounted files are still pending from earlier, such as `%.200s`; `changes list` and `changes diff` show them.\n\n%s",
			len(pending), pending[0], instructions)
	}
	ctx, cancel := context.WithCancel(ctx)
	h := &handler{sandbox: sandbox, life: ctx, parked: map[string]*run{}}
	defer h.running.Wait()
	defer cancel()
	h.server = server.NewMCPServer("leash", version.String(),
		server.WithInstructions(instructions), server.WithToolCapabilities(false), server.WithRecovery())
	h.server.AddTool(mcp.NewToolWithRawSchema(ToolName, describe(instructions), json.RawMessage(inputSchema)), h.handle)
	// JSON's escapes can double a script. One that is merely too long gets the gate's own answer.
	return serve(ctx, h.server, in, out, 2*int(sandbox.Policy().Execution.MaxScriptBytes)+1<<20)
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
