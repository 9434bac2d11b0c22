package vfs

import (
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/unicode/norm"
)

// foldingFolder finds a name in any case and Unicode form, and keeps the spelling that it was made with, as macOS does.
type foldingFolder struct{ hostFolder }

func (f foldingFolder) stored(name string) string {
	found := "."
	for part := range strings.SplitSeq(name, "/") {
		entries, _ := os.ReadDir(path.Join(f.Name(), found))
		for _, e := range entries {
			if strings.EqualFold(norm.NFC.String(e.Name()), norm.NFC.String(part)) {
				part = e.Name()
			}
		}
		found = path.Join(found, part)
	}
	return found
}

func (f foldingFolder) Lstat(name string) (fs.FileInfo, error) {
	return f.hostFolder.Lstat(f.stored(name))
}
func (f foldingFolder) Remove(name string) error { return f.hostFolder.Remove(f.stored(name)) }

func (f foldingFolder) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return f.hostFolder.OpenFile(f.stored(name), flag, perm)
}

func (f foldingFolder) OpenFolder(name string) (hostFolder, error) {
	folder, err := f.hostFolder.OpenFolder(f.stored(name))
	return foldingFolder{folder}, err
}

func (f foldingFolder) Mkdir(name string, perm fs.FileMode) error {
	return f.hostFolder.Mkdir(f.stored(name), perm)
}

func (f foldingFolder) Link(existing, name string) error {
	return f.hostFolder.Link(f.stored(existing), f.stored(name))
}

func (f foldingFolder) Rename(oldName, newName string) error {
	return f.hostFolder.Rename(f.stored(oldName), f.stored(newName))
}

func (f foldingFolder) Chtimes(name string, accessed, modified time.Time) error {
	return f.hostFolder.Chtimes(f.stored(name), accessed, modified)
}

func foldingOverlay(t *testing.T, files map[string]string) (f *FS, dir string) {
	if runtime.GOOS != "linux" {
		t.Skip("the double needs a disk that minds case and form")
	}
	dir = hostTree(t, files)
	root, err := os.OpenRoot(dir)
	must(t, err)
	host := newHostDir(foldingFolder{osFolder{root}})
	t.Cleanup(func() { must(t, host.Close()) })
	f = New(1 << 20)
	must(t, f.Mount(Mount{Target: "/work", Source: host, Hidden: testHidden}))
	return f, dir
}

func wantNames(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	if !slices.EqualFunc(entries, want, func(e fs.DirEntry, name string) bool { return e.Name() == name }) {
		t.Errorf("the host has %q, want %q", entries, want)
	}
}

func TestARenameThatChangesOnlyCaseIsApplied(t *testing.T) {
	f, dir := foldingOverlay(t, map[string]string{"readme": "text", "src/main": "code"})
	must(t, f.Rename("/work/readme", "/work/README"))
	must(t, f.Rename("/work/src", "/work/Src"))
	_, err := apply(f, PlanOptions{})
	must(t, err)
	wantNames(t, dir, "README", "Src")
	wantContent(t, osFs, dir+"/README", "text")
	wantContent(t, osFs, dir+"/Src/main", "code")
	wantChanges(t, f)
}

func TestANameOpensInEitherUnicodeForm(t *testing.T) {
	const composed, decomposed = "caf\u00e9", "cafe\u0301"
	f, dir := foldingOverlay(t, map[string]string{"plain": "x", decomposed + "/" + decomposed: "old", decomposed + ".key": secret})
	wantContent(t, f, "/work/"+composed+"/"+composed, "old")
	_, err := f.Open("/work/" + composed + ".key")
	wantError(t, err, fs.ErrNotExist)
	write(t, f, "/work/"+composed+"/"+composed, "new")
	_, err = apply(f, PlanOptions{})
	must(t, err)
	wantNames(t, dir+"/"+decomposed, decomposed)
	wantContent(t, osFs, dir+"/"+decomposed+"/"+decomposed, "new")
}
