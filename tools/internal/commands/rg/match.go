package rg

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/search"
)

type span struct{ start, end int }

// matcher is the compiled patterns.
type matcher struct {
	*regex.Regexp
	call       *cli.Call
	eol        byte
	spansLines bool
	limited    bool // -m counts matches, so those on adjoining lines stay apart
	spans      []span
}

func newMatcher(c *cli.Call, s *settings) *matcher {
	opt, patterns := s.regex, s.patterns
	opt.Syntax, opt.UnicodeWords, opt.Multiline, opt.Lines = regex.Rust, true, true, !s.multiline
	opt.Properties = unicode.Scripts
	if s.fixed {
		patterns = nil
		for _, pattern := range s.patterns {
			patterns = append(patterns, quote(pattern))
		}
	}
	re, err := regex.CompileAny(patterns, opt)
	if s.engine == "pcre2" || (s.engine == "auto" && err != nil) {
		opt.Syntax = regex.Perl
		re, err = regex.CompileAny(patterns, opt)
	}
	// Under -U, a pattern that has no use for the whole file still goes line by line.
	all := strings.Join(patterns, "|")
	if err == nil && !opt.Lines && !re.SpansLines() && !strings.Contains(all, `\A`) && !strings.Contains(all, `\z`) {
		opt.Lines = true
		re, err = regex.CompileAny(patterns, opt)
	}
	if err != nil {
		c.Fatalf("regex parse error:\n    %s\nerror: %v", all, err)
	}
	m := &matcher{Regexp: re, call: c, eol: '\n', spansLines: !opt.Lines, limited: s.limit > 0}
	if opt.NulLines {
		m.eol = 0
	}
	return m
}

func quote(text string) string {
	var quoted []byte
	for _, b := range []byte(text) {
		if strings.IndexByte(`\.+*?()|[]{}^$`, b) >= 0 {
			quoted = append(quoted, '\\')
		}
		quoted = append(quoted, b)
	}
	return string(quoted)
}

func (m *matcher) check(err error) {
	if err != nil {
		m.call.Fatalf("%v", err)
	}
}

// after returns where to look for the match that follows one.
func after(text []byte, match span) int {
	if match.start < match.end {
		return match.end
	}
	_, size := utf8.DecodeRune(text[match.end:])
	return match.end + max(size, 1)
}

// findLines is the searcher's Find under -U. Matches on the same or adjoining lines come together.
func (m *matcher) findLines(text []byte, from int) (start, end int, err error) {
	for start = -1; from < len(text); {
		var match span
		match.start, match.end, err = m.Find(text, from)
		if match.start < 0 || (match.start == len(text) && text[len(text)-1] == m.eol) {
			break
		}
		if start < 0 {
			start, end = lines.LastIndex(text[:match.start], m.eol)+1, -1
		} else if match.start > end && (m.limited || lines.Index(text[end+1:match.start], m.eol) >= 0) {
			break
		}
		if last := max(match.start, match.end-1); last > end {
			end = last + lines.Index(text[last:], m.eol)
			if end < last {
				end = len(text)
			}
		}
		from = after(text, match)
	}
	return start, end, err
}

// subject returns the text in which a line's matches are found, and where the line starts in it.
func (m *matcher) subject(l *search.Line) (text []byte, start int) {
	if m.spansLines {
		return l.Block, l.Start
	}
	return l.Text(), 0
}

// all returns a line's matches, as offsets from its start. The next call overwrites them.
func (m *matcher) all(l *search.Line) []span {
	text, base := m.subject(l)
	m.spans = m.spans[:0]
	if m.spansLines && !l.Selected {
		return nil
	}
	for from, limit, previousEnd := base, base+l.End-l.Start, -1; from <= limit; {
		start, end, err := m.Find(text, from)
		m.check(err)
		if start < 0 || start > limit {
			break
		}
		if end != previousEnd {
			m.spans = append(m.spans, span{start - base, end - base})
		}
		from, previousEnd = after(text, span{start, end}), end
	}
	return m.spans
}

// expand appends the replacement of one of a line's matches.
func (m *matcher) expand(out []byte, template string, l *search.Line, previous, match span) []byte {
	text, base := m.subject(l)
	// \K makes a match start later than the search that found it did.
	groups, err := m.FindGroups(text, base+match.start)
	if groups == nil || groups[1] != base+match.end {
		groups, err = m.FindGroups(text, base+previous.end)
	}
	for m.check(err); ; {
		before, rest, found := strings.Cut(template, "$")
		out = append(out, before...)
		if !found {
			return out
		}
		var name string
		name, template = groupName(rest)
		if name == "" {
			out = append(out, '$')
			continue
		}
		n, err := strconv.Atoi(name)
		if err != nil {
			n = m.GroupIndex(name)
		}
		if (err == nil || n > 0) && n >= 0 && n < len(groups)/2 && groups[2*n] >= 0 {
			out = append(out, text[groups[2*n]:groups[2*n+1]]...)
		}
	}
}

// groupName reads what follows a dollar sign. The name is empty if that stands for itself.
func groupName(text string) (name, rest string) {
	if inner, rest, closed := strings.Cut(text, "}"); closed && len(inner) > 1 && inner[0] == '{' {
		return inner[1:], rest
	}
	rest = strings.TrimLeft(text, "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
	if rest == text {
		return "", strings.TrimPrefix(text, "$")
	}
	return text[:len(text)-len(rest)], rest
}
