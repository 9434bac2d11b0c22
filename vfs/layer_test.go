package vfs

import (
	"archive/tar"
	"bytes"
	"errors"
	"strings"
	"testing"
)

func savedOverlay(t testing.TB) (dir string, saved []byte) {
	dir = hostTree(t, map[string]string{"gone": "x", "kept": "x", ".env": secret})
	f := overlayOf(t, dir)
	write(t, f, "/work/.wh.kept", "only a name")
	write(t, f, "/work/caf\xe9", "latin")
	must(t, errors.Join(f.Remove("/work/gone"), f.Chmod("/work/kept", 0o444), f.Mkdir("/tmp", 0o755), f.Symlink("work", "/link")))
	write(t, f, "/tmp/scratch", "x")
	var out bytes.Buffer
	must(t, f.Save(&out, []byte("note"), "/tmp"))
	return dir, out.Bytes()
}

func TestSavedOverlayLoads(t *testing.T) {
	dir, saved := savedOverlay(t)
	f := overlayOf(t, dir)
	must(t, f.Mkdir("/tmp", 0o755))
	write(t, f, "/tmp/mine", "x")
	write(t, f, "/work/replaced", "x")
	must(t, f.Load(bytes.NewReader(saved), "/tmp"))
	wantChanges(t, f, "A /work/.wh.kept", `A "/work/caf\xe9"`, "D /work/gone", "M /work/kept")
	wantContent(t, f, "/link/kept", "x")
	if entries, err := f.Entries("/tmp"); err != nil || len(entries) != 1 || entries[0].Name != "mine" {
		t.Errorf("/tmp holds %v, %v", entries, err)
	}
	if note, err := ReadNote(bytes.NewReader(saved)); err != nil || string(note) != "note" || !bytes.Contains(saved, []byte("work/.wh.gone")) {
		t.Errorf("the note is %q, %v, or the whiteout is missing", note, err)
	}
}

func TestDamagedOrNewerOverlayChangesNothing(t *testing.T) {
	dir, saved := savedOverlay(t)
	for want, data := range map[string][]byte{
		"not a state file":         []byte("hello"),
		"ends before its checksum": saved[:len(saved)-3072],
		"checksum does not match":  bytes.Replace(saved, []byte("latin"), []byte("Latin"), 1),
		"format version 2":         bytes.Replace(saved, []byte("format=1"), []byte("format=2"), 1),
	} {
		f := overlayOf(t, dir)
		write(t, f, "/work/mine", "x")
		if err := f.Load(bytes.NewReader(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		wantChanges(t, f, "A /work/mine")
	}
}

// FuzzLoadEntry goes behind the checksum, which anyone can compute.
func FuzzLoadEntry(f *testing.F) {
	f.Add("work/.env", "", roleAttributes, "100644 10 0 00", byte(tar.TypeReg))
	f.Add("../outside", "", "", "absent", byte(tar.TypeReg))
	f.Add("work/x", "work/.env", "", "absent", byte(tar.TypeLink))
	f.Add("work/.wh...", "", roleWhiteout, "absent", byte(tar.TypeReg))
	f.Add("work/.wh..env", "", roleWhiteout, "100644 10 0 00", byte(tar.TypeReg))
	f.Add("work/a.key/", "", "", "40755 0 0 00", byte(tar.TypeDir))
	f.Add("work/"+strings.Repeat("0", maxName+1), "", "", "absent", byte(tar.TypeReg))
	f.Add("work", "/", "", "absent", byte(tar.TypeSymlink))
	base := hostTree(f, map[string]string{"in/.env": secret, "in/a.key/file": secret, "in/sub/file": "x"})
	pristine := overlayOf(f, base+"/in")
	f.Fuzz(func(t *testing.T, name, link, role, stamp string, kind byte) {
		overlay := pristine.Clone()
		h := &tar.Header{Name: name, Linkname: link, Typeflag: kind, Mode: 0o755, PAXRecords: map[string]string{roleRecord: role, baseRecord: stamp}}
		if overlay.loadEntry(h, strings.NewReader("data")) != nil {
			return
		}
		var patch strings.Builder
		_ = overlay.Diff(&patch, Selection{}) // a name may be one that the host rejects
		if shown := describeTree(t, overlay, "/") + patch.String(); strings.Contains(shown, secret) && !strings.Contains(name+link, secret) {
			t.Errorf("the secret shows in\n%s", shown)
		}
	})
}

func FuzzLoad(f *testing.F) {
	dir, saved := savedOverlay(f)
	f.Add(saved)
	pristine := overlayOf(f, dir)
	f.Fuzz(func(t *testing.T, data []byte) {
		overlay := pristine.Clone()
		if err := overlay.Load(bytes.NewReader(data)); err != nil {
			wantChanges(t, overlay)
		} else {
			wantContent(t, overlay, "/work/.wh.kept", "only a name")
		}
	})
}
