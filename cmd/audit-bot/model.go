package main

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/openai/openai-go/v3"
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
		choice, err := r.complete(ctx, request)
		if err != nil {
			return err
		}
		reply := choice.Message
		round := []message{verbatim(reply)}
		switch {
		case choice.FinishReason == cutOff:
			// Half a tool call cannot be sent back, and half an answer must not be used.
			problem = errors.New("the model's reply was cut off at its length limit")
			round = []message{openai.UserMessage("Your reply was cut off at the length limit, and is lost. Give it again, more briefly.")}
		case len(reply.ToolCalls) > 0:
			for _, call := range reply.ToolCalls {
				round = append(round, openai.ToolMessage(r.execute(ctx, call.Function.Name, call.Function.Arguments), call.ID))
			}
		default:
			problem = errors.New("the model's answer is empty")
			if strings.TrimSpace(reply.Content) != "" {
				problem = accept(reply.Content)
			}
			if problem == nil {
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
