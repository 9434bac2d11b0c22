package wasi

import (
	"io/fs"
	"math"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/internal/errno"
)

// posixCalls complete the other extensions to what a C library for Linux needs. wasmbin/addons/linux/host.h is the other side.
func posixCalls() []call {
	return []call{
		call2("chdir", (*guest).chdir),
		call4("fd_path", (*guest).fdPath),
		call1("umask", (*guest).umask),
		call4("dup", (*guest).dup),
		call1("socketpair", (*guest).socketPair),
		call3("lock", (*guest).lock),
		call3("rlimit", (*guest).rlimit),
		call1("pids", (*guest).pids),
		call2("start", (*guest).start),
		call2("watch", (*guest).watch),
		call2("signal", (*guest).signal),
		call2("disposition", (*guest).disposition),
		call1("ignored_signals", (*guest).ignoredSignals),
		call2("alarm", (*guest).setAlarm),
	}
}

func (g *guest) chdir(nameAt, nameLen word) error { return g.process.Chdir(g.name(nameAt, nameLen)) }

func (g *guest) umask(mask word) error {
	g.process.Umask = fs.FileMode(mask) & fs.ModePerm
	return nil
}

// currentName returns where an open file is. One that has been moved or removed has no name, unless it is a folder that was moved.
func (g *guest) currentName(fd word) (string, error) {
	disk, err := g.disk(fd, errno.ENOTDIR)
	if err != nil {
		return "", err
	}
	if folder := disk.FolderPath(); folder != "" {
		return folder, nil
	}
	opened, err := disk.Info()
	if err != nil {
		return "", err
	}
	if opened.Mode.IsDir() {
		return "", errno.ENOENT
	}
	if named, err := g.process.Stat(disk.Name()); err != nil || named.Inode != opened.Inode {
		return "", errno.ENOTSUP
	}
	return disk.Name(), nil
}

func (g *guest) fdPath(fd, bufferAt, bufferLen, usedAt word) error {
	name, err := g.currentName(fd)
	g.put32(usedAt, uint32(copy(g.bytes(bufferAt, bufferLen), name)))
	return err
}

// dup gives a descriptor a second number: the one that is given, or the lowest free one from there.
func (g *guest) dup(fd, number, exactly, resultAt word) error {
	result := g.bytes(resultAt, wordSize)
	if g.file(fd) == nil {
		return errno.EBADF
	}
	if exactly == 0 && number < g.fileLimit() {
		number = g.freeNumber(number)
		if number >= g.fileLimit() {
			return errno.EMFILE
		}
	}
	switch {
	case number < g.fileLimit():
	case exactly == 0:
		return errno.EINVAL
	default:
		return errno.EBADF
	}
	g.files[fd].file.Retain()
	g.put(number, g.files[fd])
	le.PutUint32(result, uint32(number))
	return nil
}

func (g *guest) socketPair(endsAt word) error { return g.installPair(g.process.SocketPair, endsAt) }

// lock takes a start and an end of 64 bits each, a kind, and room for the id of a process.
func (g *guest) lock(fd, operation, lockAt word) error {
	const byFile, ask, lockSize = 1, 2, 24
	f, raw := g.file(fd), g.bytes(lockAt, lockSize)
	lock := proc.Lock{
		Start: int64(le.Uint64(raw)), End: int64(le.Uint64(raw[8:])),
		Kind: proc.LockKind(le.Uint32(raw[16:])), ByFile: operation == byFile,
	}
	switch {
	case f == nil:
		return errno.EBADF
	case lock.Kind > proc.Sole || lock.Start >= lock.End:
		return errno.EINVAL
	case operation == ask:
		found, err := g.process.LockInTheWay(f, lock)
		g.putWords(lockAt, uint64(found.Start), uint64(found.End), uint64(found.Kind)|uint64(found.PID)<<32)
		return err
	case lock.ByFile:
	case (lock.Kind == proc.Shared && !f.Readable()) || (lock.Kind == proc.Sole && !f.Writable()):
		return errno.EBADF
	default:
		g.locksRanges = true
	}
	return g.process.SetLock(f, lock)
}

// unlockOnClose does as POSIX demands: closing any descriptor of a file gives up the process's locks on it.
func (g *guest) unlockOnClose(f *proc.File) {
	if g.locksRanges && f != nil {
		_ = g.process.SetLock(f, proc.Lock{End: math.MaxInt64}) // giving up a whole file cannot fail
	}
}

func (g *guest) rlimit(resource, set, limitAt word) error {
	const openFiles, limitSize = 0, 16
	limit := &g.process.Limits.FileSize
	if resource == openFiles {
		limit = &g.process.Limits.OpenFiles
	}
	if set == 0 {
		g.putWords(limitAt, uint64(limit.Soft), uint64(limit.Hard))
		return nil
	}
	raw := g.bytes(limitAt, limitSize)
	wanted := proc.Limit{Soft: int64(le.Uint64(raw)), Hard: int64(le.Uint64(raw[8:]))}
	switch {
	case wanted.Soft < 0 || wanted.Soft > wanted.Hard:
		return errno.EINVAL
	case wanted.Hard > limit.Hard:
		return errno.EPERM
	}
	*limit = wanted
	return nil
}
