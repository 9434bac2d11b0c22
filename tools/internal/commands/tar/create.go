package tar

import (
	"archive/tar"
	"cmp"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/leash/leash/tools/internal/codec"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

// packer adds files to an archive.
type packer struct {
	*output
	self     sys.Info
	links    map[uint64]string    // the stored name of each file that may be met again
	stored   map[string]time.Time // for -u, what the archive has
	ancestry []uint64
	added    []string
}

var compressedSuffixes = map[string]codec.Format{
	".gz": codec.Gzip, ".tgz": codec.Gzip, ".taz": codec.Gzip, ".bz2": codec.Bzip2, ".tbz": codec.Bzip2, ".tbz2": codec.Bzip2,
	".xz": codec.Xz, ".txz": codec.Xz, ".zst": codec.Zstd, ".tzst": codec.Zstd,
}

func (a *archiver) write() {
	if a.autoCompress && a.mode == creating {
		a.compression = cmp.Or(compressedSuffixes[path.Ext(a.archive)], a.compression)
	}
	switch {
	case a.mode == creating && len(a.operands) == 0 && !a.hasList:
		a.usagef("Cowardly refusing to create an empty archive")
	case a.mode != creating && a.archive == "-":
		a.usagef("Options '-Aru' are incompatible with '-f -'")
	case a.mode != creating && (a.compression != codec.None || a.filter != ""):
		a.usagef("Cannot update compressed archives")
	case a.compression == codec.Bzip2:
		a.fatalf("%v", codec.ErrReadOnly)
	}
	p, start := &packer{links: map[uint64]string{}, stored: map[string]time.Time{}}, sys.Getwd()
	flag, offset := sys.WriteOnly|sys.Creat|sys.Trunc, int64(0)
	if a.mode != creating {
		flag = sys.ReadWrite | sys.Creat
	}
	f := a.open(flag, sys.Stdout)
	if a.mode != creating {
		offset = a.seekEnd(f, p.stored)
	}
	p.self, _ = f.Stat() // without it, no file is taken for the archive
	p.output = a.newOutput(f, offset)
	for _, op := range a.operands {
		a.enter(op.dir, start)
		p.add(op, op.text)
	}
	p.close()
	if len(a.idle) > 0 {
		a.Errorf("The following options were used after any non-optional arguments in archive create or update mode.  " +
			"These options are positional and affect only arguments that follow them.  Please, rearrange them properly.")
		for _, option := range a.idle {
			a.Errorf("%s has no effect", option)
		}
	}
	for _, name := range p.added {
		if paths.IsDir(name) && sys.Rmdir(name) == nil {
			continue
		} else if err := sys.Unlink(name); err != nil && err != sys.ENOENT {
			a.cannot("remove", name, err)
		}
	}
}

// seekEnd moves to just after the last member, and notes the members' times.
func (a *archiver) seekEnd(f sys.File, times map[string]time.Time) (offset int64) {
	in := a.newInput(f)
	for h := in.next(); h != nil; h = in.next() {
		if _, err := codec.Copy(io.Discard, in.entries); err != nil {
			in.broken(err)
		}
		times[h.Name], offset = h.ModTime, units.CeilDiv(in.counted.N, blockSize)*blockSize
	}
	if a.Status != 0 {
		a.fatalf("%s: left unchanged", shown(a.archive))
	}
	_, err := f.Seek(offset, io.SeekStart)
	a.Check(a.archive, err)
	return offset
}

func (p *packer) unreadable(action, name string, err error) {
	if p.ignoreUnreadable {
		p.Warnf("%s: Warning: Cannot %s: %v", shown(name), action, err)
	} else {
		p.cannot(action, name, err)
	}
}

func (p *packer) add(op *operand, name string) {
	name = paths.TrimSlashes(name)
	if excluded(op.excludes, name) {
		return
	}
	stored := p.transformed(p.relative(name, memberName), memberName)
	info, err := paths.Stat(name, p.dereference)
	if err == nil && slices.Contains(p.ancestry, info.Inode) {
		err = sys.ELOOP
	}
	switch {
	case err != nil:
		p.unreadable("stat", name, err)
		return
	case info.Mode.IsRegular() && p.self.Mode.IsRegular() && info.Inode == p.self.Inode:
		p.Warnf("%s: file is the archive; not dumped", shown(name))
		return
	case info.Mode.IsDir():
		p.addDirectory(op, name, p.header(strings.TrimSuffix(stored, "/")+"/", info), info)
	case time.Unix(0, info.Mtime).Before(p.newer) || !p.addFile(name, p.header(stored, info), info):
		return
	}
	if p.removeFiles && paths.Base(name) != "." {
		if !strings.HasPrefix(name, "/") {
			name = paths.Join(op.dir, name)
		}
		p.added = append(p.added, name)
	}
}

func (p *packer) header(name string, info sys.Info) *tar.Header {
	h := &tar.Header{
		Typeflag: tar.TypeReg, Name: name, Mode: int64(info.Mode.Perm()), ModTime: time.Unix(0, info.Mtime), Format: p.format,
		Uname: sys.UserName, Gname: sys.UserName, Uid: sys.UserID, Gid: sys.UserID,
	}
	if info.Mode.IsDir() {
		h.Typeflag = tar.TypeDir
	}
	for _, adjust := range p.adjustments {
		adjust(h)
	}
	if p.numericOwner {
		h.Uname, h.Gname = "", ""
	}
	if p.format != tar.FormatPAX {
		h.ModTime = h.ModTime.Truncate(time.Second)
	}
	return h
}

// put writes a header, unless -u finds the member up to date or the format cannot hold it.
func (p *packer) put(name string, h *tar.Header) bool {
	if t, ok := p.stored[h.Name]; ok && p.mode == updating && !h.ModTime.After(t) {
		return false
	}
	if err := p.writeHeader(h); errors.As(err, new(sys.Errno)) {
		p.check(err)
	} else if err != nil {
		p.Errorf("%s: %v; not dumped", shown(name), err)
		return false
	}
	if p.showStored {
		name = h.Name
	}
	p.list(h, name)
	return true
}

func (p *packer) addDirectory(op *operand, name string, h *tar.Header, info sys.Info) {
	if _, known := p.stored[h.Name]; !known || p.mode != updating {
		p.put(paths.Join(name, ""), h)
	}
	if op.exactDepth {
		return
	}
	entries, err := sys.ReadDir(name)
	if err != nil {
		p.unreadable("open", name, err)
	}
	p.ancestry = append(p.ancestry, info.Inode)
	for _, e := range entries {
		p.add(op, paths.Join(name, e.Name))
	}
	p.ancestry = p.ancestry[:len(p.ancestry)-1]
}

func (p *packer) addFile(name string, h *tar.Header, info sys.Info) (added bool) {
	if first, ok := p.links[info.Inode]; ok && !p.noHardLinks {
		h.Typeflag, h.Linkname = tar.TypeLink, p.transformed(p.relative(first, hardLinkTarget), hardLinkTarget)
		return p.put(name, h)
	}
	switch info.Mode.Type() {
	case sys.TypeSymlink:
		text, err := sys.Readlink(name)
		p.Check(name, err)
		h.Typeflag, h.Linkname = tar.TypeSymlink, p.transformed(text, symlinkText)
		added = p.put(name, h)
	case sys.TypePipe:
		h.Typeflag = tar.TypeFifo
		added = p.put(name, h)
	case sys.TypeRegular:
		h.Size = info.Size
		added = p.addContent(name, h)
	default:
		p.Errorf("%s: Unknown file type; file ignored", shown(name))
	}
	if added && (info.Links > 1 || p.dereference || len(p.operands) > 1 || p.hasList) {
		p.links[info.Inode] = name
	}
	return added
}

func (p *packer) addContent(name string, h *tar.Header) bool {
	f, err := sys.Open(name)
	if err != nil {
		p.unreadable("open", name, err)
		return false
	}
	defer f.Release()
	if !p.put(name, h) {
		return false
	}
	n, err := codec.Copy(p.entries, io.LimitReader(f, h.Size))
	p.check(err)
	if n < h.Size {
		p.fatalf("%s: File shrank by %d bytes", shown(name), h.Size-n)
	}
	return true
}
