package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/leash/leash/engine/mcpserver"
)

type message = openai.ChatCompletionMessageParamUnion

var shellTool = openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{
	Name:        mcpserver.ToolName,
	Description: openai.String("Run a bash script over the project, which is read-only at /work."),
	Parameters: openai.FunctionParameters{
		"type": "object", "required": []string{"script"}, "properties": json.RawMessage(`{"script":{"type":"string"}}`),
	},
})

func newClient(s settings) openai.ChatCompletionService {
	return openai.NewChatCompletionService(
		option.WithBaseURL(s.baseURL), option.WithAPIKey(s.key), option.WithRequestTimeout(10*time.Minute))
}

// conversation is one phase's exchange. It is kept as rounds, since a call and its results can only be dropped together.
type conversation struct {
	opening []message
	rounds  [][]message
}

func size(messages []message) int {
	data, _ := json.Marshal(messages) // they are about to be sent as JSON
	return len(data)
}

// within returns the opening and as many of the latest rounds as fit.
func (c *conversation) within(budget int) []message {
	first := len(c.rounds)
	for budget -= size(c.opening); first > 0 && size(c.rounds[first-1]) <= budget; first-- {
		budget -= size(c.rounds[first-1])
	}
	messages := append([]message{}, c.opening...)
	if first > 0 {
		messages = append(messages, openai.UserMessage("Earlier commands and their output were dropped to save space. Ask for less at a time."))
	}
	for _, round := range c.rounds[first:] {
		messages = append(messages, round...)
	}
	return messages
}

// converse lets the model use the shell until it answers. accept may send an answer back with a complaint.
func (r *review) converse(ctx context.Context, task string, turns int, accept func(answer string) error) error {
	c := conversation{opening: []message{openai.SystemMessage(role + r.sandbox.Instructions()), openai.UserMessage(task)}}
	problem := errors.New("the model used up its turns without an answer (MAX_TURNS)")
	for left := turns; left > 0; left-- {
		request := openai.ChatCompletionNewParams{Model: r.model, Messages: c.within(r.contextBytes), Tools: []openai.ChatCompletionToolUnionParam{shellTool}}
		if left == 1 {
			request.Messages = append(request.Messages, openai.UserMessage("There is no turn left for commands. Give your answer now."))
			request.ToolChoice.OfAuto = openai.String("none")
		}
		r.turns--
		response, err := r.client.New(ctx, request)
		if err == nil && len(response.Choices) == 0 {
			err = errors.New("its response has no choices")
		}
		if err != nil {
			return fmt.Errorf("the endpoint failed: %w", err)
		}
		reply := response.Choices[0].Message
		round := []message{reply.ToParam()}
		for _, call := range reply.ToolCalls {
			round = append(round, openai.ToolMessage(r.execute(ctx, call.Function.Name, call.Function.Arguments), call.ID))
		}
		if len(reply.ToolCalls) == 0 {
			if problem = accept(reply.Content); problem == nil {
				return nil
			}
			round = append(round, openai.UserMessage("That cannot be used: "+problem.Error()))
		}
		c.rounds = append(c.rounds, round)
	}
	return problem
}

func (r *review) execute(ctx context.Context, tool, arguments string) string {
	var input struct{ Script string }
	if tool != mcpserver.ToolName || json.Unmarshal([]byte(arguments), &input) != nil || input.Script == "" {
		return `The only tool is execute_shell, which takes {"script": "..."}.`
	}
	r.say("  $ %.150s", input.Script)
	result, err := r.sandbox.Run(ctx, input.Script)
	if err != nil {
		return err.Error()
	}
	return mcpserver.Format(result)
}
