package compressor

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"
	"time"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/codec"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/unpack"
)

// conversion is the work on one file. name is empty for standard input.
type conversion struct {
	*compressor
	name, shown string
	counted     codec.Counter
	source      *bufio.Reader
	content     io.Reader // the plain data
	origin      codec.Origin
}

func (z *compressor) convert(f sys.File, name string, info sys.Info) {
	v := &conversion{compressor: z, name: name, shown: cmp.Or(name, z.Stdin), counted: codec.Counter{From: f}}
	v.source = codec.Buffer(&v.counted)
	v.content = v.source
	if z.Decompress && !v.open() {
		return
	}
	if !z.Decompress && z.SaveName && name != "" {
		v.origin = codec.Origin{Name: paths.Base(name), Mtime: max(0, info.Mtime/1e9)}
	}
	stamp := unpack.Stamp{Perm: info.Mode.Perm(), Mtime: info.Mtime, Atime: info.Atime}
	if z.Decompress && z.RestoreName && v.origin.Mtime != 0 {
		stamp.Mtime = v.origin.Mtime * 1e9
	}
	out, sum := codec.Counter{To: io.Discard}, crc32.NewIEEE()
	destination, err := "stdout", error(nil)
	switch {
	case z.List:
		out.To = sum
		err = v.pour(&out)
	case z.test:
		err = v.pour(&out)
	case z.ToStdout || (name == "" && z.Output == ""):
		out.To = sys.Stdout
		err = v.pour(&out)
	default:
		destination = v.destination()
		if !v.mayWrite(destination, info) {
			return
		}
		err = v.save(destination, stamp, &out)
	}
	measured := sizes{1, out.N, v.counted.N, v.origin.Overhead()}
	if z.Decompress {
		measured.packed, measured.plain = measured.plain, measured.packed
	}
	switch {
	case err != nil:
		v.fail(destination, err)
	case z.List:
		z.ListRow(measured, fmt.Sprintf("defla %08x %s", sum.Sum32(), z.listedTime(stamp.Mtime)), v.destination())
	case z.Verbose:
		v.report(measured, destination)
	}
}

// open starts to decompress, and reports whether it could.
func (v *conversion) open() bool {
	format := codec.Sniff(v.source)
	// zstd reads its rivals' formats too.
	if format != v.Format && (v.Format != codec.Zstd || format == codec.None) {
		switch head, _ := v.source.Peek(2); {
		case v.Force && !v.List && (!v.replaces() || v.name == ""):
			return true
		case len(head) < 2 && v.Format == codec.Gzip:
			v.fail("", io.ErrUnexpectedEOF)
		default:
			v.complain(WrongFormat, v.shown, "")
		}
		return false
	}
	var err error
	v.content, err = codec.NewReader(format, v.source)
	if err != nil {
		v.fail("", err)
	} else if g, ok := v.content.(*codec.GzipReader); ok {
		v.origin = g.Origin
	}
	return err == nil
}

func (v *conversion) fail(destination string, err error) {
	if errno := sys.Errno(0); errors.As(err, &errno) {
		v.Errorf("%s: %v", cmp.Or(destination, v.shown), errno)
	} else {
		v.complain(Corrupt, v.shown, codec.DescribeGzip(err))
	}
}

func (v *conversion) destination() string {
	plain, suffix := v.plainName(v.name)
	switch stored := paths.Base(v.origin.Name); {
	case v.Output != "":
		return v.Output
	case !v.Decompress:
		return v.name + v.Suffixes[0][0]
	case v.RestoreName && v.origin.Name != "" && stored != "." && stored != ".." && stored != "/":
		return strings.TrimSuffix(v.name, paths.Base(v.name)) + stored
	case suffix == "" && v.Format == codec.Bzip2:
		v.Warnf("Can't guess original name for %s -- using %[1]s.out", v.name)
		return v.name + ".out"
	}
	return cmp.Or(plain, "stdout")
}

