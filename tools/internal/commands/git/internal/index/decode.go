package index

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/gitstore"
)

const (
	signature  = "DIRC"
	headerSize = 12

	// Where an entry's fields are.
	changedAt, modifiedAt, modeAt, sizeAt, idAt, flagsAt, fixedSize = 0, 8, 24, 36, 40, 60, 62

	flagAssumeUnchanged = 0x8000
	flagExtended        = 0x4000
	stageShift          = 12
	longestLength       = 0xfff
	flagSkipWorktree    = 0x4000
	flagIntentToAdd     = 0x2000

	entryAlignment = 8
	treeExtension  = "TREE"
)

var (
	errCorrupt = errors.New("index file corrupt")
	bigEndian  = binary.BigEndian
)

// decoder has the file as text too, so that the paths share one allocation.
type decoder struct {
	data    []byte
	text    string
	at      int
	version uint32
}

// Decode reads an index file of version 2, 3 or 4.
func Decode(data []byte) (*Index, error) {
	if len(data) < headerSize+gitobject.IDSize || string(data[:len(signature)]) != signature {
		return nil, errCorrupt
	}
	data = data[:len(data)-gitobject.IDSize]
	d := decoder{data, string(data), headerSize, bigEndian.Uint32(data[4:])}
	count := int(bigEndian.Uint32(data[8:]))
	if d.version < 2 || d.version > 4 {
		return nil, fmt.Errorf("the index has version %d, which is not supported", d.version)
	}
	if count > len(data)/fixedSize {
		return nil, errCorrupt
	}
	x, entries := New(make([]*Entry, count)), make([]Entry, count)
	previous, ordered := &Entry{}, true
	for i := range entries {
		e := &entries[i]
		if !d.entry(e, previous.Path) {
			return nil, errCorrupt
		}
		ordered = ordered && compareEntries(previous, e) < 0
		x.Entries[i], previous = e, e
	}
	if err := d.extensions(x); err != nil || ordered {
		return x, err
	}
	return nil, errCorrupt
}

func stampAt(data []byte) Stamp { return Stamp{bigEndian.Uint32(data), bigEndian.Uint32(data[4:])} }

// entry reads the next entry, and reports whether it was whole.
func (d *decoder) entry(e *Entry, previous string) bool {
	const sharesPrefixes = 4 // the version in which a path starts with a part of the previous one
	start := d.at
	if len(d.data)-start < fixedSize+2 {
		return false
	}
	fields := d.data[start:]
	e.Stat = Stat{stampAt(fields[changedAt:]), stampAt(fields[modifiedAt:]), bigEndian.Uint32(fields[sizeAt:])}
	e.Mode, e.ID = gitobject.Mode(bigEndian.Uint32(fields[modeAt:])).Canonical(), gitobject.ID(fields[idAt:])
	flags := bigEndian.Uint16(fields[flagsAt:])
	e.AssumeUnchanged, e.Stage = flags&flagAssumeUnchanged != 0, int(flags>>stageShift&3)
	d.at += fixedSize
	if flags&flagExtended != 0 {
		more := bigEndian.Uint16(fields[fixedSize:])
		e.SkipWorktree, e.IntentToAdd = more&flagSkipWorktree != 0, more&flagIntentToAdd != 0
		d.at += 2
	}
	shared := ""
	if d.version == sharesPrefixes {
		dropped, used := gitstore.OffsetNumber(d.data[d.at:])
		if used == 0 || dropped > int64(len(previous)) {
			return false
		}
		shared, d.at = previous[:len(previous)-int(dropped)], d.at+used
	}
	length := strings.IndexByte(d.text[d.at:], 0)
	if length < 0 {
		return false
	}
	e.Path, d.at = shared+d.text[d.at:d.at+length], d.at+length+1
	if d.version < sharesPrefixes {
		d.at = start + (d.at-start+entryAlignment-1)/entryAlignment*entryAlignment
	}
	return d.at <= len(d.data)
}

func (d *decoder) extensions(x *Index) error {
	const extensionHeader = 8
	for len(d.data)-d.at >= extensionHeader {
		name, size := d.text[d.at:d.at+4], int(bigEndian.Uint32(d.data[d.at+4:]))
		d.at += extensionHeader
		switch {
		case size > len(d.data)-d.at:
			return errCorrupt
		case name == treeExtension:
			decodeTrees(d.text[d.at:d.at+size], x)
		case name == "link":
			return errors.New("a split index is not supported; on the host, run `git update-index --no-split-index`")
		case name == "sdir":
			x.Sparse = true
		case name[0] < 'A' || name[0] > 'Z':
			return fmt.Errorf("the index has the extension %q, which is not supported", name)
		}
		d.at += size
	}
	return nil
}

// decodeTrees reads the cache of trees, which lists each folder before those in it. It stops at any damage.
func decodeTrees(text string, x *Index) {
	type open struct {
		dir  string
		left int
	}
	var stack []open
	for text != "" {
		name, rest, _ := strings.Cut(text, "\x00")
		counts, rest, _ := strings.Cut(rest, "\n")
		entries, subtrees, _ := strings.Cut(counts, " ")
		left, err := strconv.Atoi(subtrees)
		valid := !strings.HasPrefix(entries, "-")
		if err != nil || (valid && len(rest) < gitobject.IDSize) {
			return
		}
		for len(stack) > 0 && stack[len(stack)-1].left <= 0 {
			stack = stack[:len(stack)-1]
		}
		dir := ""
		if len(stack) > 0 {
			parent := &stack[len(stack)-1]
			dir, parent.left = parent.dir+name+"/", parent.left-1
		}
		if valid {
			x.Trees[dir], rest = gitobject.ID([]byte(rest[:gitobject.IDSize])), rest[gitobject.IDSize:]
		}
		stack, text = append(stack, open{dir, left}), rest
	}
}
