package bridge

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/leash/leash/internal/version"
	"github.com/leash/leash/policies"
)

const (
	// exitPatience is how long a server gets to end by itself, and checkPatience to show that it still answers.
	exitPatience  = time.Second
	checkPatience = 2 * time.Second
)

// connection is one session with a server.
type connection struct {
	*client.Client
	stop  context.CancelFunc
	child *child // nil for a server over HTTP
	// suspect is set when a call was given up on.
	suspect atomic.Bool
}

func dial(ctx context.Context, spec policies.MCPServer, option client.ClientOption) (*connection, error) {
	// The connection outlives ctx, unless that ends before the handshake does.
	life, stop := context.WithCancel(context.Background())
	defer context.AfterFunc(ctx, stop)()
	c := &connection{stop: stop}
	link, err := c.transport(life, spec)
	if err != nil {
		stop()
		return nil, err
	}
	c.Client = client.NewClient(link, option)
	err = c.Start(life)
	if err == nil {
		var request mcp.InitializeRequest
		request.Params.ClientInfo = mcp.Implementation{Name: "leash", Version: version.String()}
		_, err = c.Initialize(ctx, request)
	}
	if err != nil {
		return nil, c.close(err)
	}
	return c, nil
}

func (c *connection) transport(life context.Context, spec policies.MCPServer) (link transport.Interface, err error) {
	web := &http.Client{Transport: rejectionWatcher{}}
	switch spec.Transport {
	case policies.HTTP:
		return transport.NewStreamableHTTP(spec.URL, transport.WithHTTPHeaders(spec.Headers),
			transport.WithHTTPBasicClient(web), transport.WithHTTPMaxMessageBytes(maxMessageBytes))
	case policies.SSE:
		return transport.NewSSE(spec.URL, transport.WithHeaders(spec.Headers), transport.WithHTTPClient(web), transport.WithMaxMessageBytes(maxMessageBytes))
	}
	c.child, link, err = startChild(life, spec)
	return link, err
}

// rejectedKey holds an *atomic.Bool in a call's context, which is set if the server turned the request away unread.
type rejectedKey struct{}

// rejectionWatcher notices a session that has expired. That should be a 404, but many servers say 400.
type rejectionWatcher struct{}

func (rejectionWatcher) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	rejected, watched := request.Context().Value(rejectedKey{}).(*atomic.Bool)
	inSession := request.Header.Get(transport.HeaderKeySessionID) != "" || request.URL.RawQuery != ""
	if err == nil && watched && inSession && (response.StatusCode == http.StatusNotFound || response.StatusCode == http.StatusBadRequest) {
		rejected.Store(true)
	}
	return response, err
}

// close ends the session, and returns the reason, if there is one, with what a child server has to say to it.
func (c *connection) close(reason error) error {
	defer time.AfterFunc(exitPatience, c.stop).Stop()
	_ = c.Close() // how a server takes it is of no consequence
	if c.child != nil {
		<-c.child.exited
	}
	c.stop()
	if c.child == nil || reason == nil {
		return reason
	}
	return c.child.explain(reason)
}

// whileAlive returns when ctx ends even if the request does not, as a write to a server that has stopped reading would not.
func whileAlive[T any](ctx context.Context, request func() (*T, error)) (*T, error) {
	type outcome struct {
		value *T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := request()
		done <- outcome{value, err}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// isSound reports whether the server is still there, and answers if it has been suspect.
func (c *connection) isSound(ctx context.Context) bool {
	if c.child != nil && c.child.hasExited() {
		return false
	}
	if !c.suspect.Load() {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, checkPatience)
	defer cancel()
	_, err := whileAlive(ctx, func() (*mcp.ListToolsResult, error) { return c.ListToolsByPage(ctx, mcp.ListToolsRequest{}) })
	c.suspect.Store(err != nil)
	return err == nil
}
