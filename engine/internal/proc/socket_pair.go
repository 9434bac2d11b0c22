package proc

import (
	"context"
	"io/fs"

	"github.com/leash/leash/internal/errno"
)

// socketEnd reads from one pipe and writes to another.
type socketEnd struct{ in, out *pipe }

// SocketPair returns two connected sockets. They reach nothing but each other.
func (p *Process) SocketPair() (a, b *File, err error) {
	there, err := p.newPipe(pipeCapacity)
	if err != nil {
		return nil, nil, err
	}
	back, err := p.newPipe(pipeCapacity)
	if err != nil {
		there.refund()
		return nil, nil, err
	}
	return newFile(socketEnd{back, there}, fs.ModeSocket, true, true), newFile(socketEnd{there, back}, fs.ModeSocket, true, true), nil
}

// EndWriting gives the other end of a socket pair the end of its input.
func (f *File) EndWriting() error {
	socket, ok := f.stream.(socketEnd)
	if !ok {
		return errno.ENOTSOCK
	}
	writeEnd{socket.out}.close()
	return nil
}

func (s socketEnd) read(ctx context.Context, buf []byte, delimiter int) (int, error) {
	return s.in.read(ctx, buf, delimiter)
}

func (s socketEnd) write(ctx context.Context, data []byte) (int, error) {
	if s.out.pollRead().HungUp {
		return 0, errno.EPIPE
	}
	return s.out.write(ctx, data)
}

func (s socketEnd) ready() bool          { return s.in.ready() }
func (s socketEnd) pollRead() Readiness  { return s.in.pollRead() }
func (s socketEnd) pollWrite() Readiness { return s.out.pollWrite() }

func (s socketEnd) close() {
	readEnd{s.in}.close()
	writeEnd{s.out}.close()
}
