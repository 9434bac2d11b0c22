package index

import (
	"crypto/sha1"
	"reflect"
	"testing"

	"github.com/leash/leash/internal/gitobject"
)

func sampleIndex() *Index {
	x := New([]*Entry{
		{Path: "dir/a", Mode: gitobject.ModeFile, ID: gitobject.EmptyBlob, Stat: Stat{Stamp{1, 2}, Stamp{3, 4}, 5}},
		{Path: "dir/ab", Mode: gitobject.ModeExecutable, SkipWorktree: true},
		{Path: "torn", Mode: gitobject.ModeLink, Stage: StageOurs},
	})
	x.Trees["dir/"] = gitobject.EmptyTree
	return x
}

// version4 writes the first two paths of the sample, of which the second is given by how it differs.
func version4() []byte {
	fields := make([]byte, fixedSize)
	data := append([]byte("DIRC\x00\x00\x00\x04\x00\x00\x00\x02"), fields...)
	data = append(append(append(data, "\x00dir/a\x00"...), fields...), "\x01ab\x00"...)
	sum := sha1.Sum(data)
	return append(data, sum[:]...)
}

func TestDecodeReadsWhatWasEncoded(t *testing.T) {
	if got, err := Decode(sampleIndex().Encode()); err != nil || !reflect.DeepEqual(got, sampleIndex()) {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err := Decode(version4()); err != nil || !got.Has("dir/a") || !got.Has("dir/ab") {
		t.Errorf("version 4: got %+v, %v", got, err)
	}
}

// FuzzDecode checks that whatever is accepted can be written, and then reads the same.
func FuzzDecode(f *testing.F) {
	f.Add(sampleIndex().Encode())
	f.Add(version4())
	f.Fuzz(func(t *testing.T, data []byte) {
		x, err := Decode(data)
		if err != nil {
			return
		}
		if again, err := Decode(x.Encode()); err != nil || !reflect.DeepEqual(again.Entries, x.Entries) {
			t.Errorf("written and read again: %v", err)
		}
	})
}
