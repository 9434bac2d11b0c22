package rg

import (
	"bytes"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/search"
)

const (
	reset      = "\x1b[0m"
	nameColor  = reset + "\x1b[35m"
	lineColor  = reset + "\x1b[32m"
	matchColor = reset + "\x1b[1m\x1b[31m"
)

// row is a line of output.
type row struct {
	text           []byte
	matches        []span // may reach beyond text on either side
	number, offset int64
	column         int // or 0
	selected       bool
}

func (r *runner) lineEnd() byte {
	if r.regex.NulLines {
		return 0
	}
	return '\n'
}

func (r *runner) paint(color, text string) {
	if r.colored {
		text = color + text + reset
	}
	r.out.String(text)
}

// printName prints the file's name, then separator or under -0 a NUL.
func (r *runner) printName(separator string) {
	r.paint(nameColor, r.name)
	if r.null {
		separator = "\x00"
	}
	r.out.String(separator)
}

func (r *runner) printCount(count int64) {
	if r.showNames {
		r.printName(":")
	}
	r.out.Int(count, 0)
	r.out.Byte(r.lineEnd())
}

// separate prints what comes before a file's first line, or before a later group of lines.
func (r *runner) separate() {
	hasContext := !r.passthru && (r.searcher.Before > 0 || r.searcher.After > 0)
	if r.printed && !r.begun && r.showHeading {
		r.out.Byte(r.lineEnd())
	} else if r.printed && hasContext && r.groupSeparator != nil {
		r.out.Line([]byte(*r.groupSeparator), r.lineEnd())
	}
	r.printed = true
}

func (r *runner) printBinaryNotice(abandoned bool) {
	if !r.begun {
		r.separate()
	}
	if r.showNames {
		r.paint(nameColor, r.name)
		r.out.String(": ")
	}
	notice := "binary file matches"
	if abandoned {
		notice = "WARNING: stopped searching binary file after match"
	}
	r.out.Printf("%s (found \"\\0\" byte around offset %d)\n", notice, r.sniffer.FirstNUL)
}

// withTerminator returns a line's text as it is in the file.
func withTerminator(l *search.Line) []byte { return l.Block[l.Start:min(l.End+1, len(l.Block))] }

func (r *runner) printLine(l *search.Line, matches []span) {
	if !l.Adjacent {
		r.separate()
	}
	if !r.begun && r.showHeading && r.showNames {
		r.printName(string(r.lineEnd()))
	}
	r.begun = true
	whole := row{text: withTerminator(l), matches: matches, number: l.Number, offset: l.Offset, selected: l.Selected}
	if r.replacement != nil && len(matches) > 0 {
		whole.text = r.replace(l, matches)
	}
	if len(matches) > 0 {
		whole.column = matches[0].start + 1
	}
	if len(matches) == 0 || (!r.onlyMatching && !r.vimgrep) {
		r.printRows(whole)
		return
	}
	for _, match := range matches {
		r.printRows(r.rowOfMatch(whole, match))
	}
}

// replace returns a line with its matches replaced, and moves them to the replacements.
func (r *runner) replace(l *search.Line, matches []span) (text []byte) {
	original, previous := withTerminator(l), span{}
	for i, match := range matches {
		text = append(text, original[previous.end:match.start]...)
		start := len(text)
		text = r.matcher.expand(text, *r.replacement, l, previous, match)
		matches[i], previous = span{start, len(text)}, match
	}
	return append(text, original[previous.end:]...)
}

// rowOfMatch narrows a row to one match under -o, or else to the line on which that starts.
func (r *runner) rowOfMatch(whole row, match span) row {
	part, lineStart := match, 0
	if r.matcher.spansLines {
		lineStart = lines.LastIndex(whole.text[:match.start], r.matcher.eol) + 1
		whole.number += int64(lines.Count(whole.text[:lineStart], r.matcher.eol))
	}
	if !r.onlyMatching {
		part = span{lineStart, len(whole.text)}
		if n := lines.Index(whole.text[lineStart:], r.matcher.eol); n >= 0 && r.matcher.spansLines {
			part.end = lineStart + n + 1
		}
	}
	whole.text, whole.matches = whole.text[part.start:part.end], []span{{match.start - part.start, match.end - part.start}}
	whole.offset, whole.column = whole.offset+int64(match.start), match.start-lineStart+1
	return whole
}

