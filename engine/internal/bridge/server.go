// Package bridge offers the tools of MCP servers as commands.
//
// A server's address, program and credentials stay here: a script is told that
// a server failed, and only the person who runs leash is told the details.
package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/leash/leash/internal/printable"
	"github.com/leash/leash/internal/redact"
	"github.com/leash/leash/internal/version"
	"github.com/leash/leash/policies"
)

const defaultTimeout = 30 * time.Second

// Server is a server that a policy declares.
type Server struct {
	// Tools and Problems are what Discover found.
	Tools    []*Tool
	Problems []string

	spec    policies.MCPServer
	timeout time.Duration
	secrets *redact.Redactor
	down    bool
	// connection holds the client, or nil if there is none. Taking it out is the lock.
	connection chan *connection
}

type connection struct {
	*client.Client
	stop context.CancelFunc
}

// NewServer returns a server that is not connected yet.
func NewServer(spec policies.MCPServer, secrets []string) *Server {
	s := &Server{
		spec: spec, timeout: cmp.Or(time.Duration(spec.Timeout), defaultTimeout), connection: make(chan *connection, 1),
		secrets: redact.New(slices.AppendSeq(slices.Clone(secrets), maps.Values(spec.Headers))),
	}
	s.connection <- nil
	return s
}

var nameCleaner = strings.NewReplacer("-", "_", ".", "_", "/", "_")

// Discover connects and lists the tools, for at most the given time.
func (s *Server) Discover(limit time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), min(limit, s.timeout))
	defer cancel()
	var listed *mcp.ListToolsResult
	c, err := s.connect(ctx)
	if err == nil {
		listed, err = c.ListTools(ctx, mcp.ListToolsRequest{})
	}
	if s.down = err != nil; s.down {
		s.problem("it is not available: %s", printable.Line(s.secrets.Value(err.Error())))
		return
	}
	for _, tool := range listed.Tools {
		if len(s.spec.Tools) == 0 || s.names(s.spec.Tools, tool.Name) {
			s.Tools = append(s.Tools, newTool(s, tool))
		}
	}
	for _, wanted := range slices.Concat(s.spec.Tools, s.spec.AutoApprove) {
		if wanted != "*" && !slices.ContainsFunc(listed.Tools, func(t mcp.Tool) bool { return s.names([]string{wanted}, t.Name) }) {
			s.problem("it has no tool %q", wanted)
		}
	}
}

func (s *Server) problem(format string, args ...any) {
	s.Problems = append(s.Problems, s.spec.Name+": "+fmt.Sprintf(format, args...))
}

func (s *Server) commandFor(tool string) string { return nameCleaner.Replace(s.spec.Name + "_" + tool) }

// names reports whether a list names a tool, by the server's name for it or by its command.
func (s *Server) names(list []string, tool string) bool {
	return slices.Contains(list, "*") || slices.Contains(list, tool) || slices.Contains(list, s.commandFor(tool))
}

// WhyMissing explains a command that would be this server's, had it answered.
func (s *Server) WhyMissing(command string) string {
	if s.down && strings.HasPrefix(command, s.commandFor("")) {
		return fmt.Sprintf("the MCP server %q was not available when leash started (mcp_servers)", s.spec.Name)
	}
	return ""
}

// connect returns the connection, and makes one if the last has failed.
func (s *Server) connect(ctx context.Context) (c *connection, err error) {
	select {
	case c = <-s.connection:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if c == nil {
		// A server of an older revision may leave discovery unanswered.
		c, err = s.dial(ctx, client.WithDiscoverTimeout(min(s.timeout/4, 2*time.Second)))
	}
	if err != nil && ctx.Err() == nil {
		// Or it answers with older revisions only, and mcp-go then gives up.
		c, err = s.dial(ctx, client.WithProtocolVersion(mcp.LATEST_LEGACY_PROTOCOL_VERSION))
	}
	s.connection <- c
	return c, err
}

func (s *Server) dial(ctx context.Context, option client.ClientOption) (*connection, error) {
	link, err := s.transport()
	if err != nil {
		return nil, err
	}
	// The connection outlives ctx, unless that ends before the handshake does.
	life, stop := context.WithCancel(context.Background())
	defer context.AfterFunc(ctx, stop)()
	c := &connection{client.NewClient(link, option), stop}
	if err = c.Start(life); err == nil {
		var request mcp.InitializeRequest
		request.Params.ClientInfo = mcp.Implementation{Name: "leash", Version: version.String()}
		_, err = c.Initialize(ctx, request)
	}
	if err != nil {
		stop()
		c.close()
		return nil, err
	}
	return c, nil
}

func (s *Server) transport() (transport.Interface, error) {
	switch s.spec.Transport {
	case policies.HTTP:
		return transport.NewStreamableHTTP(s.spec.URL, transport.WithHTTPHeaders(s.spec.Headers))
	case policies.SSE:
		return transport.NewSSE(s.spec.URL, transport.WithHeaders(s.spec.Headers))
	}
	words := slices.Concat(s.spec.Command, s.spec.Args)
	if len(words) == 0 {
		return nil, errors.New("it has no command")
	}
	return transport.NewStdioWithOptions(words[0], nil, words[1:], transport.WithCommandFunc(
		func(ctx context.Context, program string, _, args []string) (*exec.Cmd, error) {
			cmd := exec.CommandContext(ctx, program, args...)
			cmd.Env = []string{} // nil would pass on the whole environment
			for name, value := range s.spec.Env {
				cmd.Env = append(cmd.Env, name+"="+value)
			}
			return cmd, nil
		})), nil
}

func (c *connection) close() {
	const patience = time.Second
	defer time.AfterFunc(patience, c.stop).Stop()
	_ = c.Close() // how a server exits is of no consequence
	c.stop()
}

// drop closes a connection that failed, or any if c is nil.
func (s *Server) drop(c *connection) {
	current := <-s.connection
	if current != nil && (c == nil || c == current) {
		defer current.close()
		current = nil
	}
	s.connection <- current
}

// Close ends the connection, and a child server with it.
func (s *Server) Close() { s.drop(nil) }

// call runs a tool. Its error is fit for a script to read. A call is never repeated: it may have had its effect.
func (s *Server) call(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	var result *mcp.CallToolResult
	c, err := s.connect(ctx)
	if err == nil {
		result, err = c.CallTool(ctx, request)
	}
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("the MCP server %q did not answer within %v (mcp_servers.timeout)", s.spec.Name, s.timeout)
	case c == nil:
	case errors.As(err, new(*transport.Error)):
		s.drop(c)
	default:
		return nil, errors.New(s.secrets.Value(err.Error()))
	}
	return nil, fmt.Errorf("the connection to the MCP server %q failed; the next call tries a new one", s.spec.Name)
}
