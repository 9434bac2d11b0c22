package store

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// The lock is a file of its own, because migration replaces the state file.
func (f *File) lockPath() string { return f.path + ".lock" }

// Probe reports whether the lock file can be made.
func (f *File) Probe() error {
	file, err := os.OpenFile(f.lockPath(), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// Lock keeps other processes from saving, from a Read until the Commit that builds on it. Reading alone needs no lock.
func (f *File) Lock(ctx context.Context) (unlock func() error, err error) {
	const retry = 10 * time.Millisecond
	lock := flock.New(f.lockPath())
	if _, err := lock.TryLockContext(ctx, retry); err != nil {
		return nil, fmt.Errorf("locking the state file: %w", err)
	}
	return lock.Close, nil
}
