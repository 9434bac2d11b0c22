package vfs

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/leash/leash/internal/errno"
	"github.com/spf13/afero"
)

func TestWhatEqualsTheHostIsNoChange(t *testing.T) {
	dir := hostTree(t, map[string]string{"same": "x", "touched": "x", "back": "x", "dir/file": "x"})
	f := overlayOf(t, dir)
	write(t, f, "/work/same", "x")
	write(t, f, "/work/temporary", "x")
	must(t, errors.Join(f.Chtimes("/work/touched", time.Now(), time.Now()), f.Remove("/work/temporary"),
		f.Rename("/work/back", "/work/away"), f.Rename("/work/away", "/work/back"), f.RemoveAll("/work/dir"), f.Mkdir("/work/dir", 0o755)))
	write(t, f, "/work/dir/file", "x")
	write(t, osFs, dir+"/same", "the host's own edit")
	wantChanges(t, f)
	f.Refresh()
	wantContent(t, f, "/work/same", "the host's own edit")
}

func TestConflictsWriteNothing(t *testing.T) {
	for name, scenario := range map[string]func(f *FS, host string){
		"edited on both sides, with the same size and time": func(f *FS, host string) {
			write(t, f, "/work/file", "new")
			info, err := os.Stat(host)
			must(t, err)
			write(t, osFs, host, "odd")
			must(t, os.Chtimes(host, info.ModTime(), info.ModTime()))
		},
		"edited between the read and the write": func(f *FS, host string) {
			wantContent(t, f, "/work/file", "old")
			write(t, osFs, host, "theirs")
			write(t, f, "/work/file", "new")
		},
		"deleted here and edited there": func(f *FS, host string) {
			must(t, f.Remove("/work/file"))
			write(t, osFs, host, "theirs")
		},
		"edited here and deleted there": func(f *FS, host string) {
			write(t, f, "/work/file", "new")
			must(t, os.Remove(host))
		},
		"created on both sides": func(f *FS, host string) {
			write(t, f, "/work/file2", "new")
			write(t, osFs, host+"2", "theirs")
		},
	} {
		dir := hostTree(t, map[string]string{"file": "old"})
		f := overlayOf(t, dir)
		write(t, f, "/work/another", "x")
		scenario(f, dir+"/file")
		before := describeTree(t, osFs, dir)
		if _, err := apply(f, PlanOptions{}); err == nil || !strings.Contains(err.Error(), "/work/file") || !strings.Contains(err.Error(), "conflict") {
			t.Errorf("%s: got %v", name, err)
		}
		if describeTree(t, osFs, dir) != before {
			t.Errorf("%s: the host was written to", name)
		}
	}
}

func TestAPlanIsWhatWasShown(t *testing.T) {
	dir := hostTree(t, map[string]string{"file": "old"})
	f := overlayOf(t, dir)
	write(t, f, "/work/file", "shown")
	plan, err := f.Plan(PlanOptions{})
	must(t, err)
	write(t, f, "/work/file", "later")
	write(t, f, "/work/extra", "later")
	must(t, plan.Apply())
	wantContent(t, osFs, dir+"/file", "shown")
	wantChanges(t, f, "A /work/extra", "M /work/file")
	_, err = apply(f, PlanOptions{})
	must(t, err)
	wantContent(t, osFs, dir+"/file", "later")
}

func TestApplyNeverWritesThroughALink(t *testing.T) {
	needUnix(t)
	outside, dir := t.TempDir(), hostTree(t, map[string]string{"sub/": ""})
	f := overlayOf(t, dir)
	write(t, f, "/work/sub/file", "x")
	plan, err := f.Plan(PlanOptions{})
	must(t, errors.Join(err, os.Remove(dir+"/sub"), os.Symlink(outside, dir+"/sub")))
	if err := plan.Apply(); err == nil || describeTree(t, osFs, outside) != "" {
		t.Errorf("got %v, and outside is %q", err, describeTree(t, osFs, outside))
	}
}

func TestApplyLeavesOut(t *testing.T) {
	dir := hostTree(t, map[string]string{"out": "-> /etc", "sub/": "", ".git/HEAD": "x"})
	f := overlayOf(t, dir)
	for name, target := range map[string]string{
		"absolute": "/work/sub", "up": "..", "here": ".", "trick": "here/..", "via": "out/passwd", "chain": "up",
		"env": ".env", ".github": "sub", "sub/fine": "../sub",
	} {
		must(t, f.Symlink(target, "/work/"+name))
	}
	write(t, f, "/work/.git/HEAD", "y")
	must(t, f.MkdirAll("/work/sub/.GIT/hooks", 0o755))
	plan, err := apply(f, PlanOptions{Selection: Selection{Paths: []string{"/work"}}, PersonNamedPaths: true})
	must(t, err)
	if fmt.Sprint(plan.Changes) != "[A /work/here A /work/sub/fine]" || len(plan.LeftOut) != 9 {
		t.Errorf("applied %v, and left out %v", plan.Changes, plan.LeftOut)
	}
	named := PlanOptions{Selection: Selection{Paths: []string{"/work/.git"}}}
	for _, want := range []string{"x", "y"} {
		_, err = apply(f, named)
		must(t, err)
		wantContent(t, osFs, dir+"/.git/HEAD", want)
		named.PersonNamedPaths = true
	}
}

