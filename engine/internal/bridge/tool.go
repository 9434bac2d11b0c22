package bridge

import (
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/leash/leash/engine/internal/proc"
)

// Tool is a server's tool as a command.
type Tool struct {
	Command, Description string
	AutoApproved         bool

	server     *Server
	name       string
	parameters []parameter
}

func newTool(s *Server, tool mcp.Tool) *Tool {
	return &Tool{
		Command: s.commandFor(tool.Name), Description: tool.Description, AutoApproved: s.names(s.spec.AutoApprove, tool.Name),
		server: s, name: tool.Name, parameters: parametersOf(tool.InputSchema),
	}
}

// Help describes the command's arguments.
func (t *Tool) Help() string {
	usage, options := "Usage: "+t.Command, ""
	for _, p := range t.parameters {
		if p.positional() {
			usage += " " + strings.ToUpper(p.name)
		}
		options += "\n" + strings.TrimRight(fmt.Sprintf("  %-28s  %s", "--"+p.name+" "+p.placeholder(), p.notes()), " ")
	}
	if options != "" {
		usage += " [--NAME VALUE]..."
	}
	options += fmt.Sprintf("\n  %-28s  %s", "--"+t.wholeFlag()+" JSON-OBJECT", "any of the arguments as one object, or - to read that from standard input")
	return usage + "\n" + strings.TrimSpace(t.Description) + "\n" + options
}

// Run calls the tool. A usage error has status 2, and any other failure 1.
func (t *Tool) Run(p *proc.Process, cmd proc.Command) int {
	arguments, err := t.parse(cmd.Args[1:], func() (string, error) { return p.ReadFile("/dev/stdin") })
	if err != nil {
		p.Warn(fmt.Sprintf("%s: %v\nTry '%[1]s --help' for more information.", t.Command, err))
		return 2
	}
	var request mcp.CallToolRequest
	request.Params.Name, request.Params.Arguments = t.name, arguments
	result, err := t.server.call(p.Context(), request)
	if err == nil && result.IsError {
		err = outputOf(result).asError()
	}
	if err == nil {
		err = outputOf(result).print(p, t.Command)
	}
	if err != nil {
		p.Warn(t.Command + ": " + err.Error())
		return 1
	}
	return 0
}
