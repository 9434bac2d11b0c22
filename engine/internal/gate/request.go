package gate

import (
	"github.com/leash/leash/engine/internal/audit"
	"github.com/leash/leash/engine/internal/proc"
)

// AdmitRequest counts an HTTP request against the global rate limit, and records it before it is sent. It returns why not, or "".
func (g *Gate) AdmitRequest(p *proc.Process, request audit.Request) (refusal string) {
	if refusal := g.Rules.global.take(); refusal != "" {
		return refusal
	}
	if err := g.Log.RequestStarted(request); err != nil {
		p.Abort(err)
		return "the audit log cannot be written"
	}
	return ""
}

// EndRequest records how an HTTP request ended. The command itself says so on its stderr.
func (g *Gate) EndRequest(p *proc.Process, request audit.Request, end audit.RequestEnd) {
	if end.Blocked {
		g.remember(request.Command, end.Reason)
	}
	g.logged(p, g.Log.RequestEnded(request, end))
}
