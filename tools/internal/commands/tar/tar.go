// Package tar makes, lists and extracts tar archives.
package tar

import (
	"archive/tar"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/codec"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/filemode"
	"github.com/leash/leash/tools/internal/sys"
)

// The statuses of errors.
const (
	failure   = 2
	badOption = 64
)

type mode int

const (
	unchosen mode = iota
	creating
	appending
	updating
	listing
	extracting
	comparing
	deleting
)

// overwriting says what becomes of a file that is in a member's way.
type overwriting int

const (
	replaceOld overwriting = iota
	keepOld
	skipOld
	keepNewer
)

// archiver is one run of tar.
type archiver struct {
	*cli.Call
	selection
	lister
	mode                           mode
	archive                        string
	compression                    codec.Format
	filter                         string
	autoCompress, absolute, totals bool
	transforms                     []transform
	spared                         string // by the transforms to come, after flags=
	warned                         map[string]bool

	format                                                  tar.Format
	dereference, noHardLinks, removeFiles, ignoreUnreadable bool
	adjustments                                             []func(*tar.Header)
	newer                                                   time.Time
	clampTime                                               bool

	strip                                         int
	overwriting                                   overwriting
	toStdout, touch, samePermissions, ignoreZeros bool
	topLevel                                      *string
}

// Main is the tar command.
func Main(c *cli.Call) {
	c.FailStatus = badOption
	a := &archiver{Call: c, archive: cmp.Or(sys.Getenv("TAPE"), "-"), format: tar.FormatGNU, warned: map[string]bool{}}
	a.lister = lister{log: c.Out, zone: datetime.Local(c), ownerWidth: 19}
	o := c.Options("-c|-t|-x|-r|-u|-d [OPTION]... [FILE]...", "Make, list or extract an archive. The first argument may be letters without a dash, as in: tar czf a.tgz dir")
	a.declareModes(o)
	a.declareSelection(o)
	a.declareWriting(o)
	a.declareReading(o)
	c.Args = a.modernize(c.Args)
	o.Parse()
	c.FailStatus = failure
	if a.toStdout || (a.archive == "-" && a.mode == creating) {
		a.log = c.WriterTo(sys.Stderr, "standard error")
		defer a.log.Flush()
	}
	switch a.mode {
	case unchosen:
		a.usagef("You must specify one of the '-Acdtrux', '--delete' or '--test-label' options")
	case creating, appending, updating:
		a.write()
	default:
		a.read()
	}
	a.log.Flush()
	if a.Status == failure {
		a.Warnf("Exiting with failure status due to previous errors")
	}
}

// modernize turns "cfz a.tgz" into "-c -f a.tgz -z".
func (a *archiver) modernize(args []string) (modern []string) {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return args
	}
	rest := args[1:]
	for _, letter := range args[0] {
		modern = append(modern, "-"+string(letter))
		if !strings.ContainsRune("bCfFgHIKLNTVX", letter) {
			continue
		} else if len(rest) == 0 {
			a.usagef("Old option '%c' requires an argument.", letter)
		}
		modern, rest = append(modern, rest[0]), rest[1:]
	}
	return append(modern, rest...)
}

func (a *archiver) usagef(format string, args ...any) {
	a.FailStatus = failure
	a.Fatalf(format+"\nTry 'tar --help' or 'tar --usage' for more information.", args...)
}

func (a *archiver) fatalf(format string, args ...any) {
	a.FailStatus = failure
	a.Warnf(format, args...)
	a.Fatalf("Error is not recoverable: exiting now")
}

func (a *archiver) cannot(action, name string, err error) {
	a.Errorf("%s: Cannot %s: %v", shown(name), action, err)
}

func (a *archiver) warnOnce(message string) {
	if !a.warned[message] {
		a.warned[message] = true
		a.Warnf("%s", message)
	}
}

func shown(name string) string { return cli.Backslashed(name, "") }

