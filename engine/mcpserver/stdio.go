package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// This transport replaces mcp-go's, which reads lines of any length, lets
// overlapping calls overtake each other, and drops calls when the input ends.

// drainLimit is how long requests may still take after the input has ended.
const drainLimit = 4 * time.Second

// message is what the transport needs to know of one.
type message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Result json.RawMessage `json:"result"`
}

type line struct {
	data    []byte
	tooLong bool // data then holds only the two ends
	err     error
}

// connection hands a client's messages to the server. Only the goroutine that reads them uses its own fields.
type connection struct {
	*session
	ctx      context.Context
	server   *server.MCPServer
	requests sync.WaitGroup
	last     *turn
	revision string // as agreed at initialisation
}

func serve(ctx context.Context, mcpServer *server.MCPServer, in io.Reader, out io.Writer, limit int) error {
	s := newSession(out)
	if err := mcpServer.RegisterSession(ctx, s); err != nil {
		return err
	}
	defer mcpServer.UnregisterSession(ctx, s.SessionID())
	ctx, cancel := context.WithCancel(mcpServer.WithContext(ctx, s))
	c := &connection{session: s, ctx: ctx, server: mcpServer, last: firstTurn()}
	defer c.requests.Wait()
	defer cancel()
	lines := make(chan line)
	go readLines(ctx, bufio.NewReaderSize(in, 64<<10), limit, lines)

	for {
		var l line
		select {
		case l = <-lines:
		case notification := <-s.notifications:
			s.send(notification)
		case <-ctx.Done():
			return nil
		}
		var batch []json.RawMessage
		switch {
		case l.tooLong:
			s.send(mcp.NewJSONRPCError(idIn(l.data), mcp.INVALID_REQUEST,
				fmt.Sprintf("the message is longer than %d bytes (twice execution.max_script_bytes, and 1 MiB)", limit), nil))
		case len(l.data) == 0:
		case l.data[0] == '[' && json.Unmarshal(l.data, &batch) == nil:
			c.dispatchBatch(batch)
		default:
			c.dispatch(l.data, s.send)
		}
		if l.err == io.EOF {
			defer time.AfterFunc(drainLimit, cancel).Stop()
			c.requests.Wait()
			return nil
		} else if l.err != nil {
			return l.err
		}
	}
}

// dispatch serves one message. It calls respond once, now or later, with nil if there is no response.
func (c *connection) dispatch(data []byte, respond func(mcp.JSONRPCMessage)) {
	var m message
	isResponse := json.Unmarshal(data, &m) == nil && m.Method == "" && m.ID != nil
	switch {
	case isResponse:
		c.receive(m)
		respond(nil)
	case m.Method == string(mcp.MethodToolsCall):
		c.startCall(m.ID, data, respond)
	case m.Method == methodCancelled:
		c.cancel(data)
		respond(nil)
	case m.Method == methodListen:
		go func() { respond(c.server.HandleMessage(c.ctx, data)) }() // it lasts as long as the connection
	default:
		response := c.server.HandleMessage(c.ctx, data)
		if success, ok := response.(mcp.JSONRPCResponse); ok {
			if agreed, ok := success.Result.(mcp.InitializeResult); ok {
				c.revision = agreed.ProtocolVersion
			}
		}
		respond(response)
	}
}

func (c *connection) startCall(id json.RawMessage, data []byte, respond func(mcp.JSONRPCMessage)) {
	place := c.last.next()
	c.last = place
	request, finish := c.track(context.WithValue(c.ctx, turnKey{}, place), id)
	c.requests.Go(func() {
		response := c.server.HandleMessage(request, data)
		if cancelled := finish(); cancelled {
			response = nil
		}
		respond(response)
		if !place.claimed {
			place.pass()
		}
	})
}

const (
	methodCancelled = "notifications/cancelled"
	methodListen    = "subscriptions/listen"
)

func readLines(ctx context.Context, in *bufio.Reader, limit int, lines chan<- line) {
	const kept = 512
	for l := (line{}); l.err == nil; {
		l = line{err: bufio.ErrBufferFull}
		for l.err == bufio.ErrBufferFull {
			var part []byte
			part, l.err = in.ReadSlice('\n')
			l.data = append(l.data, part...)
			if len(l.data) > limit || (l.tooLong && len(l.data) > 2*kept) {
				l.data, l.tooLong = append(l.data[:kept], l.data[len(l.data)-kept:]...), true
			}
		}
		l.data = bytes.TrimSpace(bytes.TrimPrefix(l.data, []byte("\ufeff")))
		select {
		case lines <- l:
		case <-ctx.Done():
			return
		}
	}
}

// idIn finds the id at either end of a message that cannot be parsed, so that its sender need not wait for ever.
func idIn(ends []byte) (id mcp.RequestId) {
	if match := regexp.MustCompile(`[{,]\s*"id"\s*:\s*(-?\d+|"[^"\\]*")`).FindSubmatch(ends); match != nil {
		_ = json.Unmarshal(match[1], &id) // without one the answer has the id null
	}
	return id
}
