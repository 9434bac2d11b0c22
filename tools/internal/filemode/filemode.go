// Package filemode reads chmod's modes and describes files' modes and types.
package filemode

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/sys"
)

const (
	allBits = 0o7777
	setIDs  = 0o6000
)

// Change is a parsed mode, such as 644 or u+x,go-w.
type Change []step

type step struct {
	op        byte
	who       sys.Mode // 0 is everyone, less the umask
	bits      sys.Mode
	copyFrom  sys.Mode
	executeIf bool // X
	numeric   bool // set-ID bits of directories are not spared
}

// Parse reads an octal or symbolic mode.
func Parse(text string) (Change, bool) {
	if n, err := strconv.ParseUint(text, 8, 12); err == nil {
		return Change{{op: '=', who: allBits, bits: sys.Mode(n), numeric: len(text) > 4}}, true
	}
	var change Change
	for clause := range strings.SplitSeq(text, ",") {
		var who sys.Mode
		for ; clause != "" && strings.IndexByte("ugoa", clause[0]) >= 0; clause = clause[1:] {
			who |= [...]sys.Mode{0o4700, 0o2070, 0o1007, allBits}[strings.IndexByte("ugoa", clause[0])]
		}
		if clause == "" || strings.IndexByte("+-=", clause[0]) < 0 {
			return nil, false
		}
		for clause != "" {
			end := 1 + strings.IndexAny(clause[1:]+"=", "+-=")
			s := step{op: clause[0], who: who}
			if !s.parseBits(clause[1:end]) {
				return nil, false
			}
			change, clause = append(change, s), clause[end:]
		}
	}
	return change, true
}

func (s *step) parseBits(text string) bool {
	if n, err := strconv.ParseUint(text, 8, 12); err == nil && s.who == 0 {
		s.who, s.bits, s.numeric = allBits, sys.Mode(n), true
		return true
	}
	if i := strings.Index("ugo", text); len(text) == 1 && i >= 0 {
		s.copyFrom = 0o700 >> (3 * i)
		return true
	}
	for _, letter := range text {
		i := strings.IndexRune("rwxstX", letter)
		if i < 0 {
			return false
		}
		s.bits |= [...]sys.Mode{0o444, 0o222, 0o111, setIDs, 0o1000, 0}[i]
		s.executeIf = s.executeIf || letter == 'X'
	}
	return true
}

// Apply returns the permissions that a file of mode old gets.
func (change Change) Apply(old, umask sys.Mode) sys.Mode {
	perm := old.Perm()
	for _, s := range change {
		value := s.bits
		for _, each := range [...]sys.Mode{0o444, 0o222, 0o111} {
			if perm&s.copyFrom&each != 0 {
				value |= each
			}
		}
		if s.executeIf && (old.IsDir() || perm&0o111 != 0) {
			value |= 0o111
		}
		value &= cmp.Or(s.who, ^umask)
		switch s.op {
		case '+':
			perm |= value
		case '-':
			perm &^= value
		default:
			cleared := cmp.Or(s.who, allBits)
			if old.IsDir() && !s.numeric {
				cleared &^= setIDs
			}
			perm = perm&^cleared | value
		}
	}
	return perm
}

// String returns a mode as ls -l shows it.
func String(m sys.Mode) string {
	text := []byte("?rwxrwxrwx")
	text[0] = "?pc?d?b?-?l?s???"[m>>12&15]
	for i := range 9 {
		if m&(0o400>>i) == 0 {
			text[i+1] = '-'
		}
	}
	for i := range 3 {
		if at := 3 + 3*i; m&(0o4000>>i) != 0 && text[at] == 'x' {
			text[at] = "sst"[i]
		} else if m&(0o4000>>i) != 0 {
			text[at] = "SST"[i]
		}
	}
	return string(text)
}

// Describe names a file's type in words.
func Describe(info sys.Info) string {
	switch info.Mode.Type() {
	case sys.TypeDir:
		return "directory"
	case sys.TypeSymlink:
		return "symbolic link"
	case sys.TypePipe:
		return "fifo"
	case sys.TypeDevice:
		return "character special file"
	}
	if info.Size == 0 {
		return "regular empty file"
	}
	return "regular file"
}

// Indicator returns what ls -F puts after a name.
func Indicator(m sys.Mode) string {
	switch {
	case m.IsDir():
		return "/"
	case m.IsSymlink():
		return "@"
	case m.Type() == sys.TypePipe:
		return "|"
	case m.IsRegular() && m&0o111 != 0:
		return "*"
	}
	return ""
}

// What the user, who owns every file, may do with it.
const (
	Readable   sys.Mode = 0o400
	Writable   sys.Mode = 0o200
	Executable sys.Mode = 0o100
)
