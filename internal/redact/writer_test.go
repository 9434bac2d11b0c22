package redact

import (
	"slices"
	"strings"
	"testing"
)

func TestAStreamIsRedactedHoweverItIsCut(t *testing.T) {
	const text = "Bearer token, tokentoken, Bearer tok, token-long, aaaaa, ab, token-lo"
	const want = "[REDACTED], [REDACTED][REDACTED], Bearer tok, [REDACTED], [REDACTED]a, ab, [REDACTED]-lo"
	secrets := New([]string{"token", "Bearer token", "token-long", "aaaa", "ab"})
	for size := 1; size <= len(text); size++ {
		var out strings.Builder
		w := secrets.Writer(&out)
		for piece := range slices.Chunk([]byte(text), size) {
			if _, err := w.Write(piece); err != nil {
				t.Fatal(err)
			}
		}
		if !strings.HasSuffix(out.String(), "ab, ") {
			t.Errorf("in pieces of %d, %q came before the end", size, out.String())
		}
		if err := w.Close(); err != nil || out.String() != want {
			t.Errorf("in pieces of %d: %q, %v", size, out.String(), err)
		}
	}
}
