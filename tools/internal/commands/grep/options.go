package grep

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// report is what is printed about a file. Each overrides those before it.
type report uint8

const (
	reportLines report = iota
	reportCount
	reportFilesWith
	reportFilesWithout
	reportNothing
)

type binaryPolicy uint8

const (
	binaryNotice binaryPolicy = iota
	binaryAsText
	binaryNoMatch
)

// action is what to do with a directory or a device, in the order of -d's choices.
type action uint8

const (
	read action = iota
	recurse
	skip
	readOperands // and skip what a walk finds
)

type when uint8

const (
	automatic when = iota
	always
	never
)

// origin is where a pattern came from, if that is a file.
type origin struct {
	file string
	line int
}

type settings struct {
	patterns    []string
	origins     []origin
	hasPatterns bool
	regex       regex.Options
	invert      bool
	limit       int64
	eol         byte

	binary               binaryPolicy
	directories, devices action
	followLinks          bool
	files, folders       nameFilter

	report                              report
	names                               when
	label                               string
	lineNumbers, byteOffsets, alignTabs bool
	onlyMatching, nulAfterName          bool
	silent, lineBuffered                bool
	before, after                       int // -1 if not asked for
	groupSeparator                      string
	separateGroups                      bool
	colored                             bool
	colors                              palette
}

func parseOptions(c *cli.Call) (*settings, []string) {
	s := &settings{
		limit: -1, before: -1, after: -1, devices: readOperands,
		label: "(standard input)", groupSeparator: "--", separateGroups: true,
	}
	o := c.Options("[OPTION]... PATTERNS [FILE]...",
		"Print the lines of each FILE that match any of PATTERNS, given one to a line.\n"+
			"The status is 0 if a line was selected, 1 if none was, and 2 after an error.")
	s.declareMatching(c, o)
	s.declareFiles(c, o)
	s.declareOutput(c, o)
	context := s.declareContext(c, o)
	operands := o.Parse()
	if !s.hasPatterns {
		if len(operands) == 0 {
			c.Stderrf("Usage: grep [OPTION]... PATTERNS [FILE]...\nTry 'grep --help' for more information.\n")
			c.Exit(statusTrouble)
		}
		s.addPatterns(operands[0], "")
		operands = operands[1:]
	}
	if s.before < 0 {
		s.before = *context
	}
	if s.after < 0 {
		s.after = *context
	}
	s.separateGroups = s.separateGroups && max(s.before, s.after) >= 0
	s.regex.Lines, s.regex.Lenient, s.regex.NulLines, s.regex.Bytes = true, true, s.eol == 0, !sys.UTF8()
	if s.colored {
		s.colors = paletteFromEnvironment(c)
	}
	return s, operands
}

func (s *settings) addPatterns(text, file string) {
	s.hasPatterns = true
	for i, pattern := range strings.Split(text, "\n") {
		s.patterns, s.origins = append(s.patterns, pattern), append(s.origins, origin{file, i + 1})
	}
}

func (s *settings) declareMatching(c *cli.Call, o *cli.Options) {
	chosen := false
	syntax := func(names, help string, value regex.Syntax) {
		o.Flag(names, help, func() {
			if chosen && s.regex.Syntax != value {
				c.Fatalf("conflicting matchers specified")
			}
			chosen, s.regex.Syntax = true, value
		})
	}
	syntax("E,extended-regexp", "patterns are extended regular expressions", regex.Extended)
	syntax("F,fixed-strings,fixed-regexp", "patterns are plain strings", regex.Fixed)
	syntax("G,basic-regexp", "patterns are basic regular expressions (the default)", regex.Basic)
	syntax("P,perl-regexp", "the pattern is a Perl regular expression", regex.Perl)
	o.Value("e,regexp", "PATTERNS", "add patterns", func(text string) { s.addPatterns(text, "") })
	o.Value("f,file", "FILE", "add the patterns in FILE", func(name string) {
		s.hasPatterns = true
		if name != "" {
			if text := string(c.MustRead(name)); text != "" {
				s.addPatterns(strings.TrimSuffix(text, "\n"), name)
			}
		}
	})
	o.Bool(&s.regex.IgnoreCase, "i,y,ignore-case", "ignore case")
	cli.Assign(o, &s.regex.IgnoreCase, false, "no-ignore-case", "undo -i")
	o.Bool(&s.regex.Words, "w,word-regexp", "match whole words only")
	o.Bool(&s.regex.Whole, "x,line-regexp", "match whole lines only")
	o.Bool(&s.invert, "v,invert-match", "select the lines that do not match")
	o.Value("m,max-count", "N", "leave each file after N selected lines", func(value string) {
		var ok bool
		s.limit, ok = parseCount(value)
		if !ok {
			c.Fatalf("invalid max count")
		}
	})
	o.LineEnd(&s.eol, "null-data")
}

// parseCount reads a number, which may be too large to hold.
func parseCount(text string) (int64, bool) {
	n, err := strconv.ParseInt(strings.TrimLeft(text, " \t"), 10, 64)
	return n, err == nil || errors.Is(err, strconv.ErrRange)
}

