package hostpath

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAnotherSpellingOfAFolderIsThatFolder(t *testing.T) {
	base := Canonical(t.TempDir())
	dir, respelt, other := filepath.Join(base, "Proj"), filepath.Join(base, "alias", "Proj"), filepath.Join(base, "Proj2")
	for _, name := range []string{dir, other} {
		if err := os.Mkdir(name, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	// Where the disk minds case, a link on the way gives the folder a second spelling.
	if _, err := os.Stat(filepath.Join(base, "proj")); err == nil {
		respelt = filepath.Join(base, "proj")
	} else if err := os.Symlink(".", filepath.Join(base, "alias")); err != nil {
		t.Fatal(err)
	}
	relative, inside := Within(dir, filepath.Join(respelt, "logs", "audit.log"))
	if !inside || relative != "logs/audit.log" || !Same(dir, respelt) {
		t.Errorf("got %q, %v", relative, inside)
	}
	if _, inside := Within(dir, filepath.Join(other, "file")); inside || Same(dir, other) {
		t.Error("another folder is taken for this one")
	}
}
