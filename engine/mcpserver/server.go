// Package mcpserver offers a sandbox to an agent as one MCP tool, execute_shell.
package mcpserver

import (
	"context"
	"io"

	"github.com/mark3labs/mcp-go/server"
	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/version"
)

// ServeStdio speaks MCP over a pair of streams until the input or ctx ends.
// Scripts run one after another, in the order of their requests.
func ServeStdio(ctx context.Context, sandbox *engine.Sandbox, in io.Reader, out io.Writer) error {
	tool, err := NewTool(ctx, sandbox)
	if err != nil {
		return err
	}
	defer tool.Close()
	mcpServer := server.NewMCPServer("leash", version.String(),
		server.WithInstructions(tool.Instructions()), server.WithToolCapabilities(false), server.WithRecovery())
	mcpServer.AddTool(tool.Definition(), tool.Handle)
	// JSON's escapes can double a script. One that is merely too long gets the gate's own answer.
	const restOfMessage = 1 << 20
	return serve(ctx, mcpServer, in, out, 2*int(sandbox.Policy().Execution.MaxScriptBytes)+restOfMessage)
}
