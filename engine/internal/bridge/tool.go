package bridge

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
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
		usage, options = usage+" [--NAME VALUE]...", "\n"+options
	}
	return usage + "\n" + strings.TrimSpace(t.Description) + options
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
		err = errors.New(strings.TrimSuffix(contentText(result.Content), "\n"))
	}
	if err == nil {
		err = p.WriteString(1, resultText(result))
	}
	if err != nil {
		p.Warn(t.Command + ": " + err.Error())
		return 1
	}
	return 0
}

// resultText prefers the structured result, of which the text is meant to be a copy.
func resultText(result *mcp.CallToolResult) string {
	var compact bytes.Buffer
	if result.StructuredContent != nil && json.Compact(&compact, result.RawStructuredContent) == nil {
		return compact.String() + "\n"
	}
	return contentText(result.Content)
}

// contentText ends each text with a newline. Binary content comes out as its bytes, for redirecting to a file.
func contentText(contents []mcp.Content) string {
	var out strings.Builder
	line := func(text string) {
		if out.WriteString(text); text != "" && !strings.HasSuffix(text, "\n") {
			out.WriteByte('\n')
		}
	}
	binary := func(encoded string) {
		if data, err := base64.StdEncoding.DecodeString(encoded); err == nil {
			out.Write(data)
		} else {
			line(encoded)
		}
	}
	for _, content := range contents {
		switch c := content.(type) {
		case mcp.TextContent:
			line(c.Text)
		case mcp.ImageContent:
			binary(c.Data)
		case mcp.AudioContent:
			binary(c.Data)
		case mcp.ResourceLink:
			line(c.URI)
		case mcp.EmbeddedResource:
			switch r := c.Resource.(type) {
			case mcp.TextResourceContents:
				line(r.Text)
			case mcp.BlobResourceContents:
				binary(r.Blob)
			}
		}
	}
	return out.String()
}
