package gitobject

import (
	"bytes"
	"cmp"
	"errors"
	"strconv"
	"strings"
)

// Mode is the type and permissions of an entry. 0 stands for no entry.
type Mode uint32

// The modes that git keeps.
const (
	ModeTree       Mode = 0o040000
	ModeFile       Mode = 0o100644
	ModeExecutable Mode = 0o100755
	ModeLink       Mode = 0o120000
	ModeSubmodule  Mode = 0o160000

	typeMask     Mode = 0o170000
	ownerExecute Mode = 0o100
)

// Type returns the mode without its permissions.
func (m Mode) Type() Mode { return m & typeMask }

// IsFile reports whether the mode is a regular file's.
func (m Mode) IsFile() bool { return m.Type() == ModeFile.Type() }

// Canonical drops the permissions that git does not keep.
func (m Mode) Canonical() Mode {
	switch {
	case m.IsFile() && m&ownerExecute != 0:
		return ModeExecutable
	case m.IsFile():
		return ModeFile
	case m.Type() == ModeTree || m.Type() == ModeLink:
		return m.Type()
	}
	return ModeSubmodule
}

// Kind returns the kind of object that an entry of this mode names.
func (m Mode) Kind() Kind {
	switch m {
	case ModeTree:
		return KindTree
	case ModeSubmodule:
		return KindCommit
	}
	return KindBlob
}

// String returns six octal digits.
func (m Mode) String() string {
	const seventhDigit = 0o1000000
	return strconv.FormatUint(uint64(m|seventhDigit), 8)[1:]
}

// Entry is a name in a tree.
type Entry struct {
	Mode Mode
	Name []byte // part of the tree's content
	ID   ID
}

var errTree = errors.New("malformed tree")

// Next reads the first entry of a tree's content into e, and returns the others.
func (e *Entry) Next(data []byte) (rest []byte, err error) {
	at, mode := 0, Mode(0)
	for at < len(data) && data[at]-'0' < 8 {
		mode = mode<<3 | Mode(data[at]-'0')
		at++
	}
	end := at + 1
	for end < len(data) && data[end] != 0 {
		end++
	}
	if at == 0 || end == at+1 || end+IDSize >= len(data) || data[at] != ' ' {
		return nil, errTree
	}
	e.Mode, e.Name, e.ID = mode.Canonical(), data[at+1:end], ID(data[end+1:])
	return data[end+1+IDSize:], nil
}

// ParseTree reads a tree's content.
func ParseTree(data []byte) (entries []Entry, err error) {
	for len(data) > 0 {
		var e Entry
		data, err = e.Next(data)
		if err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// Append adds the entry to a tree's content.
func (e *Entry) Append(tree []byte) []byte {
	tree = append(strconv.AppendUint(tree, uint64(e.Mode), 8), ' ')
	tree = append(append(tree, e.Name...), 0)
	return append(tree, e.ID[:]...)
}

// Compare orders entries as a tree does, where the name of a subtree ends in a slash.
func (e *Entry) Compare(other *Entry) int {
	shared := min(len(e.Name), len(other.Name))
	if order := bytes.Compare(e.Name[:shared], other.Name[:shared]); order != 0 {
		return order
	}
	return cmp.Compare(e.byteAt(shared), other.byteAt(shared))
}

func (e *Entry) byteAt(i int) byte {
	switch {
	case i < len(e.Name):
		return e.Name[i]
	case e.Mode == ModeTree:
		return '/'
	}
	return 0
}

// SafePath reports whether a checkout of the path stays in the work tree and out of .git, on any system.
func SafePath(path string) bool {
	for name := range strings.SplitSeq(path, "/") {
		if name == "" || name == "." || name == ".." {
			return false
		}
		for part := range strings.SplitSeq(name, `\`) {
			if part == ".." || spells(part, ".git", "git~1") {
				return false
			}
		}
	}
	return true
}

// spells reports whether Windows or macOS could take a name for one that is given with its short form.
func spells(name, long, short string) bool {
	name, _, _ = strings.Cut(name, ":")
	name = strings.TrimRight(strings.Map(dropInvisible, name), ". ")
	return strings.EqualFold(name, long) || strings.EqualFold(name, short)
}

// dropInvisible drops the joiners and direction marks that HFS+ ignores in a name.
func dropInvisible(r rune) rune {
	isJoinerOrMark := r >= '\u200c' && r <= '\u200f'
	setsDirection := r >= '\u202a' && r <= '\u202e'
	setsShaping := r >= '\u206a' && r <= '\u206f'
	const byteOrderMark = '\ufeff'
	if isJoinerOrMark || setsDirection || setsShaping || r == byteOrderMark {
		return -1
	}
	return r
}
