package index

import (
	"crypto/sha1"
	"fmt"
	"slices"
	"strings"
)

func flagIf(condition bool, flag uint16) uint16 {
	if condition {
		return flag
	}
	return 0
}

func (e *Entry) extendedFlags() uint16 {
	return flagIf(e.SkipWorktree, flagSkipWorktree) | flagIf(e.IntentToAdd, flagIntentToAdd)
}

// Encode returns the index's file, of version 2, or 3 if an entry needs that.
func (x *Index) Encode() []byte {
	const usualEntrySize = 112
	version := uint32(2)
	if slices.ContainsFunc(x.Entries, func(e *Entry) bool { return e.extendedFlags() != 0 }) {
		version = 3
	}
	data := append(make([]byte, 0, usualEntrySize*len(x.Entries)), signature...)
	data = bigEndian.AppendUint32(bigEndian.AppendUint32(data, version), uint32(len(x.Entries)))
	for _, e := range x.Entries {
		data = e.appendTo(data)
	}
	if len(x.Trees) > 0 {
		trees := x.appendTree(nil, "", "", x.Entries)
		data = append(bigEndian.AppendUint32(append(data, treeExtension...), uint32(len(trees))), trees...)
	}
	sum := sha1.Sum(data)
	return append(data, sum[:]...)
}

func putStamp(field []byte, s Stamp) {
	bigEndian.PutUint32(field, s.Seconds)
	bigEndian.PutUint32(field[4:], s.Nanoseconds)
}

func (e *Entry) appendTo(data []byte) []byte {
	start, extended := len(data), e.extendedFlags()
	var fields [fixedSize]byte
	putStamp(fields[changedAt:], e.Stat.Changed)
	putStamp(fields[modifiedAt:], e.Stat.Modified)
	bigEndian.PutUint32(fields[modeAt:], uint32(e.Mode))
	bigEndian.PutUint32(fields[sizeAt:], e.Stat.Size)
	copy(fields[idAt:], e.ID[:])
	flags := flagIf(e.AssumeUnchanged, flagAssumeUnchanged) | flagIf(extended != 0, flagExtended)
	bigEndian.PutUint16(fields[flagsAt:], flags|uint16(e.Stage<<stageShift|min(len(e.Path), longestLength)))
	data = append(data, fields[:]...)
	if extended != 0 {
		data = bigEndian.AppendUint16(data, extended)
	}
	data = append(data, e.Path...)
	var padding [entryAlignment]byte
	return append(data, padding[(len(data)-start)%entryAlignment:]...)
}

// appendTree adds a folder, and those in it, to the cache of trees.
func (x *Index) appendTree(data []byte, dir, name string, entries []*Entry) []byte {
	var subtrees []byte
	count := 0
	for rest := entries; len(rest) > 0; {
		child, _, isFolder := strings.Cut(rest[0].Path[len(dir):], "/")
		if !isFolder {
			rest = rest[1:]
			continue
		}
		below := x.Below(dir + child + "/")
		subtrees, count, rest = x.appendTree(subtrees, dir+child+"/", child, below), count+1, rest[len(below):]
	}
	if id, valid := x.Trees[dir]; valid {
		data = append(fmt.Appendf(data, "%s\x00%d %d\n", name, len(entries), count), id[:]...)
	} else {
		data = fmt.Appendf(data, "%s\x00-1 %d\n", name, count)
	}
	return append(data, subtrees...)
}
