// Package unzip has unzip and zipinfo, after Info-ZIP's.
package unzip

import (
	"archive/zip"
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/internal/glob"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/unpack"
	"github.com/leash/leash/tools/internal/zipformat"
)

// unzip's exit statuses.
const (
	warning     = 1
	damaged     = 2
	notFound    = 9
	badOptions  = 10
	noMatch     = 11
	diskFull    = 50
	unsupported = 81
)

// unzipper is one run of unzip or zipinfo.
type unzipper struct {
	*cli.Call
	archive                           string
	zone                              *time.Location
	quiet                             int
	list, verbose, test, pipe, cat    bool
	comment                           bool
	overwrite, never, update, freshen bool
	junkPaths, foldCase               bool
	noTimes                           int
	dir                               string
	includes, excludes                []string
	matched                           map[string]bool
	target                            *unpack.Target
}

// Main is the unzip command.
func Main(c *cli.Call) {
	if len(c.Args) > 0 && strings.HasPrefix(c.Args[0], "-Z") {
		c.Args[0] = "-" + c.Args[0][2:]
		if c.Args[0] == "-" {
			c.Args = c.Args[1:]
		}
		Zipinfo(c)
		return
	}
	u, o := newUnzipper(c, "Extract a zip archive's members, or those that match. -Z as the first option makes it zipinfo.")
	o.Bool(&u.list, "l", "list the members")
	o.Bool(&u.verbose, "v", "list them with their compression")
	o.Bool(&u.test, "t", "check them")
	o.Flag("p", "extract to standard output", func() { u.pipe, u.quiet = true, u.quiet+2 })
	o.Bool(&u.cat, "c", "the same, with their names")
	o.Bool(&u.comment, "z", "show the archive's comment")
	o.String(&u.dir, "d", "DIR", "extract into DIR")
	o.Bool(&u.overwrite, "o", "overwrite files")
	o.Bool(&u.never, "n", "never overwrite")
	o.Bool(&u.update, "u", "extract only new and newer members")
	o.Bool(&u.freshen, "f", "extract only newer members")
	o.Bool(&u.junkPaths, "j", "make no directories")
	o.Flag("q", "say less; twice, less still", func() { u.quiet++ })
	o.Flag("D", "do not restore directories' times; twice, any", func() { u.noTimes++ })
	o.NoEffect("b", "")
	o.Unsupported("a", "P", "L", "X", "K", "M", "T", "U", "V", "W", "B", "O", "I", ":")
	r, _ := u.open(o)
	if u.quiet == 0 {
		c.Out.Printf("Archive:  %s\n", u.archive)
	}
	if r.Comment != "" && (u.quiet == 0 || u.comment) {
		c.Out.Printf("%s\n", printable(strings.TrimSuffix(strings.ReplaceAll(r.Comment, "\r", ""), "\n"), "\n\t"))
	}
	switch files := u.chosen(r); {
	case u.comment:
	case len(r.File) == 0:
		u.problemf(warning, "warning [%s]:  zipfile is empty\n", u.archive)
	case u.test:
		u.testAll(files)
	case u.list || u.verbose:
		u.listAll(files)
	default:
		u.extractAll(files)
		u.reportUnmatched(u.Stderrf)
	}
}

func newUnzipper(c *cli.Call, summary string) (*unzipper, *cli.Options) {
	c.FailStatus = badOptions
	u := &unzipper{Call: c, zone: datetime.Local(c), matched: map[string]bool{}}
	o := c.Options("[OPTION]... ARCHIVE [GLOB]... [-x GLOB...]", summary)
	list := &u.includes
	o.OnOperand = func(arg string) {
		if u.archive == "" {
			u.archive = arg
		} else {
			*list = append(*list, arg)
		}
	}
	o.Flag("x", "leave out the members that match the patterns after this", func() { list = &u.excludes })
	o.Bool(&u.foldCase, "C", "patterns ignore case")
	return u, o
}

func (u *unzipper) problemf(status int, format string, args ...any) {
	u.Stderrf(format, args...)
	u.Status = max(u.Status, status)
}

