package vfs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/leash/leash/internal/errno"
	"github.com/spf13/afero"
)

var startingTree = map[string]string{
	"a/a": "one\n", "a/b/c": "two\nlines\n", "a/b/d/": "", "b": "three", "c/a": "\x00binary", "c/c": "-> a", "d": "-> a",
}

// system is the overlay or a real folder, behind the same calls.
type system struct {
	linkFs
	root          string
	link, rename  func(string, string) error
	unlink, rmdir func(string) error
	open          []afero.File
}

func realSystem(dir string) *system {
	return &system{linkFs: osFs, root: dir, link: os.Link, rename: syscall.Rename, unlink: syscall.Unlink, rmdir: syscall.Rmdir}
}

func overlaySystem(f *FS) *system {
	return &system{linkFs: f, root: "/work", link: f.Link, rename: f.Rename, unlink: f.Unlink, rmdir: f.Rmdir}
}

// step does one operation chosen by r, and describes it and its outcome.
func (s *system) step(r *rand.Rand) string {
	relative := func() string {
		parts := make([]string, 1+r.IntN(5)/2)
		for i := range parts {
			parts[i] = string(rune('a' + r.IntN(4)))
		}
		return strings.Join(parts, "/")
	}
	first, second, number := relative(), relative(), r.IntN(1<<20)
	if number%16 == 0 {
		first += "/"
	}
	name, other, operation := s.root+"/"+first, s.root+"/"+second, r.IntN(16)
	var err error
	detail := ""
	switch operation {
	case 0, 1, 2:
		flags := []int{os.O_RDONLY, os.O_RDWR, os.O_WRONLY | os.O_CREATE | os.O_TRUNC, os.O_RDWR | os.O_CREATE | os.O_APPEND, os.O_RDWR | os.O_CREATE | os.O_EXCL}
		var file afero.File
		if file, err = s.OpenFile(strings.TrimSuffix(name, "/"), flags[number%len(flags)], 0o644); err == nil {
			s.open = append(s.open, file)
		}
	case 3:
		err = s.Mkdir(name, 0o755)
	case 4:
		err = s.unlink(name)
	case 5:
		err = s.rmdir(name)
	case 6, 7:
		err = s.rename(name, other)
	case 8:
		err = s.link(name, other)
	case 9:
		err = s.SymlinkIfPossible(second, name)
	case 10:
		err = s.Chmod(name, []fs.FileMode{0o700, 0o755}[number%2])
	case 11:
		var info fs.FileInfo
		if info, err = s.Stat(name); err == nil && !info.IsDir() {
			detail = fmt.Sprint(info.Mode(), info.Size())
		}
	default:
		detail, err = s.useFile(operation, number)
	}
	if err != nil {
		detail += errno.Text(err)
	}
	return fmt.Sprintf("operation %d on %s, %s: %s", operation, first, second, detail)
}

func (s *system) useFile(operation, number int) (string, error) {
	if len(s.open) == 0 {
		return "", nil
	}
	file := s.open[number%len(s.open)]
	if info, err := file.Stat(); err != nil || info.IsDir() {
		return "", err
	}
	switch operation {
	case 12:
		_, err := fmt.Fprintf(file, "line %d\n", number)
		return "", err
	case 13:
		data, err := io.ReadAll(file)
		return string(data), err
	case 14:
		_, err := file.Seek(int64(number%24), io.SeekStart)
		return "", err
	}
	return fmt.Sprint(file.Truncate(int64(number%16)) == nil), nil
}

func (s *system) closeAll(t *testing.T) {
	for _, file := range s.open {
		must(t, file.Close())
	}
	s.open = nil
}

// TestRandomOperationsMatchARealFolder also checks, on the same edits, saving,
// cloning, the quota, the diff, revert and apply.
func TestRandomOperationsMatchARealFolder(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	for seed := range uint64(150) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			host, mirror := hostTree(t, startingTree), hostTree(t, startingTree)
			f, original := overlayOf(t, host), describeTree(t, osFs, host)
			got, want := overlaySystem(f), realSystem(mirror)
			forGot, forWant := rand.New(rand.NewPCG(seed, 1)), rand.New(rand.NewPCG(seed, 1))
			for i := range 20 + int(seed) {
				if g, w := got.step(forGot), want.step(forWant); g != w {
					t.Fatalf("step %d\n got %s\nwant %s", i, g, w)
				}
				if i%7 == 0 {
					f.Refresh()
				}
				if i%40 == 39 {
					got.closeAll(t)
					want.closeAll(t)
					reload(t, f)
				}
			}
			got.closeAll(t)
			want.closeAll(t)
			edited := describeTree(t, osFs, mirror)
			sameTree(t, "the overlay", describeTree(t, f, "/work"), edited)
			sameTree(t, "the host before apply", describeTree(t, osFs, host), original)
			if clone := f.Clone(); clone.used != f.used {
				t.Errorf("%d bytes are charged, and a recount gives %d", f.used, clone.used)
			}
			checkRevert(t, f.Clone(), original)
			if seed%5 == 0 {
				checkDiff(t, f, mirror)
			}
			plan, err := apply(f, PlanOptions{})
			must(t, err)
			// Random links may loop, and those are left out.
			if len(plan.LeftOut) == 0 {
				sameTree(t, "the host after apply", describeTree(t, osFs, host), edited)
				wantChanges(t, f)
			}
			sameTree(t, "the overlay after apply", describeTree(t, f, "/work"), edited)
		})
	}
}

func sameTree(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Fatalf("%s is\n%s\nwant\n%s", what, got, want)
	}
}

func reload(t *testing.T, f *FS) {
	t.Helper()
	var saved bytes.Buffer
	must(t, f.Save(&saved, nil))
	must(t, f.Load(&saved))
}

func checkRevert(t *testing.T, f *FS, original string) {
	t.Helper()
	_, err := f.Revert()
	must(t, err)
	sameTree(t, "the overlay after revert", describeTree(t, f, "/work"), original)
	if f.used != 0 {
		t.Errorf("%d bytes are still charged after revert", f.used)
	}
}

// checkDiff has git apply the patch to a copy of the starting tree, and compares what git keeps.
func checkDiff(t *testing.T, f *FS, mirror string) {
	t.Helper()
	var patch bytes.Buffer
	must(t, f.Diff(&patch, Selection{}))
	if !strings.Contains(patch.String(), "diff --git") {
		return
	}
	patched := hostTree(t, startingTree)
	git := exec.Command("sh", "-c", "find . -type d -empty -delete; git apply")
	git.Dir, git.Stdin = patched, bytes.NewReader(patch.Bytes())
	if _, err := exec.LookPath("git"); errors.Is(err, exec.ErrNotFound) {
		t.Log("git is not installed, so the patch is not checked")
		return
	}
	if out, err := git.CombinedOutput(); err != nil {
		// git will not put a file where the same patch removes a link, or the reverse.
		if !bytes.Contains(out, []byte("beyond a symbolic link")) {
			t.Fatalf("git apply: %s\n%s", out, &patch)
		}
		return
	}
	asGit := func(dir string) (kept string) {
		for line := range strings.Lines(describeTree(t, osFs, dir)) {
			if !strings.Contains(line, " drwx") {
				kept += strings.Replace(line, "-rwx------", "-rwxr-xr-x", 1)
			}
		}
		return kept
	}
	sameTree(t, "the patched tree", asGit(patched), asGit(mirror))
}
