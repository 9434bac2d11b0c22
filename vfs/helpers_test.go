package vfs

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/leash/leash/internal/dev/randomfs"
	"github.com/spf13/afero"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// hostTree makes a folder of files, as [randomfs.Make] does.
func hostTree(t testing.TB, files map[string]string) string {
	t.Helper()
	for _, content := range files {
		if strings.HasPrefix(content, randomfs.LinkPrefix) {
			needUnix(t)
		}
	}
	dir := t.TempDir()
	must(t, randomfs.Make(dir, files))
	return dir
}

func needUnix(t testing.TB) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a host with Unix links and modes")
	}
}

var (
	testHidden    = []Globs{{".env", "*.key", ".git/config"}}
	testProtected = []Globs{{".git", ".github/workflows"}}
)

// overlayOf mounts a host folder at /work.
func overlayOf(t testing.TB, dir string) *FS {
	t.Helper()
	host, err := OpenHostDir(dir)
	must(t, err)
	t.Cleanup(func() { must(t, host.Close()) })
	f := New(1 << 20)
	must(t, f.Mount(Mount{Target: "/work", Source: host, Hidden: testHidden, Protected: testProtected}))
	return f
}

func write(t testing.TB, f afero.Fs, name, content string) {
	t.Helper()
	must(t, afero.WriteFile(f, name, []byte(content), 0o644))
}

func wantContent(t testing.TB, f afero.Fs, name, want string) {
	t.Helper()
	if got, err := afero.ReadFile(f, name); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

var osFs = randomfs.Host

func describeTree(t testing.TB, f randomfs.Files, dir string) string {
	t.Helper()
	tree, err := randomfs.Describe(f, dir)
	must(t, err)
	return tree
}

func wantChanges(t testing.TB, f *FS, want ...string) {
	t.Helper()
	changes, err := f.Changes(Selection{})
	must(t, err)
	if got := fmt.Sprint(changes); got != fmt.Sprint(want) {
		t.Errorf("the changes are %s, want %s", got, want)
	}
}

func apply(f *FS, options PlanOptions) (*Plan, error) {
	plan, err := f.Plan(options)
	if err == nil {
		err = plan.Apply()
	}
	return plan, err
}
