package rg

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

type mode uint8

const (
	printLines mode = iota
	printJSON
	countLines
	countMatches
	listMatching
	listOthers
	listFiles
	listTypes
)

// choice is a setting whose default depends on others.
type choice uint8

const (
	unset choice = iota
	on
	off
)

func (c choice) or(fallback bool) bool { return c == on || (c == unset && fallback) }

type settings struct {
	mode mode
	matching
	selection
	layout
}

type matching struct {
	patterns                       []string
	hasPatterns, patternsFromStdin bool
	regex                          regex.Options
	engine, encoding               string
	fixed, invert, multiline       bool
	asText, stopOnMismatch         bool
	limit                          int
}

type selection struct {
	globs                   []override
	globsFold, ignoreFold   bool
	types                   typeFilter
	hidden, binary, follow  bool
	skipRules               [ruleKinds]bool
	skipParents, outsideGit bool
	ignoreFiles             []string
	maxDepth                int
	maxSize                 int64
	sortBy                  string
	reverse                 bool
}

type override struct {
	glob string
	fold bool
}

type layout struct {
	names, lineNumbers, columns, heading choice
	before, after, context               int
	passthru, offsets, onlyMatching      bool
	vimgrep, trim, null, colored         bool
	replacement                          *string
	maxColumns                           int
	preview, includeZero                 bool
	quiet, silent, stats, lineBuffered   bool

	groupSeparator                   *string
	matchSeparator, contextSeparator string
	pathSeparator                    string
}

// declarer adds rg's kinds of option to the shared parser.
type declarer struct {
	*cli.Options
	*settings
	call *cli.Call
}

func parseOptions(c *cli.Call) (*settings, []string) {
	s := &settings{}
	s.limit, s.before, s.after, s.maxDepth, s.maxSize = -1, -1, -1, math.MaxInt, math.MaxInt64
	s.groupSeparator, s.matchSeparator, s.contextSeparator = new("--"), ":", "-"
	c.Args = append(configuredArguments(c), c.Args...)
	d := declarer{c.Options("[OPTION]... PATTERN [PATH]...",
		"Search each PATH, or piped input, or else the current directory, in sorted order.\n"+
			"Hidden, binary and ignored files are skipped. Most switches have a --no- form."), s, c}
	d.declareMatching()
	d.declareSelection()
	d.declareIgnoring()
	d.declareModes()
	d.declareLayout()
	d.declareContext()
	operands := d.Parse()
	if !s.hasPatterns && s.mode < listFiles {
		if len(operands) == 0 {
			c.Fatalf("ripgrep requires at least one pattern to execute a search")
		}
		s.patterns, operands = operands[:1], operands[1:]
	}
	if s.mode == countMatches && s.invert {
		s.mode = countLines
	} else if s.mode == countLines && s.onlyMatching && !s.invert {
		s.mode = countMatches
	}
	return s, operands
}

func configuredArguments(c *cli.Call) (args []string) {
	name := sys.Getenv("RIPGREP_CONFIG_PATH")
	if name == "" || slices.Contains(c.Args, "--no-config") {
		return nil
	}
	text, err := sys.ReadFile(name)
	if err != nil {
		c.Warnf("failed to read the file specified in RIPGREP_CONFIG_PATH: %s: %v", name, err)
	}
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			args = append(args, line)
		}
	}
	return args
}

// toggle declares a switch and the one that undoes it.
func (d declarer) toggle(target *bool, names, help string) {
	long := names[strings.LastIndexByte(names, ',')+1:]
	opposite, negative := strings.CutPrefix(long, "no-")
	if !negative {
		opposite = "no-" + long
	}
	d.Bool(target, names, help)
	cli.Assign(d.Options, target, false, opposite, "")
}

// word declares an option whose value cannot start with =, so that -t=go works.
func (d declarer) word(names, value, help string, set func(string)) {
	d.Value(names, value, help, func(text string) { set(strings.TrimPrefix(text, "=")) })
}

