package linerange

import (
	"slices"

	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
)

func touches(e textdiff.Edit, r Range) bool { return e.NewEnd > r.Start && e.New < r.End }

// Carry takes ranges back across the edits that made their text. One that an edit touches gains all that the edit replaced.
func Carry(ranges []Range, edits []textdiff.Edit) (older []Range, touching []textdiff.Edit) {
	for _, r := range ranges {
		shift := 0
		for _, e := range edits {
			if e.New >= r.End {
				break
			}
			if touches(e, r) {
				older = append(older, Range{r.Start + shift, max(e.New, r.Start) + shift}, Range{e.Old, e.OldEnd})
				touching, r.Start = append(touching, e), min(e.NewEnd, r.End)
			}
			shift = e.OldEnd - e.NewEnd
		}
		older = append(older, Range{r.Start + shift, r.End + shift})
	}
	return Joined(older), slices.Compact(touching)
}

// Hunk returns a range with the edits that touch it, if any does.
func Hunk(r Range, edits []textdiff.Edit) (h textdiff.Hunk, touched bool) {
	for _, e := range edits {
		if touches(e, r) {
			e.New, e.NewEnd = max(e.New, r.Start), min(e.NewEnd, r.End)
			h.Edits = append(h.Edits, e)
		}
	}
	if len(h.Edits) == 0 {
		return h, false
	}
	first, last := h.Edits[0], h.Edits[len(h.Edits)-1]
	h.Edit = textdiff.Edit{Old: first.Old - (first.New - r.Start), OldEnd: last.OldEnd + r.End - last.NewEnd, New: r.Start, NewEnd: r.End}
	return h, true
}
