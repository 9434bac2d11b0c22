package search

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/leash/leash/internal/regex"
)

// trickle returns a few bytes at a time, so that context straddles blocks.
type trickle struct {
	io.Reader
	size int
}

func (t trickle) Read(p []byte) (int, error) { return t.Reader.Read(p[:t.size]) }

// expected works out by brute force what a search of the lines should emit.
func expected(s *Searcher, all []string) (want []string) {
	var chosen []int
	for i, line := range all {
		if strings.Contains(line, "x") != s.Invert && int64(len(chosen)) != s.Limit {
			chosen = append(chosen, i)
		}
	}
	offset, previous := 0, -2
	for i, line := range all {
		if slices.ContainsFunc(chosen, func(c int) bool { return c-s.Before <= i && i <= c+s.After }) {
			want = append(want, fmt.Sprint(i+1, offset, slices.Contains(chosen, i), previous == i-1, line))
			previous = i
		}
		offset += len(line) + 1
	}
	return want
}

func TestContextAcrossBlocks(t *testing.T) {
	re, err := regex.Compile("x", regex.Options{Lines: true})
	if err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		var all, got []string
		for range rng.IntN(30) {
			all = append(all, []string{"", "a", "bb", "ccc", "dddd", "axb"}[rng.IntN(6)])
		}
		all = append(all, "end")
		s := &Searcher{
			Find: re.FindLine, Delimiter: '\n', Numbered: true, Invert: rng.IntN(4) == 0,
			Before: rng.IntN(5), After: rng.IntN(3), Limit: int64(rng.IntN(6) - 1),
			Emit: func(l *Line) bool {
				got = append(got, fmt.Sprint(l.Number, l.Offset, l.Selected, l.Adjacent, string(l.Text())))
				return true
			},
		}
		text := strings.Join(all, "\n") + "\n"[:rng.IntN(2)]
		if _, err := s.Search(trickle{strings.NewReader(text), 1 + rng.IntN(20)}); err != nil {
			t.Fatal(err)
		}
		if want := expected(s, all); !slices.Equal(got, want) {
			t.Fatalf("%q, -B%d -A%d -m%d:\ngot  %q\nwant %q", text, s.Before, s.After, s.Limit, got, want)
		}
	}
}
