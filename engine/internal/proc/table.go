package proc

import (
	"context"
	"errors"
	"io"
	"unsafe"

	"github.com/leash/leash/internal/errno"
)

// MaxFiles bounds a process's descriptor numbers.
const MaxFiles = 1024

// File returns the file at a descriptor, or nil. To keep it past a change to the descriptor, Retain it.
func (p *Process) File(fd int) *File {
	if fd < 0 || fd >= len(p.files) {
		return nil
	}
	return p.files[fd]
}

// SwapFile puts f, or nothing if f is nil, at a descriptor. It takes over the
// caller's reference to f, and hands back the one to the file that was there.
func (p *Process) SwapFile(fd int, f *File) (old *File, err error) {
	if fd < 0 || fd >= MaxFiles {
		f.Release()
		return nil, errno.EBADF
	}
	for len(p.files) <= fd {
		p.files = append(p.files, nil)
	}
	old, p.files[fd] = p.files[fd], f
	return old, nil
}

// SetFile is SwapFile that releases the old file, for a descriptor known to be in range.
func (p *Process) SetFile(fd int, f *File) {
	old, _ := p.SwapFile(fd, f)
	old.Release()
}

// FreeFD returns the lowest unused descriptor that is at least from.
func (p *Process) FreeFD(from int) (int, error) {
	for fd := from; fd < int(p.Limits.OpenFiles.Soft); fd++ {
		if p.File(fd) == nil {
			return fd, nil
		}
	}
	return 0, errno.EMFILE
}

// Read reads from a file, which may be nil for EBADF. It returns io.EOF at the end.
func (p *Process) Read(f *File, buf []byte) (int, error) {
	return f.ReadUntil(p.ctx, buf, NoDelimiter)
}

// Write writes all of data to a file, which may be nil for EBADF. A broken pipe raises SIGPIPE.
func (p *Process) Write(f *File, data []byte) (int, error) { return p.WriteUntil(p.ctx, f, data) }

// WriteUntil is Write that waits for room only until ctx ends, and then returns its cause.
func (p *Process) WriteUntil(ctx context.Context, f *File, data []byte) (int, error) {
	if err := p.Err(); err != nil {
		return 0, err
	}
	if f == nil || !f.writable {
		return 0, errno.EBADF
	}
	if p.Limits.FileSize.Soft != Unlimited && f.Disk() != nil {
		return p.writeLimited(f, data)
	}
	n, err := f.stream.write(ctx, data)
	if errors.Is(err, errno.EPIPE) {
		_ = p.Signal(SIGPIPE) // a valid signal cannot fail
	}
	return n, err
}

// WriteString writes text to a descriptor.
func (p *Process) WriteString(fd int, text string) error {
	// No stream changes or keeps what it is given to write.
	_, err := p.Write(p.File(fd), unsafe.Slice(unsafe.StringData(text), len(text)))
	return err
}

// Warn writes a line to stderr. If that fails there is nowhere left to say so.
func (p *Process) Warn(line string) { _ = p.WriteString(2, line+"\n") }

// WarnsCaller reports whether stderr is still the caller's, rather than something that the script may read.
func (p *Process) WarnsCaller() bool { return p.File(2) == p.system.stderr }

// Stream adapts a descriptor to the io interfaces.
func (p *Process) Stream(fd int) io.ReadWriter { return stdStream{p, p.File(fd)} }

type stdStream struct {
	p *Process
	f *File
}

func (s stdStream) Read(buf []byte) (int, error)   { return s.p.Read(s.f, buf) }
func (s stdStream) Write(data []byte) (int, error) { return s.p.Write(s.f, data) }
