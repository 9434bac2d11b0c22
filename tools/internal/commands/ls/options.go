package ls

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

type options struct {
	format, order, timeKind                    byte // each is the letter of its short option
	show                                       byte // a or A
	follow                                     byte // L, H, or 0 for links to directories among the operands
	indicators                                 string
	quoting                                    int
	mask, reverse, recursive, asFile           bool
	dirsFirst, inode, blocks, color            bool
	noOwner, noGroup, numeric, author, ordered bool
	ignored, hidden                            []string
	sizeScale, blockScale                      units.Scale
	timeStyle                                  string
	lineWidth, tabSize                         int
	end                                        byte
}

// The quoting styles, in the order of their names.
const (
	literal = iota
	shell
	shellAlways
	shellEscape
	shellEscapeAlways
	cString
	escape
	locale
)

const allIndicators = "/@|*"

func parseOptions(c *cli.Call) (options, []string) {
	opt := options{
		format: '1', end: '\n', lineWidth: 80, tabSize: 8, timeStyle: sys.Getenv("TIME_STYLE"),
		sizeScale: units.EnvScale("LS_BLOCK_SIZE", units.Bytes), blockScale: units.EnvScale("LS_BLOCK_SIZE", units.Kibi),
	}
	if n, err := strconv.Atoi(sys.Getenv("COLUMNS")); err == nil && n >= 0 {
		opt.lineWidth = n
	}
	o := c.Options("[OPTION]... [FILE]...", "List each FILE, or what it holds if it is a directory. The default is the working directory.")
	opt.declareSelection(o)
	opt.declareOrder(c, o)
	opt.declareLayout(c, o)
	opt.declareDetails(c, o)
	opt.declareNames(c, o)
	o.Unsupported("D,dired", "Z,context", "hyperlink")
	names := o.Parse()
	if opt.timeKind != 0 && !opt.ordered && opt.format != 'l' {
		opt.order = 't'
	}
	return opt, names
}

func (opt *options) declareSelection(o *cli.Options) {
	cli.Assign(o, &opt.show, 'a', "a,all", "show names that start with a dot")
	cli.Assign(o, &opt.show, 'A', "A,almost-all", "the same, without . and ..")
	o.Flag("B,ignore-backups", "leave out names that end in ~", func() { opt.ignored = append(opt.ignored, "*~", ".*~") })
	o.Value("I,ignore", "PATTERN", "leave out names that match", func(v string) { opt.ignored = append(opt.ignored, v) })
	o.Value("hide", "PATTERN", "the same, unless -a or -A is given", func(v string) { opt.hidden = append(opt.hidden, v) })
	o.Bool(&opt.asFile, "d,directory", "list directories themselves")
	o.Bool(&opt.recursive, "R,recursive", "list subdirectories too")
	cli.Assign(o, &opt.follow, 'H', "H,dereference-command-line", "follow symbolic links among the operands")
	cli.Assign(o, &opt.follow, 'D', "dereference-command-line-symlink-to-dir", "only those to directories")
	cli.Assign(o, &opt.follow, 'L', "L,dereference", "follow all symbolic links")
}

func (opt *options) declareOrder(c *cli.Call, o *cli.Options) {
	for _, by := range [...][2]string{
		{"S", "largest first"}, {"t", "newest first"}, {"U", "do not sort"}, {"v", "sort numbers within names"}, {"X", "sort by extension"},
	} {
		o.Flag(by[0], by[1], func() { opt.order, opt.ordered = by[0][0], true })
	}
	o.Value("sort", "WORD", "none, time, size, extension, version or width", func(v string) {
		opt.order, opt.ordered = "UtSXvw"[choice(c, "--sort", v, "none", "time", "size", "extension", "version", "width")], true
	})
	o.Flag("f", "same as -aU, without -l, -s and color", func() {
		opt.show, opt.order, opt.ordered, opt.blocks, opt.color = 'a', 'U', true, false, false
		if opt.format == 'l' {
			opt.format = '1'
		}
	})
	o.Bool(&opt.reverse, "r,reverse", "reverse the order")
	o.Bool(&opt.dirsFirst, "group-directories-first", "put directories before files")
	cli.Assign(o, &opt.timeKind, 'c', "c", "use the time of the last change of status")
	cli.Assign(o, &opt.timeKind, 'u', "u", "use the time of the last access")
	o.Value("time", "WORD", "atime (-u) or ctime (-c)", func(v string) {
		opt.timeKind = "uuuccbb"[choice(c, "--time", v, "atime", "access", "use", "ctime", "status", "birth", "creation")]
		if opt.timeKind == 'b' {
			c.Unsupported("the time of birth")
		}
	})
}