func (s *settings) declareFiles(c *cli.Call, o *cli.Options) {
	cli.Assign(o, &s.directories, recurse, "r,recursive", "search directories, or . if there is no FILE")
	o.Flag("R,dereference-recursive", "like -r, following every symbolic link", func() { s.directories, s.followLinks = recurse, true })
	o.Value("d,directories", "ACTION", "read, recurse or skip", func(value string) {
		s.directories = action(c.Choice("--directories", value, "read", "recurse", "skip"))
	})
	o.Value("D,devices", "ACTION", "read or skip", func(value string) {
		s.devices = read
		if value == "skip" {
			s.devices = skip
		} else if value != "read" {
			c.Fatalf("unknown devices method")
		}
	})
	o.Value("include", "GLOB", "search only files with such names", func(glob string) { s.files.add(glob, true) })
	o.Value("exclude", "GLOB", "skip files with such names", func(glob string) { s.files.add(glob, false) })
	o.Value("exclude-from", "FILE", "--exclude each line of FILE", func(name string) {
		for glob := range strings.Lines(string(c.MustRead(name))) {
			s.files.add(strings.TrimRight(glob, " \t\r\n"), false)
		}
	})
	o.Value("exclude-dir", "GLOB", "skip directories with such names", func(glob string) { s.folders.add(paths.TrimSlashes(glob), false) })
	cli.Assign(o, &s.binary, binaryAsText, "a,text", "treat binary files as text")
	cli.Assign(o, &s.binary, binaryNoMatch, "I", "assume that binary files do not match")
	o.Value("binary-files", "TYPE", "binary, text (-a) or without-match (-I)", func(value string) {
		i := slices.Index([]string{"binary", "text", "without-match"}, value)
		if i < 0 {
			c.Fatalf("unknown binary-files type")
		}
		s.binary = binaryPolicy(i)
	})
	o.NoEffect("U,binary", "keep carriage returns, which is always so")
	o.Bool(&s.silent, "s,no-messages", "say nothing of files that cannot be read")
}

func (s *settings) declareOutput(c *cli.Call, o *cli.Options) {
	list := func(kind report) func() {
		return func() {
			if s.report != reportNothing {
				s.report = kind
			}
		}
	}
	o.Flag("c,count", "print the number of selected lines", func() { s.report = max(s.report, reportCount) })
	o.Flag("l,files-with-matches", "print the names of files with a selected line", list(reportFilesWith))
	o.Flag("L,files-without-match", "print the names of files with none", list(reportFilesWithout))
	o.Flag("q,quiet,silent", "print nothing, and stop at the first selected line", list(reportNothing))
	o.Bool(&s.onlyMatching, "o,only-matching", "print each match on a line of its own")
	o.Bool(&s.lineNumbers, "n,line-number", "print line numbers")
	o.Bool(&s.byteOffsets, "b,byte-offset", "print byte offsets")
	cli.Assign(o, &s.names, always, "H,with-filename", "print file names")
	cli.Assign(o, &s.names, never, "h,no-filename", "print no file names")
	o.String(&s.label, "label", "NAME", "call standard input NAME")
	o.Bool(&s.alignTabs, "T,initial-tab", "start each line's text at a tab stop")
	o.Bool(&s.nulAfterName, "Z,null", "end file names with NUL")
	o.Bool(&s.lineBuffered, "line-buffered", "write each line at once")
	o.Optional("color,colour", "WHEN", "always, never or auto, which is never here", func(value string, given bool) {
		i := slices.Index([]string{"always", "yes", "force", "never", "no", "none", "auto", "tty", "if-tty"}, strings.ToLower(value))
		if given && i < 0 {
			c.Usagef("invalid argument %s for '--color'", cli.QuoteValue(value))
		}
		s.colored = given && i < 3
	})
	o.Flag("u,unix-byte-offsets", "", func() { c.Warnf("warning: --unix-byte-offsets (-u) is obsolete") })
	o.Flag("V", "", o.Version)
}

// declareContext returns the value of -C, which -A and -B override wherever they stand.
func (s *settings) declareContext(c *cli.Call, o *cli.Options) *int {
	both := -1
	length := func(target *int) func(string) {
		return func(value string) {
			n, ok := parseCount(value)
			if !ok || n < 0 {
				c.Fatalf("%s: invalid context length argument", value)
			}
			*target = int(min(n, math.MaxInt32))
		}
	}
	o.Value("A,after-context", "N", "print N lines after each selected one", length(&s.after))
	o.Value("B,before-context", "N", "print N lines before it", length(&s.before))
	o.Value("C,context", "N", "print N lines on both sides; also -N", length(&both))
	o.Number = length(&both)
	o.Value("group-separator", "TEXT", "print TEXT between groups of lines, not --", func(text string) {
		s.groupSeparator, s.separateGroups = text, true
	})
	cli.Assign(o, &s.separateGroups, false, "no-group-separator", "print nothing between them")
	return &both
}
