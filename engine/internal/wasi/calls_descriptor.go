package wasi

import (
	"cmp"
	"io/fs"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/vfs"
)

const (
	appendFlag, nonblockFlag, allFlags = 1, 4, 1<<5 - 1

	rightRead, rightSeek, rightTell, rightWrite = 1 << 1, 1 << 2, 1 << 5, 1 << 6
	allRights                                   = 1<<28 - 1
)

// fdCheck serves the calls that have nothing to do in memory.
func (g *guest) fdCheck(fd word) error {
	_, err := g.descriptor(fd)
	return err
}

func (g *guest) fdAdvise(fd word, _, _ int64, _ word) error { return g.fdCheck(fd) }

func (g *guest) fdClose(fd word) error {
	err := g.fdCheck(fd)
	if err == nil {
		g.put(fd, nil)
	}
	return err
}

func (g *guest) fdRenumber(from, to word) error {
	err := cmp.Or(g.fdCheck(from), g.fdCheck(to))
	if err == nil && from != to {
		g.file(from).Retain()
		g.put(to, g.files[from])
		g.put(from, nil)
	}
	return err
}

// sockShutdown can end only writing, since a pair's reader closes with its descriptor.
func (g *guest) sockShutdown(fd, directions word) error {
	const writing = 2
	info, err := g.describe(fd)
	switch {
	case err != nil:
		return err
	case info.Mode&fs.ModeSocket == 0:
		return errno.ENOTSOCK
	case directions&writing == 0:
		return errno.ENOTSUP
	}
	return g.file(fd).EndWriting()
}

func (g *guest) describe(fd uint64) (vfs.Info, error) {
	d, err := g.descriptor(fd)
	switch {
	case err != nil:
		return vfs.Info{}, err
	case d.file == nil:
		return g.process.Stat("/")
	}
	return d.file.Stat()
}

// fileType has no number for a pipe, which WASI calls unknown.
func fileType(mode fs.FileMode) byte {
	const unknown, characterDevice, directory, regularFile, symbolicLink = 0, 2, 3, 4, 7
	switch {
	case mode.IsDir():
		return directory
	case mode.IsRegular():
		return regularFile
	case mode&fs.ModeSymlink != 0:
		return symbolicLink
	case mode&fs.ModeDevice != 0:
		return characterDevice
	}
	return unknown
}

func (g *guest) fdFdstatGet(fd, statAt word) error {
	const fdstatSize = 24
	info, err := g.describe(fd)
	if err != nil {
		return err
	}
	d, out, rights := g.files[fd], g.bytes(statAt, fdstatSize), uint64(allRights)
	clear(out)
	out[0], out[2] = fileType(info.Mode), byte(d.flags)
	if d.file != nil && d.file.Appends() {
		out[2] |= appendFlag
	}
	if d.file != nil && !d.file.Readable() {
		rights &^= rightRead
	}
	if d.file != nil && !d.file.Writable() {
		rights &^= rightWrite
	}
	if info.Mode&(fs.ModeNamedPipe|fs.ModeDir) != 0 {
		rights &^= rightSeek | rightTell
	}
	le.PutUint64(out[8:], rights)
	le.PutUint64(out[16:], allRights)
	return nil
}

// fdFdstatSetFlags only keeps the flags for syncing, since every write is complete when it returns.
func (g *guest) fdFdstatSetFlags(fd, flags word) error {
	d, err := g.descriptor(fd)
	switch {
	case err != nil:
		return err
	case flags&^allFlags != 0:
		return errno.EINVAL
	case flags&nonblockFlag != 0 && g.module.Pooled:
		return errno.ENOTSUP // leash's own commands are written to block
	}
	d.flags = flags &^ appendFlag
	appends := flags&appendFlag != 0
	if d.file == nil || d.file.Disk() == nil || d.file.Appends() == appends {
		return nil
	}
	reopened, err := d.file.WithAppend(appends)
	if err != nil {
		return err
	}
	defer reopened.Release()
	for number, other := range g.files {
		if other == d {
			g.put(word(number), &descriptor{file: reopened.Retain(), path: d.path, flags: d.flags})
		}
	}
	return nil
}

