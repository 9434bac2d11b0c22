package wasi

import (
	"context"
	"io/fs"
	"time"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/internal/unixmode"
	"github.com/leash/leash/vfs"
)

func fromUnixMode(bits uint64) fs.FileMode { return unixmode.Perm(uint32(bits)) }

// open takes Linux's flags.
func (g *guest) open(nameAt, nameLen, flags, perm, fdAt word) error {
	flag := flagIf(flags&1, proc.WriteOnly) | flagIf(flags&2, proc.ReadWrite) | flagIf(flags&0o100, proc.Create) |
		flagIf(flags&0o200, proc.Exclusive) | flagIf(flags&0o1000, proc.Truncate) | flagIf(flags&0o2000, proc.Append) |
		flagIf(flags&0o4000, proc.NoWait)
	return g.openAs(&descriptor{path: g.name(nameAt, nameLen)}, flag, perm, fdAt)
}

func (g *guest) mkdir(nameAt, nameLen, perm word) error {
	return g.process.FS().Mkdir(g.name(nameAt, nameLen), fromUnixMode(perm)&^g.process.Umask)
}

func (g *guest) mkfifo(nameAt, nameLen, perm word) error {
	return g.process.FS().Mkfifo(g.name(nameAt, nameLen), fromUnixMode(perm)&^g.process.Umask)
}

func (g *guest) chmod(nameAt, nameLen, perm word) error {
	return g.process.FS().Chmod(g.name(nameAt, nameLen), fromUnixMode(perm))
}

func (g *guest) stat(nameAt, nameLen, follow, infoAt word) error {
	info, err := g.process.Describe(g.name(nameAt, nameLen), follow != 0)
	if err == nil {
		g.putInfo(infoAt, info)
	}
	return err
}

func (g *guest) fstat(fd, infoAt word) error {
	info, err := g.describe(fd)
	if err == nil {
		g.putInfo(infoAt, info)
	}
	return err
}

func (g *guest) putInfo(address uint64, info vfs.Info) {
	g.putWords(address, info.Inode, uint64(info.Size),
		uint64(info.Accessed.UnixNano()), uint64(info.Modified.UnixNano()), uint64(info.Changed.UnixNano()),
		uint64(unixmode.Of(info.Mode))|uint64(info.Links)<<32)
}

func (g *guest) getcwd(bufferAt, bufferLen, usedAt word) error {
	g.put32(usedAt, uint32(copy(g.bytes(bufferAt, bufferLen), g.process.Dir())))
	return nil
}

func (g *guest) limits(limitsAt word) error {
	g.put64(limitsAt, uint64(g.module.host.MaxMemory))
	if g.process != nil {
		used, quota := g.process.FS().Usage()
		g.putWords(limitsAt+8, uint64(quota), uint64(used), uint64(g.process.Umask))
	}
	return nil
}

func (g *guest) sleep(nanoseconds int64) error {
	return g.interruptible(func(ctx context.Context) error { return sleep(ctx, time.Duration(nanoseconds)) })
}
