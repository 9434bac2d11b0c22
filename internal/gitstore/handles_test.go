package gitstore

import (
	"errors"
	"fmt"
	"testing"
)

// manyPacks has copies of one pack, and few descriptors.
type manyPacks struct {
	onePack
	open int
}

func (*manyPacks) List(string) (names []string, err error) {
	for i := range 3 * maxOpenFiles {
		names = append(names, fmt.Sprint(i, ".idx"), fmt.Sprint(i, ".pack"))
	}
	return names, nil
}

func (p *manyPacks) Open(name string) (File, int64, error) {
	if p.open == maxOpenFiles {
		return nil, 0, errors.New("too many open files")
	}
	p.open++
	file, size, err := p.onePack.Open(name)
	return countedFile{file, &p.open}, size, err
}

type countedFile struct {
	File
	open *int
}

func (f countedFile) Close() error {
	*f.open--
	return nil
}

func TestMorePacksThanDescriptors(t *testing.T) {
	files := &manyPacks{onePack: samplePack(soundDelta)}
	o, err := OpenObjects(files, Layout{}, largestObject)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range packedTexts {
		if _, data, err := o.Read(blobID(text)); string(data) != text {
			t.Errorf("read %q, %v; want %q", data, err, text)
		}
	}
	if err := o.Close(); err != nil || files.open != 0 {
		t.Errorf("Close: %v, with %d files left open", err, files.open)
	}
}
