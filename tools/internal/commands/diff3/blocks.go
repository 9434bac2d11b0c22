package diff3

import (
	"slices"

	"github.com/leash/leash/internal/linediff"
)

// The files, in the order of the operands.
const (
	mine = iota
	older
	yours
	// allDiffer is a block's odd file if no two agree.
	allDiffer
)

// span is a range of a file's lines, counted from 0.
type span struct{ start, end int }

// block is a place where the files differ.
type block struct {
	spans [3]span
	// odd is the file that differs from the other two.
	odd int
}

// side walks through the differences between one file and the common one.
type side struct {
	file  int
	edits []linediff.Edit
	// shift is how far its lines are from the common file's, after the edits taken so far.
	shift   int
	touched bool
}

// takeUpTo takes the next edit if it touches the common file's lines before end, and moves end past it.
func (s *side) takeUpTo(end *int) bool {
	if len(s.edits) == 0 || s.edits[0].New > *end {
		return false
	}
	e := s.edits[0]
	s.edits, s.shift, s.touched = s.edits[1:], e.OldEnd-e.NewEnd, true
	*end = max(*end, e.NewEnd)
	return true
}

// compare lines two files up with the third, and joins the differences that overlap or touch.
func compare(files [3][]string, common int) (blocks []block) {
	numbered := number(files)
	a, b := side{file: mine}, side{file: older + yours - common}
	sides := [...]*side{&a, &b}
	for _, s := range sides {
		s.edits = linediff.Arrange(numbered[s.file], numbered[common], false)
	}
	for len(a.edits)+len(b.edits) > 0 {
		start := len(files[common])
		for _, s := range sides {
			if len(s.edits) > 0 {
				start = min(start, s.edits[0].New)
			}
		}
		var found block
		for _, s := range sides {
			found.spans[s.file].start, s.touched = start+s.shift, false
		}
		end := start
		for more := true; more; {
			more = a.takeUpTo(&end) || b.takeUpTo(&end)
		}
		found.spans[common], found.spans[a.file].end, found.spans[b.file].end = span{start, end}, end+a.shift, end+b.shift
		switch {
		case !b.touched:
			found.odd = a.file
		case !a.touched:
			found.odd = b.file
		case slices.Equal(found.lines(files, a.file), found.lines(files, b.file)):
			found.odd = common
		default:
			found.odd = allDiffer
		}
		blocks = append(blocks, found)
	}
	return blocks
}

func (b block) lines(files [3][]string, file int) []string {
	return files[file][b.spans[file].start:b.spans[file].end]
}

// number gives equal lines equal numbers.
func number(files [3][]string) (numbered [3][]int32) {
	classes := linediff.Classes{}
	for i, lines := range files {
		numbered[i] = classes.Of(lines)
	}
	return numbered
}
