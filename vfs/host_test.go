package vfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"
)

const secret = "the secret"

func TestHiddenFilesDoNotExist(t *testing.T) {
	dir := hostTree(t, map[string]string{".env": secret, "sub/a.key": secret, "sub/.git/config": secret, "sub/open": "x"})
	f := overlayOf(t, dir)
	must(t, errors.Join(f.Symlink("/work/.env", "/link"), f.Symlink("work/sub", "/folder")))
	for _, name := range []string{
		"/work/.env", "/work/.ENV", "/work/.env.", "/work/.env ", "/work/sub/../.env", "/work//./.env", "/link", `/work/sub\a.key`,
		"/folder/a.key", "/work/SUB/A.KEY", "/work/sub/a.key::$DATA", "/work/sub/.git/config", "/work/ENV~1",
	} {
		_, err := f.Open(name)
		wantError(t, err, fs.ErrNotExist)
	}
	wantError(t, f.Link("/work/.env", "/hard"), fs.ErrNotExist)
	must(t, errors.Join(f.Rename("/work/sub/.git", "/work/sub/git"), f.Rename("/work/sub", "/work/moved")))
	write(t, f, "/work/.env", "mine")
	wantContent(t, f, "/work/.env", "mine")
	var patch strings.Builder
	must(t, f.Diff(&patch, Selection{}))
	if shown := describeTree(t, f, "/work") + patch.String(); strings.Contains(shown, secret) || strings.Contains(shown, "a.key") {
		t.Errorf("a hidden file shows in\n%s", shown)
	}
	plan, err := apply(f, PlanOptions{Selection: Selection{Paths: []string{"/work", "/work/.env"}}, PersonNamedPaths: true})
	must(t, err)
	for _, name := range []string{".env", "sub/a.key", "sub/.git/config"} {
		wantContent(t, osFs, filepath.Join(dir, name), secret)
	}
	if plan.LeftOut[0].Path != "/work/.env" {
		t.Errorf("left out: %v", plan.LeftOut)
	}
}

func TestGlobs(t *testing.T) {
	rules, err := compileRules([]Globs{{".env.*", "!.env.example", "/top", "/work/exact", "docs/**/*.pdf", "Caf\u00e9", "{a,b}/c"}})
	must(t, err)
	for name, want := range map[string]bool{
		"x/.env.local": true, "x/.ENV.Example": false, "top": true, "x/top": false, "exact": true, "x/docs/y/z.pdf": true,
		"z.pdf": false, "cafe\u0301": true, ".e\u200cnv.x": true, "x/b/c": true, "c": false,
	} {
		if got := rules.match("/work/"+name, "/work"); got != want {
			t.Errorf("%q: got %v, want %v", name, got, want)
		}
	}
}

func TestHostLinksLeadNowhereOutside(t *testing.T) {
	outside := hostTree(t, map[string]string{"file": secret})
	f := overlayOf(t, hostTree(t, map[string]string{
		"absolute": "-> " + outside, "relative": "-> ../" + filepath.Base(outside), "up": "-> ..", "env": "-> .env", ".env": secret,
	}))
	for _, name := range []string{"absolute/file", "relative/file", "up/" + filepath.Base(outside) + "/file", "../../.." + outside + "/file", "env"} {
		_, err := f.Open("/work/" + name)
		wantError(t, err, fs.ErrNotExist)
	}
}

func TestLinkSwappedInDuringAWalk(t *testing.T) {
	outside := hostTree(t, map[string]string{"file": secret})
	dir := hostTree(t, map[string]string{
		"sub/file": "x", "file": "x", ".env": secret, "a.key/file": secret, "out": "-> " + outside, "in": "-> a.key", "env": "-> .env",
	})
	f, stop, stopped := overlayOf(t, dir), make(chan struct{}), make(chan error)
	go func() {
		var err error
		move := func(from, to string) { err = errors.Join(err, os.Rename(dir+"/"+from, dir+"/"+to)) }
		for {
			for _, pair := range [][2]string{{"sub", "out"}, {"sub", "in"}, {"file", "env"}} {
				move(pair[0], "spare")
				move(pair[1], pair[0])
				move(pair[0], pair[1])
				move("spare", pair[0])
			}
			select {
			case <-stop:
				stopped <- err
				return
			default:
			}
		}
	}()
	for range 5000 {
		for _, name := range []string{"/work/sub/file", "/work/file"} {
			if data, _ := afero.ReadFile(f, name); string(data) == secret {
				t.Errorf("%s led to the secret", name)
			}
		}
		f.Refresh()
	}
	close(stop)
	must(t, <-stopped)
}

func TestHostChangesShowAfterRefresh(t *testing.T) {
	dir := hostTree(t, map[string]string{"sub/file": "old"})
	f := overlayOf(t, dir)
	wantContent(t, f, "/work/sub/file", "old")
	f.Refresh()
	must(t, errors.Join(os.Rename(dir+"/sub", dir+"/gone"), os.Mkdir(dir+"/sub", 0o755)))
	write(t, osFs, dir+"/sub/file", "new")
	wantContent(t, f, "/work/sub/file", "new")
}

func FuzzPaths(f *testing.F) {
	f.Add("/work/sub/../.env", "sub")
	f.Add("/link/../../outside", "/work/sub/")
	f.Add("/link/a.key", "work/sub")
	f.Add("//work/./sub/open/.", "\x00")
	base := hostTree(f, map[string]string{"outside": secret, "in/.env": secret, "in/sub/a.key": secret, "in/sub/open": "x"})
	pristine, before := overlayOf(f, filepath.Join(base, "in")), describeTree(f, osFs, base)
	f.Fuzz(func(t *testing.T, name, other string) {
		overlay := pristine.Clone()
		// Any of these may fail. None may panic, leak or write through.
		_ = errors.Join(overlay.Symlink(other, "/link"), overlay.Rename(other, name), overlay.Link(name, "/hard"), overlay.MkdirAll(other, 0o755))
		data, _ := afero.ReadFile(overlay, name)
		if shown := string(data) + describeTree(t, overlay, "/"); strings.Contains(shown, secret) && !strings.Contains(name+other, secret) {
			t.Errorf("the secret shows in\n%s", shown)
		}
		_ = overlay.RemoveAll(name)
		if recount := overlay.Clone().used; recount != overlay.used || describeTree(t, osFs, base) != before {
			t.Errorf("%d bytes are charged for %d, or the host changed", overlay.used, recount)
		}
	})
}
