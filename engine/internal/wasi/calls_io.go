package wasi

import (
	"io"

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

func (g *guest) fdRead(a []uint64) error {
	f := g.file(a[0])
	if f == nil {
		return errno.EBADF
	}
	return g.transfer(a[1], a[2], a[3], func(buf []byte) (int, bool, error) {
		n, err := g.process.Read(f, buf)
		return n, f.Disk() != nil, err
	})
}

func (g *guest) fdWrite(a []uint64) error {
	f := g.file(a[0])
	if f == nil {
		return errno.EBADF
	}
	return g.transfer(a[1], a[2], a[3], func(buf []byte) (int, bool, error) {
		n, err := g.process.Write(f, buf)
		return n, true, err
	})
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

func (g *guest) fdPread(a []uint64) error { return g.transferAt(a, (*vfs.File).ReadAt) }

func (g *guest) fdPwrite(a []uint64) error {
	return g.transferAt(a, func(disk *vfs.File, data []byte, offset int64) (int, error) {
		if err := g.process.CheckFileSize(offset + int64(len(data))); err != nil {
			return 0, err
		}
		return disk.WriteAt(data, offset)
	})
}

func (g *guest) transferAt(a []uint64, move func(*vfs.File, []byte, int64) (int, error)) error {
	disk, err := g.disk(a[0], errno.ESPIPE)
	if err != nil {
		return err
	}
	offset := int64(a[3])
	return g.transfer(a[1], a[2], a[4], func(buf []byte) (int, bool, error) {
		n, err := move(disk, buf, offset)
		offset += int64(n)
		return n, true, err
	})
}

func (g *guest) fdSeek(a []uint64) error {
	f := g.file(a[0])
	if f == nil {
		return errno.EBADF
	}
	offset, err := f.Seek(int64(a[1]), int(a[2]))
	g.put64(a[3], uint64(offset))
	return err
}

func (g *guest) fdTell(a []uint64) error { return g.fdSeek([]uint64{a[0], 0, io.SeekCurrent, a[1]}) }

func (g *guest) fdFilestatSetSize(a []uint64) error {
	disk, err := g.disk(a[0], errno.EINVAL)
	if err != nil {
		return err
	}
	return g.resize(disk, int64(a[1]))
}

func (g *guest) resize(disk *vfs.File, size int64) error {
	if info, err := disk.Info(); err == nil && size > info.Size {
		if err := g.process.CheckFileSize(size); err != nil {
			return err
		}
	}
	return disk.Truncate(size)
}

func (g *guest) fdAllocate(a []uint64) error {
	disk, err := g.disk(a[0], errno.ESPIPE)
	if err != nil {
		return err
	}
	offset, length := int64(a[1]), int64(a[2])
	if offset < 0 || length <= 0 || offset+length < 0 {
		return errno.EINVAL
	}
	info, err := disk.Info()
	if err != nil || offset+length <= info.Size {
		return err
	}
	return g.resize(disk, offset+length)
}
