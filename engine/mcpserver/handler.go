package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/leash/leash/engine"
)

// queuePatience is how long a call waits behind a question to a person. Most hosts give up at 60 s.
const queuePatience = 45 * time.Second

type handler struct {
	sandbox *engine.Sandbox
	server  *server.MCPServer
	life    context.Context
	running sync.WaitGroup
	asking  atomic.Bool

	mu     sync.Mutex
	parked map[string]*run // by the token that resumes each
}

// run is a script, which may outlast the request that started it while a person is asked.
type run struct {
	cancel    context.CancelFunc
	questions chan question
	answer    chan<- answer // for the question that it is parked on
	done      chan struct{}
	result    *mcp.CallToolResult
}

func (h *handler) handle(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if token := request.Params.RequestState; token != "" {
		r := h.resume(token, request.Params.InputResponses)
		if r == nil {
			return mcp.NewToolResultError("This approval has been used or has expired, and nothing ran for this request."), nil
		}
		return h.follow(ctx, r), nil
	}
	script, err := scriptOf(request)
	if err != nil {
		return mcp.NewToolResultError(err.Error()), nil
	}
	return h.follow(ctx, h.start(script, claimTurn(ctx))), nil
}

func scriptOf(request mcp.CallToolRequest) (script engine.Script, err error) {
	var input struct {
		Script, Command *string
		Timeout         json.Number `json:"timeout_seconds"` // models sometimes quote it
	}
	if err := request.BindArguments(&input); err != nil {
		return script, errors.New("`script` must be a string, and `timeout_seconds` a number")
	}
	text := cmp.Or(input.Script, input.Command)
	seconds, _ := input.Timeout.Float64() // if it is absent, 0 leaves the limit alone
	switch {
	case text == nil:
		return script, errors.New("`script` is missing: pass the bash script to run")
	case input.Command != nil && *input.Command != *text:
		return script, errors.New("`command` is another name for `script`: pass only one")
	case seconds < 0:
		return script, fmt.Errorf("`timeout_seconds` must be positive, not %v", seconds)
	}
	script.Text, script.Timeout = *text, time.Duration(min(seconds, 1e9)*float64(time.Second))
	return script, nil
}

func (h *handler) start(script engine.Script, t *turn) *run {
	ctx, cancel := context.WithCancel(h.life)
	r := &run{cancel: cancel, questions: make(chan question), done: make(chan struct{})}
	script.Approve = func(ctx context.Context, request engine.ApprovalRequest) (bool, error) {
		h.asking.Store(true)
		defer h.asking.Store(false)
		return r.ask(ctx, request.Text)
	}
	h.running.Go(func() {
		defer t.pass()
		defer close(r.done)
		defer cancel()
		if !h.await(ctx, t) {
			r.result = mcp.NewToolResultError("The script did not run: an earlier one is still waiting for a person's approval. Try again afterwards.")
			return
		}
		result, err := h.sandbox.Exec(ctx, script)
		if err != nil {
			// The error may name the host's files, so it goes to the host's log.
			logFailure(err)
			result.ExitCode = statusFailed
			result.Stderr += "leash: its state file or audit log failed, or the call was cancelled; the server's stderr has the details\n"
		}
		r.result = mcp.NewToolResultText(Format(result))
		r.result.IsError = result.ExitCode != 0
		h.forget(r)
	})
	return r
}

const statusFailed = 125

func logFailure(err error) {
	if !errors.Is(err, context.Canceled) {
		slog.Error("leash could not run a script", "error", err)
	}
}

func (h *handler) await(ctx context.Context, t *turn) bool {
	for {
		select {
		case <-t.ready:
			return ctx.Err() == nil
		case <-ctx.Done():
			return false
		case <-time.After(queuePatience):
			if h.asking.Load() {
				return false
			}
		}
	}
}

// follow serves a script for one request: until it ends, or has a question that the request must return with.
func (h *handler) follow(ctx context.Context, r *run) *mcp.CallToolResult {
	for {
		select {
		case <-r.done:
			return r.result
		case <-ctx.Done():
			r.cancel()
			<-r.done
			return r.result
		case q := <-r.questions:
			if interim := h.put(ctx, r, q); interim != nil {
				return interim
			}
		}
	}
}
