package engine

import (
	"context"
	"errors"
)

// ErrClosed is the error of every call on a sandbox that has been closed.
var ErrClosed = errors.New("the sandbox is closed")

// withTurn runs one call, after those before it and with the state file locked and current.
func (s *Sandbox) withTurn(ctx context.Context, run func() error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	select {
	case s.turn <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	defer func() { <-s.turn }()
	return s.whileLocked(ctx, run)
}

func (s *Sandbox) whileLocked(ctx context.Context, run func() error) (err error) {
	if s.state == nil || s.closed {
		return s.upToDate(run)
	}
	unlock, err := s.state.file.Lock(ctx)
	if err != nil {
		return err
	}
	s.setLocked(true)
	defer func() {
		s.setLocked(false)
		err = errors.Join(err, unlock())
	}()
	return s.upToDate(run)
}

func (s *Sandbox) setLocked(locked bool) {
	s.ledger.mu.Lock()
	defer s.ledger.mu.Unlock()
	s.state.locked = locked
}

// upToDate runs a call between loading and saving.
func (s *Sandbox) upToDate(run func() error) error {
	if s.closed {
		return ErrClosed
	}
	if err := s.loadState(); err != nil {
		return err
	}
	// The first refresh shows what the host changed, and the second closes its folders.
	s.fs.Refresh()
	defer s.fs.Refresh()
	return errors.Join(run(), s.saveState())
}

// reading is withTurn for a call that changes nothing. It waits neither for another process's script, nor for a person.
func (s *Sandbox) reading(ctx context.Context, run func() error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	select {
	case s.turn <- struct{}{}:
	case repaid := <-s.loans:
		defer close(repaid)
		return run()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	defer func() { <-s.turn }()
	return s.upToDate(run)
}

// lendTurn lets others read while the running script waits for a person, until stop is called.
func (s *Sandbox) lendTurn() (stop func()) {
	over, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			repaid := make(chan struct{})
			select {
			case s.loans <- repaid:
				<-repaid
			case <-over:
				return
			}
		}
	}()
	return func() {
		close(over)
		<-stopped
	}
}

// Close waits for a running call and releases the host folders. Changes that are in no state file are dropped.
func (s *Sandbox) Close() (err error) {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	if s.closed {
		return nil
	}
	if s.hasUnsaved() {
		err = s.whileLocked(context.Background(), func() error { return nil })
	}
	s.closed = true
	if s.state != nil {
		s.state.file.Close()
	}
	for _, m := range append(s.replaced, s.mounts...) {
		err = errors.Join(err, m.release())
	}
	return err
}

func (s *Sandbox) hasUnsaved() bool {
	s.ledger.mu.Lock()
	defer s.ledger.mu.Unlock()
	if s.state == nil || !s.state.ready || s.state.damage != nil {
		return false
	}
	s.closeEntry()
	return s.needsSaving()
}
