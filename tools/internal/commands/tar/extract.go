package tar

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/codec"
	"github.com/leash/leash/tools/internal/rewrite"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/unpack"
)

// unpacker lists, extracts or compares an archive's members.
type unpacker struct {
	*input
	start, here string
	target      *unpack.Target
}

func (a *archiver) read() {
	if a.mode == deleting && a.archive == "-" {
		a.Unsupported("--delete on standard input")
	}
	u := &unpacker{input: a.newInput(a.open(sys.ReadOnly, sys.Stdin)), start: sys.Getwd()}
	defer u.leave()
	if a.mode == deleting {
		u.delete()
		return
	}
	for h := u.next(); h != nil; h = u.next() {
		if dir, ok := a.wanted(h.Name); ok {
			u.member(h, dir)
		}
	}
	u.close()
	u.leave()
	a.reportMissing()
}

func (u *unpacker) leave() {
	if u.target != nil {
		u.target.Finish(func(name string, err error) { u.cannot("change mode", name, err) })
	}
}

func (u *unpacker) moveTo(dir string) {
	if dir == u.here {
		return
	}
	u.leave()
	u.enter(dir, u.start)
	u.here = dir
	if u.absolute {
		dir = "/"
	}
	var err error
	u.target, err = unpack.Into(dir)
	u.Check(dir, err)
}

func climbs(name string) bool { return strings.Contains("/"+name+"/", "/../") }

func (u *unpacker) member(h *tar.Header, dir string) {
	name, listed := u.extractedName(h.Name, memberName), h.Name
	if u.showStored {
		listed = name
		if h.Typeflag == tar.TypeDir {
			listed += "/"
		}
	}
	if u.mode == listing {
		u.list(u.withFinalLink(h), listed)
		return
	}
	u.moveTo(dir)
	if !u.absolute && u.mode == extracting && (climbs(h.Name) || climbs(name)) {
		u.Errorf("%s: Member name contains '..'", shown(h.Name))
		return
	} else if name == "" {
		return
	}
	u.list(u.withFinalLink(h), listed)
	switch {
	case u.mode == comparing:
		u.compare(h, name)
	case u.toStdout:
		u.log.Flush()
		if err := u.pour(u.Out); err != nil {
			u.broken(err)
		}
	case u.mayReplace(h, name):
		u.extract(h, name)
	}
}

// pour copies the member's content.
func (u *unpacker) pour(w io.Writer) error {
	_, err := codec.Copy(w, u.entries)
	return err
}

func (u *unpacker) mayReplace(h *tar.Header, name string) bool {
	if u.overwriting == replaceOld {
		return true
	}
	old, err := sys.Lstat(name)
	switch {
	case err != nil:
		return true
	case old.Mode.IsDir() && h.Typeflag == tar.TypeDir:
	case u.overwriting == keepOld:
		u.cannot("open", name, sys.EEXIST)
	case u.overwriting == skipOld && u.verbosity > 0:
		u.Warnf("%s: skipping existing file", shown(name))
	case u.overwriting == keepNewer && time.Unix(0, old.Mtime).Before(h.ModTime):
		return true
	case u.overwriting == keepNewer:
		u.Warnf("Current %s is newer or same age", cli.QuoteValue(name))
	}
	return false
}

func (u *unpacker) extract(h *tar.Header, name string) {
	stamp := unpack.Stamp{Perm: modeOf(h).Perm(), Mtime: h.ModTime.UnixNano()}
	if !u.samePermissions {
		stamp.Perm &= 0o777 &^ sys.Umask()
	}
	if u.touch {
		stamp.Mtime = sys.KeepTime
	}
	action, err := "open", error(nil)
	switch h.Typeflag {
	case tar.TypeDir:
		action, err = "mkdir", u.target.Dir(name, stamp)
	case tar.TypeSymlink:
		text := u.transformed(h.Linkname, symlinkText)
		action, err = "create symlink to "+cli.QuoteValue(text), u.target.Symlink(name, text, stamp.Mtime)
	case tar.TypeLink:
		existing := u.extractedName(h.Linkname, hardLinkTarget)
		action, err = "hard link to "+cli.QuoteValue(existing), u.target.Link(name, existing)
	case tar.TypeFifo:
		action, err = "mkfifo", u.target.Pipe(name, stamp)
	case tar.TypeChar, tar.TypeBlock:
		action, err = "mknod", sys.EPERM
	default:
		err = u.target.File(name, stamp, u.pour)
	}
	switch {
	case err == nil:
	case err == sys.ENOSPC:
		u.fatalf("%s: Cannot write: %v", shown(name), err)
	case errors.As(err, new(sys.Errno)) || errors.Is(err, unpack.ErrEscapes):
		u.cannot(action, name, err)
	default:
		u.broken(err)
	}
}

func (u *unpacker) compare(h *tar.Header, name string) {
	differs := func(condition bool, what string) bool {
		if condition {
			u.log.Printf("%s: %s\n", shown(name), what)
			u.Status = max(u.Status, 1)
		}
		return condition
	}
	info, err := sys.Lstat(name)
	switch {
	case err != nil:
		u.Warnf("%s: Warning: Cannot stat: %v", shown(name), err)
		u.Status = max(u.Status, 1)
	case h.Typeflag == tar.TypeLink:
		other, err := sys.Lstat(u.extractedName(h.Linkname, hardLinkTarget))
		differs(err != nil || other.Inode != info.Inode, "Not linked to "+shown(h.Linkname))
	case differs(info.Mode.Type() != modeOf(h).Type(), "File type differs"):
	case info.Mode.IsSymlink():
		text, err := sys.Readlink(name)
		differs(err != nil || text != h.Linkname, "Symlink differs")
	default:
		differs(info.Mode != modeOf(h), "Mode differs")
		if info.Mode.IsRegular() {
			differs(h.Uid != sys.UserID, "Uid differs")
			differs(h.Gid != sys.UserID, "Gid differs")
			differs(info.Mtime/1e9 != h.ModTime.Unix(), "Mod time differs")
			differs(!differs(info.Size != h.Size, "Size differs") && !u.sameContent(name), "Contents differ")
		}
	}
}

func (u *unpacker) sameContent(name string) bool {
	f := u.MustOpen(name)
	defer f.Release()
	same := true
	u.Check(name, cli.EachBlock(f, func(block []byte) {
		stored := make([]byte, len(block))
		if _, err := io.ReadFull(u.entries, stored); err != nil {
			u.broken(err)
		}
		same = same && bytes.Equal(block, stored)
	}))
	return same
}

// delete copies the other members to a new archive, which then takes the old one's place.
func (u *unpacker) delete() {
	draft, err := rewrite.Begin(u.archive, true)
	u.Check(u.archive, err)
	defer draft.Abandon()
	out := u.newOutput(draft.Output, 0)
	for h := u.next(); h != nil; h = u.next() {
		if _, doomed := u.wanted(h.Name); !doomed || len(u.operands) == 0 {
			out.check(out.writeHeader(h))
			out.check(u.pour(out.entries))
		}
	}
	out.close()
	if u.Status == 0 {
		out.check(draft.Commit(""))
	}
	u.reportMissing()
}
