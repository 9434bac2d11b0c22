package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
)

const (
	requestTimeout = 10 * time.Minute
	// One request waits out rate limits for this long in all, and this often.
	longestWait = 30 * time.Minute
	mostWaits   = 20

	cutOff = "length"
)

// properEndings are the values of finish_reason for a reply that the model ended itself. Some endpoints give none.
var properEndings = []string{"", "stop", "tool_calls", "function_call", "end_turn", "eos", "eos_token"}

func newClient(s settings) openai.ChatCompletionService {
	// The client would retry a 429 only twice, and sooner than told if that is a minute or more.
	leave429 := func(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
		response, err := next(request)
		if err == nil && response.StatusCode == http.StatusTooManyRequests {
			response.Header.Set("X-Should-Retry", "false")
		}
		return response, err
	}
	return openai.NewChatCompletionService(
		option.WithBaseURL(s.baseURL), option.WithAPIKey(s.key), option.WithRequestTimeout(requestTimeout), option.WithMiddleware(leave429))
}

// complete returns the model's reply, which either ended properly or was cut off.
func (r *review) complete(ctx context.Context, request openai.ChatCompletionNewParams) (choice openai.ChatCompletionChoice, err error) {
	response, err := r.send(ctx, request)
	if err != nil {
		return choice, fmt.Errorf("the endpoint failed: %w", err)
	}
	if len(response.Choices) == 0 || !response.Choices[0].JSON.Message.Valid() {
		return choice, errors.New("the endpoint failed: its response has no message")
	}
	choice = response.Choices[0]
	switch {
	case choice.Message.Refusal != "":
		err = fmt.Errorf("the model refused: %.200s", choice.Message.Refusal)
	case choice.FinishReason != cutOff && !slices.Contains(properEndings, choice.FinishReason):
		err = fmt.Errorf("the reply ended with the finish_reason %.80q", choice.FinishReason)
	}
	return choice, err
}

func (r *review) send(ctx context.Context, request openai.ChatCompletionNewParams) (*openai.ChatCompletion, error) {
	left := longestWait
	for waits := 0; ; waits++ {
		response, err := r.client.New(ctx, request)
		refusal, answered := errors.AsType[*openai.Error](err)
		if !answered || refusal.StatusCode != http.StatusTooManyRequests || refusal.Code == "insufficient_quota" || waits == mostWaits {
			return response, err
		}
		wait := retryDelay(refusal.Response.Header.Get("Retry-After"), waits)
		if wait > left {
			return nil, fmt.Errorf("its rate limit asks for a wait of %v: %w", wait, err)
		}
		r.say("  waiting %v for the endpoint's rate limit", wait.Round(time.Second))
		left -= wait
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// retryDelay reads Retry-After, which is seconds or a date. Without it the wait doubles.
func retryDelay(header string, earlierWaits int) time.Duration {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, 1e9) * float64(time.Second))
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(0, time.Until(date))
	}
	return min(time.Minute, time.Second<<earlierWaits)
}

// verbatim returns a reply as it came. Endpoints check fields of their own in it, such as reasoning and signatures.
func verbatim(reply openai.ChatCompletionMessage) message {
	whole := param.Override[openai.ChatCompletionAssistantMessageParam](json.RawMessage(reply.RawJSON()))
	return message{OfAssistant: &whole}
}
