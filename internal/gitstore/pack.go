package gitstore

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/leash/leash/internal/gitobject"
)

const (
	packHeaderSize = 12
	offsetDelta    = 6
	idDelta        = 7
	// moreFollows is set in each byte of a number but its last.
	moreFollows = 0x80
	// longestEntryHeader has room for a size and the id of a base.
	longestEntryHeader = 10 + gitobject.IDSize
	// maxDeltaDepth is above git's own limit, and ends a chain that loops.
	maxDeltaDepth   = 10_000
	usualDeltaDepth = 4

	windowSize     = 16 << 10
	windowsPerPack = 256
	maxCachedBytes = 48 << 20
)

// pack is a .pack file, read through a few windows.
type pack struct {
	index   *packIndex
	file    io.ReaderAt
	size    int64
	start   place
	windows [windowsPerPack]window
}

type window struct {
	start int64
	data  []byte
}

func openPack(files *handles, stem string) (*pack, error) {
	indexFile, err := files.add(stem + ".idx")
	if err != nil {
		return nil, err
	}
	index, err := openPackIndex(indexFile, indexFile.size)
	if err != nil {
		return nil, err
	}
	file, err := files.add(stem + ".pack")
	return &pack{index: index, file: file, size: file.size}, err
}

// bytesAt returns length bytes, or those up to the end. They are valid until the next call.
func (p *pack) bytesAt(offset, length int64) ([]byte, error) {
	if offset < packHeaderSize || offset >= p.size {
		return nil, errDamaged
	}
	length = min(length, p.size-offset)
	if length > windowSize {
		data := make([]byte, length)
		_, err := p.file.ReadAt(data, offset)
		return data, err
	}
	// Windows overlap by half, so that what starts in one also ends in it.
	start := offset / windowSize * windowSize
	w := &p.windows[start/windowSize%windowsPerPack]
	if w.data == nil || w.start != start {
		size := int(min(2*windowSize, p.size-start))
		w.start, w.data = start, slices.Grow(w.data[:0], size)[:size]
		if _, err := p.file.ReadAt(w.data, start); err != nil {
			w.data = nil
			return nil, err
		}
	}
	return w.data[offset-start:][:length], nil
}

// packEntry is the header of an object in a pack.
type packEntry struct {
	kind          gitobject.Kind
	offset, size  int64
	content, base int64 // where the compressed bytes are, and a delta's base
}

func (p *pack) entryAt(offset int64) (e packEntry, err error) {
	head, err := p.bytesAt(offset, longestEntryHeader)
	if err != nil {
		return e, err
	}
	// The first byte has the kind above the lowest bits of the size.
	const sizeBits, sizeMask, kindMask = 4, 0x0f, 0x07
	e = packEntry{kind: gitobject.Kind((head[0] >> sizeBits) & kindMask), offset: offset, size: int64(head[0] & sizeMask)}
	used := 1
	if head[0]&moreFollows != 0 {
		high, n := binary.Uvarint(head[1:])
		if n <= 0 {
			return e, errDamaged
		}
		e.size, used = e.size|int64(high<<sizeBits), 1+n
	}
	valid := e.kind >= gitobject.KindCommit && e.kind <= gitobject.KindTag
	switch {
	case e.kind == offsetDelta:
		distance, n := OffsetNumber(head[used:])
		e.base, used, valid = offset-distance, used+n, n > 0
	case e.kind == idDelta && len(head) >= used+gitobject.IDSize:
		e.base, valid, _ = p.index.find(gitobject.ID(head[used:])) // damage makes it invalid
		used += gitobject.IDSize
	}
	if !valid {
		return e, errDamaged
	}
	e.content = offset + int64(used)
	return e, nil
}

// OffsetNumber reads a number as packs and the index write distances, and returns how many bytes it took, or 0.
func OffsetNumber(data []byte) (value int64, used int) {
	const longest, bitsPerByte = 8, 7
	for i, b := range data[:min(len(data), longest)] {
		value |= int64(b &^ moreFollows)
		if b&moreFollows == 0 {
			return value, i + 1
		}
		value = (value + 1) << bitsPerByte
	}
	return 0, 0
}

func (o *Objects) inflateEntry(p *pack, e packEntry) ([]byte, error) {
	if err := o.checkSize(e.size); err != nil {
		return nil, err
	}
	// The stored size is not recorded. No usual compressor grows its input by more than this.
	const slack = 128
	stored, err := p.bytesAt(e.content, e.size+e.size/4+slack)
	if err != nil {
		return nil, err
	}
	return o.inflate(stored, e.size)
}

// PackedSize returns the size of an object, if a pack has it and tells. That of a delta is in its first bytes.
func (o *Objects) PackedSize(id gitobject.ID) (size int64, known bool) {
	const enoughStored = 512
	for _, p := range o.packs {
		offset, found, _ := p.index.find(id) // reading the object reports any damage
		if !found {
			continue
		}
		e, err := p.entryAt(offset)
		if err != nil || (e.kind != offsetDelta && e.kind != idDelta) {
			return e.size, err == nil
		}
		var head [2 * binary.MaxVarintLen64]byte
		stored, _ := p.bytesAt(e.content, enoughStored)
		n, err := o.inflater.unpack(head[:], stored)
		_, first := binary.Uvarint(head[:n])
		result, second := binary.Uvarint(head[max(first, 0):n])
		return int64(result), err != errDamaged && first > 0 && second > 0
	}
	return 0, false
}

// unpack reads the object at an offset, through its chain of deltas.
func (o *Objects) unpack(p *pack, offset int64) (gitobject.Kind, []byte, error) {
	deltas := make([]packEntry, 0, usualDeltaDepth)
	base, cached := o.bases.get(p.start + place(offset))
	for !cached {
		e, err := p.entryAt(offset)
		if err != nil || len(deltas) == maxDeltaDepth {
			return 0, nil, errDamaged
		}
		if e.kind != offsetDelta && e.kind != idDelta {
			base.kind = e.kind
			base.data, err = o.inflateEntry(p, e)
			if err != nil {
				return 0, nil, err
			}
			if len(deltas) > 0 || e.kind == gitobject.KindTree {
				o.bases.put(p.start+place(offset), base)
			}
			break
		}
		deltas, offset = append(deltas, e), e.base
		base, cached = o.bases.get(p.start + place(offset))
	}
	for _, e := range slices.Backward(deltas) {
		delta, err := o.inflateEntry(p, e)
		if err == nil {
			base.data, err = o.applyDelta(base.data, delta)
		}
		if err != nil {
			return 0, nil, err
		}
		o.bases.put(p.start+place(e.offset), base)
	}
	return base.kind, base.data, nil
}

// place is an offset in all packs, as if they were one file.
type place int64

type unpacked struct {
	kind gitobject.Kind
	data []byte
}

// baseCache keeps objects that deltas may build on, in two generations: when the young one is full, the old one goes.
type baseCache struct {
	young, old   map[place]unpacked
	bytes, limit int
}

func (c *baseCache) get(at place) (unpacked, bool) {
	object, found := c.young[at]
	if !found && c.old != nil {
		object, found = c.old[at]
		if found {
			c.put(at, object)
		}
	}
	return object, found
}

func (c *baseCache) put(at place, object unpacked) {
	const overhead = 64
	if c.young == nil || c.bytes > c.limit/2 {
		c.old, c.young, c.bytes = c.young, map[place]unpacked{}, 0
	}
	c.young[at] = object
	c.bytes += len(object.data) + overhead
}
