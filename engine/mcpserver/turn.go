package mcpserver

import "context"

// turn is a request's place in the order of arrival.
type turn struct {
	ready   <-chan struct{} // closed when all before it have passed
	passed  chan struct{}
	claimed bool
}

type turnKey struct{}

func firstTurn() *turn {
	t := &turn{passed: make(chan struct{})}
	close(t.passed)
	return t
}

func (t *turn) next() *turn { return &turn{ready: t.passed, passed: make(chan struct{})} }

// claimTurn takes over the duty to pass the request's turn. It returns nil if the transport keeps no order.
func claimTurn(ctx context.Context) *turn {
	t, _ := ctx.Value(turnKey{}).(*turn)
	if t != nil {
		t.claimed = true
	}
	return t
}

// pass lets the next request go, once all earlier ones have too.
func (t *turn) pass() {
	<-t.ready
	close(t.passed)
}
