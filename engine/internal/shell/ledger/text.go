package ledger

import "strings"

// pieceBytes is the size past which a text starts a new piece.
const pieceBytes = 1 << 20

// Text builds a string within the budget. A long one is kept in pieces until it is
// finished, since a growing buffer leaves as much garbage as it holds.
type Text struct {
	ledger *Ledger
	pieces []string
	last   strings.Builder
}

// NewText returns an empty text, which is charged as scratch memory.
func (l *Ledger) NewText() Text { return Text{ledger: l} }

// Add appends to the text.
func (t *Text) Add(more string) {
	t.ledger.Hold(len(more))
	if t.last.Len()+len(more) > pieceBytes {
		t.pieces = append(t.pieces, t.last.String(), more)
		t.last.Reset()
		return
	}
	t.last.Grow(len(more)) // doubles, and so leaves less garbage than appending
	t.last.WriteString(more)
}

// IsEmpty reports whether nothing has been added.
func (t *Text) IsEmpty() bool { return len(t.pieces) == 0 && t.last.Len() == 0 }

// String returns the whole text.
func (t *Text) String() string {
	if len(t.pieces) == 0 {
		return t.last.String()
	}
	return strings.Join(append(t.pieces, t.last.String()), "")
}
