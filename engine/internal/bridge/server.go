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
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/leash/leash/internal/printable"
	"github.com/leash/leash/internal/redact"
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
	// private also covers the values of env, which the server may repeat on its stderr.
	secrets, private *redact.Redactor
	onFailure        func(server, reason string)
	down             bool
	// connection holds the client, or nil if there is none. Taking it out is the lock.
	connection chan *connection
}

// NewServer returns a server that is not connected yet. onFailure is told what only the person may know.
func NewServer(spec policies.MCPServer, secrets []string, onFailure func(server, reason string)) *Server {
	secrets = slices.AppendSeq(slices.Clone(secrets), maps.Values(spec.Headers))
	s := &Server{
		spec: spec, timeout: cmp.Or(time.Duration(spec.Timeout), defaultTimeout), connection: make(chan *connection, 1), onFailure: onFailure,
		secrets: redact.New(secrets), private: redact.New(slices.AppendSeq(slices.Clone(secrets), maps.Values(spec.Env))),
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
	if err != nil {
		s.down = true
		s.problem("it is not available: %s", printable.Line(s.report(err)))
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
	defer func() { s.connection <- c }()
	if c != nil && c.isSound(ctx) {
		return c, nil
	}
	if c != nil {
		s.report(c.close(errors.New("it had stopped answering, and is started again")))
	}
	// A server of an older revision may leave discovery unanswered.
	c, err = dial(ctx, s.spec, client.WithDiscoverTimeout(min(s.timeout/4, checkPatience)))
	if err != nil && ctx.Err() == nil {
		// Or it answers with older revisions only, and mcp-go then gives up.
		c, err = dial(ctx, s.spec, client.WithProtocolVersion(mcp.LATEST_LEGACY_PROTOCOL_VERSION))
	}
	return c, err
}

// report tells the person, but not the script, why the server failed.
func (s *Server) report(cause error) (reason string) {
	reason = s.private.Value(cause.Error())
	s.onFailure(s.spec.Name, reason)
	return reason
}

// drop closes a connection that failed, unless that has been done.
func (s *Server) drop(c *connection, cause error) {
	current := <-s.connection
	if current != c {
		s.connection <- current
		return
	}
	s.connection <- nil
	s.report(c.close(cause))
}

// Close ends the connection, and a child server with it.
func (s *Server) Close() {
	if c := <-s.connection; c != nil {
		_ = c.close(nil) // with no reason it has nothing to return
	}
	s.connection <- nil
}

// errExpired says that a call did not reach the tool, because the server had forgotten the session.
var errExpired = errors.New("the server turned the request away, even in a new session")

// call runs a tool. Its error is fit for a script to read. A call that may have had its effect is never repeated.
func (s *Server) call(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	result, err := s.attempt(ctx, request)
	if err == errExpired {
		result, err = s.attempt(ctx, request)
	}
	if err != nil && ctx.Err() != nil {
		return nil, fmt.Errorf("the MCP server %q did not answer within %v (mcp_servers.timeout)", s.spec.Name, s.timeout)
	}
	return result, err
}

func (s *Server) attempt(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	failed := fmt.Errorf("the connection to the MCP server %q failed; the next call tries a new one", s.spec.Name)
	c, err := s.connect(ctx)
	if err != nil {
		s.report(err)
		return nil, failed
	}
	var rejected atomic.Bool
	result, err := whileAlive(ctx, func() (*mcp.CallToolResult, error) {
		return c.CallTool(context.WithValue(ctx, rejectedKey{}, &rejected), request)
	})
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		c.suspect.Store(true)
		return nil, err
	case errors.Is(err, mcp.ErrInvalidParams):
	case rejected.Load() || errors.Is(err, transport.ErrSessionTerminated):
		s.drop(c, err)
		return nil, errExpired
	case errors.As(err, new(*transport.Error)):
		s.drop(c, err)
		if c.child != nil && c.child.overflowed() {
			return nil, fmt.Errorf("%w: %w", failed, errTooLong)
		}
		return nil, failed
	}
	return nil, errors.New(s.secrets.Value(err.Error()))
}
