package awk

import (
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

func isASCII(s string) bool {
	var seen uint64
	for ; len(s) >= 8; s = s[8:] {
		seen |= *(*uint64)(unsafe.Pointer(unsafe.StringData(s)))
	}
	for i := range len(s) {
		seen |= uint64(s[i])
	}
	return seen&0x8080808080808080 == 0
}

// charSize returns the length of the first character, and 1 if there is none.
func (in *interp) charSize(s string) int {
	if in.bytes || s == "" || s[0] < utf8.RuneSelf {
		return 1
	}
	_, size := utf8.DecodeRuneInString(s)
	return size
}

// prefixSize returns the length of the first n characters.
func (in *interp) prefixSize(s string, n int) (size int) {
	for ; n > 0 && size < len(s); n-- {
		size += in.charSize(s[size:])
	}
	return size
}

func (in *interp) countChars(s string) int {
	if in.bytes || isASCII(s) {
		return len(s)
	}
	return utf8.RuneCountInString(s)
}

// charCache remembers a string's length and a place in it, so that walking
// through it with substr takes linear time. There are two, for walking two in step.
type charCache struct {
	text         string
	length       int
	char, offset int
}

func (c *charCache) holds(s string) bool {
	return len(s) == len(c.text) && unsafe.StringData(s) == unsafe.StringData(c.text)
}

// length leaves s in the first cache, unless it is short and all ASCII.
func (in *interp) length(s string) int {
	if c := &in.chars; !c[0].holds(s) {
		if len(s) < 16 && isASCII(s) {
			return len(s)
		}
		c[0], c[1] = c[1], c[0]
		if !c[0].holds(s) {
			c[0] = charCache{text: s, length: in.countChars(s)}
		}
	}
	return in.chars[0].length
}

func (in *interp) substring(s string, start, count int) string {
	length := in.length(s)
	skip := max(start, 1) - 1
	count = min(count, length-skip)
	if count <= 0 {
		return ""
	}
	if length == len(s) {
		return s[skip : skip+count]
	}
	c := &in.chars[0]
	for ; c.char > skip; c.char-- {
		_, size := utf8.DecodeLastRuneInString(s[:c.offset])
		c.offset -= size
	}
	c.char, c.offset = skip, c.offset+in.prefixSize(s[c.offset:], skip-c.char)
	return s[c.offset:][:in.prefixSize(s[c.offset:], count)]
}

func (in *interp) index(s, part string) float64 {
	if in.ignoreCase {
		s, part = in.lower(s), in.lower(part)
	}
	at := strings.Index(s, part)
	if at < 0 {
		return 0
	}
	return float64(in.countChars(s[:at]) + 1)
}

func (in *interp) lower(s string) string { return in.changeCase(s, 'A', unicode.ToLower) }
func (in *interp) upper(s string) string { return in.changeCase(s, 'a', unicode.ToUpper) }

// changeCase converts the letters of the case that starts at first. Invalid bytes pass through.
func (in *interp) changeCase(s string, first byte, convert func(rune) rune) string {
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		b := s[i]
		if b-first < 26 {
			b ^= 0x20
		} else if b >= utf8.RuneSelf && !in.bytes {
			if char, size := utf8.DecodeRuneInString(s[i:]); size > 1 {
				out = utf8.AppendRune(out, convert(char))
				i += size - 1
				continue
			}
		}
		out = append(out, b)
	}
	return stringOf(out)
}
