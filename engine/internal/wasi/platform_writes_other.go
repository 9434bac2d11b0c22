//go:build !linux

package wasi

// writeWatcher cannot tell here which pages were written, so all are restored.
type writeWatcher struct{}

func prepareToWatchWrites() {}

func (*writeWatcher) restoreWritten(*snapshot, []byte) bool { return false }
