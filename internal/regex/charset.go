package regex

import (
	"unicode"
	"unicode/utf8"
)

// strayByte + b stands for a byte b that is not part of valid UTF-8. Only the
// same byte in a pattern matches it: . and [^x] do not.
const strayByte = unicode.MaxRune + 1

type predicate func(rune) bool

// charSet is the characters that one position of a pattern accepts.
type charSet struct {
	narrow [256]bool // for one-byte characters; in UTF-8, false from 0x80 up
	wide   predicate // for the others

	literal string // the set's only member, if it is a single character
	folded  bool   // literal is a small ASCII letter, and its capital matches too
}

func decode(text []byte) (rune, int) {
	r, n := utf8.DecodeRune(text)
	if n == 1 && r == utf8.RuneError {
		r = strayByte + rune(text[0])
	}
	return r, n
}

func decodeLast(text []byte) (rune, int) {
	r, n := utf8.DecodeLastRune(text)
	if n == 1 && r == utf8.RuneError {
		r = strayByte + rune(text[len(text)-1])
	}
	return r, n
}

// foldsTo reports whether has accepts r in any case. ASCII letters fold only to
// each other, which lets the prefilter look for them byte by byte.
func foldsTo(r rune, has predicate) bool {
	if has(r) {
		return true
	}
	if r < utf8.RuneSelf {
		return isLetter(r) && has(r^0x20)
	}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		if other >= utf8.RuneSelf && has(other) {
			return true
		}
	}
	return false
}

func not(has predicate) predicate {
	return func(r rune) bool { return r < strayByte && !has(r) }
}

func asciiOnly(has predicate) predicate {
	return func(r rune) bool { return r < utf8.RuneSelf && has(r) }
}

func between(lo, hi rune) predicate {
	return func(r rune) bool { return lo <= r && r <= hi }
}

func union(members []predicate) predicate {
	return func(r rune) bool {
		for _, has := range members {
			if has(r) {
				return true
			}
		}
		return false
	}
}

func isLetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }
func isDigit(r rune) bool  { return '0' <= r && r <= '9' }
func isHex(r rune) bool    { return isDigit(r) || ('a' <= r|0x20 && r|0x20 <= 'f') }
func isAlnum(r rune) bool  { return isDigit(r) || isAlpha(r) }
func isWord(r rune) bool   { return r == '_' || isAlnum(r) }
func isGraph(r rune) bool  { return isPrint(r) && !isSpace(r) }

// The classes follow glibc, where digits of other scripts are alphabetic and
// no-break spaces are not spaces.
func isAlpha(r rune) bool {
	if r < utf8.RuneSelf {
		return isLetter(r)
	}
	return unicode.In(r, unicode.L, unicode.Nd, unicode.Nl, unicode.Other_Alphabetic)
}

func isSpace(r rune) bool {
	return unicode.IsSpace(r) && r != 0x85 && r != 0xa0 && r != 0x2007 && r != 0x202f
}

func isBlank(r rune) bool { return r == '\t' || (isSpace(r) && unicode.Is(unicode.Zs, r)) }

func isControl(r rune) bool { return unicode.IsControl(r) || r == 0x2028 || r == 0x2029 }

func isPrint(r rune) bool { return unicode.IsGraphic(r) || unicode.In(r, unicode.Cf, unicode.Co) }

func isUnicodeWord(r rune) bool { return isWord(r) || unicode.In(r, unicode.M, unicode.Pc) }

// NamedClass returns the members of [:name:], or nil.
func NamedClass(name string) func(rune) bool {
	switch name {
	case "alpha":
		return isAlpha
	case "digit":
		return isDigit
	case "alnum":
		return isAlnum
	case "upper":
		return unicode.IsUpper
	case "lower":
		return unicode.IsLower
	case "space":
		return isSpace
	case "blank":
		return isBlank
	case "punct":
		return func(r rune) bool { return isGraph(r) && !isAlnum(r) }
	case "print":
		return isPrint
	case "graph":
		return isGraph
	case "cntrl":
		return isControl
	case "xdigit":
		return isHex
	}
	return nil
}
