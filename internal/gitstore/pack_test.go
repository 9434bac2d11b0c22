package gitstore

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/leash/leash/internal/gitobject"
)

// onePack is a repository that has nothing but a pack.
type onePack struct{ pack, index []byte }

func (onePack) ReadFile(string) ([]byte, error) { return nil, fs.ErrNotExist }

func (onePack) List(name string) ([]string, error) {
	if name != "/objects/pack" {
		return nil, fs.ErrNotExist
	}
	return []string{"p.idx", "p.pack"}, nil
}

func (p onePack) Open(name string) (File, int64, error) {
	if strings.HasSuffix(name, ".idx") {
		return memoryFile{bytes.NewReader(p.index)}, int64(len(p.index)), nil
	}
	return memoryFile{bytes.NewReader(p.pack)}, int64(len(p.pack)), nil
}

type memoryFile struct{ io.ReaderAt }

func (memoryFile) Close() error { return nil }

const largestObject = 1 << 20

var packedTexts = []string{"one two", "one two!", "two!?"}

func blobID(text string) gitobject.ID { return gitobject.Sum(gitobject.KindBlob, []byte(text)) }

// samplePack holds packedTexts: the first whole, the second as a delta by offset, and the third as one by id.
func samplePack(secondDelta []byte) (p onePack) {
	p.pack = []byte("PACK\x00\x00\x00\x02\x00\x00\x00\x03")
	offsets := map[gitobject.ID]int{}
	add := func(text string, kind gitobject.Kind, base, content []byte) {
		offsets[blobID(text)] = len(p.pack)
		head := binary.AppendUvarint([]byte{0x80 | byte(kind)<<4 | byte(len(content)&0x0f)}, uint64(len(content)>>4))
		p.pack = slices.Concat(p.pack, head, base, deflated(content, zlib.BestSpeed))
	}
	add(packedTexts[0], gitobject.KindBlob, nil, []byte(packedTexts[0]))
	add(packedTexts[1], offsetDelta, []byte{byte(len(p.pack) - packHeaderSize)}, secondDelta)
	second := blobID(packedTexts[1])
	add(packedTexts[2], idDelta, second[:], []byte("\x08\x05\x91\x04\x04\x01?"))

	ids := slices.SortedFunc(maps.Keys(offsets), func(a, b gitobject.ID) int { return bytes.Compare(a[:], b[:]) })
	p.index = []byte(indexSignature)
	for first := range buckets {
		upTo := slices.DeleteFunc(slices.Clone(ids), func(id gitobject.ID) bool { return int(id[0]) > first })
		p.index = binary.BigEndian.AppendUint32(p.index, uint32(len(upTo)))
	}
	var small, large []byte // all offsets are written the way that those past 2 GiB are
	for i, id := range ids {
		p.index = append(p.index, id[:]...)
		small, large = binary.BigEndian.AppendUint32(small, largeOffset|uint32(i)), binary.BigEndian.AppendUint64(large, uint64(offsets[id]))
	}
	p.index = slices.Concat(p.index, make([]byte, len(small)), small, large)
	return p
}

var soundDelta = []byte("\x07\x08\x90\x07\x01!")

func TestPackWithBothKindsOfDelta(t *testing.T) {
	o, err := OpenObjects(samplePack(soundDelta), Layout{}, largestObject)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range slices.Backward(packedTexts) {
		if size, known := o.PackedSize(blobID(text)); !known || size != int64(len(text)) {
			t.Errorf("%q has the size %d, %t", text, size, known)
		}
		if kind, data, err := o.Read(blobID(text)); kind != gitobject.KindBlob || string(data) != text || err != nil {
			t.Errorf("got %v %q, %v, want %q", kind, data, err, text)
		}
	}
	if _, _, err := o.Read(blobID("other")); err != ErrMissing {
		t.Errorf("an object that is not there gave %v", err)
	}
}

// Any one bit may be wrong, in a pack or in its index: what is read is then right, or an error.
func TestDamageIsNeverMisread(t *testing.T) {
	p := samplePack(soundDelta)
	for _, file := range [][]byte{p.pack, p.index} {
		for bit := range 8 * len(file) {
			file[bit/8] ^= 1 << (bit % 8)
			if o, err := OpenObjects(p, Layout{}, largestObject); err == nil {
				for _, text := range packedTexts {
					if _, data, err := o.Read(blobID(text)); err == nil && len(file) == len(p.pack) && string(data) != text {
						t.Errorf("with bit %d of the pack wrong, %q is read as %q", bit, text, data)
					}
					if kind, data, err := o.Verify(blobID(text)); err == nil && (kind != gitobject.KindBlob || string(data) != text) {
						t.Errorf("with bit %d of %d wrong, %q is read as the %v %q", bit, 8*len(file), text, kind, data)
					}
				}
			}
			file[bit/8] ^= 1 << (bit % 8)
		}
	}
}

func readAll(t *testing.T, p onePack) {
	o, err := OpenObjects(p, Layout{}, largestObject)
	if err != nil {
		return
	}
	for _, id := range append(o.All(), blobID(packedTexts[2])) {
		o.PackedSize(id)
		kind, data, err := o.Read(id)
		if err == nil && (kind < gitobject.KindCommit || kind > gitobject.KindTag || len(data) > largestObject) {
			t.Errorf("%s has the kind %d and %d bytes", id, kind, len(data))
		}
	}
}

func FuzzPack(f *testing.F) {
	sample := samplePack(soundDelta)
	f.Add(sample.pack, sample.index)
	f.Fuzz(func(t *testing.T, pack, index []byte) { readAll(t, onePack{pack, index}) })
}

// FuzzDelta compresses its input, which would otherwise seldom pass the checksum.
func FuzzDelta(f *testing.F) {
	f.Add(soundDelta)
	f.Fuzz(func(t *testing.T, delta []byte) { readAll(t, samplePack(delta)) })
}