func (g *guest) fdFilestatGet(fd, statAt word) error {
	info, err := g.describe(fd)
	if err == nil {
		g.putFilestat(statAt, info)
	}
	return err
}

func (g *guest) putFilestat(address uint64, info vfs.Info) {
	g.putWords(address, 1, info.Inode, uint64(fileType(info.Mode)), uint64(info.Links), uint64(info.Size),
		uint64(info.Accessed.UnixNano()), uint64(info.Modified.UnixNano()), uint64(info.Changed.UnixNano()))
}

func (g *guest) putWords(address uint64, words ...uint64) {
	for i, word := range words {
		g.put64(address+8*uint64(i), word)
	}
}

func (g *guest) fdFilestatSetTimes(fd word, accessed, modified int64, which word) error {
	d, err := g.descriptor(fd)
	if err != nil {
		return err
	}
	name := d.path
	if d.file != nil && d.file.Disk() != nil {
		name, err = g.currentName(fd) // times are set by name
	}
	if name == "" {
		return cmp.Or(err, error(errno.ENOTSUP))
	}
	return g.setTimes(name, true, accessed, modified, which)
}

func (g *guest) fdPrestatGet(fd, prestatAt word) error {
	if d, err := g.descriptor(fd); err != nil || d.file != nil {
		return errno.EBADF
	}
	g.put64(prestatAt, uint64(len("/"))<<32)
	return nil
}

func (g *guest) fdPrestatDirName(fd, nameAt, nameLen word) error {
	if d, err := g.descriptor(fd); err != nil || d.file != nil {
		return errno.EBADF
	}
	if copy(g.bytes(nameAt, nameLen), "/") == 0 {
		return errno.ENAMETOOLONG
	}
	return nil
}

func (g *guest) fdReaddir(fd, bufferAt, bufferLen word, start int64, usedAt word) error {
	const headerSize, dotEntries = 24, 2
	d, err := g.descriptor(fd)
	if err != nil {
		return err
	}
	out, cookie := g.bytes(bufferAt, bufferLen), uint64(start)
	if d.listing == nil || cookie == 0 {
		entries, err := g.list(d)
		if err != nil {
			return err
		}
		d.listing = append(append(make([]vfs.Entry, 0, dotEntries+len(entries)),
			vfs.Entry{Name: ".", Type: fs.ModeDir}, vfs.Entry{Name: "..", Type: fs.ModeDir}), entries...)
	}
	used := 0
	for ; cookie < uint64(len(d.listing)) && used < len(out); cookie++ {
		entry := d.listing[cookie]
		const inodeAt, nameLengthAt, typeAt = 8, 16, 20
		var header [headerSize]byte
		le.PutUint64(header[:], cookie+1)
		le.PutUint64(header[inodeAt:], g.listedInode(fd, entry.Name, cookie))
		le.PutUint32(header[nameLengthAt:], uint32(len(entry.Name)))
		header[typeAt] = fileType(entry.Type)
		used += copy(out[used:], header[:])
		used += copy(out[used:], entry.Name)
	}
	g.put32(usedAt, uint32(used))
	return nil
}

// listedInode looks an entry up, which is dear. Modules that never show the number get its place instead, since they skip a 0.
func (g *guest) listedInode(fd word, name string, place uint64) uint64 {
	if g.module.Pooled || g.isPOSIX() {
		return place + 1
	}
	info, err := g.process.Lstat(g.files[fd].path + "/" + name)
	if err != nil {
		return 0
	}
	return info.Inode
}

func (g *guest) list(d *descriptor) ([]vfs.Entry, error) {
	// Nobody pays for listings, so a guest keeps only one that is large.
	const largeListing = 1000
	for _, other := range g.files {
		if other != nil && len(other.listing) > largeListing {
			other.listing = nil
		}
	}
	switch {
	case d.file == nil:
		return g.process.ReadDir("/")
	case d.file.Disk() == nil:
		return nil, errno.ENOTDIR
	}
	return d.file.Disk().Entries()
}
