package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// session is the one client of a pair of streams.
type session struct {
	writeMu sync.Mutex
	out     *json.Encoder

	mu           sync.Mutex
	initialized  bool
	info         mcp.Implementation
	capabilities mcp.ClientCapabilities
	calls        map[string]context.CancelCauseFunc // the client's, by id
	asked        map[string]chan message            // ours, by id
	lastAsked    int64

	notifications chan mcp.JSONRPCNotification
}

var (
	_ server.SessionWithClientInfo  = (*session)(nil)
	_ server.SessionWithElicitation = (*session)(nil)
)

func newSession(out io.Writer) *session {
	s := &session{
		out: json.NewEncoder(out), calls: map[string]context.CancelCauseFunc{}, asked: map[string]chan message{},
		notifications: make(chan mcp.JSONRPCNotification, 16),
	}
	s.out.SetEscapeHTML(false)
	return s
}

func (s *session) SessionID() string                                   { return "stdio" }
func (s *session) NotificationChannel() chan<- mcp.JSONRPCNotification { return s.notifications }
func (s *session) Initialize()                                         { store(&s.mu, &s.initialized, true) }
func (s *session) Initialized() bool                                   { return load(&s.mu, &s.initialized) }
func (s *session) GetClientInfo() mcp.Implementation                   { return load(&s.mu, &s.info) }
func (s *session) SetClientInfo(info mcp.Implementation)               { store(&s.mu, &s.info, info) }
func (s *session) GetClientCapabilities() mcp.ClientCapabilities       { return load(&s.mu, &s.capabilities) }
func (s *session) SetClientCapabilities(c mcp.ClientCapabilities)      { store(&s.mu, &s.capabilities, c) }

func load[T any](mu *sync.Mutex, field *T) T {
	mu.Lock()
	defer mu.Unlock()
	return *field
}

func store[T any](mu *sync.Mutex, field *T, value T) {
	mu.Lock()
	defer mu.Unlock()
	*field = value
}

// send writes a message, unless it is nil. A client that stops reading closes the input too, which ends the session.
func (s *session) send(m mcp.JSONRPCMessage) {
	if m != nil {
		s.writeMu.Lock()
		defer s.writeMu.Unlock()
		_ = s.out.Encode(m)
	}
}

// notify writes a notification at once, so that it cannot come after the response that it is about.
func (s *session) notify(notification mcp.JSONRPCNotification) { s.send(notification) }

var errCancelledByClient = errors.New("cancelled by the client")

// track makes a call cancellable. finish reports whether the client cancelled it, and so expects no answer.
func (s *session) track(ctx context.Context, id json.RawMessage) (_ context.Context, finish func() bool) {
	ctx, cancel := context.WithCancelCause(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls[string(id)] = cancel
	return ctx, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.calls, string(id))
		cancel(nil)
		return context.Cause(ctx) == errCancelledByClient
	}
}

func (s *session) cancel(notification []byte) {
	var parsed struct {
		Params struct{ RequestID json.RawMessage }
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if json.Unmarshal(notification, &parsed) == nil && s.calls[string(parsed.Params.RequestID)] != nil {
		s.calls[string(parsed.Params.RequestID)](errCancelledByClient)
	}
}

// RequestElicitation asks a client of a revision before 2026-07-28.
func (s *session) RequestElicitation(ctx context.Context, request mcp.ElicitationRequest) (result *mcp.ElicitationResult, err error) {
	reply := make(chan message, 1)
	s.mu.Lock()
	s.lastAsked++
	id := s.lastAsked
	key := strconv.FormatInt(id, 10)
	s.asked[key] = reply
	s.mu.Unlock()
	s.send(mcp.JSONRPCRequest{
		JSONRPC: mcp.JSONRPC_VERSION, ID: mcp.NewRequestId(id), Params: request.Params,
		Request: mcp.Request{Method: string(mcp.MethodElicitationCreate)},
	})
	select {
	case m := <-reply:
		err = json.Unmarshal(m.Result, &result)
		return result, err
	case <-ctx.Done():
		s.receive(message{ID: []byte(key)})
		s.send(json.RawMessage(`{"jsonrpc":"2.0","method":"` + methodCancelled + `","params":{"requestId":` + key + `}}`))
		return nil, ctx.Err()
	}
}

// receive delivers the client's response to a request of ours.
func (s *session) receive(m message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if reply := s.asked[string(m.ID)]; reply != nil {
		delete(s.asked, string(m.ID))
		reply <- m
	}
}
