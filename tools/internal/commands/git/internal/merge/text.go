package merge

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
)

// Labels name the two sides in the markers of a conflict.
type Labels struct{ Ours, Theirs string }

type chunkKind uint8

const (
	shared chunkKind = iota
	changed
	conflict
)

// chunk is a run of the merged text. Only a conflict has their lines.
type chunk struct {
	kind         chunkKind
	ours, theirs []string
}

// side is one version of a text, with the edits that lead to it from the base and are still to be merged.
type side struct {
	lines []string
	edits []textdiff.Edit
	// shift is how many more lines than the base it has, up to the first of those edits.
	shift int
}

// absorb takes the edits that begin by a line of the base, and returns where the last one ends.
func (s *side) absorb(end int) (newEnd int, took bool) {
	for len(s.edits) > 0 && s.edits[0].Old <= end {
		e := s.edits[0]
		end, s.shift, s.edits, took = max(end, e.OldEnd), e.NewEnd-e.OldEnd, s.edits[1:], true
	}
	return end, took
}

func (s *side) nextEdit() int {
	if len(s.edits) == 0 {
		return math.MaxInt
	}
	return s.edits[0].Old
}

// Text merges two versions of a text that come from a base, and reports whether there was no conflict.
func Text(base, ours, theirs []byte, algorithm string, labels Labels) (merged []byte, clean bool) {
	options, old := textdiff.Options{Algorithm: algorithm, NoIndentHeuristic: true}, textdiff.Split(base)
	a, b := &side{lines: textdiff.Split(ours)}, &side{lines: textdiff.Split(theirs)}
	a.edits, b.edits = textdiff.Compare(old, a.lines, options), textdiff.Compare(old, b.lines, options)
	var chunks []chunk
	done := 0
	for len(a.edits)+len(b.edits) > 0 {
		start := min(a.nextEdit(), b.nextEdit())
		chunks = appendChunk(chunks, chunk{ours: old[done:start]})
		startA, startB, inA, inB := start+a.shift, start+b.shift, false, false
		for done = start; min(a.nextEdit(), b.nextEdit()) <= done; {
			var tookA, tookB bool
			done, tookA = a.absorb(done)
			done, tookB = b.absorb(done)
			inA, inB = inA || tookA, inB || tookB
		}
		own, other := a.lines[startA:done+a.shift], b.lines[startB:done+b.shift]
		switch {
		case !inB:
			chunks = append(chunks, chunk{kind: changed, ours: own})
		case !inA:
			chunks = append(chunks, chunk{kind: changed, ours: other})
		default:
			chunks = appendConflicts(chunks, own, other, options)
		}
	}
	return render(appendChunk(chunks, chunk{ours: old[done:]}), labels)
}

// appendConflicts adds two versions of a passage, of which only the lines that differ are in conflict.
func appendConflicts(chunks []chunk, ours, theirs []string, options textdiff.Options) []chunk {
	done := 0
	for _, e := range textdiff.Compare(ours, theirs, options) {
		chunks = appendChunk(chunks, chunk{ours: ours[done:e.Old]})
		chunks, done = appendChunk(chunks, chunk{conflict, ours[e.Old:e.OldEnd], theirs[e.New:e.NewEnd]}), e.OldEnd
	}
	return appendChunk(chunks, chunk{ours: ours[done:]})
}

// appendChunk joins shared lines, and conflicts that have only a few of those between them.
func appendChunk(chunks []chunk, c chunk) []chunk {
	const mostBetween = 3
	last := len(chunks) - 1
	switch {
	case last < 0 || chunks[last].kind != shared:
	case c.kind == shared:
		chunks[last].ours = slices.Concat(chunks[last].ours, c.ours)
		return chunks
	case c.kind == conflict && last > 0 && chunks[last-1].kind == conflict && len(chunks[last].ours) <= mostBetween:
		first, between := chunks[last-1], chunks[last].ours
		c.ours, c.theirs = slices.Concat(first.ours, between, c.ours), slices.Concat(first.theirs, between, c.theirs)
		chunks = chunks[:last-1]
	}
	return append(chunks, c)
}

func render(chunks []chunk, labels Labels) (text []byte, clean bool) {
	clean = true
	for _, c := range chunks {
		ours, theirs := strings.Join(c.ours, ""), strings.Join(c.theirs, "")
		if c.kind != conflict {
			text = append(text, ours...)
			continue
		}
		end := "\n"
		if bytes.HasSuffix(text, []byte("\r\n")) || (len(text) == 0 && strings.Contains(ours, "\r\n")) {
			end = "\r\n"
		}
		for _, part := range [...]string{"<<<<<<< " + labels.Ours, ours, "=======", theirs, ">>>>>>> " + labels.Theirs} {
			if text = append(text, part...); part != "" && !strings.HasSuffix(part, "\n") {
				text = append(text, end...)
			}
		}
		clean = false
	}
	return text, clean
}
