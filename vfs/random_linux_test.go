package vfs

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/leash/leash/internal/dev/randomfs"
)

// TestRandomOperationsMatchARealFolder also checks, on the same edits, saving,
// cloning, the quota, the diff, revert and apply.
func TestRandomOperationsMatchARealFolder(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	for seed := range uint64(150) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			host, mirror := hostTree(t, randomfs.StartingTree), hostTree(t, randomfs.StartingTree)
			f, original := overlayOf(t, host), describeTree(t, osFs, host)
			got, want := &randomfs.Actor{FS: f, Root: "/work"}, &randomfs.Actor{FS: randomfs.Host, Root: mirror}
			forGot, forWant := rand.New(rand.NewPCG(seed, 1)), rand.New(rand.NewPCG(seed, 1))
			for i := range 20 + int(seed) {
				if g, w := got.Step(forGot), want.Step(forWant); g != w {
					t.Fatalf("step %d\n got %s\nwant %s", i, g, w)
				}
				if i%7 == 0 {
					f.Refresh()
				}
				if i%40 == 39 {
					must(t, errors.Join(got.CloseAll(), want.CloseAll()))
					reload(t, f)
				}
			}
			must(t, errors.Join(got.CloseAll(), want.CloseAll()))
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
	patched := hostTree(t, randomfs.StartingTree)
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
