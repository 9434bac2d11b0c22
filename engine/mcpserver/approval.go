package mcpserver

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"maps"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const questionKey = "approval"

type question struct {
	ctx    context.Context
	text   string
	answer chan<- answer
}

type answer struct {
	approved bool
	err      error
}

func answerOf(result *mcp.ElicitationResult, err error) answer {
	if err != nil || result == nil {
		return answer{err: errors.New("the MCP host gave no answer")}
	}
	return answer{approved: result.Action == mcp.ElicitationResponseActionAccept}
}

var errAbandoned = errors.New("the MCP host made another call instead of answering, which counts as no")

// ask hands a question to the request that is following the script.
func (t *Tool) ask(ctx context.Context, r *run, text string) (bool, error) {
	if r.wanted.Err() != nil {
		return false, errAbandoned
	}
	store(&t.mu, &t.asking, r)
	ctx, withdraw := context.WithCancel(ctx)
	defer func() {
		withdraw()
		t.mu.Lock()
		defer t.mu.Unlock()
		t.asking = nil
		t.unpark(r)
	}()
	reply := make(chan answer, 1)
	for questions := r.questions; ; questions = nil {
		select {
		case questions <- question{ctx, text, reply}:
		case a := <-reply:
			return a.approved, a.err
		case <-r.wanted.Done():
			return false, errAbandoned
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
}

func (t *Tool) isAsking() bool { return load(&t.mu, &t.asking) != nil }

// canElicit reports whether the client shows forms. One that names no mode does.
func canElicit(ctx context.Context) bool {
	var offered *mcp.ElicitationCapability
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.Modern {
		if info.ClientCapabilities != nil {
			offered = info.ClientCapabilities.Elicitation
		}
	} else if client, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		offered = client.GetClientCapabilities().Elicitation
	}
	return offered != nil && (offered.Form != nil || offered.URL == nil)
}

// put asks the person. From revision 2026-07-28 on the question is the request's
// result, and the answer comes with a new request. The script stays parked until
// then, under a token that works once, so that none of it runs twice.
func (t *Tool) put(ctx context.Context, r *run, q question) (interim *mcp.CallToolResult) {
	params := mcp.ElicitationParams{Message: q.text, RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`)}
	switch {
	case !canElicit(ctx):
		q.answer <- answer{err: errors.New("there is nobody to ask, because this MCP host does not support elicitation with a form")}
	case server.IsModernRequest(ctx):
		t.mu.Lock()
		defer t.mu.Unlock()
		if q.ctx.Err() != nil || r.wanted.Err() != nil {
			return nil // it has been withdrawn meanwhile
		}
		token := rand.Text()
		r.answer, t.parked[token] = q.answer, r
		return server.NewInputRequestBuilder(token).Elicit(questionKey, params).ToolResult()
	default:
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(q.ctx, cancel)()
		q.answer <- answerOf(server.ServerFromContext(ctx).RequestElicitation(ctx, mcp.ElicitationRequest{Params: params}))
	}
	return nil
}

// resume gives a parked script its answer, or returns nil if the token is not valid.
func (t *Tool) resume(token string, responses mcp.InputResponses) *run {
	t.mu.Lock()
	defer t.mu.Unlock()
	r := t.parked[token]
	if r != nil {
		delete(t.parked, token)
		t.asking = nil // so that a new call cannot overrule the answer
		r.answer <- answerOf(server.ElicitationResponse(responses, questionKey), nil)
	}
	return r
}

// unpark makes a script's token useless. The caller holds the lock.
func (t *Tool) unpark(r *run) {
	maps.DeleteFunc(t.parked, func(_ string, parked *run) bool { return parked == r })
}
