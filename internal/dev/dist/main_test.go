package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"testing"
	"testing/fstest"
)

func TestAZipHasOnlyFilesWithTheirModes(t *testing.T) {
	files := fstest.MapFS{"addons": {Mode: fs.ModeDir | 0o755}, "addons/a.zip": {Data: []byte("a"), Mode: 0o644}, "leash": {Data: []byte("program"), Mode: 0o755}}
	var packed bytes.Buffer
	if err := packZip(&packed, files); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	if err != nil {
		t.Fatal(err)
	}
	if len(archive.File) != 2 {
		t.Fatalf("it has %d entries", len(archive.File))
	}
	for _, entry := range archive.File {
		data, err := fs.ReadFile(archive, entry.Name)
		want := files[entry.Name]
		if err != nil || !bytes.Equal(data, want.Data) || entry.Mode() != want.Mode {
			t.Errorf("%s: %q, %v, %v", entry.Name, data, entry.Mode(), err)
		}
	}
}
