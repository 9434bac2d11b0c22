package content

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"
)

func wantBytes(t *testing.T, c *Content, want []byte) {
	t.Helper()
	got, err := c.Bytes()
	if err != nil || !bytes.Equal(got, want) {
		t.Fatalf("%d bytes differ from the %d expected: %v", len(got), len(want), err)
	}
}

func TestRandomWritesMatchASliceAndLeaveClonesAlone(t *testing.T) {
	noise := rand.NewChaCha8([32]byte{})
	r, c, model := rand.New(noise), &Content{}, []byte{}
	resize := func(size int) {
		model = append(model, make([]byte, max(0, size-len(model)))...)[:size]
		if err := c.Truncate(int64(size)); err != nil {
			t.Fatal(err)
		}
	}
	clone, cloned := c.Clone(), []byte{}
	for range 400 {
		offset := r.IntN(4 * BlockSize)
		switch r.IntN(6) {
		case 0:
			resize(offset)
		case 1:
			clone, cloned = c.Clone(), bytes.Clone(model)
		case 2:
			for _, block := range c.Blocks() {
				if block != nil {
					block.evict()
				}
			}
		default:
			data := make([]byte, r.IntN(2*BlockSize))
			_, _ = noise.Read(data)
			resize(max(len(model), offset+len(data)))
			copy(model[offset:], data)
			if err := c.WriteAt(data, int64(offset)); err != nil {
				t.Fatal(err)
			}
		}
		wantBytes(t, c, model)
		wantBytes(t, clone, cloned)
	}
}

type lyingStore struct{}

func (lyingStore) ReadBlock(Sum) ([]byte, error) { return []byte("lie"), nil }

func TestAStoredBlockIsChecked(t *testing.T) {
	if _, err := Stored(lyingStore{}, Sum{1}, len("lie")).Bytes(); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
}
