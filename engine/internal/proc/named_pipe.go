package proc

import (
	"io/fs"

	"github.com/leash/leash/internal/errno"
)

// namedPipe is the pipe behind a FIFO, from its first open to its last close.
type namedPipe struct {
	*pipe
	readers, writers pipeSide
}

type pipeSide struct {
	open int
	ever int // lets a waiter notice a partner that has come and gone
}

func (s *pipeSide) add(n int) {
	s.open += n
	s.ever += max(n, 0)
}

// namedEnd is one open of a named pipe.
type namedEnd struct {
	*namedPipe
	system             *System
	inode              uint64
	readable, writable bool
}

// openNamedPipe waits, as open(2) does, until the pipe has both a reader and a writer.
func (p *Process) openNamedPipe(inode uint64, flag int) (*File, error) {
	end := namedEnd{system: p.system, inode: inode}
	end.readable, end.writable = access(flag)
	if err := end.join(p); err != nil {
		return nil, err
	}
	f := newFile(end, fs.ModeNamedPipe, end.readable, end.writable)
	f.inode = inode
	partner := &end.writers
	if end.writable {
		partner = &end.readers
	}
	var err error
	waits := flag&NoWait == 0
	if !waits && end.writable && partner.open == 0 {
		err = errno.ENXIO
	}
	for before := partner.ever; waits && err == nil && partner.open == 0 && partner.ever == before; {
		err = end.wait(p.ctx)
	}
	end.mu.Unlock()
	if err != nil {
		f.Release()
		return nil, err
	}
	return f, nil
}

// join finds or makes the pipe and counts this end. It returns with the pipe locked, unless it fails.
func (e *namedEnd) join(p *Process) error {
	e.system.namedMu.Lock()
	defer e.system.namedMu.Unlock()
	e.namedPipe = e.system.namedPipes[e.inode]
	if e.namedPipe == nil {
		shared, err := p.newPipe(pipeCapacity)
		if err != nil {
			return err
		}
		e.namedPipe = &namedPipe{pipe: shared}
		e.system.namedPipes[e.inode] = e.namedPipe
	}
	e.mu.Lock()
	e.count(1)
	return nil
}

func (e namedEnd) count(n int) {
	if e.readable {
		e.readers.add(n)
	}
	if e.writable {
		e.writers.add(n)
	}
	e.readClosed, e.writeClosed = e.readers.open == 0, e.writers.open == 0
	e.wake()
}

func (e namedEnd) close() {
	e.system.namedMu.Lock()
	defer e.system.namedMu.Unlock()
	e.mu.Lock()
	defer e.mu.Unlock()
	e.count(-1)
	if e.readClosed && e.writeClosed {
		delete(e.system.namedPipes, e.inode)
		e.refund()
	}
}
