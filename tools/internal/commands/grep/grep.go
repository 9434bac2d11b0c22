// Package grep prints the lines that match patterns.
package grep

import (
	"io"
	"slices"
	"strconv"

	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/search"
	"github.com/leash/leash/tools/internal/sys"
)

const (
	statusNoMatch = 1
	statusTrouble = 2
)

// Extended is the egrep command.
func Extended(c *cli.Call) { runWith(c, "-E") }

// Fixed is the fgrep command.
func Fixed(c *cli.Call) { runWith(c, "-F") }

func runWith(c *cli.Call, option string) {
	c.Name, c.Args = "grep", append([]string{option}, c.Args...)
	Main(c)
}

// Main is the grep command.
func Main(c *cli.Call) {
	c.FailStatus = statusTrouble
	s, operands := parseOptions(c)
	if s.selectsNothing() && s.report != reportFilesWithout {
		c.Exit(statusNoMatch)
	}
	g := newGrepper(c, s)
	if len(operands) == 0 && s.directories == recurse {
		g.walk("")
	} else {
		for _, name := range cli.OrStdin(operands) {
			g.searchOperand(name, len(operands) > 1)
		}
	}
	if c.Status == 0 && !g.matched {
		c.Status = statusNoMatch
	}
}

// selectsNothing reports whether there is no need to read anything.
func (s *settings) selectsNothing() bool {
	onlyEmpty := len(s.patterns) > 0 && slices.Max(s.patterns) == "" && !s.regex.Whole && !s.regex.Words
	return s.limit == 0 || (len(s.patterns) == 0 && !s.invert) || (onlyEmpty && s.invert)
}

// grepper searches files and reports on them.
type grepper struct {
	*settings
	call     *cli.Call
	pattern  *regex.Regexp
	searcher search.Searcher
	sniffer  search.Sniffer
	output   sys.Info // of standard output
	matched  bool
	printed  bool
	parents  []uint64 // the directories being walked, under -R

	// About the current file.
	name        string
	showName    bool
	numberWidth int
	withheld    bool // a line was not printed because it is binary
}

func newGrepper(c *cli.Call, s *settings) *grepper {
	g := &grepper{settings: s, call: c, pattern: compile(c, s)}
	g.searcher = search.Searcher{Find: g.pattern.FindLine, Delimiter: s.eol, Invert: s.invert, Limit: s.limit}
	switch {
	case s.report == reportLines:
		g.searcher.Emit, g.searcher.Numbered = g.emit, s.lineNumbers
		g.searcher.Before, g.searcher.After = max(s.before, 0), max(s.after, 0)
		g.output, _ = sys.Stdout.Stat() // without it there is no file to mistake for input
	case s.report != reportCount && s.limit != 0:
		g.searcher.Limit = 1
	}
	return g
}

func compile(c *cli.Call, s *settings) *regex.Regexp {
	if s.regex.Syntax == regex.Perl && len(s.patterns) > 1 && slices.Min(s.patterns) != slices.Max(s.patterns) {
		c.Fatalf("the -P option only supports a single pattern")
	}
	re, err := regex.CompileAny(s.patterns, s.regex)
	if err != nil {
		for i, pattern := range s.patterns {
			if _, err := regex.Compile(pattern, s.regex); err != nil && s.origins[i].file != "" {
				c.Fatalf("%s:%d: %v", s.origins[i].file, s.origins[i].line, err)
			}
		}
		c.Fatalf("%v", err)
	}
	for _, warning := range re.Warnings() {
		c.Warnf("warning: %s", warning)
	}
	return re
}

func (g *grepper) fileError(name string, err error) {
	g.call.Status = statusTrouble
	if !g.silent {
		g.call.Warnf("%s: %v", name, err)
	}
}

// searchFile searches an open file. several says whether others may be searched too.
func (g *grepper) searchFile(f sys.File, name string, several bool) {
	g.name, g.withheld = name, false
	g.showName = g.names == always || (g.names == automatic && several)
	if (g.output.Mode.IsRegular() || g.alignTabs) && !g.inspect(f) {
		return
	}
	var source io.Reader = f
	g.sniffer.Reset(f, g.binary == binaryNoMatch)
	if g.binary != binaryAsText && g.eol != 0 {
		source = &g.sniffer
	} else {
		g.sniffer.BeyondText = true
	}
	result, err := g.searcher.Search(source)
	if err == regex.ErrTooHard {
		g.call.Fatalf("%s: %v", name, err)
	} else if err != nil {
		g.fileError(name, err)
	}
	if g.binary == binaryNoMatch && g.sniffer.FirstNUL >= 0 {
		result.Selected = 0
	}
	if f == sys.Stdin && result.Selected == g.limit {
		_, _ = f.Seek(-result.Unused, io.SeekCurrent) // a pipe cannot give back what was read
	}
	g.matched = g.matched || result.Selected > 0
	g.summarize(result.Selected)
}

// inspect does what needs a file's size or identity, and reports whether to search it.
func (g *grepper) inspect(f sys.File) bool {
	info, err := f.Stat()
	g.numberWidth = 19
	if err != nil || !info.Mode.IsRegular() {
		return true
	}
	if g.lineNumbers {
		info.Size++
	}
	g.numberWidth = len(strconv.FormatInt(info.Size, 10))
	if g.output.Mode.IsRegular() && info.Inode == g.output.Inode && g.limit != 1 {
		g.fileError(g.name, errReadsOwnOutput)
		return false
	}
	return true
}

func (g *grepper) summarize(selected int64) {
	switch out := g.call.Out; {
	case g.report == reportNothing && selected > 0:
		g.call.Exit(0)
	case g.report == reportCount:
		if g.showName {
			g.printName(":")
		}
		out.Int(selected, 0)
		out.Byte('\n')
	case g.report == reportFilesWith && selected > 0, g.report == reportFilesWithout && selected == 0:
		g.paint(g.colors.name, g.name)
		if g.nulAfterName {
			out.Byte(0)
		} else {
			out.Byte('\n')
		}
	case g.withheld && g.binary == binaryNotice:
		g.call.Warnf("%s: binary file matches", g.name)
	}
	if g.lineBuffered {
		g.call.Out.Flush()
	}
}
