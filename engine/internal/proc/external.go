package proc

import (
	"context"
	"io"
	"io/fs"
	"sync"

	"github.com/leash/leash/internal/errno"
)

// FromReader makes the caller's reader a script's input, or /dev/null of nil.
// It is read only when the script reads.
func FromReader(r io.Reader) *File {
	if r == nil {
		return newFile(devices["/dev/null"], deviceMode, true, true)
	}
	return newFile(&callerInput{source: r}, fs.ModeNamedPipe, true, false)
}

// MarkTyped says that the caller's input comes from a person's keyboard.
func (f *File) MarkTyped() {
	if input, ok := f.stream.(*callerInput); ok {
		input.typed = true
	}
}

// IsTyped reports whether a person types what the file gives, and so needs a prompt.
func (f *File) IsTyped() bool {
	input, ok := f.stream.(*callerInput)
	return ok && input.typed
}

// callerInput reads in a goroutine, because an io.Reader cannot be interrupted.
type callerInput struct {
	source  io.Reader
	typed   bool
	mu      sync.Mutex
	space   []byte
	unread  []byte
	err     error
	arrived chan struct{} // set while a read is under way
}

func (c *callerInput) request() <-chan struct{} {
	if c.arrived != nil {
		return c.arrived
	}
	if c.space == nil {
		c.space = make([]byte, pipeCapacity)
	}
	c.arrived = make(chan struct{})
	go func() {
		n, err := 0, error(errno.EIO)
		defer func() {
			if r := recover(); r != nil {
				LogPanic(r) // to the script, the caller's panic is a read error
			}
			c.mu.Lock()
			defer c.mu.Unlock()
			c.unread, c.err = c.space[:n], err
			close(c.arrived)
			c.arrived = nil
		}()
		n, err = c.source.Read(c.space)
	}()
	return c.arrived
}

func (c *callerInput) ready() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.unread) == 0 && c.err == nil {
		c.request()
		return false
	}
	return true
}

func (c *callerInput) read(ctx context.Context, buf []byte, delimiter int) (int, error) {
	c.mu.Lock()
	for len(c.unread) == 0 && c.err == nil {
		arrived := c.request()
		c.mu.Unlock()
		select {
		case <-arrived:
		case <-ctx.Done():
			return 0, context.Cause(ctx)
		}
		c.mu.Lock()
	}
	defer c.mu.Unlock()
	if len(c.unread) == 0 {
		return 0, c.err
	}
	n := copy(buf, upTo(c.unread, len(buf), delimiter))
	c.unread = c.unread[n:]
	return n, nil
}

func (c *callerInput) write(context.Context, []byte) (int, error) { return 0, errno.EBADF }
func (c *callerInput) close()                                     {}

// FromWriters makes the caller's writers a script's stdout and stderr. They
// are called one at a time, so they may be the same. An error is a broken pipe.
func FromWriters(out, diagnostics io.Writer) (stdout, stderr *File) {
	turn := new(sync.Mutex)
	return newFile(callerOutput{out, turn}, fs.ModeNamedPipe, false, true),
		newFile(callerOutput{diagnostics, turn}, fs.ModeNamedPipe, false, true)
}

type callerOutput struct {
	sink io.Writer
	turn *sync.Mutex
}

func (c callerOutput) write(_ context.Context, data []byte) (int, error) {
	c.turn.Lock()
	defer c.turn.Unlock()
	n, err := c.sink.Write(data)
	if err != nil && errno.Of(err) != errno.ENOSPC {
		err = errno.EPIPE
	}
	return n, err
}

func (c callerOutput) read(context.Context, []byte, int) (int, error) { return 0, errno.EBADF }
func (c callerOutput) close()                                         {}
