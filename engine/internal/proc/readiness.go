package proc

// Readiness is what poll(2) says of one direction of a file.
type Readiness struct {
	// Ready says that a read, or a small write, would not wait.
	Ready bool
	// HungUp says that the other end is closed.
	HungUp bool
	// Unread is how many bytes a pipe holds for reading.
	Unread int
}

// pollable is a stream whose reads and writes may wait for another process.
type pollable interface {
	pollRead() Readiness
	pollWrite() Readiness
}

// PollRead looks at reading from the file.
func (f *File) PollRead() Readiness {
	if stream, ok := f.stream.(pollable); ok {
		return stream.pollRead()
	}
	return Readiness{Ready: f.Ready()}
}

// PollWrite looks at writing to the file.
func (f *File) PollWrite() Readiness {
	if stream, ok := f.stream.(pollable); ok {
		return stream.pollWrite()
	}
	return Readiness{Ready: true}
}

func (p *pipe) pollRead() Readiness {
	p.mu.Lock()
	defer p.mu.Unlock()
	unread := len(p.buf) - p.start
	return Readiness{Ready: unread > 0 || p.writeClosed, HungUp: p.writeClosed, Unread: unread}
}

func (p *pipe) pollWrite() Readiness {
	p.mu.Lock()
	defer p.mu.Unlock()
	return Readiness{Ready: p.readClosed || len(p.buf)+atomicWrite <= pipeCapacity, HungUp: p.readClosed}
}
