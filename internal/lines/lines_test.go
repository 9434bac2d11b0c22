package lines

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
)

func TestSearchesAgreeWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		p := make([]byte, random.IntN(100))
		for i := range p {
			p[i] = "\x00\x01\n\x0b\x80\x8a\xffabcdefghijklmnop"[random.IntN(23)]
		}
		for _, b := range []byte{0, '\n', 0xff} {
			got := [3]int{Index(p, b), LastIndex(p, b), Count(p, b)}
			want := [3]int{bytes.IndexByte(p, b), bytes.LastIndexByte(p, b), bytes.Count(p, []byte{b})}
			if got != want {
				t.Fatalf("%q in %q: got %v, want %v", b, p, got, want)
			}
		}
	}
}

func TestReaderKeepsEveryByte(t *testing.T) {
	text := "a\n\n" + strings.Repeat("x", 3*blockSize) + "\nlast"
	byLine := NewReader(iotest.HalfReader(strings.NewReader(text)), '\n')
	var got []string
	for line, ok := byLine.Next(); ok; line, ok = byLine.Next() {
		got = append(got, string(line))
	}
	if strings.Join(got, "\n") != text || !byLine.Unterminated {
		t.Errorf("Next gave %d lines, unterminated %v", len(got), byLine.Unterminated)
	}
	byBlock, joined := NewReader(strings.NewReader(text), '\n'), ""
	for block, ok := byBlock.Block(); ok; block, ok = byBlock.Block() {
		if byBlock.Unterminated == bytes.HasSuffix(block, []byte("\n")) {
			t.Errorf("a block of %d bytes is wrongly marked", len(block))
		}
		joined += string(block)
	}
	if joined != text {
		t.Error("the blocks do not add up to the input")
	}
}
