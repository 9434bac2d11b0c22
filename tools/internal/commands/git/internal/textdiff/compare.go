// Package textdiff compares texts by lines. Of the many right answers it gives the one that git does,
// so that hunks fall in the same places.
package textdiff

import (
	"strings"

	"github.com/leash/leash/internal/linediff"
	"github.com/leash/leash/internal/lines"
)

// Edit replaces a range of old lines by a range of new ones.
type Edit = linediff.Edit

// The algorithms besides the default, Myers's.
const (
	Minimal   = "minimal"
	Patience  = "patience"
	Histogram = "histogram"
)

// Options say how lines are compared.
type Options struct {
	Algorithm                                                    string
	IgnoreAllSpace, IgnoreSpaceChange, IgnoreEndSpace, IgnoreCRs bool
	NoIndentHeuristic                                            bool
}

// IgnoresSpace reports whether lines that differ may count as equal.
func (o Options) IgnoresSpace() bool {
	return o.IgnoreAllSpace || o.IgnoreSpaceChange || o.IgnoreEndSpace || o.IgnoreCRs
}

// Space is what git takes for white space.
const Space = " \t\r\n"

func isSpace(r rune) bool { return r == ' ' || r == '\t' || r == '\r' || r == '\n' }

// Split returns the lines of a text, with their newlines.
func Split(data []byte) []string {
	text, all := string(data), make([]string, 0, lines.Count(data, '\n')+1)
	for start := 0; start < len(data); {
		length := lines.Index(data[start:], '\n') + 1
		if length == 0 {
			length = len(data) - start
		}
		all, start = append(all, text[start:start+length]), start+length
	}
	return all
}

// Keys returns the lines in a form in which equal ones are the same.
func (o Options) Keys(text []string) []string {
	if !o.IgnoresSpace() {
		return text
	}
	keys := make([]string, len(text))
	for i, line := range text {
		switch {
		case o.IgnoreAllSpace:
			keys[i] = strings.Join(strings.FieldsFunc(line, isSpace), "")
		case o.IgnoreSpaceChange:
			keys[i] = strings.Join(strings.FieldsFunc("^"+line, isSpace), " ")
		case o.IgnoreEndSpace:
			keys[i] = strings.TrimRight(line, Space)
		default:
			keys[i] = strings.TrimSuffix(strings.TrimSuffix(line, "\r\n"), "\n")
		}
	}
	return keys
}

// side is one of the two texts, or a part of it.
type side struct {
	lines, keys []string
	changed     []bool
}

func (s side) part(from, to int) side {
	return side{s.lines[from:to], s.keys[from:to], s.changed[from:to]}
}

func (s side) markAll() {
	for i := range s.changed {
		s.changed[i] = true
	}
}

// Compare returns the edits that turn one text into another.
func Compare(before, after []string, o Options) []Edit {
	a := side{before, o.Keys(before), make([]bool, len(before))}
	b := side{after, o.Keys(after), make([]bool, len(after))}
	switch o.Algorithm {
	case Patience:
		patience(a, b)
	case Histogram:
		histogram(a, b)
	default:
		myers(a, b, o.Algorithm == Minimal)
	}
	slide(a, b, !o.NoIndentHeuristic)
	slide(b, a, !o.NoIndentHeuristic)
	return linediff.Edits(a.changed, b.changed)
}

// DropCommonTail shortens two texts by whole blocks that they both end with. git does so when it needs
// no context, which can move an edit.
func DropCommonTail(before, after []byte) (shortBefore, shortAfter []byte) {
	const block = 1024
	dropped := 0
	for dropped+block <= min(len(before), len(after)) &&
		string(before[len(before)-dropped-block:][:block]) == string(after[len(after)-dropped-block:][:block]) {
		dropped += block
	}
	lineEnd := lines.Index(before[len(before)-dropped:], '\n')
	if lineEnd < 0 {
		return before, after
	}
	dropped -= lineEnd + 1
	return before[:len(before)-dropped], after[:len(after)-dropped]
}
