//go:build native && linux

package sys

import (
	"cmp"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// With the tag native, a command is an ordinary Linux program on the machine's
// own files, for the debugger and for coverage. The product never uses this.

// errnoOf goes by the text, which Go has from the same source as errnoText but for the capital.
func errnoOf(err error) Errno {
	if err == nil {
		return 0
	}
	if number, ok := errors.AsType[syscall.Errno](err); ok {
		known := slices.IndexFunc(errnoText[:], func(text string) bool { return strings.EqualFold(text, number.Error()) })
		if known >= 0 {
			return Errno(known)
		}
	}
	return EIO
}

func counted(n int, err error) (int, Errno) { return max(n, 0), errnoOf(err) }

func hostOpen(name string, flag int, perm Mode) (File, Errno) {
	fd, err := unix.Open(name, flag|unix.O_CLOEXEC, uint32(perm))
	return File(fd), errnoOf(err)
}

func hostRead(f File, p []byte) (int, Errno) { return counted(unix.Read(int(f), p)) }

func hostReadAt(f File, p []byte, offset int64) (int, Errno) {
	return counted(unix.Pread(int(f), p, offset))
}

func hostWrite(f File, p []byte) (int, Errno) {
	n, e := counted(unix.Write(int(f), p))
	if e == EPIPE {
		brokenPipe()
	}
	return n, e
}

func hostSeek(f File, offset int64, whence int) (int64, Errno) {
	at, err := unix.Seek(int(f), offset, whence)
	return at, errnoOf(err)
}

func hostTruncate(f File, size int64) Errno { return errnoOf(unix.Ftruncate(int(f), size)) }
func hostClose(f File) Errno                { return errnoOf(unix.Close(int(f))) }

func linkFlag(follow bool) int {
	if follow {
		return 0
	}
	return unix.AT_SYMLINK_NOFOLLOW
}

func hostStat(name string, follow bool, info *Info) Errno {
	return statAt(unix.AT_FDCWD, name, linkFlag(follow), info)
}

func hostFstat(f File, info *Info) Errno { return statAt(int(f), "", unix.AT_EMPTY_PATH, info) }

func statAt(dir int, name string, flags int, info *Info) Errno {
	const deviceShift = 48 // commands take the inode alone for a file's identity
	var s unix.Stat_t
	err := unix.Fstatat(dir, name, &s, flags)
	*info = Info{
		Inode: s.Ino ^ s.Dev<<deviceShift, Size: s.Size, Mode: Mode(s.Mode), Links: uint32(s.Nlink),
		Atime: s.Atim.Nano(), Mtime: s.Mtim.Nano(), Ctime: s.Ctim.Nano(),
	}
	return errnoOf(err)
}

func hostReadDir(f File) ([]Entry, Errno) {
	found, err := os.ReadDir("/proc/self/fd/" + strconv.Itoa(int(f)))
	entries := make([]Entry, len(found))
	for i, entry := range found {
		var info Info
		statAt(int(f), entry.Name(), unix.AT_SYMLINK_NOFOLLOW, &info)
		entries[i] = Entry{entry.Name(), info.Mode.Type()}
	}
	return entries, errnoOf(err)
}

func hostMkfifo(name string, perm Mode) Errno { return errnoOf(unix.Mkfifo(name, uint32(perm))) }
func hostMkdir(name string, perm Mode) Errno  { return errnoOf(unix.Mkdir(name, uint32(perm))) }
func hostChmod(name string, perm Mode) Errno  { return errnoOf(unix.Chmod(name, uint32(perm))) }
func hostRmdir(name string) Errno             { return errnoOf(unix.Rmdir(name)) }
func hostUnlink(name string) Errno            { return errnoOf(unix.Unlink(name)) }
func hostLink(from, to string) Errno          { return errnoOf(unix.Link(from, to)) }
func hostSymlink(target, name string) Errno   { return errnoOf(unix.Symlink(target, name)) }

// hostRename works across filesystems, as the overlay's does across mounts.
func hostRename(from, to string) Errno {
	err := unix.Rename(from, to)
	if err == unix.EXDEV {
		err = exec.Command("/usr/bin/mv", "-T", from, to).Run()
	}
	return errnoOf(err)
}

func hostReadlink(name string) (string, Errno) {
	target, err := os.Readlink(name)
	return target, errnoOf(err)
}

func hostSetTimes(name string, atime, mtime int64, follow bool) Errno {
	spec := func(nanoseconds int64) unix.Timespec {
		if nanoseconds == KeepTime {
			return unix.Timespec{Nsec: unix.UTIME_OMIT}
		}
		return unix.NsecToTimespec(nanoseconds)
	}
	return errnoOf(unix.UtimesNanoAt(unix.AT_FDCWD, name, []unix.Timespec{spec(atime), spec(mtime)}, linkFlag(follow)))
}

func hostGetwd() string {
	dir, _ := unix.Getwd() // it fails in a directory that was removed
	return cmp.Or(dir, ".")
}

func hostUmask() Mode {
	mask := unix.Umask(0)
	unix.Umask(mask)
	return Mode(mask)
}

func hostDisk() (total, used int64) {
	var s unix.Statfs_t
	if unix.Statfs(".", &s) != nil {
		return 0, 0
	}
	return int64(s.Blocks) * s.Bsize, int64(s.Blocks-s.Bfree) * s.Bsize
}

func hostMemoryLimit() int64    { return 512 << 20 }
func hostArgs() []string        { return os.Args }
func hostEnviron() []string     { return os.Environ() }
func hostSleep(d time.Duration) { time.Sleep(d) }
func hostRandom(p []byte)       { _, _ = rand.Read(p) } // documented never to fail
