// Package gitobject reads and writes git's objects: commits, trees and tags. It reaches no file.
package gitobject

import (
	"crypto/sha1"
	"encoding/hex"
	"strconv"
)

// The size of an id, in bytes and as text.
const (
	IDSize  = sha1.Size
	HexSize = 2 * IDSize
)

// ID names an object by its SHA-1. The zero ID names none.
type ID [IDSize]byte

// EmptyTree and EmptyBlob are the ids of the objects without content.
var (
	EmptyTree = Sum(KindTree, nil)
	EmptyBlob = Sum(KindBlob, nil)
)

// ParseID reads a whole id in hexadecimal.
func ParseID(text string) (id ID, ok bool) {
	if len(text) != HexSize {
		return id, false
	}
	_, err := hex.Decode(id[:], []byte(text))
	return id, err == nil
}

func (id ID) String() string { return hex.EncodeToString(id[:]) }

// IsZero reports whether id names no object.
func (id ID) IsZero() bool { return id == ID{} }

// Kind is an object's type, numbered as in a pack.
type Kind uint8

// The kinds of object.
const (
	KindCommit Kind = 1 + iota
	KindTree
	KindBlob
	KindTag
)

var kindNames = [...]string{KindCommit: "commit", KindTree: "tree", KindBlob: "blob", KindTag: "tag"}

func (k Kind) String() string { return kindNames[k] }

// ParseKind returns the kind of a name, or 0.
func ParseKind(name string) Kind {
	for kind, known := range kindNames {
		if known == name {
			return Kind(kind)
		}
	}
	return 0
}

// Header returns what goes before an object's content when it is hashed or stored loose.
func Header(kind Kind, size int) []byte {
	return []byte(kind.String() + " " + strconv.Itoa(size) + "\x00")
}

// Sum returns the id of an object.
func Sum(kind Kind, data []byte) (id ID) {
	hash := sha1.New()
	hash.Write(Header(kind, len(data)))
	hash.Write(data)
	hash.Sum(id[:0])
	return id
}
