package linediff

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func longestCommon(a, b []int32) int {
	row := make([]int, len(b)+1)
	for _, x := range a {
		above := slices.Clone(row)
		for j, y := range b {
			row[j+1] = max(row[j], above[j+1])
			if x == y {
				row[j+1] = above[j] + 1
			}
		}
	}
	return row[len(b)]
}

func TestEditsAreCorrectAndShortest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	sequence := func() []int32 {
		s := make([]int32, random.IntN(30))
		for i := range s {
			s[i] = random.Int32N(5)
		}
		return s
	}
	for i := range 20000 {
		before, after, effort := sequence(), sequence(), i%3
		patched, deleted := slices.Clone(before), 0
		for _, e := range slices.Backward(Compare(before, after, effort)) {
			patched, deleted = slices.Replace(patched, e.Old, e.OldEnd, after[e.New:e.NewEnd]...), deleted+e.OldEnd-e.Old
		}
		if !slices.Equal(patched, after) || (effort == 0 && deleted != len(before)-longestCommon(before, after)) {
			t.Fatalf("%v to %v with effort %d gives %v after %d deletions", before, after, effort, patched, deleted)
		}
	}
}
