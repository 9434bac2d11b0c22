package place

import (
	"io"
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/filemode"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

type Copier struct {
	*Placer
	Follow                                    byte // H, L, or anything else for no link
	Recursive, Force, RemoveFirst, NoData     bool
	HardLink, Symlink                         bool
	keepMode, plainMode, KeepTimes, KeepLinks bool
	umask                                     sys.Mode
	copies                                    map[uint64]string // where each inode went
	block                                     []byte
	ancestors                                 []uint64
	top                                       struct {
		source, dest string
		inode        uint64 // of dest, once it is a directory
	}
}

func NewCopier(p *Placer) *Copier {
	return &Copier{Placer: p, umask: sys.Umask(), copies: map[uint64]string{}}
}

func (k *Copier) CopyOperand(source, dest string) bool {
	k.top.source, k.top.dest, k.top.inode = source, dest, 0
	copied := k.copy(source, dest, k.Follow == 'L' || k.Follow == 'H')
	if copied {
		k.Remember(dest)
	}
	return copied
}

func (k *Copier) copy(source, dest string, follow bool) bool {
	info, err := paths.Stat(source, follow)
	if k.Failed(err, "cannot stat", source) {
		return false
	} else if info.Mode.IsDir() {
		return k.copyDir(source, dest, info)
	}
	create := func(backup string) bool {
		k.Announce("", source, dest, backup)
		return k.create(source, dest, info, follow)
	}
	old, err := sys.Lstat(dest)
	if err == sys.ENOENT || (err == sys.ENOTDIR && strings.HasSuffix(dest, "/")) {
		return create("")
	} else if k.Failed(err, "cannot stat", dest) {
		return false
	}
	inPlace := !info.Mode.IsSymlink() && !k.recreatesPipe(info) && !k.HardLink && !k.Symlink && !k.RemoveFirst && k.Backup == "none" && k.earlierCopy(info) == ""
	if inPlace && old.Mode.IsSymlink() {
		old, err = sys.Stat(dest)
		if err != nil && k.Clobber != 'n' {
			k.Errorf("not writing through dangling symlink %s", cli.Quote(dest))
			return false
		}
	}
	switch {
	case k.Clobber == 'n' || (k.HardLink && old.Inode == info.Inode):
		return false
	case old.Inode == info.Inode && (inPlace || old.Links == 1 || SameEntry(source, dest)), LeadsTo(source, info, old):
		return k.Refuse("%s and %s are the same file", source, dest)
	case !k.MayReplace(source, dest, info, old):
		return false
	case inPlace && (!k.Force || old.Mode&filemode.Writable != 0):
		k.Announce("", source, dest, "")
		return k.write(source, dest, info, &old)
	case (k.HardLink || k.Symlink) && !k.Force && !k.RemoveFirst && k.Backup == "none":
		return create("") // which fails, and says why
	}
	if k.Verbose && k.RemoveFirst && k.Backup == "none" {
		k.Out.String("removed " + cli.Quote(dest) + "\n")
	}
	return k.Replacing(source, dest, create)
}

// LeadsTo reports whether source is a symbolic link to the only name of old, which replacing old with it would lose.
func LeadsTo(source string, info, old sys.Info) bool {
	if !info.Mode.IsSymlink() || (old.Links > 1 && !old.Mode.IsDir()) {
		return false
	}
	target, err := sys.Stat(source)
	return err == nil && target.Inode == old.Inode
}

func (k *Copier) recreatesPipe(info sys.Info) bool {
	return k.Recursive && info.Mode.Type() == sys.TypePipe
}

func (k *Copier) earlierCopy(info sys.Info) string {
	if !k.KeepLinks || (info.Links < 2 && k.Follow != 'L') {
		return ""
	}
	return k.copies[info.Inode]
}

// create makes dest, which does not exist.
func (k *Copier) create(source, dest string, info sys.Info, follow bool) bool {
	switch earlier := k.earlierCopy(info); {
	case earlier != "":
		return !k.Failed(sys.Link(earlier, dest), "cannot create hard link "+cli.Quote(dest)+" to", earlier)
	case k.HardLink:
		return !k.Failed(HardLink(source, dest, follow), "cannot create hard link "+cli.Quote(dest)+" to", source)
	case k.Symlink && source[0] != '/' && !SameEntry(dest, paths.Base(dest)):
		k.Errorf("%s: can make relative symbolic links only in current directory", cli.QuoteIfNeeded(dest))
		return false
	case k.Symlink:
		return !k.Failed(sys.Symlink(source, dest), "cannot create symbolic link "+cli.Quote(dest)+" to", source)
	case k.recreatesPipe(info):
		return !k.Failed(sys.Mkfifo(dest, info.Mode&0o777), "cannot create fifo", dest) && k.CopyAttributes(info, dest)
	case !info.Mode.IsSymlink():
		return k.write(source, dest, info, nil)
	}
	target, err := sys.Readlink(source)
	return !k.Failed(err, "cannot read symbolic link", source) &&
		!k.Failed(sys.Symlink(target, dest), "cannot create symbolic link", dest) && k.CopyAttributes(info, dest)
}

func HardLink(source, dest string, follow bool) (err error) {
	if follow {
		source, err = paths.Resolve(source, paths.All, true)
		if err != nil {
			return err
		}
	}
	return sys.Link(source, dest)
}

// write copies content. old describes the file that is at dest, if one is.
func (k *Copier) write(source, dest string, info sys.Info, old *sys.Info) bool {
	in, err := sys.Open(source)
	if err != nil {
		k.Errorf("cannot open %s for reading: %v", cli.Quote(source), err)
		return false
	}
	defer in.Release()
	flag, perm := sys.WriteOnly|sys.Creat|sys.Trunc, info.Mode&0o777
	if k.plainMode {
		perm = 0o666
	}
	// If the copy may not fit, claim its space before giving up the old content.
	total, used := sys.Disk()
	tight := old != nil && old.Mode.IsRegular() && info.Size > total-used && !k.NoData
	if tight || k.NoData {
		flag &^= sys.Trunc
	}
	out, err := sys.OpenFile(dest, flag, perm)
	if err == sys.EISDIR && old == nil {
		err = sys.ENOTDIR
	}
	if k.Failed(err, "cannot create regular file", dest) {
		return false
	}
	defer out.Release()
	if (tight && k.Failed(out.Truncate(info.Size), "error writing", dest)) || (!k.NoData && !k.pump(in, out, source, dest)) {
		return false
	}
	if k.KeepLinks {
		k.copies[info.Inode] = dest
	}
	return (old != nil && !old.Mode.IsRegular()) || k.CopyAttributes(info, dest)
}

func (k *Copier) pump(in, out sys.File, source, dest string) bool {
	if k.block == nil {
		k.block = make([]byte, cli.BlockSize)
	}
	for {
		n, err := in.Read(k.block)
		if err != nil {
			return err == io.EOF || !k.Failed(err, "error reading", source)
		}
		if _, err := out.Write(k.block[:n]); k.Failed(err, "error writing", dest) {
			return false
		}
	}
}

func (k *Copier) CopyAttributes(info sys.Info, dest string) bool {
	isLink := info.Mode.IsSymlink()
	if k.KeepTimes && k.Failed(sys.SetTimes(dest, info.Atime, info.Mtime, !isLink), "preserving times for", dest) {
		return false
	}
	return !k.keepMode || isLink || !k.Failed(sys.Chmod(dest, info.Mode), "preserving permissions for", dest)
}

func (k *Copier) copyDir(source, dest string, info sys.Info) bool {
	old, err := paths.Stat(dest, dest == k.top.dest && k.TargetDir == dest)
	isNew, perm := err != nil, info.Mode&0o1777
	if k.plainMode {
		perm = 0o777
	}
	switch {
	case !k.Recursive && k.Name == "cp":
		k.Errorf("-r not specified; omitting directory %s", cli.Quote(source))
		return false
	case !k.Recursive:
		k.Errorf("omitting directory %s", cli.Quote(source))
		return false
	case info.Inode == k.top.inode:
		return k.Refuse("cannot copy a directory, %s, into itself, %s", k.top.source, k.top.dest)
	case slices.Contains(k.ancestors, info.Inode):
		k.Errorf("cannot copy cyclic symbolic link %s", cli.Quote(source))
		return false
	case !isNew && old.Inode == info.Inode:
		return k.Refuse("%s and %s are the same file", source, dest)
	case !isNew && !k.MayReplace(source, dest, info, old):
		return false
	case isNew && k.Failed(sys.Mkdir(dest, perm|0o700), "cannot create directory", dest):
		return false
	case isNew:
		k.Announce("", source, dest, "")
	}
	if k.top.inode == 0 {
		made, _ := sys.Stat(dest) // if this fails, so does every copy into it
		k.top.inode = made.Inode
	}
	entries, err := sys.ReadDir(source)
	k.Failed(err, "cannot access", source)
	k.ancestors = append(k.ancestors, info.Inode)
	for _, e := range entries {
		k.copy(paths.Join(source, e.Name), paths.Join(dest, e.Name), k.Follow == 'L')
	}
	k.ancestors = k.ancestors[:len(k.ancestors)-1]
	if isNew && perm&0o700 != 0o700 {
		k.Failed(sys.Chmod(dest, perm&^k.umask), "setting permissions for", dest)
	}
	return k.CopyAttributes(info, dest)
}