func (a *archiver) declareModes(o *cli.Options) {
	choose := func(m mode, names, help string) {
		o.Flag(names, help, func() {
			if a.mode != unchosen && a.mode != m {
				a.usagef("You may not specify more than one '-Acdtrux', '--delete' or  '--test-label' option")
			}
			a.mode = m
			if m == listing {
				a.verbosity++
			}
		})
	}
	choose(creating, "c,create", "make an archive")
	choose(listing, "t,list", "list its members")
	choose(extracting, "x,extract,get", "extract them")
	choose(appending, "r,append", "add files to its end")
	choose(updating, "u,update", "add those that are newer")
	choose(comparing, "d,diff,compare", "compare members with the files")
	choose(deleting, "delete", "remove members")
	o.String(&a.archive, "f,file", "FILE", "the archive; - is standard input or output")
	compress := func(format codec.Format, names, help string) {
		o.Flag(names, help, func() {
			if a.compression != codec.None && a.compression != format {
				a.usagef("Conflicting compression options")
			}
			a.compression = format
		})
	}
	compress(codec.Gzip, "z,gzip,gunzip,ungzip", "use gzip")
	compress(codec.Bzip2, "j,bzip2", "use bzip2")
	compress(codec.Xz, "J,xz", "use xz")
	compress(codec.Zstd, "zstd", "use zstd")
	o.Bool(&a.autoCompress, "a,auto-compress", "compress as the archive's name suggests")
	o.String(&a.filter, "I,use-compress-program", "COMMAND", "compress with COMMAND, and decompress with COMMAND -d")
	o.Flag("v,verbose", "name each member; twice, describe it", func() { a.verbosity++ })
	o.Bool(&a.fullTime, "full-time", "list times with seconds")
	o.Flag("utc", "list times in UTC", func() { a.zone, a.verbosity = time.UTC, max(a.verbosity, 2) })
	o.Bool(&a.numericOwner, "numeric-owner", "use numbers for owners")
	o.Bool(&a.showStored, "show-transformed-names,show-stored-names", "list names after --transform and --strip-components")
	o.Bool(&a.totals, "totals", "report the archive's size")
	o.Bool(&a.absolute, "P,absolute-names", "keep a leading / and .. in names")
	o.Value("transform,xform", "EXPR", "rename by s/REGEX/TEXT/FLAGS", a.parseTransforms)
	o.Flag("usage", "", o.Help)
	for _, names := range []string{"force-local", "no-same-owner", "o", "no-xattrs", "no-acls", "no-selinux", "B,read-full-records", "one-file-system", "delay-directory-restore"} {
		o.NoEffect(names, "")
	}
	o.Value("warning", "no-WORD", "", func(v string) {
		if !slices.Contains([]string{"no-file-changed", "no-file-removed", "no-timestamp", "no-unknown-keyword"}, v) {
			a.Unsupported("--warning=" + v)
		}
	})
	o.Unsupported("A,catenate,concatenate", "g,listed-incremental", "G,incremental", "M,multi-volume", "S,sparse", "W,verify", "V,label",
		"b,blocking-factor", "K,starting-file", "Z,compress", "lzma", "lzip", "lzop", "to-command", "checkpoint", "backup", "xattrs", "acls",
		"same-owner", "pax-option", "exclude-vcs-ignores", "exclude-ignore", "exclude-caches", "exclude-tag", "recursive-unlink", "atime-preserve", "quoting-style")
}

