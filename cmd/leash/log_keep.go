package main

import (
	"bytes"
	"os"
	"sync"
)

const (
	// The private log is two files of about this size: the present one and the one before.
	logFileBytes = 2 << 20
	logSuffix    = ".log"
	olderSuffix  = ".log.1"
)

// privateLog keeps the audit records that `leash log` shows, beside a state file.
// Unlike the audit log it may fail without stopping anything. Several servers may share it.
type privateLog struct {
	mu    sync.Mutex
	state string
	file  *os.File
	// unchecked counts the bytes written since the file's size was last looked at.
	unchecked int
}

func (l *privateLog) keepBeside(stateFile string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.state = stateFile
}

// Write takes one record.
func (l *privateLog) Write(record []byte) (int, error) {
	const headBytes, checkEvery = 100, 16 << 10
	head := record[:min(len(record), headBytes)]
	if bytes.Contains(head, []byte(`"msg":"command executed"`)) || bytes.Contains(head, []byte(`"msg":"script started"`)) {
		return len(record), nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.state == "" {
		return len(record), nil
	}
	if l.file == nil || l.unchecked > checkEvery {
		l.reopen()
	}
	if l.file != nil {
		_, _ = l.file.Write(shortened(record))
		l.unchecked += len(record)
	}
	return len(record), nil
}

// reopen follows another server's rotation, or makes its own.
func (l *privateLog) reopen() {
	l.closeFile()
	name := l.state + logSuffix
	if info, err := os.Stat(name); err == nil && info.Size() > logFileBytes && os.Rename(name, l.state+olderSuffix) != nil {
		_ = os.Truncate(name, 0) // Windows renames no file that another server has open
	}
	l.file, _ = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	l.unchecked = 0
}

func (l *privateLog) closeFile() {
	if l.file != nil {
		_ = l.file.Close()
		l.file = nil
	}
}

func (l *privateLog) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closeFile()
}
