package vfs

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// hostTree makes a folder of files. Content that starts with "-> " makes a link, and a name that ends in "/" a folder.
func hostTree(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		full := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(full), 0o755))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			needUnix(t)
			must(t, os.Symlink(target, full))
		} else if strings.HasSuffix(name, "/") {
			must(t, os.MkdirAll(full, 0o755))
		} else {
			must(t, os.WriteFile(full, []byte(content), 0o644))
		}
	}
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

type linkFs interface {
	afero.Fs
	afero.Symlinker
}

var osFs = &afero.OsFs{}

// describeTree lists every entry below dir with its mode and content.
func describeTree(t testing.TB, f linkFs, dir string) string {
	t.Helper()
	found := map[string]string{}
	var walk func(string)
	walk = func(relative string) {
		infos, err := afero.ReadDir(f, path.Join(dir, relative))
		must(t, err)
		for _, info := range infos {
			name := path.Join(relative, info.Name())
			content := ""
			switch {
			case info.IsDir():
				walk(name)
			case info.Mode()&fs.ModeSymlink != 0:
				content, err = f.ReadlinkIfPossible(path.Join(dir, name))
				info = fileInfo{info: Info{Mode: fs.ModeSymlink}} // a link's own permissions vary by system
			default:
				var data []byte
				data, err = afero.ReadFile(f, path.Join(dir, name))
				content = string(data)
			}
			must(t, err)
			if runtime.GOOS == "windows" {
				info = fileInfo{info: Info{Mode: info.Mode().Type()}}
			}
			found[name] = fmt.Sprintf("%s %v %q\n", name, info.Mode(), content)
		}
	}
	walk(".")
	return strings.Join(slices.Sorted(maps.Values(found)), "")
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
