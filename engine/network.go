package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/leash/leash/engine/internal/audit"
	"github.com/leash/leash/engine/internal/network"
	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/internal/httpwire"
	"github.com/leash/leash/internal/printable"
)

// connect gives a module the socket over which it asks for one HTTP request.
func (e *Engine) connect(p *proc.Process, cmd proc.Command) (*proc.File, error) {
	overseer := requestOverseer{callOf(p), p, path.Base(cmd.Args[0])}
	return p.Service(network.Memory, func(ctx context.Context, conn io.ReadWriter) { e.network.Serve(ctx, conn, overseer) })
}

// requestOverseer ties a command's request to its script's gate.
type requestOverseer struct {
	call    *call
	process *proc.Process
	command string
}

func (o requestOverseer) Approve(ctx context.Context, method, url, content string) (refusal string) {
	// Each line is indented, so that none of the script's can pass for part of the question.
	shown := strings.ReplaceAll(printable.Text(method+" "+url+"\n"+strings.TrimSuffix(content, "\n")), "\n", "\n    ")
	request := ApprovalRequest{Text: "Send this request from the sandbox to the network?\n\n    " + shown, Command: []string{method, url}}
	var err error
	if len(request.Text) > maxShown {
		err = o.call.recordAnswer(ApprovalRequest{Command: []string{method}}, errors.New("it is too long to show"))
	} else {
		err = o.call.ask(ctx, request)
	}
	if err == nil {
		return ""
	}
	return fmt.Sprintf("needs approval (network.allow.confirm): %v; %s", err, howToApprove)
}

func (o requestOverseer) Admit(method, url string) (refusal string) {
	return o.call.AdmitRequest(o.process, audit.Request{Command: o.command, Method: method, URL: url})
}

func (o requestOverseer) Ended(outcome network.Outcome) {
	end := audit.RequestEnd{Status: outcome.Status, Sent: outcome.Sent, Received: outcome.Received, Duration: outcome.Duration}
	if outcome.Failure != nil {
		end.Blocked, end.Reason = outcome.Failure.Status == httpwire.Refused, outcome.Failure.Message
	}
	o.call.EndRequest(o.process, audit.Request{Command: o.command, Method: outcome.Method, URL: outcome.URL}, end)
}
