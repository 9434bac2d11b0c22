// Package file is the file command. It knows the common formats, not the whole magic database.
package file

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/width"
)

// verdict is what a file is: in words, as a MIME type, and its encoding.
type verdict struct{ words, mime, encoding string }

const sampleSize = 1 << 20

// Main is the file command.
func Main(c *cli.Call) {
	var brief, showType, showEncoding, follow, noPadding, strict bool
	var names []string
	separator, terminator := ":", ""
	o := c.Options("[OPTION]... FILE...", "Say what each FILE holds.")
	o.Bool(&brief, "b,brief", "leave out the name")
	o.Flag("i,mime", "print the MIME type and encoding", func() { showType, showEncoding = true, true })
	o.Bool(&showType, "mime-type", "print the MIME type")
	o.Bool(&showEncoding, "mime-encoding", "print the encoding")
	o.Bool(&follow, "L,dereference", "follow symbolic links")
	cli.Assign(o, &follow, false, "h,no-dereference", "do not (the default)")
	o.String(&separator, "F,separator", "TEXT", "put TEXT after the name, not a colon")
	cli.Assign(o, &terminator, "\x00", "0,print0", "put NUL after the name")
	o.Bool(&noPadding, "N,no-pad", "do not align")
	o.Bool(&strict, "E", "fail on a file that cannot be read")
	o.Value("f,files-from", "FILE", "read names from FILE", func(v string) {
		c.EachLine([]string{v}, '\n', func(line, _ []byte) { names = append(names, string(line)) })
	})
	o.Unsupported("z,uncompress", "Z,uncompress-noreport", "k,keep-going", "m,magic-file", "e,exclude", "s,special-files", "r,raw", "extension", "apple")
	names = append(names, o.Parse()...)
	c.CheckOperands(names, 1, cli.AnyNumber)
	widest := 0
	for _, name := range names {
		widest = max(widest, width.String(name))
	}
	for _, name := range names {
		v, err := examine(name, follow)
		switch {
		case err != nil && strict:
			v.words, c.Status = fmt.Sprintf("ERROR: cannot stat `%s' (%v)", name, err), 1
		case err != nil:
			v.words = fmt.Sprintf("cannot open `%s' (%v)", name, err)
		case showType && showEncoding && v.encoding != "":
			v.words = v.mime + "; charset=" + v.encoding
		case showType:
			v.words = v.mime
		case showEncoding:
			v.words = cmp.Or(v.encoding, "binary")
		}
		padding := widest - width.String(name)
		if name == "-" {
			name = "/dev/stdin"
		}
		if noPadding {
			padding = 0
		}
		if !brief {
			c.Out.String(name + terminator + separator + strings.Repeat(" ", padding+1))
		}
		c.Out.String(v.words + "\n")
	}
}

func examine(name string, follow bool) (verdict, error) {
	info, err := paths.Stat(name, follow)
	switch {
	case name == "-":
	case err != nil:
		return verdict{}, err
	case info.Mode.IsDir() && info.Mode&0o1000 != 0:
		return verdict{"sticky, directory", "inode/directory", "binary"}, nil
	case info.Mode.IsDir():
		return verdict{"directory", "inode/directory", "binary"}, nil
	case info.Mode.IsSymlink():
		target, err := sys.Readlink(name)
		if _, broken := sys.Stat(name); broken != nil {
			return verdict{"broken symbolic link to " + target, "inode/symlink", ""}, err
		}
		return verdict{"symbolic link to " + target, "inode/symlink", "binary"}, err
	case info.Mode.Type() == sys.TypePipe:
		return verdict{"fifo (named pipe)", "inode/fifo", "binary"}, nil
	case !info.Mode.IsRegular():
		return verdict{"character special", "inode/chardevice", "binary"}, nil
	case info.Size == 0:
		return verdict{"empty", "inode/x-empty", "binary"}, nil
	}
	f, err := cli.OpenInput(name)
	if err != nil {
		return verdict{"regular file, no read permission", "regular file, no read permission", ""}, nil
	}
	defer f.Release()
	data, err := io.ReadAll(io.LimitReader(f, sampleSize))
	if len(data) < 2 {
		return [...]verdict{{"empty", "application/x-empty", "binary"}, {"very short file (no magic)", "application/octet-stream", "binary"}}[len(data)], err
	}
	v := describeText(data)
	if words, mime := describeBinary(string(data)); words != "" {
		v.words, v.mime = words, mime
	}
	return v, err
}
