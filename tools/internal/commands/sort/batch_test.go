package sort

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/leash/leash/tools/internal/cli"
)

func randomLines(r *rand.Rand, count int) []string {
	all := make([]string, count)
	for i := range all {
		all[i] = strings.Repeat("p", r.IntN(3)*7)
		for range r.IntN(10) {
			all[i] += string("\x00ab\xff"[r.IntN(4):][:1])
		}
	}
	return all
}

func sorted(s *sorter, input []string) []string {
	b := batch{sorter: s}
	for _, line := range input {
		b.add([]byte(line))
	}
	var out strings.Builder
	w := cli.NewWriter(&out, nil)
	b.drain(w)
	w.Flush()
	return strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
}

func TestRadixSortAgreesWithComparing(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{1, 2, smallRange, smallRange + 1, 5000} {
		input := randomLines(r, count)
		want := slices.Sorted(slices.Values(input))
		if !slices.Equal(sorted(&sorter{end: '\n'}, input), want) {
			t.Errorf("%d lines are out of order", count)
		}
		slices.Reverse(want)
		if !slices.Equal(sorted(&sorter{end: '\n', backwards: true}, input), want) {
			t.Errorf("%d lines are out of reverse order", count)
		}
	}
}

func TestEqualKeysKeepTheirOrder(t *testing.T) {
	const keyLength = 9
	input := randomLines(rand.New(rand.NewPCG(3, 4)), 5000)
	got := sorted(&sorter{end: '\n', separator: ':', stable: true, keys: []key{{endChar: keyLength}}}, input)
	slices.SortStableFunc(input, func(a, b string) int { return strings.Compare(a[:min(len(a), keyLength)], b[:min(len(b), keyLength)]) })
	if !slices.Equal(got, input) {
		t.Error("the order differs from a stable sort's")
	}
}

func BenchmarkSort(b *testing.B) {
	input := randomLines(rand.New(rand.NewPCG(5, 6)), 100000)
	for b.Loop() {
		sorted(&sorter{end: '\n'}, input)
	}
}
