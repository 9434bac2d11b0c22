package record

import (
	"encoding/binary"
	"errors"

	"github.com/klauspost/compress/s2"
	"github.com/leash/leash/internal/content"
	"github.com/leash/leash/internal/unixmode"
)

// The bits that start an encoded entry. docs/state.md specifies the encoding.
const (
	isTaken = 1 << iota
	isPrivate
	isUnmerged
	hasBaseData
	hasNode
	hasData
	hasOrigin
	allFlags = 1<<iota - 1
)

// The forms of an encoded stamp.
const (
	stampAbsent = iota
	stampPlain
	stampHashed
)

// Encode packs lists of entries. Their blocks are named by their sums, and have to be stored apart.
func Encode(lists ...[]Entry) ([]byte, error) {
	var e encoder
	for _, entries := range lists {
		e.number(uint64(len(entries)))
		for _, entry := range entries {
			e.entry(entry)
		}
	}
	return s2.Encode(nil, e.out), e.err
}

type encoder struct {
	out                  []byte
	err                  error
	lastPath, lastOrigin string
}

func (e *encoder) number(n uint64) { e.out = binary.AppendUvarint(e.out, n) }
func (e *encoder) signed(n int64)  { e.out = binary.AppendVarint(e.out, n) }

func (e *encoder) text(s string) {
	e.number(uint64(len(s)))
	e.out = append(e.out, s...)
}

// path writes only what differs from the last, since paths come in order.
func (e *encoder) path(name string, last *string) {
	common := 0
	for common < min(len(name), len(*last)) && name[common] == (*last)[common] {
		common++
	}
	e.number(uint64(common))
	e.text(name[common:])
	*last = name
}

func flagIf(set bool, flag uint64) uint64 {
	if set {
		return flag
	}
	return 0
}

func (e *encoder) entry(entry Entry) {
	n := entry.Node
	flags := flagIf(entry.Taken, isTaken) | flagIf(entry.Private, isPrivate) | flagIf(entry.Unmerged, isUnmerged) |
		flagIf(entry.Base.Data != nil, hasBaseData)
	if n != nil {
		flags |= hasNode | flagIf(n.Data != nil, hasData) | flagIf(n.Origin.Path != "", hasOrigin)
	}
	e.number(flags)
	e.path(entry.Path, &e.lastPath)
	e.stamp(entry.Base.Stamp)
	e.content(entry.Base.Data)
	if n == nil {
		return
	}
	e.number(uint64(unixmode.Of(n.Mode)))
	for _, t := range [...]Time{n.Accessed, n.Modified} {
		e.signed(t.Seconds)
		e.signed(t.Nanoseconds)
	}
	e.number(n.Link)
	e.text(n.Target)
	e.content(n.Data)
	if n.Origin.Path != "" {
		e.path(n.Origin.Path, &e.lastOrigin)
		e.stamp(n.Origin.Stamp)
		e.text(n.Origin.Via)
	}
}

func (e *encoder) stamp(s Stamp) {
	if !s.Exists {
		e.number(stampAbsent)
		return
	}
	if s.Hashed() {
		e.number(stampHashed)
		e.out = append(e.out, s.Hash[:]...)
	} else {
		e.number(stampPlain)
	}
	e.number(uint64(unixmode.Of(s.Mode)))
	e.signed(s.Size)
	e.signed(s.Modified)
}

func (e *encoder) content(c *content.Content) {
	if c == nil {
		return
	}
	e.number(uint64(c.Size()))
	for _, block := range c.Blocks() {
		e.number(uint64(block.Len()))
		if block != nil {
			sum, err := block.Sum()
			e.out, e.err = append(e.out, sum[:]...), errors.Join(e.err, err)
		}
	}
}
