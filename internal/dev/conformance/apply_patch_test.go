package conformance

import (
	"strings"
	"testing"
)

// Debian has no apply_patch, so these answers are not recorded.

func TestApplyPatch(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, before, patch, after string }{
		{"context", `a\nb\nc\n`, "@@\n a\n-b\n+B\n c", "a\nB\nc\n"},
		{"anchors", `f:\n x\ng:\n x\n y\n`, "@@ g:\n- x\n+ z\n@@ g:\n- y", "f:\n x\ng:\n z\n"},
		{"a repeated anchor", `f:\n x\n`, "@@ f:\n f:\n- x", "f:\n"},
		{"line numbers", `a\nb\n`, "@@ -2,1 +2,1 @@\n-b\n+c", "a\nc\n"},
		{"the end", `x\ny\nx\n`, "-x\n+z\n*** End of File", "x\ny\nz\n"},
		{"only additions", `a\nb`, "@@ a\n+1\n@@\n+2", "a\n1\nb\n2\n"},
		{"CRLF and a mark", `\xef\xbb\xbfa\r\nb\r\nc`, "-a\n+A\n+\n b", "\ufeffA\r\n\r\nb\r\nc"},
		{"an empty line as context", `a\n\nb\n`, " a\n\n-b\n", "a\n\n"},
		{"loose context keeps its bytes", `\ta – b \nc\n`, "   a - b\n-c", "\ta – b \n"},
		{"an exact match comes first", ` a\na\n`, "-a\n+b", " a\nb\n"},
	} {
		got, stderr := runLeash(t, "cd /tmp; printf '"+c.before+"' > f; apply_patch > /dev/null <<'E'\n*** Begin Patch\n*** Update File: f\n"+c.patch+"\n*** End Patch\nE\ncat f")
		if got.Stdout != c.after || stderr != "" {
			t.Errorf("%s: got %q, want %q; stderr %q", c.name, got.Stdout, c.after, stderr)
		}
	}
}

func TestApplyPatchChangesAllFilesOrNone(t *testing.T) {
	t.Parallel()
	const sections = "*** Add File: d/e/new\n+n\n*** Update File: link\n-a\n+b\n*** Update File: run\n*** Move to: bin/run\n-r\n+R\n*** Delete File: Makefile\n"
	const setUp = "echo a > a; ln -s a link; echo r > run; chmod 750 run; changes list > /tmp/before\n"
	patch := func(sections string) string {
		return setUp + "apply_patch '*** Begin Patch\n" + sections + "*** End Patch'\n"
	}
	got, stderr := runLeash(t, patch(sections)+"cat d/e/new a bin/run; stat -c %a bin/run; changes list")
	want := "Success. Updated the following files:\nA d/e/new\nM link\nM bin/run\nD Makefile\nn\nb\nR\n750\n" +
		"D /work/Makefile\nA /work/a\nA /work/bin/run\nA /work/d/e/new\nA /work/link\n"
	if got.Stdout != want {
		t.Errorf("got %q, want %q; stderr %q", got.Stdout, want, stderr)
	}
	for last, cause := range map[string]string{
		"*** Update File: a\n-nowhere\n": "failed to find these lines",
		"*** Update File: gone\n+x\n":    "gone: No such file",
		"*** Delete File: d\n":           "Is a directory",
		"*** Add File: /usr/x\n+x\n":     "Read-only file system",
		"*** Add File: x\nno plus\n":     "line 13: expected",
		"*** Update File: a\n":           "is empty",
	} {
		got, stderr := runLeash(t, patch(sections+last)+"echo $?; cat a run; changes list | diff - /tmp/before")
		if got.Stdout != "1\na\nr\n" || !strings.Contains(stderr, cause) {
			t.Errorf("%q: got %q and %q", last, got.Stdout, stderr)
		}
	}
}