func (a *archiver) declareWriting(o *cli.Options) {
	adjust := func(change func(*tar.Header)) { a.adjustments = append(a.adjustments, change) }
	o.Bool(&a.dereference, "h,dereference", "store what symbolic links point to")
	o.Bool(&a.noHardLinks, "hard-dereference", "store each hard link as a file")
	o.Bool(&a.removeFiles, "remove-files", "remove the files once the archive is written")
	o.Bool(&a.ignoreUnreadable, "ignore-failed-read", "only warn of unreadable files")
	o.Value("H,format", "WORD", "gnu, ustar, pax or posix", func(v string) {
		a.format = []tar.Format{tar.FormatGNU, tar.FormatUSTAR, tar.FormatPAX, tar.FormatPAX}[a.Choice("--format", v, "gnu", "ustar", "pax", "posix")]
	})
	cli.Assign(o, &a.format, tar.FormatPAX, "posix", "")
	o.Value("sort", "WORD", "name or none; entries are always in name order", func(v string) { a.Choice("--sort", v, "none", "name") })
	o.Value("owner", "NAME[:ID]", "store this owner", func(v string) { adjust(func(h *tar.Header) { h.Uname, h.Uid = identity(v) }) })
	o.Value("group", "NAME[:ID]", "store this group", func(v string) { adjust(func(h *tar.Header) { h.Gname, h.Gid = identity(v) }) })
	o.Value("mode", "MODE", "change the stored modes as chmod would", func(v string) {
		change, ok := filemode.Parse(v)
		if !ok {
			a.fatalf("Invalid mode given on option")
		}
		adjust(func(h *tar.Header) { h.Mode = int64(change.Apply(modeOf(h), sys.Umask()).Perm()) })
	})
	o.Value("mtime", "DATE", "store this time", func(v string) {
		t := a.date(v)
		adjust(func(h *tar.Header) {
			if !a.clampTime || h.ModTime.After(t) {
				h.ModTime = t
			}
		})
	})
	o.Bool(&a.clampTime, "clamp-mtime", "store it only for newer files")
	o.Value("newer-mtime", "DATE", "store only the files modified since", func(v string) { a.newer = a.date(v) })
	o.Unsupported("N,newer,after-date")
}

func (a *archiver) declareReading(o *cli.Options) {
	o.Value("strip-components", "N", "drop N leading components of names", func(v string) {
		n, err := strconv.Atoi(v)
		a.strip = n
		if err != nil || n < 0 {
			a.usagef("%s: Invalid number of elements", v)
		}
	})
	o.Bool(&a.toStdout, "O,to-stdout", "extract to standard output")
	cli.Assign(o, &a.overwriting, keepOld, "k,keep-old-files", "fail rather than replace a file")
	cli.Assign(o, &a.overwriting, skipOld, "skip-old-files", "skip the files that exist")
	cli.Assign(o, &a.overwriting, keepNewer, "keep-newer-files", "skip those that are newer")
	cli.Assign(o, &a.overwriting, replaceOld, "overwrite,U,unlink-first", "replace them (default)")
	o.Bool(&a.touch, "m,touch", "do not restore times")
	o.Bool(&a.samePermissions, "p,preserve-permissions,same-permissions", "do not apply the umask")
	cli.Assign(o, &a.samePermissions, false, "no-same-permissions", "apply it (default)")
	o.Bool(&a.ignoreZeros, "i,ignore-zeros", "read on after the end, as in joined archives")
	o.Optional("one-top-level", "DIR", "extract under DIR, or the archive's base name", func(v string, _ bool) { a.topLevel = &v })
}

func identity(text string) (name string, id int) {
	name, digits, both := strings.Cut(text, ":")
	known := map[string]int{"root": 0, sys.UserName: sys.UserID}
	id, err := strconv.Atoi(cmp.Or(digits, name))
	switch {
	case both:
		return name, id
	case err == nil:
		return map[int]string{sys.UserID: sys.UserName}[id], id
	}
	if id, ok := known[name]; ok {
		return name, id
	}
	return name, sys.UserID
}

// date reads a date, or takes the time of a file whose name starts with / or a dot.
func (a *archiver) date(text string) time.Time {
	if strings.HasPrefix(text, "/") || strings.HasPrefix(text, ".") {
		info, err := sys.Stat(text)
		a.Check(text, err)
		return time.Unix(0, info.Mtime)
	}
	t, ok := datetime.Parse(a.Call, text, time.Now().In(a.zone))
	if !ok {
		a.usagef("Unknown date format %s", cli.QuoteValue(text))
	}
	return t
}
