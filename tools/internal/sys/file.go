// Package sys is the commands' only way to the system.
//
// It calls the host itself because Go's wasip1 port resolves ".." lexically,
// hides modes and cannot start processes. Every error is a bare [Errno], so
// callers may compare it with == and print it after a file name.
package sys

import "io"

// File is an open descriptor. It does no buffering.
type File int32

// The standard streams.
const (
	Stdin File = iota
	Stdout
	Stderr
)

// Flags for [OpenFile].
const (
	ReadOnly  = 0
	WriteOnly = 1
	ReadWrite = 2
	Creat     = 0o100
	Excl      = 0o200
	Trunc     = 0o1000
	Append    = 0o2000
)

// Open opens a file for reading. A directory opens too, and reading it is EISDIR.
func Open(name string) (File, error) { return OpenFile(name, ReadOnly, 0) }

// Create opens a file for writing and empties it.
func Create(name string) (File, error) { return OpenFile(name, WriteOnly|Creat|Trunc, 0o666) }

// OpenFile is open(2). The umask applies to perm.
func OpenFile(name string, flag int, perm Mode) (File, error) {
	f, e := hostOpen(abs(name), flag, perm)
	return f, e.orNil()
}

// ReadFile returns the whole content of a file.
func ReadFile(name string) ([]byte, error) {
	f, err := Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Release()
	return f.ReadAll()
}

// ReadAll reads to the end, in one allocation if the size is known.
func (f File) ReadAll() ([]byte, error) {
	info, err := f.Stat()
	if err != nil || !info.Mode.IsRegular() || info.Size > 1<<31 {
		return io.ReadAll(f)
	}
	data := make([]byte, 0, info.Size+1)
	for {
		if len(data) == cap(data) {
			data = append(data, 0)[:len(data)]
		}
		n, err := f.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
		if err == io.EOF {
			return data, nil
		} else if err != nil {
			return data, err
		}
	}
}

func (f File) Read(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	n, e := hostRead(f, p)
	if n == 0 && e == 0 {
		return 0, io.EOF
	}
	return n, e.orNil()
}

// ReadAt fills p from an offset, without moving the file's own.
func (f File) ReadAt(p []byte, offset int64) (int, error) {
	total := 0
	for total < len(p) {
		n, e := hostReadAt(f, p[total:], offset+int64(total))
		total += n
		if e != 0 {
			return total, e
		} else if n == 0 {
			return total, io.EOF
		}
	}
	return total, nil
}

// Write writes all of p. On a pipe that nobody reads, SIGPIPE ends the command.
func (f File) Write(p []byte) (int, error) {
	total := 0
	for total < len(p) {
		n, e := hostWrite(f, p[total:])
		total += n
		if e != 0 {
			return total, e
		}
	}
	return total, nil
}

// Seek is lseek(2). It fails with ESPIPE on a pipe.
func (f File) Seek(offset int64, whence int) (int64, error) {
	at, e := hostSeek(f, offset, whence)
	return at, e.orNil()
}

// Truncate sets the file's size.
func (f File) Truncate(size int64) error { return hostTruncate(f, size).orNil() }

// Close closes the descriptor.
func (f File) Close() error { return hostClose(f).orNil() }

// Release closes a file, unless it is a standard stream. Nothing is buffered
// below this layer, so there is no error to report.
func (f File) Release() {
	if f > Stderr {
		_ = hostClose(f)
	}
}
