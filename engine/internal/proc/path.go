package proc

import (
	"errors"
	"io"
	"io/fs"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/openflag"
	"github.com/leash/leash/vfs"
)

// Flags for [Process.Open].
const (
	ReadOnly  = openflag.ReadOnly
	WriteOnly = openflag.WriteOnly
	ReadWrite = openflag.ReadWrite
	Create    = openflag.Create
	Exclusive = openflag.Exclusive
	Truncate  = openflag.Truncate
	Append    = openflag.Append
	// NoWait opens a named pipe without waiting for its other end.
	NoWait = openflag.Unnamed >> 1
)

// Abs makes a name absolute. It leaves ".." for the filesystem, which knows the links.
func (p *Process) Abs(name string) string {
	if name == "" || name[0] == '/' {
		return name
	}
	return p.Dir() + "/" + name
}

// Open opens a file, a directory, a named pipe or a device. The umask applies to perm.
func (p *Process) Open(name string, flag int, perm fs.FileMode) (*File, error) {
	name = p.Abs(name)
	if f, ok, err := p.openDevice(name, flag); ok {
		return f, err
	}
	disk, err := p.FS().OpenHandle(name, (flag&^NoWait)|p.namingFlag(name), perm&^p.Umask)
	if errors.Is(err, errno.ENOTSUP) {
		if info, statErr := p.Stat(name); statErr == nil && info.Mode.Type() == fs.ModeNamedPipe {
			return p.openNamedPipe(info.Inode, flag)
		}
	} else if errors.Is(err, errno.ENXIO) {
		if resolved, linkErr := p.FS().Realpath(name); linkErr == nil {
			if f, ok, err := p.openDevice(resolved, flag); ok {
				return f, err
			}
		}
	}
	return fromDisk(disk, flag, err)
}

func access(flag int) (readable, writable bool) {
	return flag&WriteOnly == 0, flag&(WriteOnly|ReadWrite) != 0
}

func fromDisk(disk *vfs.File, flag int, err error) (*File, error) {
	if err != nil {
		return nil, err
	}
	readable, writable := access(flag)
	f := newFile(diskStream{disk}, 0, readable, writable)
	f.appends = flag&Append != 0
	return f, nil
}

func (p *Process) openDevice(name string, flag int) (f *File, isDevice bool, err error) {
	if d, ok := devices[name]; ok {
		readable, writable := access(flag)
		return newFile(d, deviceMode, readable, writable), true, nil
	}
	fd, ok := descriptorNamed(name)
	f = p.File(fd)
	switch {
	case !ok:
		return nil, false, nil
	case f == nil:
		return nil, true, errno.ENOENT
	case f.Disk() != nil:
		// As on Linux, this opens the file afresh rather than sharing the offset.
		disk, err := f.Disk().Reopen(flag &^ NoWait)
		f, err = fromDisk(disk, flag, err)
		return f, true, err
	}
	return f.Retain(), true, nil
}

// Stat describes a file, following symbolic links.
func (p *Process) Stat(name string) (vfs.Info, error) { return p.Describe(name, true) }

// Lstat describes a file, or the link itself if name is one.
func (p *Process) Lstat(name string) (vfs.Info, error) { return p.Describe(name, false) }

// Describe is Stat if follow is set, and otherwise Lstat.
func (p *Process) Describe(name string, follow bool) (vfs.Info, error) {
	name = p.Abs(name)
	if fd, ok := descriptorNamed(name); ok {
		if f := p.File(fd); f != nil {
			return f.Stat()
		}
		return vfs.Info{}, errno.ENOENT
	}
	return p.FS().Info(name, follow)
}

// ReadDir lists a directory in byte order, without "." and "..".
func (p *Process) ReadDir(name string) ([]vfs.Entry, error) { return p.FS().Entries(p.Abs(name)) }

// Realpath resolves every symbolic link in the name of an existing file.
func (p *Process) Realpath(name string) (string, error) { return p.FS().Realpath(p.Abs(name)) }

// ReadFile returns a file's content, or a [*LimitError] if it would not fit the memory budget.
func (p *Process) ReadFile(name string) (string, error) {
	f, err := p.Open(name, ReadOnly, 0)
	if err != nil {
		return "", err
	}
	defer f.Release()
	capture, sink := p.NewCapture()
	_, err = io.CopyBuffer(stdStream{p, sink}, stdStream{p, f}, make([]byte, 16<<10))
	sink.Release()
	if err != nil {
		return "", err
	}
	return capture.Wait()
}
