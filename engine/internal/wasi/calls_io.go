package wasi

import (
	"context"
	"io"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/vfs"
)

const maxVectors = 1024

// transfer moves data through each buffer of a vector until one comes up short.
// A large buffer is served in part, as the caller has to expect.
func (g *guest) transfer(vector, count, totalAt uint64, move func(buf []byte) (n int, more bool, err error)) error {
	if count > maxVectors {
		return errno.EINVAL
	}
	g.put32(totalAt, 0)
	total := 0
	for v := g.bytes(vector, 8*count); len(v) > 0 && total < hostWorkUnit; v = v[8:] {
		whole := g.bytes(uint64(le.Uint32(v)), uint64(le.Uint32(v[4:])))
		if len(whole) == 0 {
			continue
		}
		n, more, err := move(whole[:min(len(whole), hostWorkUnit)])
		total += n
		g.put32(totalAt, uint32(total))
		if err != nil && err != io.EOF && total == 0 {
			return err
		}
		if err != nil || !more || n < len(whole) {
			break
		}
	}
	return nil
}

func (g *guest) fdRead(fd, vectorAt, count, totalAt word) error {
	f := g.file(fd)
	if f == nil {
		return errno.EBADF
	}
	return g.transfer(vectorAt, count, totalAt, func(buf []byte) (int, bool, error) {
		n, err := g.read(g.files[fd], buf)
		return n, f.Disk() != nil, err
	})
}

func (g *guest) fdWrite(fd, vectorAt, count, totalAt word) error {
	f := g.file(fd)
	if f == nil {
		return errno.EBADF
	}
	return g.transfer(vectorAt, count, totalAt, func(buf []byte) (int, bool, error) {
		n, err := g.write(g.files[fd], buf)
		return n, true, err
	})
}

func (g *guest) read(d *descriptor, buf []byte) (n int, err error) {
	switch {
	case !d.file.Readable() || d.file.Ready():
		return g.process.Read(d.file, buf)
	case d.flags&nonblockFlag != 0:
		return 0, errno.EAGAIN
	}
	err = g.interruptible(func(ctx context.Context) error {
		n, err = d.file.ReadUntil(ctx, buf, proc.NoDelimiter)
		return err
	})
	return n, err
}

// impatient is a context that has ended, so that a write does what it can without waiting.
var impatient = func() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	cancel(errno.EAGAIN)
	return ctx
}()

func (g *guest) write(d *descriptor, data []byte) (int, error) {
	n, err := g.process.WriteUntil(impatient, d.file, data)
	if err != errno.EAGAIN || d.flags&nonblockFlag != 0 {
		return n, err
	}
	err = g.interruptible(func(ctx context.Context) error {
		more, err := g.process.WriteUntil(ctx, d.file, data[n:])
		n += more
		return err
	})
	return n, err
}

// disk returns the filesystem's file at a descriptor, or otherwise for a pipe or a device.
func (g *guest) disk(fd uint64, otherwise error) (*vfs.File, error) {
	f := g.file(fd)
	if f == nil {
		return nil, errno.EBADF
	}
	if f.Disk() == nil {
		return nil, otherwise
	}
	return f.Disk(), nil
}

func (g *guest) fdPread(fd, vectorAt, count word, offset int64, totalAt word) error {
	return g.transferAt(fd, vectorAt, count, offset, totalAt, (*vfs.File).ReadAt)
}

func (g *guest) fdPwrite(fd, vectorAt, count word, offset int64, totalAt word) error {
	return g.transferAt(fd, vectorAt, count, offset, totalAt, func(disk *vfs.File, data []byte, offset int64) (int, error) {
		if err := g.process.CheckFileSize(offset + int64(len(data))); err != nil {
			return 0, err
		}
		return disk.WriteAt(data, offset)
	})
}

func (g *guest) transferAt(fd, vectorAt, count word, offset int64, totalAt word, move func(*vfs.File, []byte, int64) (int, error)) error {
	disk, err := g.disk(fd, errno.ESPIPE)
	if err != nil {
		return err
	}
	return g.transfer(vectorAt, count, totalAt, func(buf []byte) (int, bool, error) {
		n, err := move(disk, buf, offset)
		offset += int64(n)
		return n, true, err
	})
}

func (g *guest) fdSeek(fd word, distance int64, whence, offsetAt word) error {
	f := g.file(fd)
	if f == nil {
		return errno.EBADF
	}
	// leash's own commands expect Linux's answer, which is no error.
	if !g.module.Pooled && f.Disk() != nil && f.Disk().FolderPath() != "" {
		return errno.EISDIR
	}
	offset, err := f.Seek(distance, int(whence))
	g.put64(offsetAt, uint64(offset))
	return err
}

func (g *guest) fdTell(fd, offsetAt word) error { return g.fdSeek(fd, 0, io.SeekCurrent, offsetAt) }

func (g *guest) fdFilestatSetSize(fd word, size int64) error {
	disk, err := g.disk(fd, errno.EINVAL)
	if err != nil {
		return err
	}
	return g.resize(disk, size)
}

func (g *guest) resize(disk *vfs.File, size int64) error {
	if info, err := disk.Info(); err == nil && size > info.Size {
		if err := g.process.CheckFileSize(size); err != nil {
			return err
		}
	}
	return disk.Truncate(size)
}

func (g *guest) fdAllocate(fd word, offset, length int64) error {
	disk, err := g.disk(fd, errno.ESPIPE)
	if err != nil {
		return err
	}
	if offset < 0 || length <= 0 || offset+length < 0 {
		return errno.EINVAL
	}
	info, err := disk.Info()
	if err != nil || offset+length <= info.Size {
		return err
	}
	return g.resize(disk, offset+length)
}