func (d declarer) badValue(names, reason string) {
	d.call.Fatalf("error parsing flag --%s: %s", names[strings.LastIndexByte(names, ',')+1:], reason)
}

func (d declarer) number(names, help string, set func(int)) {
	d.word(names, "N", help, func(text string) {
		n, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			d.badValue(names, "value is not a valid number: "+text)
		}
		set(int(min(n, math.MaxInt32)))
	})
}

func (d declarer) oneOf(name, help string, set func(string), choices ...string) {
	d.Value(name, "CHOICE", help+": "+strings.Join(choices, ", "), func(text string) {
		if !slices.Contains(choices, text) {
			d.badValue(name, "choice '"+text+"' is unrecognized")
		}
		set(text)
	})
}

func (d declarer) declareMatching() {
	re := &d.regex
	d.Value("e,regexp", "PATTERN", "add a pattern", func(p string) { d.patterns, d.hasPatterns = append(d.patterns, p), true })
	d.Value("f,file", "FILE", "add the patterns in FILE", func(name string) {
		d.hasPatterns, d.patternsFromStdin = true, d.patternsFromStdin || name == "-"
		for line := range strings.Lines(string(d.call.MustRead(name))) {
			d.patterns = append(d.patterns, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
		}
	})
	d.toggle(&d.fixed, "F,fixed-strings", "patterns are plain strings")
	d.Flag("i,ignore-case", "ignore case", func() { re.IgnoreCase, re.SmartCase = true, false })
	d.Flag("S,smart-case", "ignore case if the pattern has no capital", func() { re.IgnoreCase, re.SmartCase = false, true })
	d.Flag("s,case-sensitive", "undo -i and -S", func() { re.IgnoreCase, re.SmartCase = false, false })
	d.Flag("w,word-regexp", "match whole words only", func() { re.Words, re.Whole = true, false })
	d.Flag("x,line-regexp", "match whole lines only", func() { re.Words, re.Whole = false, true })
	d.toggle(&d.invert, "v,invert-match", "select the lines that do not match")
	d.toggle(&d.multiline, "U,multiline", "let a match span lines")
	d.toggle(&re.DotAll, "multiline-dotall", "with -U, let . match a newline")
	d.toggle(&re.CRLF, "crlf", "let $ match before a carriage return")
	d.toggle(&re.Bytes, "no-unicode", "match bytes, not characters")
	d.Bool(&re.NulLines, "null-data", "lines end in NUL")
	cli.Assign(d.Options, &d.engine, "pcre2", "P,pcre2", "allow look-around and backreferences")
	cli.Assign(d.Options, &d.engine, "default", "no-pcre2,no-auto-hybrid-regex", "")
	cli.Assign(d.Options, &d.engine, "auto", "auto-hybrid-regex", "")
	d.oneOf("engine", "the syntax of patterns", func(name string) { d.engine = name }, "default", "pcre2", "auto")
	d.number("m,max-count", "leave each file after N selected lines", func(n int) { d.limit = n })
	d.Bool(&d.stopOnMismatch, "stop-on-nonmatch", "leave each file after its first run of selected lines")
	d.toggle(&d.asText, "a,text", "treat binary files as text")
	d.word("E,encoding", "NAME", "auto, none, utf-8, utf-16le, utf-16be or latin1", func(name string) {
		d.encoding = strings.ToLower(name)
		if decoderFor(d.encoding) == nil && d.encoding != "auto" && d.encoding != "none" {
			d.call.Unsupported("encoding " + name)
		}
	})
	d.number("j,threads", "accepted; there is one thread", func(int) {})
	d.NoEffect("mmap,no-mmap,no-config,one-file-system,no-one-file-system,no-search-zip,no-pre", "")
	for _, name := range [...]string{"dfa-size-limit", "regex-size-limit"} { // tuning for an engine that this is not
		d.Value(name, "SIZE", "", func(v string) { units.MustParse(d.call, v, "invalid size", 0) })
	}
	d.Unsupported("z,search-zip", "pre", "pre-glob", "colors", "hyperlink-format", "hostname-bin", "debug", "trace",
		"generate", "pcre2-version", "no-pcre2-unicode", "no-ignore-messages")
}

func (d declarer) declareSelection() {
	d.word("g,glob", "GLOB", "search only such files, or with ! skip them", func(g string) { d.globs = append(d.globs, override{g, false}) })
	d.word("iglob", "GLOB", "-g, ignoring case", func(g string) { d.globs = append(d.globs, override{g, true}) })
	d.toggle(&d.globsFold, "glob-case-insensitive", "treat -g as --iglob")
	d.word("t,type", "TYPE", "search only files of TYPE", func(name string) { d.types.choose(name, true) })
	d.word("T,type-not", "TYPE", "skip files of TYPE", func(name string) { d.types.choose(name, false) })
	d.Value("type-add", "TYPE:GLOB", "define or extend a type", func(spec string) {
		if !d.types.define(spec) {
			d.call.Fatalf("invalid definition (format is type:glob, e.g., html:*.html)")
		}
	})
	d.Value("type-clear", "TYPE", "forget a type", func(name string) { delete(d.types.all(), name) })
	d.toggle(&d.hidden, ".,hidden", "search hidden files")
	d.toggle(&d.binary, "binary", "search binary files, saying only whether they match")
	d.toggle(&d.follow, "L,follow", "follow symbolic links")
	d.number("d,maxdepth,max-depth", "descend at most N levels", func(n int) { d.maxDepth = n })
	d.Value("max-filesize", "SIZE", "skip larger files; K, M and G are allowed", func(text string) {
		var err error
		d.maxSize, err = units.Parse(text)
		if err != nil {
			d.badValue("max-filesize", "invalid size: "+text)
		}
	})
	for i, name := range []string{"sort", "sortr"} {
		d.oneOf(name, []string{"order files by", "the reverse of"}[i], func(by string) {
			d.sortBy, d.reverse = strings.TrimPrefix(by, "none"), i == 1
		}, "none", "path", "modified", "accessed", "created")
	}
	d.Flag("sort-files", "", func() { d.sortBy, d.reverse = "path", false })
}

func (d declarer) declareIgnoring() {
	skip := func(value bool, kinds ...ruleKind) func() {
		return func() {
			for _, kind := range kinds {
				d.skipRules[kind] = value
			}
		}
	}
	both := func(name, help string, kinds ...ruleKind) {
		d.Flag("no-"+name, help, skip(true, kinds...))
		d.Flag(name, "", skip(false, kinds...))
	}
	found := []ruleKind{rgIgnore, dotIgnore, gitIgnore, gitExclude, gitGlobal}
	both("ignore", "obey no ignore files but those of --ignore-file", found...)
	both("ignore-dot", "disobey .ignore and .rgignore", rgIgnore, dotIgnore)
	both("ignore-vcs", "disobey git's ignore files", gitIgnore, gitExclude, gitGlobal)
	both("ignore-exclude", "disobey .git/info/exclude", gitExclude)
	both("ignore-global", "disobey ~/.config/git/ignore", gitGlobal)
	both("ignore-files", "disobey --ignore-file", givenIgnore)
	d.toggle(&d.skipParents, "no-ignore-parent", "disobey the ignore files above each PATH")
	d.toggle(&d.outsideGit, "no-require-git", "obey .gitignore outside a repository too")
	d.Value("ignore-file", "FILE", "obey the rules in FILE", func(name string) { d.ignoreFiles = append(d.ignoreFiles, name) })
	d.toggle(&d.ignoreFold, "ignore-file-case-insensitive", "ignore case in ignore files")
	level := 0
	d.Flag("u,unrestricted", "--no-ignore; twice, --hidden too; thrice, --binary too", func() {
		level++
		skip(true, found...)()
		d.hidden, d.binary = d.hidden || level > 1, d.binary || level > 2
	})
}

func (d declarer) declareModes() {
	o := d.Options
	cli.Assign(o, &d.mode, countLines, "c,count", "print the number of selected lines")
	cli.Assign(o, &d.mode, countMatches, "count-matches", "print the number of matches")
	cli.Assign(o, &d.mode, listMatching, "l,files-with-matches", "print the names of files that match")
	cli.Assign(o, &d.mode, listOthers, "files-without-match", "print the names of the others")
	cli.Assign(o, &d.mode, printJSON, "json", "print JSON lines")
	cli.Assign(o, &d.mode, listFiles, "files", "print the files that would be searched; takes no PATTERN")
	cli.Assign(o, &d.mode, listTypes, "type-list", "print the file types")
	d.toggle(&d.includeZero, "include-zero", "print counts of zero too")
	d.Bool(&d.quiet, "q,quiet", "print nothing, and stop at the first match")
	d.toggle(&d.silent, "no-messages", "say nothing of files that cannot be read")
	d.toggle(&d.stats, "stats", "end with totals")
	d.toggle(&d.lineBuffered, "line-buffered", "write each line at once")
	cli.Assign(o, &d.lineBuffered, false, "block-buffered", "")
	d.Flag("h", "", o.Help)
	d.Flag("V", "", o.Version)
}

func (d declarer) declareLayout() {
	pair := func(target *choice, yes, no, help string) {
		cli.Assign(d.Options, target, on, yes, help)
		cli.Assign(d.Options, target, off, no, "do not")
	}
	pair(&d.names, "H,with-filename", "I,no-filename", "print file names")
	pair(&d.lineNumbers, "n,line-number", "N,no-line-number", "print line numbers")
	pair(&d.columns, "column", "no-column", "print the column of the first match")
	pair(&d.heading, "heading", "no-heading", "print a file's name once, above its lines")
	d.toggle(&d.offsets, "b,byte-offset", "print byte offsets")
	d.Bool(&d.onlyMatching, "o,only-matching", "print each match on a line of its own")
	d.Bool(&d.vimgrep, "vimgrep", "print the line once for each match, with its place")
	d.Value("r,replace", "TEXT", "print TEXT, with $1 or $name for groups, in place of matches", func(text string) { d.replacement = &text })
	d.toggle(&d.trim, "trim", "leave out leading white space")
	d.number("M,max-columns", "leave out lines longer than N bytes", func(n int) { d.maxColumns = n })
	d.toggle(&d.preview, "max-columns-preview", "print the start of such lines")
	d.Bool(&d.null, "0,null", "end file names with NUL")
	d.String(&d.pathSeparator, "path-separator", "CHAR", "print CHAR for / in file names")
	d.oneOf("color", "when to use colors", func(when string) { d.colored = when == "always" || when == "ansi" }, "never", "auto", "always", "ansi")
	d.Flag("p,pretty", "--color=always --heading -n", func() { d.colored, d.heading, d.lineNumbers = true, on, on })
}

func (d declarer) declareContext() {
	lines := func(target *int) func(int) { return func(n int) { *target, d.passthru = n, false } }
	d.number("A,after-context", "print N lines after each selected one", lines(&d.after))
	d.number("B,before-context", "print N lines before it", lines(&d.before))
	d.number("C,context", "print N lines on both sides", lines(&d.context))
	d.Flag("passthru,passthrough", "print every line", func() { d.passthru, d.before, d.after, d.context = true, -1, -1, 0 })
	unescape := strings.NewReplacer(`\t`, "\t", `\n`, "\n", `\r`, "\r", `\0`, "\x00", `\x00`, "\x00", `\\`, `\`).Replace
	d.Value("context-separator", "TEXT", "print TEXT between groups of lines, not --", func(text string) { d.groupSeparator = new(unescape(text)) })
	cli.Assign(d.Options, &d.groupSeparator, nil, "no-context-separator", "print nothing between them")
	d.Value("field-match-separator", "TEXT", "print TEXT for :", func(text string) { d.matchSeparator = unescape(text) })
	d.Value("field-context-separator", "TEXT", "print TEXT for -", func(text string) { d.contextSeparator = unescape(text) })
}

// contextLines returns -A or -B, or failing that -C.
func (l *layout) contextLines(own int) int { return cmp.Or(own+1, l.context+1) - 1 }
