package rg

import (
	"io"
	"strings"
	"time"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/search"
	"github.com/leash/leash/tools/internal/sys"
)

// runner searches files and reports on them.
type runner struct {
	*settings
	call     *cli.Call
	out      *cli.Writer
	written  *countingWriter
	output   sys.Info // of standard output
	matcher  *matcher
	searcher search.Searcher
	sniffer  search.Sniffer
	decoded  decoded

	showNames, showLines, showColumns, showHeading bool
	needsMatches                                   bool

	found, printed bool
	total          tally

	// About the current file.
	name  string
	begun bool // something has been printed about it
	file  tally
}

func newRunner(c *cli.Call, s *settings, operands []string) *runner {
	r := &runner{settings: s, call: c, written: &countingWriter{to: sys.Stdout}}
	c.Out = cli.NewWriter(r.written, func(err error) { c.Fatalf("write error: %v", err) })
	r.out = c.Out
	r.output, _ = sys.Stdout.Stat() // without it there is no file to mistake for input
	r.showNames = s.names.or(s.vimgrep || len(operands) != 1 || paths.IsDir(operands[0]))
	r.showColumns = s.columns.or(s.vimgrep)
	r.showLines = s.lineNumbers.or(r.showColumns || s.vimgrep || s.mode == printJSON)
	r.showHeading = s.heading.or(false) && !s.vimgrep
	if s.mode != listFiles {
		r.prepareSearch()
	}
	return r
}

func (r *runner) prepareSearch() {
	m := newMatcher(r.call, r.settings)
	r.matcher, r.stats = m, r.stats || r.mode == printJSON
	r.needsMatches = r.stats || r.mode == countMatches || (r.mode == countLines && m.spansLines) ||
		(r.mode == printLines && (r.onlyMatching || r.vimgrep || r.showColumns || r.colored || r.replacement != nil))
	s := &r.searcher
	*s = search.Searcher{Find: m.FindLine, Emit: r.emit, Delimiter: m.eol, Invert: r.invert, Limit: int64(r.limit), Whole: m.spansLines}
	if m.spansLines {
		s.Find = m.findLines
	}
	switch {
	case r.mode <= printJSON && !r.quiet:
		s.Numbered, s.Before, s.After = r.showLines, r.contextLines(r.before), r.contextLines(r.after)
		s.Everything = r.passthru
	case r.stats:
	case r.quiet || r.mode >= listMatching:
		s.Limit = 1
	}
}

func (r *runner) visit(t target) {
	r.name = t.name
	if t.name == "-" {
		r.name = "<stdin>"
	} else if r.pathSeparator != "" {
		r.name = strings.ReplaceAll(t.name, "/", r.pathSeparator)
	}
	if r.mode == listFiles {
		r.list()
	} else if f, err := cli.OpenInput(t.name); err != nil {
		r.fileError(t.name, err)
	} else {
		if t.explicit || !r.isOutput(f) {
			r.searchFile(f, !t.explicit && !r.binary)
		}
		f.Release()
	}
	if r.found && r.quiet && !r.stats {
		r.call.Exit(0)
	} else if r.lineBuffered {
		r.out.Flush()
	}
}

func (r *runner) isOutput(f sys.File) bool {
	if !r.output.Mode.IsRegular() {
		return false
	}
	info, err := f.Stat()
	return err == nil && info.Inode == r.output.Inode
}

func (r *runner) searchFile(f sys.File, skipBinary bool) {
	var source io.Reader = f
	if r.encoding != "none" {
		r.decoded = decoded{source: source, encoding: r.encoding}
		source = &r.decoded
	}
	r.sniffer.Reset(source, skipBinary)
	if !r.asText && r.matcher.eol != 0 {
		source = &r.sniffer
	}
	r.begun, r.file = false, tally{searches: 1, printed: -r.printedSoFar()}
	var started time.Time
	if r.stats {
		started = time.Now()
	}
	result, err := r.searcher.Search(source)
	if err != nil {
		r.fileError(r.name, err)
	}
	r.summarize(skipBinary && r.sniffer.FirstNUL >= 0)
	if r.stats {
		r.file.elapsed, r.file.searched = time.Since(started), result.Searched
		r.finishTally()
	}
}

// emit takes a line from the searcher, and reports whether to go on with the file.
func (r *runner) emit(l *search.Line) bool {
	if !l.Selected && r.file.lines == int64(r.limit) && !r.passthru {
		// Trailing context beyond -m still shows which of its lines match.
		matches, err := r.matcher.Match(l.Text())
		r.matcher.check(err)
		defer func(lines int64) { r.file.lines = lines }(r.file.lines)
		l.Selected = matches != r.invert
	}
	if r.stopOnMismatch && r.file.lines > 0 && (!l.Adjacent || !l.Selected) {
		return false
	}
	var matches []span
	if r.needsMatches && l.Selected != r.invert {
		matches = r.matcher.all(l)
	}
	if l.Selected {
		r.file.lines, r.file.matches = r.file.lines+1, r.file.matches+int64(len(matches))
		if r.matcher.spansLines {
			r.file.lines += int64(lines.Count(l.Text(), r.matcher.eol))
		}
	}
	switch {
	case r.quiet || r.mode > printJSON:
	case r.mode == printJSON:
		r.printJSONLine(l, matches)
	case r.sniffer.FirstNUL >= 0:
		return !l.Selected
	default:
		r.printLine(l, matches)
		if r.lineBuffered {
			r.out.Flush()
		}
	}
	return true
}

func (r *runner) list() {
	r.found = true
	if !r.quiet {
		r.printName(string(r.lineEnd()))
	}
}

// summarize finishes a file. One that was abandoned as binary is neither counted nor listed.
func (r *runner) summarize(abandoned bool) {
	count := r.file.lines
	switch {
	case r.mode <= printJSON:
		r.found = r.found || count > 0
		if r.mode == printLines && !r.quiet && count > 0 && r.sniffer.FirstNUL >= 0 {
			r.printBinaryNotice(abandoned)
		}
	case abandoned:
		r.found = r.found || (r.mode == listOthers && count == 0)
	case r.mode >= listMatching:
		if (count > 0) == (r.mode == listMatching) {
			r.list()
		}
	case count > 0 || r.includeZero:
		r.found = r.found || count > 0
		if r.mode == countMatches || (r.matcher.spansLines && !r.invert) {
			count = r.file.matches
		}
		if !r.quiet {
			r.printCount(count)
		}
	}
}
