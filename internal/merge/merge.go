// Package merge joins two edits of one text, line by line, as `git merge-file` does.
package merge

import (
	"slices"
	"strings"

	"github.com/leash/leash/internal/linediff"
)

const (
	// effort bounds the time spent on large texts that have little in common.
	effort = 1024
	// Conflicts that at most this many lines keep apart are easier to read as one.
	shortestGap = 3

	oursMarker, divider, theirsMarker = "<<<<<<< ", "=======", ">>>>>>> "
)

// Labels name the two sides in conflict markers.
type Labels struct{ Ours, Theirs string }

// piece is a run of the result. It is a conflict if its sides differ.
type piece struct {
	ours, theirs []string
	// edited is set for lines that one side alone has changed.
	edited bool
}

func agreed(lines []string) piece { return piece{ours: lines, theirs: lines} }

func (p piece) conflicts() bool { return !slices.Equal(p.ours, p.theirs) }

// Text merges what ours and theirs have made of base, and counts the conflicts that it has marked.
func Text(base, ours, theirs string, labels Labels) (merged string, conflicts int) {
	bounded := func(before, after []string) []linediff.Edit { return linediff.Lines(before, after, effort) }
	return Comparer(bounded).Text(base, ours, theirs, labels)
}

// Comparer finds the edits between two lists of lines.
type Comparer func(before, after []string) []linediff.Edit

// Text is [Text] with the edits that compare finds.
func (compare Comparer) Text(base, ours, theirs string, labels Labels) (merged string, conflicts int) {
	lines := func(text string) []string { return slices.Collect(strings.Lines(text)) }
	newline := "\n"
	if usesCRLF(ours) && usesCRLF(theirs) {
		newline = "\r\n"
	}
	var out strings.Builder
	writeSide := func(side []string, marker string) {
		text := strings.Join(side, "")
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += newline
		}
		out.WriteString(text + marker + newline)
	}
	for _, p := range joinNearConflicts(compare.pieces(lines(base), lines(ours), lines(theirs))) {
		if !p.conflicts() {
			out.WriteString(strings.Join(p.ours, ""))
			continue
		}
		conflicts++
		writeSide(nil, oursMarker+labels.Ours)
		writeSide(p.ours, divider)
		writeSide(p.theirs, theirsMarker+labels.Theirs)
	}
	return out.String(), conflicts
}

func usesCRLF(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	return strings.HasSuffix(first, "\r")
}

// HasMarkers reports whether a line of the text opens or closes a conflict with these labels.
func HasMarkers(text string, labels Labels) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if line == oursMarker+labels.Ours || line == theirsMarker+labels.Theirs {
			return true
		}
	}
	return false
}

// side walks through one side's edits of the base.
type side struct {
	lines []string
	edits []linediff.Edit
	// shift is how far the edits taken so far have moved the base's lines.
	shift int
}

// takeUpTo takes the next edit if it touches the base's lines before end, and returns the new end.
func (s *side) takeUpTo(end int) (newEnd int, taken bool) {
	if len(s.edits) == 0 || s.edits[0].Old > end {
		return end, false
	}
	e := s.edits[0]
	s.edits, s.shift = s.edits[1:], e.NewEnd-e.OldEnd
	return max(end, e.OldEnd), true
}

// pieces cuts the texts into stretches that neither side changed, that one did, and that both did.
func (compare Comparer) pieces(base, ours, theirs []string) []piece {
	a := side{lines: ours, edits: compare(base, ours)}
	b := side{lines: theirs, edits: compare(base, theirs)}
	var all []piece
	done := 0
	for len(a.edits)+len(b.edits) > 0 {
		start := len(base)
		for _, s := range [...]*side{&a, &b} {
			if len(s.edits) > 0 {
				start = min(start, s.edits[0].Old)
			}
		}
		aStart, bStart, end := start+a.shift, start+b.shift, start
		var inOurs, inTheirs bool
		for more := true; more; {
			var fromOurs, fromTheirs bool
			end, fromOurs = a.takeUpTo(end)
			end, fromTheirs = b.takeUpTo(end)
			inOurs, inTheirs, more = inOurs || fromOurs, inTheirs || fromTheirs, fromOurs || fromTheirs
		}
		own, other := ours[aStart:end+a.shift], theirs[bStart:end+b.shift]
		all, done = append(all, agreed(base[done:start])), end
		switch {
		case inOurs && inTheirs:
			all = append(all, compare.narrowed(own, other)...)
		case inOurs:
			all = append(all, piece{own, own, true})
		default:
			all = append(all, piece{other, other, true})
		}
	}
	return append(all, agreed(base[done:]))
}

// narrowed takes out of a conflict the lines on which its sides agree.
func (compare Comparer) narrowed(ours, theirs []string) []piece {
	var all []piece
	done := 0
	for _, e := range compare(ours, theirs) {
		all = append(all, agreed(ours[done:e.Old]), piece{ours: ours[e.Old:e.OldEnd], theirs: theirs[e.New:e.NewEnd]})
		done = e.OldEnd
	}
	return append(all, agreed(ours[done:]))
}

func joinNearConflicts(all []piece) []piece {
	var joined []piece
	open, gap := -1, 0 // the conflict that may still grow, and the lines since
	for _, p := range all {
		switch {
		case p.edited:
			open = -1
		case !p.conflicts():
			gap += len(p.ours)
		case open >= 0 && gap <= shortestGap:
			grown := &joined[open]
			for _, next := range append(joined[open+1:], p) {
				grown.ours, grown.theirs = append(grown.ours, next.ours...), append(grown.theirs, next.theirs...)
			}
			joined, gap = joined[:open+1], 0
			continue
		default:
			p.ours, p.theirs = slices.Clone(p.ours), slices.Clone(p.theirs)
			open, gap = len(joined), 0
		}
		joined = append(joined, p)
	}
	return joined
}