func (u *unzipper) open(o *cli.Options) (*zip.Reader, sys.Info) {
	o.Parse()
	if u.archive == "" {
		o.Help()
	}
	given, invalid := u.archive, false
	for _, suffix := range []string{"", ".zip", ".ZIP"} {
		r, info, err := zipformat.OpenArchive(given + suffix)
		u.archive = given + suffix
		if err == nil {
			return r, info
		}
		if !errors.As(err, new(sys.Errno)) {
			invalid = true
			if u.quiet == 0 {
				u.Out.Printf("Archive:  %s\n", u.archive)
			}
			u.Stderrf("  End-of-central-directory signature not found.  %s is not a whole zip archive.\n", u.archive)
		}
	}
	if invalid {
		u.Stderrf("unzip:  cannot find zipfile directory in one of %s or\n        %[1]s.zip, and cannot find %[1]s.ZIP, period.\n", given)
	} else if !u.pipe {
		u.Stderrf("unzip:  cannot find or open %s, %[1]s.zip or %[1]s.ZIP.\n", given)
	}
	u.Exit(notFound)
	return nil, sys.Info{}
}

func (u *unzipper) chosen(r *zip.Reader) []*zip.File {
	return slices.DeleteFunc(slices.Clone(r.File), func(f *zip.File) bool {
		matches := func(pattern string) bool {
			ok := glob.Match(pattern, f.Name) || (u.foldCase && glob.Match(strings.ToLower(pattern), strings.ToLower(f.Name)))
			u.matched[pattern] = u.matched[pattern] || ok
			return ok
		}
		return (u.includes != nil && !slices.ContainsFunc(u.includes, matches)) || slices.ContainsFunc(u.excludes, matches)
	})
}

func (u *unzipper) reportUnmatched(printf func(string, ...any)) {
	for _, pattern := range u.includes {
		if !u.matched[pattern] {
			printf("caution: filename not matched:  %s\n", pattern)
			u.Status = max(u.Status, noMatch)
		}
	}
	for _, pattern := range u.excludes {
		if !u.matched[pattern] {
			printf("caution: excluded filename not matched:  %s\n", pattern)
		}
	}
}

func statusOf(err error) int {
	switch {
	case err == sys.ENOSPC:
		return diskFull
	case err == zipformat.ErrEncrypted || errors.Is(err, zip.ErrAlgorithm):
		return unsupported
	}
	return damaged
}

func (u *unzipper) testAll(files []*zip.File) {
	for _, f := range files {
		if err := zipformat.Pour(io.Discard, f); err != nil {
			u.Out.Printf("    testing: %s   %v\n", column(f.Name), err)
			u.Status = max(u.Status, statusOf(err))
		} else if u.quiet == 0 {
			u.Out.Printf("    testing: %s   OK\n", column(f.Name))
		}
	}
	u.reportUnmatched(u.Out.Printf)
	switch {
	case u.quiet > 1:
	case u.Status != 0:
		u.Out.Printf("At least one error was detected in %s.\n", u.archive)
	case u.includes == nil && u.excludes == nil:
		u.Out.Printf("No errors detected in compressed data of %s.\n", u.archive)
	default:
		u.Out.Printf("No errors detected in %s for the %s tested.\n", u.archive, countFiles(len(files)))
	}
}

// printable shows control characters, other than those kept, as ^X.
func printable(text, kept string) string {
	var out []byte
	for _, b := range []byte(text) {
		if b < ' ' && strings.IndexByte(kept, b) < 0 {
			out, b = append(out, '^'), b+'@'
		}
		out = append(out, b)
	}
	return string(out)
}

func column(name string) string {
	name = printable(name, "")
	return name + strings.Repeat(" ", max(0, 22-len(name)))
}

func countFiles(n int) string {
	if n == 1 {
		return "1 file"
	}
	return strconv.Itoa(n) + " files"
}

func modeOf(f *zip.File) sys.Mode {
	mode, isDir := sys.Mode(f.ExternalAttrs>>16), strings.HasSuffix(f.Name, "/")
	if f.CreatorVersion>>8 != zipformat.UnixCreator || mode == 0 {
		mode = 0o666
		if isDir {
			mode = 0o777
		}
		mode &^= sys.Umask()
	}
	if isDir {
		return sys.TypeDir | mode.Perm()
	}
	return cmp.Or(mode.Type(), sys.TypeRegular) | mode.Perm()
}
