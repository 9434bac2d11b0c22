package tar

import (
	"archive/tar"
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/filemode"
	"github.com/leash/leash/tools/internal/sys"
)

// lister prints members as -t and -v do.
type lister struct {
	log                                *cli.Writer
	verbosity                          int
	zone                               *time.Location
	fullTime, numericOwner, showStored bool
	ownerWidth                         int // of the owner and size together; it only grows
}

func modeOf(h *tar.Header) sys.Mode {
	kinds := map[byte]sys.Mode{tar.TypeDir: sys.TypeDir, tar.TypeSymlink: sys.TypeSymlink, tar.TypeFifo: sys.TypePipe, tar.TypeChar: sys.TypeDevice}
	return sys.Mode(h.Mode).Perm() | cmp.Or(kinds[h.Typeflag], sys.TypeRegular)
}

func (l *lister) list(h *tar.Header, name string) {
	if l.verbosity == 0 {
		return
	}
	if l.verbosity > 1 {
		l.describe(h)
	}
	l.log.String(shown(name))
	if l.verbosity > 1 && h.Typeflag == tar.TypeSymlink {
		l.log.String(" -> " + shown(h.Linkname))
	} else if l.verbosity > 1 && h.Typeflag == tar.TypeLink {
		l.log.String(" link to " + shown(h.Linkname))
	}
	l.log.Byte('\n')
}

func (l *lister) describe(h *tar.Header) {
	mode, size := filemode.String(modeOf(h)), strconv.FormatInt(h.Size, 10)
	switch h.Typeflag {
	case tar.TypeLink:
		mode = "h" + mode[1:]
	case tar.TypeBlock:
		mode = "b" + mode[1:]
		fallthrough
	case tar.TypeChar:
		size = fmt.Sprintf("%d,%d", h.Devmajor, h.Devminor)
	}
	who := func(name string, id int) string {
		if name == "" || l.numericOwner {
			return strconv.Itoa(id)
		}
		return shown(name)
	}
	owner, format := who(h.Uname, h.Uid)+"/"+who(h.Gname, h.Gid), "2006-01-02 15:04"
	if l.fullTime {
		format += ":05.999999999"
	}
	l.ownerWidth = max(l.ownerWidth, len(owner)+1+len(size))
	l.log.Printf("%s %s%*s %s ", mode, owner, l.ownerWidth-len(owner), size, h.ModTime.In(l.zone).Format(format))
}

// withFinalLink returns a header whose link is as it would be extracted, which is how tar lists it.
func (u *unpacker) withFinalLink(h *tar.Header) *tar.Header {
	if len(u.transforms) == 0 && u.strip == 0 {
		return h
	}
	final := *h
	switch h.Typeflag {
	case tar.TypeSymlink:
		final.Linkname = u.transformed(h.Linkname, symlinkText)
	case tar.TypeLink:
		final.Linkname = u.extractedName(h.Linkname, hardLinkTarget)
	}
	return &final
}
