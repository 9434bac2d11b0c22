package wasi

import (
	"io/fs"
	"strings"
	"time"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/internal/errno"
)

const followLinks = 1

// path reads a name that is relative to a descriptor.
func (g *guest) path(fd, address, length uint64) (string, error) {
	name := g.name(address, length)
	d, err := g.descriptor(fd)
	switch {
	case g.isPOSIX() && strings.HasPrefix(name, "/"):
		return name, nil
	case err != nil:
		return "", err
	case d.path == "":
		return "", errno.ENOTDIR
	case name == "" || name[0] == '/':
		return name, nil
	case d.file == nil && g.module.guessesPaths:
		return g.libcPath(name), nil
	}
	return strings.TrimSuffix(d.path, "/") + "/" + name, nil
}

// libcPath undoes wasi-libc's belief that it starts in "/", by which "f" and
// "/f" both arrive as "f". A name is absolute if it starts with something in "/".
func (g *guest) libcPath(name string) string {
	if first, _, _ := strings.Cut(name, "/"); first != "." && first != ".." {
		if _, err := g.process.Lstat("/" + first); err == nil {
			return "/" + name
		}
	}
	return g.process.Abs(name)
}

// atPath runs an operation on a name that is relative to a descriptor.
func (g *guest) atPath(dir, nameAt, nameLen word, run func(name string) error) error {
	name, err := g.path(dir, nameAt, nameLen)
	if err != nil {
		return err
	}
	return run(name)
}

func (g *guest) pathRemoveDirectory(dir, nameAt, nameLen word) error {
	return g.atPath(dir, nameAt, nameLen, g.process.FS().Rmdir)
}

func (g *guest) pathUnlinkFile(dir, nameAt, nameLen word) error {
	return g.atPath(dir, nameAt, nameLen, g.process.FS().Unlink)
}

func (g *guest) pathCreateDirectory(dir, nameAt, nameLen word) error {
	return g.atPath(dir, nameAt, nameLen, func(name string) error { return g.process.FS().Mkdir(name, 0o777&^g.process.Umask) })
}

func (g *guest) pathRename(fromDir, fromAt, fromLen, toDir, toAt, toLen word) error {
	return g.atPath(fromDir, fromAt, fromLen, func(from string) error {
		return g.atPath(toDir, toAt, toLen, func(to string) error { return g.process.FS().Rename(from, to) })
	})
}

func (g *guest) pathSymlink(targetAt, targetLen, dir, nameAt, nameLen word) error {
	return g.atPath(dir, nameAt, nameLen, func(name string) error { return g.process.FS().Symlink(g.name(targetAt, targetLen), name) })
}

func (g *guest) pathLink(fromDir, lookup, fromAt, fromLen, toDir, toAt, toLen word) error {
	from, err := g.path(fromDir, fromAt, fromLen)
	if err == nil && lookup&followLinks != 0 {
		from, err = g.process.Realpath(from)
	}
	if err != nil {
		return err
	}
	return g.atPath(toDir, toAt, toLen, func(to string) error { return g.process.FS().Link(from, to) })
}

func (g *guest) pathReadlink(dir, nameAt, nameLen, bufferAt, bufferLen, usedAt word) error {
	return g.atPath(dir, nameAt, nameLen, func(name string) error {
		target, err := g.process.FS().Readlink(name)
		g.put32(usedAt, uint32(copy(g.bytes(bufferAt, bufferLen), target)))
		return err
	})
}

func (g *guest) pathFilestatGet(dir, lookup, nameAt, nameLen, statAt word) error {
	name, err := g.path(dir, nameAt, nameLen)
	if err != nil {
		return err
	}
	info, err := g.process.Describe(name, lookup&followLinks != 0)
	if err == nil {
		g.putFilestat(statAt, info)
	}
	return err
}

func (g *guest) pathFilestatSetTimes(dir, lookup, nameAt, nameLen word, accessed, modified int64, which word) error {
	name, err := g.path(dir, nameAt, nameLen)
	if err != nil {
		return err
	}
	return g.setTimes(name, lookup&followLinks != 0, accessed, modified, which)
}

func (g *guest) setTimes(name string, follow bool, accessed, modified int64, which word) error {
	const given, current = 1, 2
	pick := func(value int64, which word) (t time.Time) {
		if which&current != 0 {
			t = time.Now()
		} else if which&given != 0 {
			t = time.Unix(0, value)
		}
		return t
	}
	if both := word(given | current); which&both == both || which>>2&both == both {
		return errno.EINVAL
	}
	if file := g.process.FileNamed(name); file != nil && file.Disk() != nil {
		name = file.Disk().Name()
	}
	if proc.IsDevice(name) {
		return nil // a device's times are always the present
	}
	set := g.process.FS().Lchtimes
	if follow {
		set = g.process.FS().Chtimes
	}
	return set(name, pick(accessed, which), pick(modified, which>>2))
}

func (g *guest) pathOpen(dir, lookup, nameAt, nameLen, how word, rights, _ int64, flags, fdAt word) error {
	const create, directory, exclusive, truncate = 1, 2, 4, 8
	name, err := g.path(dir, nameAt, nameLen)
	if err != nil {
		return err
	}
	info, err := g.process.Describe(name, lookup&followLinks != 0)
	switch {
	case err != nil:
	case info.Mode&fs.ModeSymlink != 0 && how&exclusive == 0:
		return errno.ELOOP
	case how&directory != 0 && !info.Mode.IsDir():
		return errno.ENOTDIR
	}
	flag := proc.ReadOnly
	if writes := rights&rightWrite != 0 && how&directory == 0; writes && rights&rightRead != 0 {
		flag = proc.ReadWrite
	} else if writes {
		flag = proc.WriteOnly
	}
	flag |= flagIf(how&create, proc.Create) | flagIf(how&exclusive, proc.Exclusive) |
		flagIf(how&truncate, proc.Truncate) | flagIf(flags&appendFlag, proc.Append) | flagIf(flags&nonblockFlag, proc.NoWait)
	return g.openAs(&descriptor{path: name, flags: flags & allFlags &^ appendFlag}, flag, 0o666, fdAt)
}

func flagIf(bit uint64, flag int) int {
	if bit == 0 {
		return 0
	}
	return flag
}

func (g *guest) openAs(d *descriptor, flag int, perm, resultAt word) (err error) {
	d.file, err = g.process.Open(d.path, flag, fromUnixMode(perm))
	if err != nil {
		return err
	}
	return g.install(d, resultAt)
}
