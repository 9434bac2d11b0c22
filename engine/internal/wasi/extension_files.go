package wasi

import (
	"io/fs"
	"time"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/internal/unixmode"
	"github.com/leash/leash/vfs"
)

func fromUnixMode(bits uint64) fs.FileMode { return unixmode.Perm(uint32(bits)) }

// open takes Linux's flags.
func (g *guest) open(a []uint64) error {
	flag := flagIf(a[2]&1, proc.WriteOnly) | flagIf(a[2]&2, proc.ReadWrite) | flagIf(a[2]&0o100, proc.Create) |
		flagIf(a[2]&0o200, proc.Exclusive) | flagIf(a[2]&0o1000, proc.Truncate) | flagIf(a[2]&0o2000, proc.Append)
	return g.openAs(g.name(a[0], a[1]), flag, a[3], a[4])
}

func (g *guest) mkdir(a []uint64) error {
	return g.process.FS().Mkdir(g.name(a[0], a[1]), fromUnixMode(a[2])&^g.process.Umask)
}

func (g *guest) mkfifo(a []uint64) error {
	return g.process.FS().Mkfifo(g.name(a[0], a[1]), fromUnixMode(a[2])&^g.process.Umask)
}

func (g *guest) chmod(a []uint64) error {
	return g.process.FS().Chmod(g.name(a[0], a[1]), fromUnixMode(a[2]))
}

func (g *guest) stat(a []uint64) error {
	info, err := g.process.Describe(g.name(a[0], a[1]), a[2] != 0)
	if err == nil {
		g.putInfo(a[3], info)
	}
	return err
}

func (g *guest) fstat(a []uint64) error {
	info, err := g.describe(a[0])
	if err == nil {
		g.putInfo(a[1], info)
	}
	return err
}

func (g *guest) putInfo(address uint64, info vfs.Info) {
	g.putWords(address, info.Inode, uint64(info.Size),
		uint64(info.Accessed.UnixNano()), uint64(info.Modified.UnixNano()), uint64(info.Changed.UnixNano()),
		uint64(unixmode.Of(info.Mode))|uint64(info.Links)<<32)
}

func (g *guest) getcwd(a []uint64) error {
	g.put32(a[2], uint32(copy(g.bytes(a[0], a[1]), g.process.Dir())))
	return nil
}

func (g *guest) limits(a []uint64) error {
	g.put64(a[0], uint64(g.module.host.MaxMemory))
	if g.process != nil {
		used, quota := g.process.FS().Usage()
		g.putWords(a[0]+8, uint64(quota), uint64(used), uint64(g.process.Umask))
	}
	return nil
}

func (g *guest) sleep(a []uint64) error { return g.process.Sleep(time.Duration(a[0])) }