func TestApplyDeletesOnlyWhatWasSeen(t *testing.T) {
	dir := hostTree(t, map[string]string{"a/file": "x", "b/file": "x", "b/.env": secret, "c/file": "x"})
	f := overlayOf(t, dir)
	must(t, errors.Join(f.RemoveAll("/work/a"), f.RemoveAll("/work/b"), f.RemoveAll("/work/c")))
	write(t, osFs, dir+"/a/newer", "y")
	plan, err := apply(f, PlanOptions{})
	must(t, err)
	want := describeTree(t, osFs, hostTree(t, map[string]string{"a/newer": "y", "b/.env": secret}))
	if got := describeTree(t, osFs, dir); got != want || len(plan.LeftOut) != 2 {
		t.Errorf("the host is\n%sand left out is %v", got, plan.LeftOut)
	}
}

func TestApplyRefusesNamesThatCollide(t *testing.T) {
	dir := hostTree(t, map[string]string{"file": "x"})
	f := overlayOf(t, dir)
	f.mounts[0].Source.(*HostDir).foldsCase = true
	write(t, f, "/work/Readme", "1")
	write(t, f, "/work/README", "2")
	if _, err := apply(f, PlanOptions{}); err == nil || !strings.Contains(err.Error(), "/work/Readme: the host ignores case") {
		t.Errorf("got %v", err)
	}
}

// failingFs stops changing anything after a number of changes, as a crash or a full disk does.
type failingFs struct {
	*HostDir
	left int
}

func (f *failingFs) unless(change func() error) error {
	f.left--
	if f.left < 0 {
		return errno.ENOSPC
	}
	return change()
}

func (f *failingFs) OpenFile(name string, flag int, perm os.FileMode) (file afero.File, err error) {
	err = f.unless(func() error { file, err = f.HostDir.OpenFile(name, flag, perm); return err })
	return file, err
}

func (f *failingFs) Rename(from, to string) error {
	return f.unless(func() error { return f.HostDir.Rename(from, to) })
}

func (f *failingFs) Remove(name string) error {
	return f.unless(func() error { return f.HostDir.Remove(name) })
}

func (f *failingFs) Mkdir(name string, perm os.FileMode) error {
	return f.unless(func() error { return f.HostDir.Mkdir(name, perm) })
}

func TestApplyingAgainFinishesAfterAFailureAtAnyPoint(t *testing.T) {
	for allowed, failed := 0, true; failed; allowed++ {
		dir := hostTree(t, map[string]string{"a": "A", "b": "B", "file": "F", "folder/x": "X", "gone/y": "Y"})
		f := overlayOf(t, dir)
		source := &failingFs{f.mounts[0].Source.(*HostDir), allowed}
		must(t, errors.Join(f.Mount(Mount{Target: "/work", Source: source}),
			f.Rename("/work/a", "/work/t"), f.Rename("/work/b", "/work/a"), f.Rename("/work/t", "/work/b"),
			f.Rename("/work/file", "/work/t"), f.Rename("/work/folder", "/work/file"), f.Rename("/work/t", "/work/folder"),
			f.RemoveAll("/work/gone")))
		want := describeTree(t, f, "/work")
		_, err := apply(f, PlanOptions{})
		failed = err != nil
		if data, _ := os.ReadFile(dir + "/a"); string(data) != "A" && string(data) != "B" {
			t.Errorf("after %d changes a holds %q", allowed, data)
		}
		source.left = 1000
		_, err = apply(f, PlanOptions{})
		if err != nil || describeTree(t, osFs, dir) != want {
			t.Fatalf("after %d changes: %v\n%s", allowed, err, describeTree(t, osFs, dir))
		}
	}
}

func TestRevertBringsBackOneFileOfADeletedFolder(t *testing.T) {
	f := overlayOf(t, hostTree(t, map[string]string{"dir/sub/a": "A", "dir/b": "B"}))
	must(t, f.RemoveAll("/work/dir"))
	_, err := f.Revert("/work/dir/sub/a")
	must(t, err)
	wantContent(t, f, "/work/dir/sub/a", "A")
	wantChanges(t, f, "D /work/dir/b")
}
