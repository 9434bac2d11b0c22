package proc

import (
	"context"
	"io"
	"io/fs"
	"sync"

	"github.com/leash/leash/internal/errno"
)

const (
	// pipeCapacity is Linux's, so that SIGPIPE comes when it would there.
	pipeCapacity = 64 << 10
	// atomicWrite is PIPE_BUF: a write this small is never interleaved with another.
	atomicWrite = 4096
)

type pipe struct {
	mu                      sync.Mutex
	buf                     []byte
	start                   int
	readClosed, writeClosed bool
	changed                 chan struct{} // made by a waiter, closed by the next change
	refund                  func()
}

// Pipe returns the two ends of a new pipe, whose buffer is charged to the budget.
func (p *Process) Pipe() (r, w *File, err error) {
	shared, err := p.newPipe(pipeCapacity)
	if err != nil {
		return nil, nil, err
	}
	return newFile(readEnd{shared}, fs.ModeNamedPipe, true, false), newFile(writeEnd{shared}, fs.ModeNamedPipe, false, true), nil
}

// Input returns a pipe that already holds all of text, for a here-document.
func (p *Process) Input(text string) (*File, error) {
	shared, err := p.newPipe(int64(len(text)))
	if err != nil {
		return nil, err
	}
	shared.buf, shared.writeClosed = []byte(text), true
	return newFile(readEnd{shared}, fs.ModeNamedPipe, true, false), nil
}

func (p *Process) newPipe(size int64) (*pipe, error) {
	memory := p.Memory()
	if err := memory.Charge(size); err != nil {
		p.Abort(err)
		return nil, err
	}
	return &pipe{refund: func() { memory.Release(size) }}, nil
}

// wait gives up the lock until the pipe changes or ctx ends.
func (p *pipe) wait(ctx context.Context) error {
	if p.changed == nil {
		p.changed = make(chan struct{})
	}
	changed := p.changed
	p.mu.Unlock()
	defer p.mu.Lock()
	select {
	case <-changed:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (p *pipe) wake() {
	if p.changed != nil {
		close(p.changed)
		p.changed = nil
	}
}

func (p *pipe) ready() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.start < len(p.buf) || p.writeClosed
}

func (p *pipe) read(ctx context.Context, buf []byte, delimiter int) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.start == len(p.buf) {
		if p.writeClosed {
			return 0, io.EOF
		}
		if err := p.wait(ctx); err != nil {
			return 0, err
		}
	}
	n := copy(buf, upTo(p.buf[p.start:], len(buf), delimiter))
	// Writers wake only to an empty buffer, which spares moving the rest after each line.
	p.start += n
	if p.start == len(p.buf) {
		p.buf, p.start = p.buf[:0], 0
		p.wake()
	}
	return n, nil
}

func (p *pipe) write(ctx context.Context, data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	written := 0
	for written < len(data) {
		if p.readClosed {
			return written, errno.EPIPE
		}
		n := min(len(data)-written, pipeCapacity-len(p.buf))
		if n == 0 || (n < len(data) && len(data) <= atomicWrite) {
			if err := p.wait(ctx); err != nil {
				return written, err
			}
			continue
		}
		p.buf = append(p.buf, data[written:written+n]...)
		written += n
		p.wake()
	}
	return written, nil
}

type (
	readEnd  struct{ *pipe }
	writeEnd struct{ *pipe }
)

func (r readEnd) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.readClosed, r.buf, r.start = true, nil, 0
	r.refund()
	r.wake()
}

func (w writeEnd) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.writeClosed = true
	w.wake()
}
