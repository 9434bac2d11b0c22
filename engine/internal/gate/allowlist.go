package gate

import (
	"slices"
	"strings"
)

// Verdict reads allowed_binaries, where "!name" takes away and the last match decides. Both results are false if nothing matches.
func Verdict(list []string, name string) (allowed, takenAway bool) {
	for _, entry := range slices.Backward(list) {
		glob, negated := strings.CutPrefix(entry, "!")
		if Listed([]string{glob}, name) {
			return !negated, negated
		}
	}
	return false, false
}
