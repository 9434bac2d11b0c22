package xargs

import (
	"strings"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
)

// scanner splits the input into items.
type scanner struct {
	*lines.Reader
	call       *cli.Call
	delimiter  int // -1 for blanks and newlines, with quoting
	wholeLines bool
	stopWord   string
	unclosed   byte // the quote that ended the input
}

func (s *scanner) setDelimiter(text string) {
	if len(text) == 1 {
		s.delimiter = int(text[0])
		return
	}
	escape, ok := strings.CutPrefix(text, `\`)
	b, n := cformat.Unescape(escape, `abfnrtvx0\`)
	s.delimiter = int(b)
	if !ok || n != len(escape) {
		s.call.Fatalf("Invalid input delimiter specification %s: the delimiter must be either a single character or an escape sequence starting with \\.", text)
	}
}

// items yields each item, and whether it ends a line.
func (s *scanner) items(yield func(item string, endsLine bool) bool) {
	if s.delimiter < 0 {
		s.words(yield)
		return
	}
	s.Delimiter = byte(s.delimiter)
	for line, ok := s.Next(); ok && yield(string(line), true); {
		line, ok = s.Next()
	}
}

func (s *scanner) words(yield func(string, bool) bool) {
	var word []byte
	started, warned := false, false
	emit := func(endsLine bool) bool {
		item, had := string(word), started
		word, started = word[:0], false
		return !had || ((s.stopWord == "" || item != s.stopWord) && yield(item, endsLine))
	}
	for line, ok := s.Next(); ok; line, ok = s.Next() {
		continued := false
		for i := 0; i < len(line); i++ {
			switch b := line[i]; {
			case (b == ' ' || b == '\t') && (!s.wholeLines || !started):
				if !emit(false) {
					return
				}
				continue
			case b == '"' || b == '\'':
				n := lines.Index(line[i+1:], b)
				if n < 0 {
					s.unclosed = b
					return
				}
				word, i = append(word, line[i+1:i+1+n]...), i+n+1
			case b == '\\' && i+1 == len(line):
				word, continued = append(word, '\n'), true
			case b == '\\':
				i++
				word = append(word, line[i])
			case b == 0 && !warned:
				s.call.Warnf("WARNING: a NUL character occurred in the input.  It cannot be passed through in the argument list.  Did you mean to use the --null option?")
				word, warned = append(word, b), true
			default:
				word = append(word, b)
			}
			started = true
		}
		if !continued && !emit(true) {
			return
		}
	}
	emit(true)
}

// finish reports why the items ended early, or else returns true.
func (s *scanner) finish() bool {
	if s.unclosed != 0 {
		kind := "single"
		if s.unclosed == '"' {
			kind = "double"
		}
		s.call.Errorf("unmatched %s quote; by default quotes are special to xargs unless you use the -0 option", kind)
	} else if err := s.Err(); err != nil {
		s.call.Errorf("read error: %v", err)
	}
	return s.unclosed == 0 && s.Err() == nil
}
