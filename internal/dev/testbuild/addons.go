package testbuild

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/leash/leash/internal/addon"
)

// AddOn returns a built add-on from the folder that LEASH_TEST_ADDONS names. Without that variable it skips the test.
func AddOn(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("LEASH_TEST_ADDONS")
	if dir == "" {
		t.Skip("needs the add-ons: run make test-addons")
	}
	file := filepath.Join(dir, name+".zip")
	if _, err := os.Stat(file); err != nil {
		t.Fatal(err)
	}
	return file
}

// exitSeven is a WASI command that exits with status 7.
const exitSeven = "\x00asm\x01\x00\x00\x00" +
	"\x01\x08\x02\x60\x01\x7f\x00\x60\x00\x00" + // the types (i32) and ()
	"\x02\x24\x01\x16wasi_snapshot_preview1\x09proc_exit\x00\x00" +
	"\x03\x02\x01\x01" + "\x07\x0a\x01\x06_start\x00\x01" + "\x0a\x08\x01\x06\x00\x41\x07\x10\x00\x0b"

// SmallAddOn writes the add-on "small", with the command seven and the file /usr/share/small/a/note, and returns its path.
// edit, if set, changes its manifest first.
func SmallAddOn(t testing.TB, edit func(*addon.Manifest)) string {
	hash := func(data string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(data))) }
	library := zipOf(t, "usr/share/small/a/note", "hello\n")
	manifest := addon.Manifest{
		Format: addon.Format, Name: "small", Version: "1.0", Description: "exits with 7",
		Modules: []addon.Module{{File: "seven.wasm", SHA256: hash(exitSeven), Commands: []addon.Command{{Name: "seven"}}}},
		Library: &addon.Library{SHA256: hash(library), Mounts: []string{"/usr/share/small"}},
	}
	if edit != nil {
		edit(&manifest)
	}
	text, err := json.Marshal(manifest)
	file := filepath.Join(t.TempDir(), "small.zip")
	content := zipOf(t, addon.ManifestFile, string(text), "seven.wasm", exitSeven, addon.LibraryFile, library)
	err = errors.Join(err, os.WriteFile(file, []byte(content), 0o644))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func zipOf(t testing.TB, namesAndContents ...string) string {
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for file := range slices.Chunk(namesAndContents, 2) {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: file[0]})
		if err == nil {
			_, err = io.WriteString(w, file[1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
