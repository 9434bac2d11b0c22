package sys

import (
	"strings"
	"time"
	"unsafe"
)

// root is the preopened "/".
const root File = 3

const pathMax = 4096

func vector(p []byte) [2]uint32 {
	return [2]uint32{uint32(uintptr(unsafe.Pointer(unsafe.SliceData(p)))), uint32(len(p))}
}

func hostRead(f File, p []byte) (int, Errno) {
	var n uint32
	v := vector(p)
	e := fdRead(f, &v, 1, &n)
	return int(n), e
}

func hostReadAt(f File, p []byte, offset int64) (int, Errno) {
	var n uint32
	v := vector(p)
	e := fdPread(f, &v, 1, offset, &n)
	return int(n), e
}

func hostWrite(f File, p []byte) (int, Errno) {
	var n uint32
	v := vector(p)
	e := fdWrite(f, &v, 1, &n)
	return int(n), e
}

func hostSeek(f File, offset int64, whence int) (at int64, e Errno) {
	e = fdSeek(f, offset, uint32(whence), &at)
	return at, e
}

func hostOpen(name string, flag int, perm Mode) (File, Errno) {
	f := File(-1)
	e := leashOpen(name, uint32(flag), perm, &f)
	return f, e
}

func hostStat(name string, follow bool, info *Info) Errno {
	return leashStat(name, follow, unsafe.Pointer(info))
}

func hostFstat(f File, info *Info) Errno { return leashFstat(f, unsafe.Pointer(info)) }
func hostRmdir(name string) Errno        { return pathRemoveDirectory(root, name) }
func hostUnlink(name string) Errno       { return pathUnlinkFile(root, name) }
func hostRename(from, to string) Errno   { return pathRename(root, from, root, to) }
func hostLink(from, to string) Errno     { return pathLink(root, false, from, root, to) }
func hostSymlink(target, name string) Errno {
	return pathSymlink(target, root, name)
}

func hostReadlink(name string) (string, Errno) {
	var buf [pathMax]byte
	var n uint32
	e := pathReadlink(root, name, &buf[0], pathMax, &n)
	return string(buf[:n]), e
}

func hostGetwd() string {
	var buf [pathMax]byte
	var n uint32
	leashGetcwd(&buf[0], pathMax, &n)
	return string(buf[:n])
}

func hostProcesses() (string, Errno) {
	const firstSize, growth = 16 << 10, 8
	for size := uint32(firstSize); ; size *= growth {
		buf, n := make([]byte, size), uint32(0)
		if e := leashProcesses(&buf[0], size, &n); n < size {
			return string(buf[:n]), e
		}
	}
}

func hostSetTimes(name string, atime, mtime int64, follow bool) Errno {
	var which uint32
	if atime != KeepTime {
		which |= 1
	}
	if mtime != KeepTime {
		which |= 4
	}
	return pathSetTimes(root, follow, name, atime, mtime, which)
}

var (
	entryTypes = [8]Mode{2: TypeDevice, 3: TypeDir, 4: TypeRegular, 7: TypeSymlink, 0: TypePipe}
	direntBuf  []byte
)

func hostReadDir(f File) ([]Entry, Errno) {
	const header, dotEntries = 24, 2
	if direntBuf == nil {
		direntBuf = make([]byte, 16<<10)
	}
	var entries []Entry
	for {
		var n uint32
		if e := fdReaddir(f, &direntBuf[0], uint32(len(direntBuf)), uint64(dotEntries+len(entries)), &n); e != 0 {
			return nil, e
		}
		// The names are slices of one string, to allocate once per batch.
		for rest := string(direntBuf[:n]); len(rest) >= header; {
			end := header + int(rest[16]) + int(rest[17])<<8
			if end > len(rest) {
				break
			}
			entries = append(entries, Entry{rest[header:end], entryTypes[rest[20]&7]})
			rest = rest[end:]
		}
		if int(n) < len(direntBuf) {
			return entries, 0
		}
	}
}

func hostArgs() []string    { return fetchStrings(argsSizesGet, argsGet) }
func hostEnviron() []string { return fetchStrings(environSizesGet, environGet) }

func fetchStrings(sizes func(count, size *uint32) Errno, get func(*uint32, *byte) Errno) []string {
	var count, size uint32
	if sizes(&count, &size) != 0 || count == 0 {
		return []string{}
	}
	pointers, text := make([]uint32, count), make([]byte, size)
	get(&pointers[0], &text[0])
	return strings.Split(string(text[:size-1]), "\x00")
}

func hostRandom(p []byte)       { randomGet(unsafe.SliceData(p), uint32(len(p))) }
func hostSleep(d time.Duration) { leashSleep(int64(d)) }

// limits returns the memory limit, the disk quota, the disk space in use and the umask.
func limits() (values [4]int64) {
	leashLimits(&values)
	return values
}

func hostMemoryLimit() int64 { return limits()[0] }
func hostUmask() Mode        { return Mode(limits()[3]) }

func hostDisk() (total, used int64) {
	values := limits()
	return values[1], values[2]
}

func hostPipe() (r, w File, e Errno) {
	var ends [2]File
	e = leashPipe(&ends)
	return ends[0], ends[1], e
}

// terminated joins strings for the host, each ended by NUL. As in C, a NUL cuts a string short.
func terminated(list []string) string {
	var b strings.Builder
	for _, s := range list {
		s, _, _ = strings.Cut(s, "\x00")
		b.WriteString(s)
		b.WriteByte(0)
	}
	return b.String()
}

func hostSpawn(c Command) (p Process, e Errno) {
	e = leashSpawn(terminated(c.Args), terminated(c.Env), c.Dir, &c.Files, &p)
	return p, e
}

func hostExec(c Command) (int, Errno) {
	var status int32
	e := leashExec(terminated(c.Args), terminated(c.Env), c.Dir, &status)
	return int(status), e
}

func hostWait(p Process, limit time.Duration) (Exit, Errno) {
	var exit [4]int32
	e := leashWait(p, int64(limit), &exit)
	return Exit{Process(exit[0]), int(exit[1]), int(exit[2]), exit[3] != 0}, e
}

func hostIgnore(signal int) { _ = leashIgnoreSignal(uint32(signal)) } // the callers' signals are valid

func hostKill(p Process, signal int) Errno { return leashKill(p, uint32(signal)) }

func hostDelegate(module string) (int, Errno) {
	var status int32
	e := leashDelegate(module, &status)
	return int(status), e
}
