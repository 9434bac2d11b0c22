//go:build unix

package vfs

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// wideTree has enough folders and files to start a scout, with names that sort around the slash.
func wideTree(t *testing.T) (dir string, files map[string]string) {
	previous := runtime.GOMAXPROCS(2)
	t.Cleanup(func() { runtime.GOMAXPROCS(previous) })
	outside := hostTree(t, map[string]string{"file": secret})
	files = map[string]string{}
	for i := range 40 {
		for _, name := range []string{"a/x", "a.b/x", "a-", "a0", "z"} {
			files[fmt.Sprintf("d%02d/%s", i, name)] = fmt.Sprint(name, i)
		}
		files[fmt.Sprintf("d%02d/.env", i)] = secret
		files[fmt.Sprintf("d%02d/link", i)] = "-> " + outside
	}
	return hostTree(t, files), files
}

// letScoutRun waits until a walk's scout, if it has one, has seen something ahead or has given up.
func letScoutRun(w *walk) {
	for range 100 {
		if w.scout == nil {
			return
		}
		w.scout.mu.Lock()
		done := len(w.scout.queue) > 0 || w.scout.stopped
		w.scout.mu.Unlock()
		if done {
			return
		}
		time.Sleep(time.Millisecond)
	}
}

func TestAScoutedWalkSeesWhatAPlainOneDoes(t *testing.T) {
	dir, files := wideTree(t)
	f := overlayOf(t, dir)
	write(t, f, "/work/d30/z", "edited")
	must(t, f.Remove("/work/d31/a0"))
	files["d30/z"] = "edited"
	delete(files, "d31/a0")
	var want []string
	for name, text := range files {
		if text != secret && !strings.HasPrefix(text, "-> ") {
			want = append(want, "/work/"+name)
		}
	}
	slices.SortFunc(want, walkOrder)

	w, scouted := &f.mounts[0].walk, 0
	var got []string
	var visit func(folder string)
	visit = func(folder string) {
		entries, err := f.Entries(folder)
		must(t, err)
		for _, e := range entries {
			name := folder + "/" + e.Name
			if e.Type.IsDir() {
				letScoutRun(w)
				visit(name)
			} else if e.Type.IsRegular() {
				got = append(got, name)
				wantContent(t, f, name, files[strings.TrimPrefix(name, "/work/")])
				if w.here.path == name {
					scouted++
				}
			}
		}
	}
	// On a busy machine a scout may give up before it is of use.
	for attempt := 0; attempt < 20 && scouted == 0; attempt++ {
		got = nil
		visit("/work")
		if !slices.Equal(got, want) {
			t.Fatalf("the walk found %v, want %v", got, want)
		}
	}
	if scouted == 0 {
		t.Error("no file came from the scout")
	}
}

func TestASightingDoesNotOutlastItsTimeOrARefresh(t *testing.T) {
	for name, pass := range map[string]func(*FS){
		"time":    func(*FS) { time.Sleep(2 * sightingLife) },
		"refresh": (*FS).Refresh,
	} {
		dir, _ := wideTree(t)
		f := overlayOf(t, dir)
		for _, folder := range []string{"", "/d00", "/d00/a", "/d00/a.b"} {
			_, err := f.Entries("/work" + folder)
			must(t, err)
		}
		w := &f.mounts[0].walk
		if w.scout == nil {
			t.Fatal("the walk has no scout")
		}
		letScoutRun(w)
		_, err := f.Stat("/work/d01")
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, "d01/new"), nil, 0o644))
		pass(f)
		entries, err := f.Entries("/work/d01")
		must(t, err)
		if !slices.Contains(entries, Entry{Name: "new"}) {
			t.Errorf("after %s the listing is %v", name, entries)
		}
	}
}
