// Package compress holds gzip, bzip2, xz and zstd, which differ mostly in their words, and zgrep.
package compress

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/codec"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

type problem int

const (
	cannotOpen problem = iota
	isDirectory
	notRegular
	hasLinks
	hasSuffix
	unknownSuffix
	outputExists
	wrongFormat
	corrupt
)

// complaint is a message from {self} about {name} and its {detail}, and the status it causes.
type complaint struct {
	text   string
	status int
}

// dialect is what sets one compressor apart.
type dialect struct {
	format     codec.Format
	suffixes   [][2]string // each with what replaces it; the first is the usual one
	stdin      string
	warning    int // the status that an error overrides, and whose messages -q hides
	complaints map[problem]complaint
}

// compressor is one run of a compressor.
type compressor struct {
	*cli.Call
	dialect
	decompress, toStdout, test, list bool
	force, keep, recursive           bool
	quiet, verbose                   bool
	saveName, restoreName            bool
	level                            int
	suffix, output                   string
	totals                           sizes
}

// sizes measures one file's conversion.
type sizes struct{ files, packed, plain, overhead int64 }

func newCompressor(c *cli.Call, d dialect) (*compressor, *cli.Options) {
	z := &compressor{Call: c, dialect: d, saveName: true, toStdout: strings.HasSuffix(c.Name, "cat")}
	if z.decompress = c.Name != string(d.format); d.format == codec.Gzip || d.format == codec.Zstd {
		c.Name = string(d.format)
	}
	o := c.Options("[OPTION]... [FILE]...", "Compress or decompress each FILE, or standard input.")
	o.Bool(&z.toStdout, "c,stdout,to-stdout", "write to standard output and keep the files")
	o.Bool(&z.decompress, "d,decompress,uncompress", "decompress")
	o.Bool(&z.force, "f,force", "overwrite; with -dc, pass on what is not compressed")
	o.Bool(&z.keep, "k,keep", "keep the files")
	o.Flag("t,test", "check the files", func() { z.test, z.decompress = true, true })
	o.Flag("q,quiet", "do not warn", func() { z.quiet, z.verbose = true, false })
	o.Flag("v,verbose", "report on each file", func() { z.quiet, z.verbose = false, true })
	cli.Assign(o, &z.level, 1, "fast", "the same as -1")
	cli.Assign(o, &z.level, 9, "best", "the same as -9")
	o.Number = func(digits string) { z.level, _ = strconv.Atoi(digits) } // too many digits give the highest
	o.Flag("h", "", o.Help)
	o.Flag("V", "", o.Version)
	return z, o
}

func (z *compressor) run(names []string) {
	if z.suffix != "" {
		z.suffixes = append([][2]string{{z.suffix}}, z.suffixes...)
	}
	if z.format == codec.Bzip2 && !z.decompress {
		z.Fatalf("%v", codec.ErrReadOnly)
	}
	if z.output != "" && len(names) > 1 {
		z.Fatalf("-o takes only one input file")
	}
	for _, name := range cli.OrStdin(names) {
		z.operand(name, false)
	}
}

func (z *compressor) complain(p problem, name, detail string) {
	c := z.complaints[p]
	if z.Status == 0 || c.status != 0 && c.status != z.warning {
		z.Status = c.status
	}
	if !z.quiet || c.status != 0 && c.status != z.warning {
		z.Stderrf("%s\n", strings.NewReplacer("{self}", z.Name, "{name}", name, "{detail}", detail).Replace(c.text))
	}
}

func (z *compressor) replaces() bool { return !z.toStdout && !z.test && !z.list }

// plainName returns name without its suffix, and that suffix if it has one.
func (z *compressor) plainName(name string) (plain, suffix string) {
	for _, s := range z.suffixes {
		if n := len(name) - len(s[0]); len(paths.Base(name)) > len(s[0]) && n > 0 && strings.EqualFold(name[n:], s[0]) {
			return name[:n] + s[1], name[n:]
		}
	}
	return name, ""
}

func (z *compressor) operand(name string, walking bool) {
	if name == "-" {
		z.convert(sys.Stdin, "", sys.Info{Mode: 0o666 &^ sys.Umask(), Mtime: sys.KeepTime})
		return
	}
	cautious := z.replaces() && !z.force && z.format != codec.Zstd
	info, err := paths.Stat(name, !cautious)
	if _, suffix := z.plainName(name); err == sys.ENOENT && z.decompress && z.format == codec.Gzip && suffix == "" {
		name += z.suffixes[0][0]
		info, err = paths.Stat(name, !cautious)
	}
	_, suffix := z.plainName(name)
	switch {
	case err != nil:
		z.complain(cannotOpen, name, err.Error())
	case info.Mode.IsDir() && z.recursive:
		z.walk(name)
	case info.Mode.IsDir():
		z.complain(isDirectory, name, "")
	case walking && z.decompress && suffix == "":
	case info.Mode.IsSymlink() && z.format == codec.Gzip:
		z.complain(cannotOpen, name, sys.ELOOP.Error())
	case z.replaces() && z.output == "" && !info.Mode.IsRegular():
		z.complain(notRegular, name, "")
	case cautious && info.Links > 1:
		z.complain(hasLinks, name, fmt.Sprintf("%d other link%s", info.Links-1, "s"[:min(info.Links-2, 1)]))
	case z.replaces() && z.decompress && suffix == "" && z.output == "" && z.format != codec.Bzip2:
		z.complain(unknownSuffix, name, "")
	case z.replaces() && !z.decompress && suffix != "" && !z.force && z.format != codec.Zstd:
		if !walking {
			z.complain(hasSuffix, name, suffix)
		}
	default:
		if f, err := sys.Open(name); err != nil {
			z.complain(cannotOpen, name, err.Error())
		} else {
			z.convert(f, name, info)
			f.Release()
		}
	}
}

func (z *compressor) walk(dir string) {
	entries, err := sys.ReadDir(dir)
	if err != nil {
		z.complain(cannotOpen, dir, err.Error())
	}
	for _, e := range entries {
		if name := paths.Join(dir, e.Name); !e.Type.IsSymlink() || !paths.IsDir(name) {
			z.operand(name, true)
		}
	}
}
