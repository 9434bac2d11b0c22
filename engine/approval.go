package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/internal/printable"
	"github.com/leash/leash/vfs"
)

// Approver asks a person. It should give up when ctx ends. An error counts as no, and the script is shown its text.
type Approver func(ctx context.Context, request ApprovalRequest) (approved bool, err error)

// ApprovalRequest is about a command, an HTTP request or a set of changes.
type ApprovalRequest struct {
	// Text says what will happen, with control characters escaped. Show it as it is.
	Text string
	// Command holds the expanded words of the command to run, or a request's method and URL.
	Command []string
	// Changes holds what would be written to the host.
	Changes []vfs.Change
}

const (
	// approvalLimit is how long a script waits for an answer. The wait does not count against its timeout.
	approvalLimit = 5 * time.Minute
	// maxShown bounds a question, since what nobody can read nobody can approve.
	maxShown = 32 << 10

	requireConfirmation = "builtins.require_confirmation"
	howToApprove        = "a person can approve it on a terminal, or in an MCP host that supports elicitation"
)

var errNobodyToAsk = errors.New("there is nobody to ask")

// ask puts a question to the person and records the answer. It returns nil for yes.
func (c *call) ask(ctx context.Context, request ApprovalRequest) error {
	defer c.clock.pause()()
	c.asking.Lock()
	defer c.asking.Unlock()
	approve := c.script.Approve
	if approve == nil {
		approve = c.sandbox.approve
	}
	ctx, cancel := context.WithTimeoutCause(ctx, approvalLimit, fmt.Errorf("nobody answered within %v", approvalLimit))
	defer cancel()
	approved, err := false, errNobodyToAsk
	if approve != nil && ctx.Err() == nil {
		stopLending := c.sandbox.lendTurn()
		defer stopLending()
		approved, err = approve(ctx, request)
	}
	switch {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case err == nil && !approved:
		err = errors.New("the person declined")
	}
	return c.recordAnswer(request, err)
}

func (c *call) recordAnswer(request ApprovalRequest, refusal error) error {
	answer := "approved"
	if refusal != nil {
		answer = refusal.Error()
	}
	// The log is given the words rather than their escaped form, in which a secret would not be recognised.
	question := strings.Join(request.Command, " ") + strings.Join(texts(request.Changes), ", ")
	if c.Log.Approval(question, refusal == nil, answer) != nil {
		return errors.New("the answer could not be written to the audit log")
	}
	return refusal
}

func (c *call) approveCommand(p *proc.Process, args []string, key string) (refusal string) {
	shown := printable.Command(args)
	if args[0] == ">" {
		shown = "> " + printable.Command(args[1:])
	}
	request := ApprovalRequest{
		Text:    fmt.Sprintf("Run this command in the sandbox, in %s?\n\n    %s", printable.Path(p.Dir()), shown),
		Command: args,
	}
	hint := howToApprove
	var err error
	// LeaSH's way to approve a custom command. It is the host's variable, which no script can set.
	variable := "CONFIRM_" + strings.ToUpper(strings.NewReplacer("-", "_", ".", "_", "+", "_").Replace(args[0]))
	if key == requireConfirmation {
		hint += ", or by starting leash with " + variable + "=yes"
	}
	switch {
	case key == requireConfirmation && os.Getenv(variable) == "yes":
		err = c.recordAnswer(request, nil)
	case len(request.Text) > maxShown:
		err = c.recordAnswer(ApprovalRequest{Command: args[:1]}, errors.New("it is too long to show; pass fewer or shorter arguments"))
	default:
		err = c.ask(p.Context(), request)
	}
	if err == nil {
		return ""
	}
	return fmt.Sprintf("needs approval (%s): %v; %s", key, err, hint)
}

// approvePlan asks about changes. The list is always whole; the diff comes along where it is short enough.
func (c *call) approvePlan(ctx context.Context, plan *vfs.Plan) error {
	patch := plan.Patch()
	text := "Apply these changes to the files on the host?\n\n" + strings.Join(patch.Summary(), "\n")
	request := ApprovalRequest{Changes: plan.Changes}
	if len(text) > maxShown {
		return c.recordAnswer(request, errors.New("there are too many changes to show; name fewer paths"))
	}
	diff := limitedBuffer{room: maxShown - len(text)}
	if patch.WriteEdits(&diff) == nil {
		request.Text = strings.TrimRight(text+"\n\n"+printable.Text(diff.String()), "\n")
	} else {
		request.Text = text + "\n\nThe diff is too long to show here. To read it first, decline and run `leash changes diff`."
	}
	return c.ask(ctx, request)
}

type limitedBuffer struct {
	strings.Builder
	room int
}

func (b *limitedBuffer) Write(p []byte) (int, error) {
	if b.Len()+len(p) > b.room {
		return 0, errors.New("too long")
	}
	return b.Builder.Write(p)
}
