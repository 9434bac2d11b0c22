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
	case err != nil:
		return "", err
	case d.path == "":
		return "", errno.ENOTDIR
	case name == "" || name[0] == '/':
		return name, nil
	case d.file == nil && g.module.usesLibc:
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

// atPath runs an operation on the name that the first three arguments give.
func (g *guest) atPath(a []uint64, run func(name string) error) error {
	name, err := g.path(a[0], a[1], a[2])
	if err != nil {
		return err
	}
	return run(name)
}

func (g *guest) pathRemoveDirectory(a []uint64) error { return g.atPath(a, g.process.FS().Rmdir) }
func (g *guest) pathUnlinkFile(a []uint64) error      { return g.atPath(a, g.process.FS().Unlink) }

func (g *guest) pathCreateDirectory(a []uint64) error {
	return g.atPath(a, func(name string) error { return g.process.FS().Mkdir(name, 0o777&^g.process.Umask) })
}

func (g *guest) pathRename(a []uint64) error {
	return g.atPath(a, func(from string) error {
		return g.atPath(a[3:], func(to string) error { return g.process.FS().Rename(from, to) })
	})
}

func (g *guest) pathSymlink(a []uint64) error {
	return g.atPath(a[2:], func(name string) error { return g.process.FS().Symlink(g.name(a[0], a[1]), name) })
}

func (g *guest) pathLink(a []uint64) error {
	from, err := g.path(a[0], a[2], a[3])
	if err == nil && a[1]&followLinks != 0 {
		from, err = g.process.Realpath(from)
	}
	if err != nil {
		return err
	}
	return g.atPath(a[4:], func(to string) error { return g.process.FS().Link(from, to) })
}

func (g *guest) pathReadlink(a []uint64) error {
	return g.atPath(a, func(name string) error {
		target, err := g.process.FS().Readlink(name)
		g.put32(a[5], uint32(copy(g.bytes(a[3], a[4]), target)))
		return err
	})
}

func (g *guest) pathFilestatGet(a []uint64) error {
	name, err := g.path(a[0], a[2], a[3])
	if err != nil {
		return err
	}
	info, err := g.process.Describe(name, a[1]&followLinks != 0)
	if err == nil {
		g.putFilestat(a[4], info)
	}
	return err
}

func (g *guest) pathFilestatSetTimes(a []uint64) error {
	name, err := g.path(a[0], a[2], a[3])
	if err != nil {
		return err
	}
	return g.setTimes(name, a[1]&followLinks != 0, a[4], a[5], a[6])
}

func (g *guest) setTimes(name string, follow bool, accessed, modified, which uint64) error {
	const given, current = 1, 2
	pick := func(value, which uint64) (t time.Time) {
		if which&current != 0 {
			t = time.Now()
		} else if which&given != 0 {
			t = time.Unix(0, int64(value))
		}
		return t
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

func (g *guest) pathOpen(a []uint64) error {
	const create, directory, exclusive, truncate = 1, 2, 4, 8
	how, rights := a[4], a[5]
	name, err := g.path(a[0], a[2], a[3])
	if err != nil {
		return err
	}
	info, err := g.process.Describe(name, a[1]&followLinks != 0)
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
		flagIf(how&truncate, proc.Truncate) | flagIf(a[7]&appendFlag, proc.Append)
	return g.openAs(name, flag, 0o666, a[8])
}

func flagIf(bit uint64, flag int) int {
	if bit == 0 {
		return 0
	}
	return flag
}

func (g *guest) openAs(name string, flag int, perm, resultAt uint64) error {
	f, err := g.process.Open(name, flag, fromUnixMode(perm))
	if err != nil {
		return err
	}
	return g.install(&descriptor{file: f, path: name, appends: flag&proc.Append != 0}, resultAt)
}
