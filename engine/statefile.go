package engine

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"
	"github.com/leash/leash/vfs"
)

// stateFile is a file that several processes read and replace, each under a lock.
type stateFile struct {
	path  string
	ready bool        // whether it has been read once
	known fs.FileInfo // as last read or written; nil if there was none
	saved vfs.Version // of the overlay at that time
}

// The lock is a file of its own, because the state file is replaced.
func (f *stateFile) lockPath() string  { return f.path + ".lock" }
func (f *stateFile) draftPath() string { return f.path + ".new" }

// probe reports whether the lock file can be made.
func (f *stateFile) probe() error {
	file, err := os.OpenFile(f.lockPath(), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

func (f *stateFile) lock(ctx context.Context) (unlock func() error, err error) {
	const retry = 10 * time.Millisecond
	lock := flock.New(f.lockPath())
	if _, err := lock.TryLockContext(ctx, retry); err != nil {
		return nil, fmt.Errorf("locking the state file: %w", err)
	}
	return lock.Close, nil
}

// readIfChanged calls read unless the file is missing, empty, or as this process left it.
func (f *stateFile) readIfChanged(read func(io.ReadSeeker) error) (err error) {
	file, err := os.Open(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		f.ready, f.known = true, nil
		return nil
	} else if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	unchanged := f.known != nil && os.SameFile(info, f.known) && info.Size() == f.known.Size() && info.ModTime().Equal(f.known.ModTime())
	if !unchanged && info.Size() > 0 {
		if err := read(file); err != nil {
			return err
		}
	}
	f.ready, f.known = true, info
	return nil
}

// replace swaps in a new file at once, so that a crash leaves the old one or the new.
func (f *stateFile) replace(write func(io.Writer) error) error {
	if err := os.Remove(f.draftPath()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file, err := os.OpenFile(f.draftPath(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 1<<16)
	err = errors.Join(write(buffered), buffered.Flush(), file.Sync(), file.Close())
	// The filesystem's own clock is too coarse to tell two quick saves apart.
	if now := time.Now(); err == nil {
		err = os.Chtimes(f.draftPath(), now, now)
	}
	if err == nil {
		err = os.Rename(f.draftPath(), f.path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(f.draftPath()))
	}
	f.known, err = os.Stat(f.path)
	return err
}
