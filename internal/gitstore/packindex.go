package gitstore

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"

	"github.com/leash/leash/internal/gitobject"
)

const (
	indexSignature = "\xfftOc\x00\x00\x00\x02"
	buckets        = 256
	idsStart       = len(indexSignature) + 4*buckets
	largeOffset    = 1 << 31
)

// packIndex is a pack's .idx file. The ids that share a first byte are read together, when one is first needed.
type packIndex struct {
	file    io.ReaderAt
	starts  [buckets + 1]int64
	buckets [buckets]*bucket
}

type bucket struct{ ids, offsets []byte }

func openPackIndex(file io.ReaderAt, size int64) (*packIndex, error) {
	head := make([]byte, idsStart)
	if _, err := file.ReadAt(head, 0); err != nil || !bytes.HasPrefix(head, []byte(indexSignature)) {
		return nil, errors.New("its index is corrupt, or not of version 2")
	}
	x := &packIndex{file: file}
	for i := range buckets {
		x.starts[i+1] = int64(binary.BigEndian.Uint32(head[len(indexSignature)+4*i:]))
		if x.starts[i+1] < x.starts[i] || x.starts[i+1] > size/gitobject.IDSize {
			return nil, errors.New("its index is corrupt")
		}
	}
	return x, nil
}

func (x *packIndex) count() int { return int(x.starts[buckets]) }

// offsetsStart is past the ids and their checksums.
func (x *packIndex) offsetsStart() int64 {
	return int64(idsStart) + x.starts[buckets]*(gitobject.IDSize+4)
}

func (x *packIndex) bucket(first byte) (*bucket, error) {
	if b := x.buckets[first]; b != nil {
		return b, nil
	}
	start := x.starts[first]
	count := x.starts[int(first)+1] - start
	if count == 0 { // as most are in a small pack, whose file may be closed
		x.buckets[first] = &bucket{}
		return x.buckets[first], nil
	}
	b := &bucket{make([]byte, count*gitobject.IDSize), make([]byte, count*4)}
	_, idsErr := x.file.ReadAt(b.ids, int64(idsStart)+start*gitobject.IDSize)
	_, offsetsErr := x.file.ReadAt(b.offsets, x.offsetsStart()+start*4)
	if idsErr != nil || offsetsErr != nil {
		return &bucket{}, errDamaged
	}
	x.buckets[first] = b
	return b, nil
}

func (b *bucket) len() int              { return len(b.offsets) / 4 }
func (b *bucket) id(i int) gitobject.ID { return gitobject.ID(b.ids[i*gitobject.IDSize:]) }

// search returns the position of the first id that is not below the given one.
func (b *bucket) search(id gitobject.ID) int {
	// Ids are spread evenly, so their second byte tells nearly where one is.
	at := int(id[1]) * b.len() / buckets
	for at > 0 && !b.isBelow(at-1, &id) {
		at--
	}
	for at < b.len() && b.isBelow(at, &id) {
		at++
	}
	return at
}

func (b *bucket) isBelow(i int, id *gitobject.ID) bool {
	other := b.ids[i*gitobject.IDSize:][:gitobject.IDSize]
	for at := 1; at < gitobject.IDSize; at++ {
		if other[at] != id[at] {
			return other[at] < id[at]
		}
	}
	return false
}

func (x *packIndex) find(id gitobject.ID) (offset int64, found bool, err error) {
	b, err := x.bucket(id[0])
	i := b.search(id)
	if i == b.len() || string(b.ids[i*gitobject.IDSize:][:gitobject.IDSize]) != string(id[:]) {
		return 0, false, err
	}
	offset = int64(binary.BigEndian.Uint32(b.offsets[4*i:]))
	if offset < largeOffset {
		return offset, true, nil
	}
	var large [8]byte
	if _, err := x.file.ReadAt(large[:], x.offsetsStart()+4*x.starts[buckets]+8*(offset-largeOffset)); err != nil {
		return 0, false, errDamaged
	}
	return int64(binary.BigEndian.Uint64(large[:])), true, nil
}

func (x *packIndex) around(id gitobject.ID) (ids []gitobject.ID) {
	b, _ := x.bucket(id[0]) // reading an object reports the damage
	at := b.search(id)
	for i := max(at-1, 0); i < min(at+2, b.len()); i++ {
		ids = append(ids, b.id(i))
	}
	return ids
}

func (x *packIndex) from(lowest gitobject.ID, prefix string) (ids []gitobject.ID) {
	b, _ := x.bucket(lowest[0]) // reading an object reports the damage
	for i := b.search(lowest); i < b.len() && strings.HasPrefix(b.id(i).String(), prefix); i++ {
		ids = append(ids, b.id(i))
	}
	return ids
}
