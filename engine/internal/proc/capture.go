package proc

import (
	"context"
	"io"
	"io/fs"
	"strings"
	"sync"
)

// Capture collects the output of a command substitution, without a goroutine to drain it.
type Capture struct {
	owner   *Process
	mu      sync.Mutex
	text    strings.Builder
	charged int64
	closed  chan struct{}
}

// NewCapture returns a capture and the file that writes to it. Output past the
// memory budget stops the script.
func (p *Process) NewCapture() (*Capture, *File) {
	c := &Capture{owner: p, closed: make(chan struct{})}
	return c, newFile(c, fs.ModeNamedPipe, false, true)
}

// Wait returns the output once every writer has closed. It is no longer charged.
func (c *Capture) Wait() (string, error) {
	select {
	case <-c.closed:
		return c.text.String(), nil
	case <-c.owner.ctx.Done():
		return "", c.owner.Err()
	}
}

func (c *Capture) read(context.Context, []byte, int) (int, error) { return 0, io.EOF }

func (c *Capture) write(_ context.Context, data []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.text.Len()+len(data) > c.text.Cap() {
		// This is what Grow allocates.
		size := int64(2*c.text.Cap() + len(data))
		if err := c.owner.Memory().Charge(size - c.charged); err != nil {
			c.owner.Abort(err)
			return 0, err
		}
		c.charged = size
		c.text.Grow(len(data))
	}
	return c.text.Write(data)
}

func (c *Capture) close() {
	c.owner.Memory().Release(c.charged)
	close(c.closed)
}
