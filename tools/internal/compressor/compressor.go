// Package compressor drives gzip, bzip2, xz and zstd, which differ mostly in their words.
package compressor

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/codec"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

type Problem int

const (
	CannotOpen Problem = iota
	IsDirectory
	NotRegular
	HasLinks
	HasSuffix
	UnknownSuffix
	OutputExists
	WrongFormat
	Corrupt
)

// Complaint is a message from {self} about {name} and its {detail}, and the status it causes.
type Complaint struct {
	Text   string
	Status int
}

// Dialect is what sets one compressor apart.
type Dialect struct {
	Format     codec.Format
	Suffixes   [][2]string // each with what replaces it; the first is the usual one
	Stdin      string
	Warning    int // the status that an error overrides, and whose messages -q hides
	Complaints map[Problem]Complaint
}

// compressor is one run of a compressor.
type compressor struct {
	*cli.Call
	Dialect
	Decompress, ToStdout, test, List bool
	Force, Keep, Recursive           bool
	Quiet, Verbose                   bool
	SaveName, RestoreName            bool
	level                            int
	suffix, Output                   string
	Totals                           sizes
}

// sizes measures one file's conversion.
type sizes struct{ Files, packed, plain, overhead int64 }

func New(c *cli.Call, d Dialect) (*compressor, *cli.Options) {
	z := &compressor{Call: c, Dialect: d, SaveName: true, ToStdout: strings.HasSuffix(c.Name, "cat")}
	z.Decompress = c.Name != string(d.Format)
	if d.Format == codec.Gzip || d.Format == codec.Zstd {
		c.Name = string(d.Format)
	}
	o := c.Options("[OPTION]... [FILE]...", "Compress or decompress each FILE, or standard input.")
	o.Bool(&z.ToStdout, "c,stdout,to-stdout", "write to standard output and keep the files")
	o.Bool(&z.Decompress, "d,decompress,uncompress", "decompress")
	o.Bool(&z.Force, "f,force", "overwrite; with -dc, pass on what is not compressed")
	o.Bool(&z.Keep, "k,keep", "keep the files")
	o.Flag("t,test", "check the files", func() { z.test, z.Decompress = true, true })
	o.Flag("q,quiet", "do not warn", func() { z.Quiet, z.Verbose = true, false })
	o.Flag("v,verbose", "report on each file", func() { z.Quiet, z.Verbose = false, true })
	cli.Assign(o, &z.level, 1, "fast", "the same as -1")
	cli.Assign(o, &z.level, 9, "best", "the same as -9")
	o.Number = func(digits string) { z.level, _ = strconv.Atoi(digits) } // too many digits give the highest
	o.Flag("h", "", o.Help)
	o.Flag("V", "", o.Version)
	return z, o
}

func (z *compressor) Run(names []string) {
	if z.suffix != "" {
		z.Suffixes = append([][2]string{{z.suffix}}, z.Suffixes...)
	}
	if z.Format == codec.Bzip2 && !z.Decompress {
		z.Fatalf("%v", codec.ErrReadOnly)
	}
	if z.Output != "" && len(names) > 1 {
		z.Fatalf("-o takes only one input file")
	}
	for _, name := range cli.OrStdin(names) {
		z.operand(name, false)
	}
}

func (z *compressor) complain(p Problem, name, detail string) {
	c := z.Complaints[p]
	if z.Status == 0 || (c.Status != 0 && c.Status != z.Warning) {
		z.Status = c.Status
	}
	if !z.Quiet || (c.Status != 0 && c.Status != z.Warning) {
		z.Stderrf("%s\n", strings.NewReplacer("{self}", z.Name, "{name}", name, "{detail}", detail).Replace(c.Text))
	}
}

func (z *compressor) replaces() bool { return !z.ToStdout && !z.test && !z.List }

// plainName returns name without its suffix, and that suffix if it has one.
func (z *compressor) plainName(name string) (plain, suffix string) {
	for _, s := range z.Suffixes {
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
	cautious := z.replaces() && !z.Force && z.Format != codec.Zstd
	info, err := paths.Stat(name, !cautious)
	if _, suffix := z.plainName(name); err == sys.ENOENT && z.Decompress && z.Format == codec.Gzip && suffix == "" {
		name += z.Suffixes[0][0]
		info, err = paths.Stat(name, !cautious)
	}
	_, suffix := z.plainName(name)
	switch {
	case err != nil:
		z.complain(CannotOpen, name, err.Error())
	case info.Mode.IsDir() && z.Recursive:
		z.walk(name)
	case info.Mode.IsDir():
		z.complain(IsDirectory, name, "")
	case walking && z.Decompress && suffix == "":
	case info.Mode.IsSymlink() && z.Format == codec.Gzip:
		z.complain(CannotOpen, name, sys.ELOOP.Error())
	case z.replaces() && z.Output == "" && !info.Mode.IsRegular():
		z.complain(NotRegular, name, "")
	case cautious && info.Links > 1:
		z.complain(HasLinks, name, fmt.Sprintf("%d other link%s", info.Links-1, "s"[:min(info.Links-2, 1)]))
	case z.replaces() && z.Decompress && suffix == "" && z.Output == "" && z.Format != codec.Bzip2:
		z.complain(UnknownSuffix, name, "")
	case z.replaces() && !z.Decompress && suffix != "" && !z.Force && z.Format != codec.Zstd:
		if !walking {
			z.complain(HasSuffix, name, suffix)
		}
	default:
		if f, err := sys.Open(name); err != nil {
			z.complain(CannotOpen, name, err.Error())
		} else {
			z.convert(f, name, info)
			f.Release()
		}
	}
}

func (z *compressor) walk(dir string) {
	entries, err := sys.ReadDir(dir)
	if err != nil {
		z.complain(CannotOpen, dir, err.Error())
	}
	for _, e := range entries {
		if name := paths.Join(dir, e.Name); !e.Type.IsSymlink() || !paths.IsDir(name) {
			z.operand(name, true)
		}
	}
}

func (z *compressor) DeclareSuffix(o *cli.Options) {
	o.Value("S,suffix", "TEXT", "end compressed files' names with TEXT", func(v string) {
		z.suffix = v
		if v == "" || strings.Contains(v, "/") {
			z.Fatalf("invalid suffix '%s'", v)
		}
	})
}

func (z *compressor) DeclareEffort(o *cli.Options) {
	cli.Assign(o, &z.Decompress, false, "z,compress", "compress")
	o.Value("T,threads", "N", "use at most N threads, which one always is", func(v string) { units.MustCount(z.Call, v, "invalid number of threads", 0) })
}
