package patch

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/gitpatch"
)

const edit = "diff --git a/x b/x\nindex 1111111..2222222 100644\n--- a/x\n+++ b/x\n@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n"

// FuzzRead checks that no text breaks the reader, and that the reverse of a hunk that fills a file undoes it.
func FuzzRead(f *testing.F) {
	f.Add(edit, false)
	f.Add(strings.ReplaceAll(edit, "\n", "\r\n"), true)
	f.Add("--- /dev/null\n+++ n 2026-01-01 00:00:00 +0000\n@@ -0,0 +1 @@\n+x\n\\ No newline at end of file\n", false)
	f.Add("diff --git \"a/\\303\" b/y\nold mode 100644\nnew mode 100755\nrename from \"\\303\"\nrename to y\n", false)
	f.Add(fmt.Sprintf("diff --git a/x b/x\nindex %s..%s\n%s", gitobject.EmptyBlob, gitobject.Sum(gitobject.KindBlob, []byte{0}),
		gitpatch.AppendBinary(nil, nil, []byte{0})), false)
	f.Fuzz(func(t *testing.T, text string, recount bool) {
		const maxSize = 1 << 20
		files, _ := Read(text, Syntax{Strip: GuessStrip, Recount: recount})
		for _, file := range files {
			if file.Path() == "" {
				t.Fatal("a patch names no file")
			}
			data, err := file.ApplyBinary(nil, maxSize)
			if id := gitobject.Sum(gitobject.KindBlob, data); err == nil && len(data) > 0 && !strings.EqualFold(id.String(), file.NewID) {
				t.Fatalf("a binary patch gave %s, and not %s", id, file.NewID)
			}
			if len(file.Hunks) > 0 {
				checkRoundTrip(t, file)
			}
		}
	})
}

func checkRoundTrip(t *testing.T, file *File) {
	before := Old(file.Hunks[0].Lines)
	text := &Text{lines: slices.Clone(before)}
	for range 2 {
		text.patched = make([]bool, len(text.lines))
		if _, applied := text.Apply(file.Hunks[0], Matching{MinContext: 1}); !applied {
			t.Fatalf("a hunk does not apply to %q, which it expects", text.lines)
		}
		file.Reverse()
	}
	if !slices.Equal(text.lines, before) {
		t.Fatalf("a hunk and its reverse turned %q into %q", before, text.lines)
	}
}