func (opt *options) declareLayout(c *cli.Call, o *cli.Options) {
	o.Flag("1", "one name a line (the default)", func() {
		if opt.format != 'l' {
			opt.format = '1'
		}
	})
	cli.Assign(o, &opt.format, 'C', "C", "fill columns downwards")
	cli.Assign(o, &opt.format, 'x', "x", "fill columns across")
	cli.Assign(o, &opt.format, 'm', "m", "separate names with commas")
	cli.Assign(o, &opt.format, 'l', "l", "show mode, links, owner, size and time")
	o.Value("format", "WORD", "long, commas, across, vertical or single-column", func(v string) {
		opt.format = "llmxxC1"[choice(c, "--format", v, "verbose", "long", "commas", "horizontal", "across", "vertical", "single-column")]
	})
	o.Value("w,width", "N", "fit lines in N columns; 0 is no limit", func(v string) { opt.lineWidth = units.MustCount(c, v, "invalid line width", 0) })
	o.Value("T,tabsize", "N", "assume a tab stop every N columns", func(v string) { opt.tabSize = units.MustCount(c, v, "invalid tab size", 0) })
	cli.Assign(o, &opt.end, 0, "zero", "end lines with NUL, not newline")
}

func (opt *options) declareDetails(c *cli.Call, o *cli.Options) {
	scale := func(s units.Scale) { opt.sizeScale, opt.blockScale = s, s }
	o.Flag("g", "-l without the owner", func() { opt.format, opt.noOwner = 'l', true })
	o.Flag("o", "-l without the group", func() { opt.format, opt.noGroup = 'l', true })
	o.Flag("n,numeric-uid-gid", "-l with numbers for owner and group", func() { opt.format, opt.numeric = 'l', true })
	o.Bool(&opt.noGroup, "G,no-group", "leave out the group")
	o.Bool(&opt.author, "author", "with -l, show the author")
	o.Bool(&opt.inode, "i,inode", "show inode numbers")
	o.Bool(&opt.blocks, "s,size", "show disk usage")
	o.Flag("h,human-readable", "show sizes such as 1.5K and 23M", func() { scale(units.Human) })
	o.Flag("si", "the same, in powers of 1000", func() { scale(units.HumanSI) })
	o.Value("block-size", "SIZE", "show sizes in units of SIZE", func(v string) { scale(units.MustScale(c, "--block-size", v)) })
	o.NoEffect("k,kibibytes", "show disk usage in KiB (the default)")
	o.String(&opt.timeStyle, "time-style", "STYLE", "full-iso, long-iso, iso, locale or +FORMAT")
	o.Flag("full-time", "same as -l --time-style=full-iso", func() { opt.format, opt.timeStyle = 'l', "full-iso" })
}

func (opt *options) declareNames(c *cli.Call, o *cli.Options) {
	always := func(option, v string, given bool) bool {
		return !given || choice(c, option, v, "always", "yes", "force", "never", "no", "none", "auto", "tty", "if-tty") < 3
	}
	cli.Assign(o, &opt.indicators, allIndicators, "F", "mark directories /, links @ and programs *")
	o.Optional("classify", "WHEN", "-F, always or never", func(v string, given bool) {
		if always("--classify", v, given) {
			opt.indicators = allIndicators
		}
	})
	cli.Assign(o, &opt.indicators, allIndicators[:3], "file-type", "-F without *")
	cli.Assign(o, &opt.indicators, "/", "p", "mark directories /")
	o.Value("indicator-style", "WORD", "none, slash, file-type or classify", func(v string) {
		opt.indicators = allIndicators[:[...]int{0, 1, 3, 4}[choice(c, "--indicator-style", v, "none", "slash", "file-type", "classify")]]
	})
	o.Optional("color", "WHEN", "always or never; needs LS_COLORS or TERM", func(v string, given bool) { opt.color = always("--color", v, given) })
	cli.Assign(o, &opt.quoting, escape, "b,escape", "write odd characters as C escapes")
	cli.Assign(o, &opt.quoting, literal, "N,literal", "write names as they are (the default)")
	cli.Assign(o, &opt.quoting, cString, "Q,quote-name", "put names in double quotes")
	setQuoting := func(v string) {
		opt.quoting = choice(c, "--quoting-style", v, "literal", "shell", "shell-always", "shell-escape", "shell-escape-always", "c", "escape", "locale")
	}
	o.Value("quoting-style", "WORD", "literal, shell[-escape][-always], c, escape or locale", setQuoting)
	if style := sys.Getenv("QUOTING_STYLE"); style != "" {
		setQuoting(style)
	}
	o.Bool(&opt.mask, "q,hide-control-chars", "write odd characters as ?")
	cli.Assign(o, &opt.mask, false, "show-control-chars", "undo -q")
}

// choice is [cli.Call.Choice] with the status that GNU's ls gives for a bad word.
func choice(c *cli.Call, option, value string, choices ...string) int {
	c.FailStatus = minorTrouble
	defer func() { c.FailStatus = seriousTrouble }()
	return c.Choice(option, value, choices...)
}

// timeFormats returns the formats of old and of recent times.
func timeFormats(c *cli.Call, style string) (old, recent string) {
	if format, ok := strings.CutPrefix(style, "+"); ok {
		if old, recent, two := strings.Cut(format, "\n"); two {
			return old, recent
		}
		return format, format
	}
	i := c.Choice("time style", cmp.Or(strings.TrimPrefix(style, "posix-"), "locale"), "full-iso", "long-iso", "iso", "locale")
	old = [...]string{"%F %T.%N %z", "%F %R", "%F ", "%b %e  %Y"}[i]
	return old, [...]string{old, old, "%m-%d %R", "%b %e %R"}[i]
}
