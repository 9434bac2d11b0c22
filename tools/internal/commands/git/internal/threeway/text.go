package threeway

import (
	"github.com/leash/leash/internal/merge"
	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
)

// Labels name the two sides in the markers of a conflict.
type Labels = merge.Labels

// Text merges two versions of a text by one of git's algorithms, and reports whether there was no conflict.
func Text(base, ours, theirs []byte, algorithm string, labels Labels) (merged []byte, clean bool) {
	compare := func(before, after []string) []textdiff.Edit {
		return textdiff.Compare(before, after, textdiff.Options{Algorithm: algorithm, NoIndentHeuristic: true})
	}
	text, conflicts := merge.Comparer(compare).Text(string(base), string(ours), string(theirs), labels)
	return []byte(text), conflicts == 0
}
