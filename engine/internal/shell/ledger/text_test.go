package ledger

import (
	"strings"
	"testing"
)

func TestTextKeepsItsPiecesInOrder(t *testing.T) {
	const plenty = 1 << 30
	ledger := Ledger{reserved: plenty}
	text, want := ledger.NewText(), ""
	for i, size := range []int{0, pieceBytes + 1, 1, pieceBytes - 1, 1, 0, 7, 2 * pieceBytes, 3} {
		more := strings.Repeat(string(rune('a'+i)), size)
		text.Add(more)
		want += more
		if text.String() != want || text.IsEmpty() != (want == "") || ledger.Mark() != len(want) {
			t.Fatalf("after step %d it has %d bytes and holds %d, want %d", i, len(text.String()), ledger.Mark(), len(want))
		}
	}
}
