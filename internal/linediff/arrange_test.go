package linediff

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestArrangedEditsAreCorrect(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	random := func() []int32 {
		ids, kinds := make([]int32, rng.IntN(60)), 1+rng.Int32N(30)
		for i := range ids {
			ids[i] = rng.Int32N(1 + rng.Int32N(kinds))
		}
		return ids
	}
	for range 2000 {
		a, b := random(), random()
		for i, edits := range [][]Edit{Arrange(a, b, true), Arrange(a, b, false)} {
			got, kept := slices.Clone(a), len(a)
			for _, e := range slices.Backward(edits) {
				got, kept = slices.Replace(got, e.Old, e.OldEnd, b[e.New:e.NewEnd]...), kept-(e.OldEnd-e.Old)
			}
			if minimal := i == 0; !slices.Equal(got, b) || (minimal && kept != longestCommon(a, b)) {
				t.Fatalf("way %d from %v to %v: %v", i, a, b, edits)
			}
		}
	}
}

func TestAnAmbiguousChangeSlidesDown(t *testing.T) {
	got := Lines(strings.Fields("x f } y"), strings.Fields("X f } g } Y"), 0)
	if want := []Edit{{0, 1, 0, 1}, {3, 4, 3, 6}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
