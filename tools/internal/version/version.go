// Package version orders names as sort -V and ls -v do.
package version

import "bytes"

// The ranks of what can follow in a name. Letters rank as themselves.
const (
	rankTilde = 1
	rankEnd   = 2
	rankOther = 0xff
)

// Compare orders two names.
func Compare(a, b string) int {
	return bytes.Compare(AppendKey(nil, []byte(a)), AppendKey(nil, []byte(b)))
}

// AppendKey appends bytes whose order is that of the name. No key is a prefix of another.
func AppendKey(key, name []byte) []byte {
	switch {
	case len(name) == 0:
		return append(key, 0)
	case string(name) == "." || string(name) == "..":
		return append(key, byte(len(name)))
	case name[0] == '.':
		key = append(key, 3)
	default:
		key = append(key, 4)
	}
	return appendRuns(appendRuns(key, name[:stemLength(name)]), name)
}

func isDigit(b byte) bool  { return b-'0' < 10 }
func isLetter(b byte) bool { return b|0x20-'a' < 26 }

// stemLength leaves out trailing extensions such as .tar.gz, which only break ties.
func stemLength(name []byte) int {
	stem := len(name)
	for i := stem - 1; i >= 0; i-- {
		switch b := name[i]; {
		case b == '.' && i+1 < stem && !isDigit(name[i+1]):
			stem = i
		case !isDigit(b) && !isLetter(b) && b != '~':
			return stem
		}
	}
	return stem
}

// appendRuns encodes the alternating runs of text and digits.
func appendRuns(key, name []byte) []byte {
	for i := 0; ; {
		for ; i < len(name) && !isDigit(name[i]); i++ {
			switch b := name[i]; {
			case b == '~':
				key = append(key, rankTilde)
			case isLetter(b):
				key = append(key, b)
			default:
				key = append(key, rankOther, b)
			}
		}
		for i < len(name) && name[i] == '0' {
			i++
		}
		start := i
		for i < len(name) && isDigit(name[i]) {
			i++
		}
		key = AppendLength(append(key, rankEnd), i-start)
		key = append(key, name[start:i]...)
		if i == len(name) {
			return append(key, rankEnd)
		}
	}
}

// AppendLength appends a count of digits, so that longer numbers order later.
func AppendLength(key []byte, n int) []byte {
	if n < 0xff {
		return append(key, byte(n))
	}
	return append(key, 0xff, byte(n>>24), byte(n>>16), byte(n>>8), byte(n))
}
