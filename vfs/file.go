package vfs

import (
	"io"
	"io/fs"
	"math"
	"path"
	"sync"
	"sync/atomic"

	"github.com/leash/leash/internal/content"
	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/openflag"
	"github.com/spf13/afero"
)

// File is an open file or folder. It is an afero.File, and safe for concurrent use.
type File struct {
	fs     *FS
	at     place // where it was when opened
	name   string
	flag   int
	closed atomic.Bool

	mu           sync.Mutex
	offset       int64
	source       afero.File // set if the bytes were in the source when opened
	sourcePath   string
	sourceOffset int64
	unlisted     []Entry
	listed       bool
}

var _ afero.File = (*File)(nil)

// Name returns the name that the file was opened by.
func (h *File) Name() string { return h.name }

func (h *File) Read(p []byte) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	n, err := h.readAt(p, h.offset)
	h.offset += int64(n)
	if n > 0 {
		err = nil
	}
	return n, err
}

// ReadAt reads at an offset, without moving the file's own.
func (h *File) ReadAt(p []byte, offset int64) (total int, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for total < len(p) && err == nil {
		var n int
		n, err = h.readAt(p[total:], offset+int64(total))
		total += n
	}
	return total, err
}

func (h *File) readAt(p []byte, offset int64) (n int, err error) {
	inSource := false
	err = h.fs.locked("read", h.name, func() error {
		switch node := h.at.node; {
		case h.closed.Load() || !reads(h.flag):
			return errno.EBADF
		case node.dir != nil:
			return errno.EISDIR
		case offset < 0:
			return errno.EINVAL
		case node.data != nil:
			var err error
			n, err = node.data.ReadAt(p, offset)
			if err != io.EOF {
				return err
			}
		default:
			inSource = true
		}
		return nil
	})
	if inSource {
		n, err = h.readSource(p, offset)
	}
	if n == 0 && err == nil && len(p) > 0 {
		err = io.EOF
	}
	return n, err
}

// readSource reads in sequence where it can, since not every source has ReadAt.
func (h *File) readSource(p []byte, offset int64) (n int, err error) {
	if h.source == nil {
		return 0, pathError("read", h.name, errno.EIO)
	}
	if offset != h.sourceOffset {
		n, err = h.source.ReadAt(p, offset)
		if n > 0 || err == io.EOF {
			return max(n, 0), nil
		}
		err = h.skipTo(offset)
	}
	n = 0
	if err == nil {
		n, err = h.source.Read(p)
		n = max(n, 0)
		h.sourceOffset += int64(n)
	}
	if err == io.EOF {
		return n, nil
	}
	return n, pathError("read", h.name, err)
}

// skipTo seeks in a source that can only be read from its start, such as a compressed file.
func (h *File) skipTo(offset int64) error {
	if offset < h.sourceOffset {
		h.fs.mu.Lock()
		again, err := h.at.mount().open(h.sourcePath)
		h.fs.mu.Unlock()
		if err != nil {
			return err
		}
		_ = h.source.Close() // it was only read
		h.source, h.sourceOffset = again, 0
	}
	skipped, err := io.CopyN(io.Discard, h.source, offset-h.sourceOffset)
	h.sourceOffset += skipped
	return err
}

// Write writes all of p, or as much as the quota allows before ENOSPC.
func (h *File) Write(p []byte) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.writeAt(p, &h.offset)
}

// WriteAt writes at an offset, without moving the file's own.
func (h *File) WriteAt(p []byte, offset int64) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.writeAt(p, &offset)
}

// WriteString is Write for a string.
func (h *File) WriteString(s string) (int, error) { return h.Write([]byte(s)) }

func (h *File) writeAt(p []byte, offset *int64) (n int, err error) {
	err = h.change("write", func(data *content.Content) error {
		if h.flag&openflag.Append != 0 {
			*offset = data.Size()
		}
		if *offset < 0 {
			return errno.EINVAL
		}
		largest := data.Size() + min(max(0, h.fs.quota-h.fs.used), math.MaxInt64-data.Size())
		fits := min(int64(len(p)), max(0, largest-*offset))
		if fits > 0 {
			if err := h.fs.resize(data, max(data.Size(), *offset+fits)); err != nil {
				return err
			}
			if err := data.WriteAt(p[:fits], *offset); err != nil {
				return err
			}
			n, *offset = int(fits), *offset+fits
		}
		if n < len(p) {
			return h.fs.noSpace()
		}
		return nil
	})
	return n, err
}

// Truncate sets the size. A hole counts against the quota like any other bytes.
func (h *File) Truncate(size int64) error {
	return h.change("truncate", func(data *content.Content) error {
		if size < 0 {
			return errno.EINVAL
		}
		return h.fs.resize(data, size)
	})
}

// resize sets the size of an owned file, within the quota.
func (f *FS) resize(data *content.Content, size int64) error {
	growth := size - data.Size()
	if err := f.charge(growth); err != nil {
		return err
	}
	err := data.Truncate(size)
	if err != nil {
		f.used -= growth
	}
	return err
}

func (h *File) change(op string, edit func(*content.Content) error) error {
	return h.fs.locked(op, h.name, func() error {
		if h.closed.Load() || !writes(h.flag) {
			return errno.EBADF
		}
		h.fs.modify(h.at.node)
		return edit(h.at.node.data)
	})
}

// Seek moves the offset. On a folder it starts the listing again.
func (h *File) Seek(offset int64, whence int) (int64, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch whence {
	case io.SeekStart:
	case io.SeekCurrent:
		offset += h.offset
	case io.SeekEnd:
		info, err := h.info()
		if err != nil {
			return 0, err
		}
		offset += info.Size
	default:
		offset = -1
	}
	if offset < 0 {
		return 0, pathError("seek", h.name, errno.EINVAL)
	}
	h.offset, h.listed = offset, false
	return offset, nil
}

// Info describes the file.
func (h *File) Info() (Info, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.info()
}

func (h *File) info() (info Info, err error) {
	inSource := false
	err = h.fs.locked("stat", h.name, func() error {
		if h.closed.Load() {
			return errno.EBADF
		}
		info, inSource = h.at.node.info(), h.source != nil && !h.at.node.owned
		return nil
	})
	if inSource {
		// The source's file may be growing, as a log does.
		if now, err := h.source.Stat(); err == nil {
			info.Size, info.Modified = now.Size(), now.ModTime()
		}
	}
	return info, err
}

// Stat is Info as an fs.FileInfo.
func (h *File) Stat() (fs.FileInfo, error) {
	info, err := h.Info()
	if err != nil {
		return nil, err
	}
	return fileInfo{path.Base(h.name), info}, nil
}

// Sync does nothing: an overlay is saved as a whole, or not at all.
func (h *File) Sync() error { return nil }

// Close closes the file.
func (h *File) Close() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed.Swap(true) {
		return pathError("close", h.name, errno.EBADF)
	}
	return h.fs.locked("close", h.name, func() error {
		n, entries := h.at.node, h.at.parent.dir.entries
		n.opens--
		switch {
		case n.opens > 0 || n.owned || n.isMountPoint():
		case n.dir != nil:
			h.fs.cachedDirs = append(h.fs.cachedDirs, n)
		case entries[h.at.name] == n:
			delete(entries, h.at.name)
		}
		h.fs.collect(n)
		if h.source != nil {
			h.fs.openSources--
			return h.source.Close()
		}
		return nil
	})
}
