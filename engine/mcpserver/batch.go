package mcpserver

import (
	"encoding/json"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

// lastWithBatches is the revision that requires batches. The next one took them out.
const lastWithBatches = "2025-03-26"

// dispatchBatch serves each message of an array, and sends their responses as one.
func (c *connection) dispatchBatch(messages []json.RawMessage) {
	refusal := ""
	if len(messages) == 0 {
		refusal = "the batch is empty"
	} else if c.revision > lastWithBatches {
		refusal = "revision " + c.revision + " of MCP has no batches; send one message a line"
	}
	if refusal != "" {
		c.send(mcp.NewJSONRPCError(mcp.RequestId{}, mcp.INVALID_REQUEST, refusal, nil))
		return
	}
	responses := make([]mcp.JSONRPCMessage, len(messages))
	var unanswered sync.WaitGroup
	for i, data := range messages {
		unanswered.Add(1)
		c.dispatch(data, func(response mcp.JSONRPCMessage) {
			responses[i] = response
			unanswered.Done()
		})
	}
	c.requests.Go(func() {
		unanswered.Wait()
		var answers []mcp.JSONRPCMessage
		for _, response := range responses {
			if response != nil {
				answers = append(answers, response)
			}
		}
		if len(answers) > 0 {
			c.send(answers)
		}
	})
}