func (v *conversion) mayWrite(destination string, input sys.Info) bool {
	old, err := sys.Lstat(destination)
	switch {
	case err != nil || old.Mode.Type() == sys.TypeDevice:
		return true
	case old.Inode == input.Inode:
		v.Errorf("%s and %s are the same file", v.name, destination)
	case old.Mode.IsDir() && v.Force:
		v.Errorf("%s: %v", destination, sys.EISDIR)
	case v.Force:
		return true
	default:
		v.complain(OutputExists, destination, "")
	}
	return false
}

// save writes the new file, and only then removes the old.
func (v *conversion) save(destination string, stamp unpack.Stamp, out *codec.Counter) error {
	fill := func(w io.Writer) error {
		out.To = w
		return v.pour(out)
	}
	if old, err := sys.Stat(destination); err == nil && old.Mode.Type() == sys.TypeDevice {
		f, err := sys.Create(destination)
		if err != nil {
			return err
		}
		defer f.Release()
		return fill(f)
	}
	target, err := unpack.Into(paths.Dir(destination))
	if err == nil {
		err = target.File(destination, stamp, fill)
	}
	if err == nil && !v.Keep && v.name != "" {
		err = sys.Unlink(v.name)
	}
	return err
}

func (v *conversion) pour(out io.Writer) error {
	if v.Decompress {
		if _, err := codec.Copy(out, v.content); err != nil {
			return err
		}
		return v.trailer(out)
	}
	buffered := bufio.NewWriterSize(out, cli.BlockSize)
	var w io.WriteCloser
	var err error
	if v.Format == codec.Gzip {
		w, err = codec.NewGzipWriter(buffered, min(v.level, 9), v.origin)
	} else {
		w, err = codec.NewWriter(v.Format, buffered, v.level)
	}
	if err != nil {
		return err
	}
	_, err = codec.Copy(w, v.content)
	if err != nil {
		return err
	}
	return cmp.Or(w.Close(), buffered.Flush())
}

// trailer deals with what follows the last gzip member.
func (v *conversion) trailer(out io.Writer) error {
	if v.Force && v.ToStdout {
		_, err := codec.Copy(out, v.source)
		return err
	}
	garbage := false
	err := cli.EachBlock(v.source, func(block []byte) { garbage = garbage || lines.Count(block, 0) < len(block) })
	if garbage {
		v.Status = cmp.Or(v.Status, 2)
		if !v.Quiet {
			v.Stderrf("\n%s: %s: decompression OK, trailing garbage ignored\n", v.Name, v.shown)
		}
	}
	return err
}

func (s sizes) saving() string {
	if s.plain == 0 {
		return "  0.0%"
	}
	return fmt.Sprintf("%5.1f%%", 100*float64(s.plain-s.packed+s.overhead)/float64(s.plain))
}

func (v *conversion) report(s sizes, destination string) {
	verb := "replaced with"
	if v.Keep {
		verb = "created"
	}
	switch {
	case v.test && v.name == "":
		v.Stderrf(" OK\n")
	case v.test:
		v.Stderrf("%s:\t OK\n", v.name)
	case v.name != "":
		v.Stderrf("%s:\t%s -- %s %s\n", v.name, s.saving(), verb, destination)
	case !v.Decompress:
		v.Stderrf("%s\n", s.saving())
	}
}

func (z *compressor) listedTime(mtime int64) string {
	return time.Unix(0, max(0, mtime)).In(datetime.Local(z.Call)).Format("Jan _2 15:04")
}

func (z *compressor) ListRow(s sizes, details, name string) {
	row := func(details, rest string) {
		if z.Verbose {
			z.Out.Printf("%-28s", details)
		}
		z.Out.String(rest)
	}
	if z.Totals.Files == 0 && !z.Quiet {
		row("method  crc     date  time", "         compressed        uncompressed  ratio uncompressed_name\n")
	}
	row(details, fmt.Sprintf("%19d %19d %s %s\n", s.packed, s.plain, s.saving(), name))
	z.Totals = sizes{z.Totals.Files + 1, z.Totals.packed + s.packed, z.Totals.plain + s.plain, s.overhead}
}
