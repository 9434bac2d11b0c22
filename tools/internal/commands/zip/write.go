package zip

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"io"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/codec"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/unpack"
	"github.com/leash/leash/tools/internal/zipformat"
)

// packer writes members.
type packer struct {
	*zipper
	out        *zip.Writer
	compressor *flate.Writer
}

// save writes the new archive beside the old, and then swaps them.
func (z *zipper) save(comment string) {
	fill := func(w io.Writer) error {
		buffered := bufio.NewWriterSize(w, cli.BlockSize)
		p := packer{zipper: z, out: zip.NewWriter(buffered)}
		for _, e := range z.entries {
			if err := p.put(e); err != nil {
				return err
			}
		}
		return cmp.Or(p.out.SetComment(comment), p.out.Close(), buffered.Flush())
	}
	var err error
	if z.archive == "-" {
		err = fill(sys.Stdout)
	} else {
		err = z.replaceArchive(fill)
	}
	if err != nil {
		z.log.Printf("zip I/O error: %v", err)
		if err == sys.ENOSPC {
			z.fail(writeFailed, "Output file write failure", "write error on zip file")
		}
		z.fail(cannotOpen, "Could not create output file", z.archive)
	}
	if !slices.ContainsFunc(z.entries, func(e *entry) bool { return !e.doomed }) {
		z.notef("\tzip warning: zip file empty\n")
	}
}

func (z *zipper) replaceArchive(fill func(io.Writer) error) error {
	name, err := paths.Resolve(z.archive, paths.AllButLast, true)
	if err != nil {
		return err
	}
	stamp := unpack.Stamp{Perm: 0o666 &^ sys.Umask(), Mtime: sys.KeepTime}
	if info, err := sys.Stat(name); err == nil {
		stamp.Perm = info.Mode.Perm()
	}
	target, err := unpack.Into(paths.Dir(name))
	if err != nil {
		return err
	}
	return target.File(name, stamp, fill)
}

// overflow keeps what is written to it until that is too much.
type overflow struct {
	kept []byte
	size uint64
}

func (o *overflow) Write(p []byte) (int, error) {
	o.size += uint64(len(p))
	if o.size <= zipformat.KeptInMemory {
		o.kept = append(o.kept, p...)
	}
	return len(p), nil
}

// content opens what an entry holds, in a form that can be read twice.
func (e *entry) content() (r io.ReadSeeker, release func(), err error) {
	var data []byte
	switch {
	case e.info.Mode.IsRegular():
		f, err := sys.Open(e.path)
		return f, f.Release, err
	case e.info.Mode.IsSymlink():
		var text string
		text, err = sys.Readlink(e.path)
		data = []byte(text)
	case !e.info.Mode.IsDir():
		data, err = cli.ReadInput(e.path)
	}
	return bytes.NewReader(data), func() {}, err
}

func (p *packer) put(e *entry) error {
	if e.doomed {
		p.notef("deleting: %s\n", e.name)
		return nil
	}
	if e.path != "" {
		content, release, err := e.content()
		if err == nil {
			defer release()
			return p.store(e, content)
		}
		p.log.Printf("\tzip warning: could not open for reading: %s\n", e.name)
		e.path, p.Status = "", unreadable
	}
	if e.old == nil {
		return nil
	} else if strings.HasSuffix(e.name, "/") {
		h := e.old.FileHeader
		h.Method, h.CompressedSize64, h.Flags = zip.Store, 0, h.Flags&zipformat.Utf8Flag
		_, err := p.out.CreateRaw(&h)
		return err
	}
	return p.out.Copy(e.old)
}

func (p *packer) store(e *entry, content io.ReadSeeker) error {
	h, sum, packed := p.header(e), crc32.NewIEEE(), &overflow{}
	if p.level > 0 && e.info.Mode.Type() != sys.TypeDir && !e.info.Mode.IsSymlink() && path.Ext(e.name) != ".zip" {
		h.Method = zip.Deflate
	}
	size, err := p.encode(packed, io.TeeReader(content, sum), h.Method)
	if err != nil {
		return err
	}
	h.CRC32, h.UncompressedSize64, h.CompressedSize64 = sum.Sum32(), uint64(size), min(packed.size, uint64(size))
	again := packed.size > zipformat.KeptInMemory
	if h.Method == zip.Deflate && packed.size >= uint64(size) {
		h.Method, again = zip.Store, true
	}
	w, err := p.out.CreateRaw(h)
	if err != nil {
		return err
	}
	if !again {
		_, err = w.Write(packed.kept)
	} else {
		_, err = content.Seek(0, io.SeekStart)
		if err == nil {
			_, err = p.encode(w, io.LimitReader(content, size), h.Method)
		}
	}
	verb, how := "  adding", "stored"
	if p.freshen {
		verb = "freshening"
	} else if e.old != nil {
		verb = "updating"
	}
	if h.Method == zip.Deflate {
		how = "deflated"
	}
	p.notef("%s: %s (%s %d%%)\n", verb, e.name, how, zipformat.Percent(h.UncompressedSize64, h.CompressedSize64))
	return err
}

func (p *packer) encode(w io.Writer, content io.Reader, method uint16) (n int64, err error) {
	if method == zip.Store {
		return codec.Copy(w, content)
	}
	if p.compressor == nil {
		p.compressor, err = flate.NewWriter(w, codec.DeflateLevel(p.level))
		if err != nil {
			return 0, err
		}
	}
	p.compressor.Reset(w)
	n, err = codec.Copy(p.compressor, content)
	return n, cmp.Or(err, p.compressor.Close())
}

func (p *packer) header(e *entry) *zip.FileHeader {
	h := &zip.FileHeader{Name: e.name, CreatorVersion: zipformat.UnixCreator<<8 | 30, ReaderVersion: 20, ExternalAttrs: uint32(e.info.Mode) << 16}
	if e.info.Mode.IsDir() {
		h.ExternalAttrs |= 0x10 // MS-DOS's mark of a directory
	}
	if utf8.ValidString(e.name) && utf8.RuneCountInString(e.name) < len(e.name) {
		h.Flags |= zipformat.Utf8Flag
	}
	seconds := e.info.Mtime / 1e9
	t := time.Unix(seconds+seconds&1, 0).In(p.zone)
	if t.Year() < 1980 {
		t = time.Date(1980, 1, 1, 0, 0, 0, 0, p.zone)
	}
	//nolint:staticcheck // CreateRaw writes only these fields, not Modified
	h.ModifiedDate, h.ModifiedTime = uint16((t.Year()-1980)<<9|int(t.Month())<<5|t.Day()), uint16(t.Hour()<<11|t.Minute()<<5|t.Second()/2)
	if !p.noExtras {
		h.Extra = binary.LittleEndian.AppendUint32([]byte{zipformat.TimeExtraID & 0xff, zipformat.TimeExtraID >> 8, 5, 0, 1}, uint32(max(0, seconds)))
	}
	return h
}
