package record

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"math"

	"github.com/klauspost/compress/s2"
	"github.com/leash/leash/internal/content"
	"github.com/leash/leash/internal/unixmode"
)

// What a decoded entry and a block take in memory, roughly.
const (
	entryCost = 256
	blockCost = 128
)

var (
	errMalformed = errors.New("a list of paths is malformed")
	errTooLarge  = errors.New("it names more files than any overlay of this size could (execution.max_disk_bytes)")
)

// Decode is the reverse of [Encode] for two lists. It does not trust its input,
// and takes the memory that the result needs from room. Blocks are read from the store when needed.
func Decode(packed []byte, store content.Store, room *int64) (first, second []Entry, err error) {
	size, err := s2.DecodedLen(packed)
	if err != nil {
		return nil, nil, errMalformed
	}
	if int64(size) > *room {
		return nil, nil, errTooLarge
	}
	d := decoder{store: store, room: room}
	d.in, err = s2.Decode(nil, packed)
	if err != nil {
		return nil, nil, errMalformed
	}
	first, second = d.list(), d.list()
	d.require(len(d.in) == 0)
	if d.err != nil {
		return nil, nil, d.err
	}
	return first, second, nil
}

// decoder reads zeros after its first error.
type decoder struct {
	in                   []byte
	err                  error
	store                content.Store
	room                 *int64
	lastPath, lastOrigin string
}

func (d *decoder) require(ok bool) {
	if !ok && d.err == nil {
		d.in, d.err = nil, errMalformed
	}
}

func (d *decoder) spend(bytes int) {
	*d.room -= int64(bytes)
	if *d.room < 0 && d.err == nil {
		d.in, d.err = nil, errTooLarge
	}
}

func (d *decoder) number(most uint64) uint64 {
	n, size := binary.Uvarint(d.in)
	d.require(size > 0 && n <= most)
	if d.err != nil {
		return 0
	}
	d.in = d.in[size:]
	return n
}

func (d *decoder) signed() int64 {
	n, size := binary.Varint(d.in)
	d.require(size > 0)
	if d.err != nil {
		return 0
	}
	d.in = d.in[size:]
	return n
}

func (d *decoder) bytes(count int) []byte {
	d.require(count <= len(d.in))
	if d.err != nil {
		return nil
	}
	taken := d.in[:count]
	d.in = d.in[count:]
	return taken
}

func (d *decoder) text() string { return string(d.bytes(int(d.number(uint64(len(d.in)))))) }

func (d *decoder) sum() (sum content.Sum) {
	copy(sum[:], d.bytes(len(sum)))
	return sum
}

func (d *decoder) path(last *string) string {
	common := d.number(uint64(len(*last)))
	*last = (*last)[:common] + d.text()
	d.spend(len(*last))
	return *last
}

func (d *decoder) mode() fs.FileMode {
	bits := uint32(d.number(math.MaxUint16))
	return unixmode.Type(bits) | unixmode.Perm(bits)
}

func (d *decoder) list() []Entry {
	count := int(d.number(uint64(len(d.in))))
	d.spend(count * entryCost)
	if d.err != nil {
		return nil
	}
	entries := make([]Entry, count)
	for i := range entries {
		entries[i] = d.entry()
	}
	return entries
}

func (d *decoder) entry() Entry {
	flags := d.number(allFlags)
	e := Entry{Path: d.path(&d.lastPath), Taken: flags&isTaken != 0, Private: flags&isPrivate != 0, Unmerged: flags&isUnmerged != 0}
	e.Base.Stamp = d.stamp()
	if flags&hasBaseData != 0 {
		e.Base.Data = d.content()
	}
	if flags&hasNode == 0 {
		return e
	}
	e.Node = &Node{
		Mode: d.mode(), Accessed: Time{d.signed(), d.signed()}, Modified: Time{d.signed(), d.signed()},
		Link: d.number(math.MaxUint64), Target: d.text(),
	}
	if flags&hasData != 0 {
		e.Node.Data = d.content()
	}
	if flags&hasOrigin != 0 {
		e.Node.Origin = Origin{d.path(&d.lastOrigin), d.stamp(), d.text()}
	}
	return e
}

func (d *decoder) stamp() (s Stamp) {
	form := d.number(stampHashed)
	if form == stampAbsent {
		return s
	}
	if form == stampHashed {
		s.Hash = d.sum()
	}
	s.Exists, s.Mode, s.Size, s.Modified = true, d.mode(), d.signed(), d.signed()
	d.require(s.Size >= 0)
	return s
}

func (d *decoder) content() *content.Content {
	// Each block takes at least a byte of the input.
	size := int64(d.number(uint64(len(d.in)) * content.BlockSize))
	count := int(content.BlockCount(size))
	d.spend(count * blockCost)
	if d.err != nil {
		return nil
	}
	blocks := make([]*content.Block, count)
	for i := range blocks {
		left := size - int64(i)*content.BlockSize
		length := int(d.number(uint64(min(left, content.BlockSize))))
		if length > 0 {
			blocks[i] = content.Stored(d.store, d.sum(), length)
		}
	}
	return content.FromBlocks(size, blocks)
}
