package proc

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"sync/atomic"
	"time"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/vfs"
)

// NoDelimiter makes [File.ReadUntil] read whatever is there.
const NoDelimiter = -1

// stream is what lies behind an open file.
type stream interface {
	read(ctx context.Context, buf []byte, delimiter int) (int, error)
	write(ctx context.Context, data []byte) (int, error)
	close()
}

// File is an open file, with one offset for all descriptors that refer to it.
// It starts with one reference and closes when the last is released.
type File struct {
	stream             stream
	readable, writable bool
	kind               fs.FileMode // of a stream that is not on disk
	appends            bool
	inode              uint64
	refs               atomic.Int32
}

// lastInode numbers pipes and devices, apart from the filesystem's own inodes.
var lastInode atomic.Uint32

func newFile(s stream, kind fs.FileMode, readable, writable bool) *File {
	f := &File{stream: s, kind: kind, readable: readable, writable: writable, inode: 1<<53 + uint64(lastInode.Add(1))}
	f.refs.Store(1)
	return f
}

// Retain adds a reference and returns f.
func (f *File) Retain() *File {
	if f != nil {
		f.refs.Add(1)
	}
	return f
}

// Release drops a reference. Like Retain, it does nothing to nil.
func (f *File) Release() {
	if f != nil && f.refs.Add(-1) == 0 {
		f.stream.close()
	}
}

// Readable reports whether the file is open for reading.
func (f *File) Readable() bool { return f.readable }

// Writable reports whether the file is open for writing.
func (f *File) Writable() bool { return f.writable }

// ReadUntil reads once, but not past a delimiter byte, so that the shell's read
// leaves the rest for the next command. If ctx ends first it returns its cause.
func (f *File) ReadUntil(ctx context.Context, buf []byte, delimiter int) (int, error) {
	if f == nil || !f.readable {
		return 0, errno.EBADF
	}
	if ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	if len(buf) == 0 {
		return 0, nil
	}
	return f.stream.read(ctx, buf, delimiter)
}

// Ready reports whether a read would return without waiting.
func (f *File) Ready() bool {
	waiter, mayWait := f.stream.(interface{ ready() bool })
	return !mayWait || waiter.ready()
}

// Disk returns the filesystem's file behind f, or nil for a pipe or a device.
func (f *File) Disk() *vfs.File {
	disk, _ := f.stream.(diskStream)
	return disk.File
}

// Seek is lseek(2).
func (f *File) Seek(offset int64, whence int) (int64, error) {
	if disk := f.Disk(); disk != nil {
		return disk.Seek(offset, whence)
	}
	if f.kind == fs.ModeNamedPipe || f.kind == fs.ModeSocket {
		return 0, errno.ESPIPE
	}
	return 0, nil
}

// Stat describes the file.
func (f *File) Stat() (vfs.Info, error) {
	if disk := f.Disk(); disk != nil {
		return disk.Info()
	}
	now := time.Now()
	return vfs.Info{Inode: f.inode, Mode: f.kind | 0o666, Links: 1, Accessed: now, Modified: now, Changed: now}, nil
}

// upTo returns the start of data, through the first delimiter and at most limit bytes.
func upTo(data []byte, limit, delimiter int) []byte {
	data = data[:min(len(data), limit)]
	if delimiter != NoDelimiter {
		if i := bytes.IndexByte(data, byte(delimiter)); i >= 0 {
			return data[:i+1]
		}
	}
	return data
}

type diskStream struct{ *vfs.File }

func (d diskStream) read(_ context.Context, buf []byte, delimiter int) (int, error) {
	if delimiter == NoDelimiter {
		return d.Read(buf)
	}
	const likelyLine = 512
	n, err := d.Read(buf[:min(len(buf), likelyLine)])
	kept := len(upTo(buf, n, delimiter))
	if kept < n {
		_, err = d.Seek(int64(kept-n), io.SeekCurrent)
	}
	return kept, err
}

func (d diskStream) write(_ context.Context, data []byte) (int, error) { return d.Write(data) }

// close has no error to report: writes land in memory as they are made.
func (d diskStream) close() { _ = d.Close() }
