package proc

import (
	"context"
	"fmt"
	"io"
	"io/fs"
)

// Service returns a socket whose other end is a function of the host, which runs in a goroutine of its own and may hold
// some memory. Its context ends with the process or the socket, and closing the socket waits for it to return.
func (p *Process) Service(memory int64, serve func(ctx context.Context, conn io.ReadWriter)) (*File, error) {
	near, far, err := p.SocketPair()
	if err != nil {
		return nil, err
	}
	if err := p.Memory().Charge(memory); err != nil {
		near.Release()
		far.Release()
		p.Abort(err)
		return nil, err
	}
	ctx, cancel := context.WithCancel(p.ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer p.Memory().Release(memory)
		defer far.Release()
		defer cancel()
		defer p.abortOnPanic()
		serve(ctx, hostEnd{ctx, far})
	}()
	return newFile(serviceEnd{near.stream.(socketEnd), cancel, done}, fs.ModeSocket, true, true), nil
}

type serviceEnd struct {
	socketEnd
	cancel func()
	done   <-chan struct{}
}

func (s serviceEnd) close() {
	s.cancel()
	s.socketEnd.close()
	<-s.done
}

type hostEnd struct {
	ctx  context.Context
	file *File
}

func (h hostEnd) Read(buf []byte) (int, error)   { return h.file.ReadUntil(h.ctx, buf, NoDelimiter) }
func (h hostEnd) Write(data []byte) (int, error) { return h.file.stream.write(h.ctx, data) }

// abortOnPanic is to be deferred. A panic stops the script, not the host.
func (p *Process) abortOnPanic() {
	if r := recover(); r != nil {
		LogPanic(r)
		p.Abort(fmt.Errorf("internal error: %v", r))
	}
}
