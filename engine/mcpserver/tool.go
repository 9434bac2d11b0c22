package mcpserver

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/leash/leash/engine"
)

// queuePatience is how long a call waits behind a question to a person. Most hosts give up at 60 s.
const queuePatience = 45 * time.Second

// Tool is execute_shell on one sandbox, apart from any transport. To offer it in a server of your own:
//
//	s.AddTool(tool.Definition(), tool.Handle)
//
// A server with many sandboxes makes a Tool for each, and its handler picks one. It is safe for concurrent use.
type Tool struct {
	sandbox      *engine.Sandbox
	definition   mcp.Tool
	instructions string
	life         context.Context
	end          context.CancelFunc
	running      sync.WaitGroup

	mu     sync.Mutex
	last   *turn
	asking *run            // the script that waits for a person, if any
	parked map[string]*run // by the token that resumes each
}

// NewTool makes the tool for a sandbox. Its scripts stop when ctx ends, or at [Tool.Close].
func NewTool(ctx context.Context, sandbox *engine.Sandbox) (*Tool, error) {
	instructions, err := instructionsFor(ctx, sandbox)
	if err != nil {
		return nil, err
	}
	t := &Tool{
		sandbox: sandbox, instructions: instructions, definition: define(sandbox, instructions),
		last: firstTurn(), parked: map[string]*run{},
	}
	t.life, t.end = context.WithCancel(ctx)
	return t, nil
}

// Definition returns the tool's name, description, schema and annotations.
func (t *Tool) Definition() mcp.Tool { return t.definition }

// Instructions describes the sandbox, for a server's instructions.
func (t *Tool) Instructions() string { return t.instructions }

// Close stops the scripts that are running or waiting, and waits for them. It leaves the sandbox open.
func (t *Tool) Close() {
	t.mu.Lock()
	t.end()
	t.mu.Unlock()
	t.running.Wait()
}

// run is a script, which may outlast the request that started it while a person is asked.
type run struct {
	cancel    context.CancelFunc
	questions chan question
	answer    chan<- answer // for the question that it is parked on
	// wanted ends when the client goes on to another call without answering a question.
	wanted  context.Context
	abandon context.CancelFunc
	done    chan struct{}
	result  *mcp.CallToolResult
}

// Handle serves a call. Scripts run one after another. Its error is always nil, since a failure is a result for the agent.
func (t *Tool) Handle(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	var r *run
	if token := request.Params.RequestState; token != "" {
		r = t.resume(token, request.Params.InputResponses)
		if r == nil {
			return mcp.NewToolResultError("This approval has been used, has expired or gave way to a later call, and nothing ran for this request."), nil
		}
	} else {
		script, err := scriptOf(request)
		if err != nil {
			return mcp.NewToolResultError(err.Error()), nil
		}
		r = t.start(ctx, script)
		if r == nil {
			return mcp.NewToolResultError("The script did not run: the sandbox is closed."), nil
		}
	}
	defer t.reportProgress(ctx, request)()
	return t.follow(ctx, r), nil
}

// start queues a script, or returns nil if the tool is closed.
func (t *Tool) start(request context.Context, script engine.Script) *run {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.life.Err() != nil {
		return nil
	}
	if t.asking != nil {
		t.asking.abandon()
		t.unpark(t.asking)
	}
	place := claimTurn(request)
	if place == nil {
		t.last = t.last.next()
		place = t.last
	}
	ctx, cancel := context.WithCancel(t.life)
	r := &run{cancel: cancel, questions: make(chan question), done: make(chan struct{})}
	r.wanted, r.abandon = context.WithCancel(context.Background())
	script.Approve = func(ctx context.Context, request engine.ApprovalRequest) (bool, error) {
		return t.ask(ctx, r, request.Text)
	}
	t.running.Go(func() {
		defer place.pass()
		defer close(r.done)
		defer cancel()
		r.result = t.execute(ctx, script, place)
	})
	return r
}

const statusFailed = 125

func (t *Tool) execute(ctx context.Context, script engine.Script, place *turn) *mcp.CallToolResult {
	if !t.await(ctx, place) {
		return mcp.NewToolResultError("The script did not run: an earlier one is still waiting for a person's approval. Try again afterwards.")
	}
	result, err := t.sandbox.Exec(ctx, script)
	if err != nil {
		result.ExitCode = statusFailed
		result.Stderr += "leash: " + explain(err) + "\n"
	}
	return toolResult(result)
}

// explain words leash's own failure for the agent. The error may name the host's files, so that goes to the host's log.
func explain(err error) string {
	if errors.Is(err, errUnread) {
		return "the audit log cannot be written, so no script may run: " + errUnread.Error()
	}
	if !errors.Is(err, context.Canceled) {
		slog.Error("leash could not run a script", "error", err)
	}
	return "its state file or audit log failed, or the call was cancelled; the server's stderr has the details"
}

func (t *Tool) await(ctx context.Context, place *turn) bool {
	for {
		select {
		case <-place.ready:
			return ctx.Err() == nil
		case <-ctx.Done():
			return false
		case <-time.After(queuePatience):
			if t.isAsking() {
				return false
			}
		}
	}
}

// follow serves a script for one request: until it ends, or has a question that the request must return with.
func (t *Tool) follow(ctx context.Context, r *run) *mcp.CallToolResult {
	for {
		select {
		case <-r.done:
			return r.result
		case <-ctx.Done():
			r.cancel()
			<-r.done
			return r.result
		case q := <-r.questions:
			if interim := t.put(ctx, r, q); interim != nil {
				return interim
			}
		}
	}
}
