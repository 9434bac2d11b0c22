package mcpserver

import (
	"bytes"
	"errors"
	"io"
	"sync"
	"time"
)

// stderrPatience is how long a client may leave the pipe full.
const stderrPatience = 3 * time.Second

var errUnread = errors.New("the MCP host does not read leash's stderr; start leash with --audit-log FILE")

// GuardStderr returns a writer for a server's standard error that fails, rather than hangs, if the
// client does not read it. Where that is the audit log, a call's result then names the cause.
func GuardStderr(stderr io.Writer) io.Writer { return &guardedWriter{sink: stderr} }

type guardedWriter struct {
	sink io.Writer
	mu   sync.Mutex
	// stuck is closed when the write that was given up on ends. It cannot be taken back.
	stuck chan struct{}
}

func (g *guardedWriter) Write(data []byte) (int, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.stuck != nil {
		select {
		case <-g.stuck:
			g.stuck = nil
		default:
			return 0, errUnread
		}
	}
	var written int
	var err error
	done, own := make(chan struct{}), bytes.Clone(data)
	go func() {
		defer close(done)
		written, err = g.sink.Write(own)
	}()
	select {
	case <-done:
		return written, err
	case <-time.After(stderrPatience):
		g.stuck = done
		return 0, errUnread
	}
}
