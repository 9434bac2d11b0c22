package record

import (
	"io/fs"
	"slices"
	"testing"

	"github.com/klauspost/compress/s2"
	"github.com/leash/leash/internal/content"
)

const plentyOfRoom = 16 << 20

func sampleEntries() []Entry {
	stamp := Stamp{Exists: true, Mode: 0o644, Size: 3, Modified: -5}
	sparse := &content.Content{}
	sparse.Resize(3 * content.BlockSize)
	return []Entry{
		{Path: "/home/agent/link", Node: &Node{Mode: fs.ModeSymlink | 0o777, Target: "x"}},
		{Path: "/work/deleted", Taken: true, Base: Base{Stamp{true, 0o600, 3, 7, content.Sum{1}}, content.Of([]byte("old"))}},
		{Path: "/work/dir", Taken: true, Private: true, Node: &Node{Mode: fs.ModeDir | 0o755, Modified: Time{1 << 40, 9}}},
		{Path: "/work/moved", Taken: true, Unmerged: true, Node: &Node{Data: sparse, Link: 4, Origin: Origin{"/work/from", stamp, "/work/via\x00"}}},
	}
}

func TestEntriesComeBackEqual(t *testing.T) {
	entries := sampleEntries()
	packed, err := Encode(entries[:1], entries[1:])
	if err != nil {
		t.Fatal(err)
	}
	room := int64(plentyOfRoom)
	first, second, err := Decode(packed, nil, &room)
	if err != nil || !slices.EqualFunc(append(first, second...), entries, Entry.Equal) {
		t.Errorf("got %v and %v: %v", first, second, err)
	}
	room = entryCost
	if _, _, err := Decode(packed, nil, &room); err != errTooLarge {
		t.Errorf("with no room: %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	packed, _ := Encode(sampleEntries(), nil)
	plain, _ := s2.Decode(nil, packed)
	f.Add(plain)
	f.Fuzz(func(t *testing.T, plain []byte) {
		room := int64(plentyOfRoom)
		first, second, err := Decode(s2.Encode(nil, plain), noBlocks{}, &room)
		if err != nil {
			return
		}
		again, err := Encode(first, second)
		if err != nil {
			return // a block with a sum of zeros is asked for, and missing
		}
		room = plentyOfRoom
		if _, _, err := Decode(again, noBlocks{}, &room); err != nil {
			t.Errorf("what was read cannot be written and read again: %v", err)
		}
	})
}

type noBlocks struct{}

func (noBlocks) ReadBlock(content.Sum) ([]byte, error) { return nil, content.ErrDamaged }
