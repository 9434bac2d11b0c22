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

// ask hands a question to the request that is following the script.
func (r *run) ask(ctx context.Context, text string) (bool, error) {
	reply := make(chan answer, 1)
	select {
	case r.questions <- question{ctx, text, reply}:
	case <-ctx.Done():
	}
	select {
	case a := <-reply:
		return a.approved, a.err
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

func canElicit(ctx context.Context) bool {
	capabilities := server.ClientSessionFromContext(ctx).(*session).GetClientCapabilities()
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.Modern {
		return info.ClientCapabilities != nil && info.ClientCapabilities.Elicitation != nil
	}
	return capabilities.Elicitation != nil
}

// put asks the person. From revision 2026-07-28 on the question is the request's
// result, and the answer comes with a new request. The script stays parked until
// then, under a token that works once, so that none of it runs twice.
func (h *handler) put(ctx context.Context, r *run, q question) (interim *mcp.CallToolResult) {
	params := mcp.ElicitationParams{Message: q.text, RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`)}
	switch {
	case !canElicit(ctx):
		q.answer <- answer{err: errors.New("there is nobody to ask, because this MCP host does not support elicitation")}
	case server.IsModernRequest(ctx):
		token := rand.Text()
		h.mu.Lock()
		defer h.mu.Unlock()
		r.answer, h.parked[token] = q.answer, r
		return server.NewInputRequestBuilder(token).Elicit(questionKey, params).ToolResult()
	default:
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(q.ctx, cancel)()
		q.answer <- answerOf(h.server.RequestElicitation(ctx, mcp.ElicitationRequest{Params: params}))
	}
	return nil
}

// resume gives a parked script its answer, or returns nil if the token is not valid.
func (h *handler) resume(token string, responses mcp.InputResponses) *run {
	h.mu.Lock()
	defer h.mu.Unlock()
	r := h.parked[token]
	if r != nil {
		delete(h.parked, token)
		r.answer <- answerOf(server.ElicitationResponse(responses, questionKey), nil)
	}
	return r
}

func (h *handler) forget(r *run) {
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.parked, func(_ string, parked *run) bool { return parked == r })
}