// printRows prints a row, as several if -U made it span lines.
func (r *runner) printRows(rest row) {
	for base := 0; ; rest.number++ {
		one := rest
		if n := lines.Index(rest.text, r.matcher.eol); n >= 0 && r.matcher.spansLines {
			one.text = rest.text[:n+1]
		}
		if blank := len(one.text) == 0 || one.text[0] == r.matcher.eol; !blank || !r.matcher.spansLines || !r.onlyMatching || len(one.matches) == 0 {
			r.printHead(&one)
			r.printText(&one, base)
		}
		size := len(one.text)
		rest.text, rest.offset, base = rest.text[size:], rest.offset+int64(size), base+size
		if len(rest.text) == 0 {
			return
		}
	}
}

func (r *runner) printHead(row *row) {
	separator := r.contextSeparator
	if row.selected {
		separator = r.matchSeparator
	}
	if r.showNames && !r.showHeading {
		r.printName(separator)
	}
	if r.showLines {
		r.printNumber(lineColor, row.number, separator)
	}
	if r.showColumns && row.column > 0 {
		r.printNumber(reset, int64(row.column), separator)
	}
	if r.offsets {
		r.printNumber(reset, row.offset, separator)
	}
}

func (r *runner) printNumber(color string, n int64, separator string) {
	if r.colored {
		r.paint(color, strconv.FormatInt(n, 10))
	} else {
		r.out.Buf = strconv.AppendInt(r.out.Buf, n, 10)
	}
	r.out.String(separator)
}

// printText prints a row's text, which starts at base in the offsets of its matches.
func (r *runner) printText(row *row, base int) {
	text := row.text
	if r.trim {
		text = bytes.TrimLeft(text, " \t\v\f\r")
		base += len(row.text) - len(text)
	}
	note, tooLong := "", r.maxColumns > 0 && len(text) > r.maxColumns
	if n := len(text) - 1; n >= 0 && text[n] == r.matcher.eol {
		text = text[:n]
	} else if r.regex.CRLF {
		note = "\r"
	}
	if tooLong {
		text, note = r.shorten(row, text, base)
	}
	done := 0
	for i := 0; r.colored && i < len(row.matches); i++ {
		if start, end := max(row.matches[i].start-base, 0), min(row.matches[i].end-base, len(text)); start < end {
			r.out.Bytes(text[done:start])
			r.paint(matchColor, string(text[start:end]))
			done = end
		}
	}
	text = text[done:]
	if note != "" {
		r.out.Bytes(text)
		text = []byte(note)
	}
	r.out.Line(text, r.matcher.eol)
}

// shorten applies -M, and returns what to print in place of the rest.
func (r *runner) shorten(row *row, text []byte, base int) (kept []byte, note string) {
	switch {
	case r.preview:
	case len(row.matches) > 0 && !r.onlyMatching:
		return nil, fmt.Sprintf("[Omitted long line with %d matches]", len(row.matches))
	case row.selected:
		return nil, "[Omitted long matching line]"
	default:
		return nil, "[Omitted long context line]"
	}
	end := 0
	for range r.maxColumns {
		_, size := utf8.DecodeRune(text[end:])
		end += size
	}
	if len(row.matches) == 0 {
		return text[:end], " [... omitted end of long line]"
	}
	more := 0
	for _, match := range row.matches {
		if match.start-base >= end {
			more++
		}
	}
	if more == 1 {
		return text[:end], " [... 1 more match]"
	}
	return text[:end], fmt.Sprintf(" [... %d more matches]", more)
}
