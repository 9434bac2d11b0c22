// Package brace performs brace expansion, which works on a word's source text.
package brace

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	// maxOpened bounds the opening braces in a word, and so the depth of the expansion.
	maxOpened = 2000
	// maxSearch bounds the work of finding the braces that close them.
	maxSearch = 1 << 25
)

// A piece is text, a choice of alternatives or a sequence.
type piece struct {
	text     string
	choices  [][]piece
	sequence *sequence
}

type sequence struct {
	from, to, step int64
	width          int
	letters        bool
}

// Expand calls yield with each word that text expands to. Marks are the offsets
// of its unquoted braces and commas. It reports false, and yields nothing, if
// there are too many of those.
func Expand(text string, marks []int, yield func(string)) bool {
	opened := 0
	for _, mark := range marks {
		if text[mark] == '{' {
			opened++
		}
	}
	if opened > maxOpened || opened*len(marks) > maxSearch {
		return false
	}
	generate(split(text, 0, len(text), marks), nil, func(word []byte) { yield(string(word)) })
	return true
}

// split parses text[start:end], which holds marks.
func split(text string, start, end int, marks []int) (pieces []piece) {
	for i := 0; i < len(marks); i++ {
		if text[marks[i]] != '{' {
			continue
		}
		if p, closer := group(text, marks[i:]); closer > 0 {
			pieces = append(pieces, piece{text: text[start:marks[i]]}, p)
			i += closer
			start = marks[i] + 1
		}
	}
	return append(pieces, piece{text: text[start:end]})
}

// group parses the braces that open at marks[0]. It returns the index of the
// mark that closes them, or 0 if they do not expand.
func group(text string, marks []int) (p piece, closer int) {
	bounds := []int{0}
	depth := 0
	for i := 1; i < len(marks); i++ {
		switch c := text[marks[i]]; {
		case c == '{':
			depth++
		case depth > 0 && c == '}':
			depth--
		case depth > 0:
		case c == ',':
			bounds = append(bounds, i)
		case len(bounds) > 1:
			for j, from := range bounds {
				to := i
				if j+1 < len(bounds) {
					to = bounds[j+1]
				}
				p.choices = append(p.choices, split(text, marks[from]+1, marks[to], marks[from+1:to]))
			}
			return p, i
		default:
			inner := text[marks[0]+1 : marks[i]]
			p.sequence = parseSequence(inner)
			if p.sequence != nil {
				return p, i
			}
			if strings.Contains(inner, "..") || (marks[0] == 0 && inner == "") {
				return p, 0
			}
		}
	}
	return p, 0
}

func parseSequence(text string) *sequence {
	terms := strings.SplitN(text, "..", 4)
	s := &sequence{step: 1}
	var err error
	if len(terms) == 3 {
		s.step, err = strconv.ParseInt(terms[2], 10, 64)
		s.step = max(s.step, -s.step, 1)
	}
	if err != nil || len(terms) < 2 || len(terms) > 3 {
		return nil
	}
	from, to := terms[0], terms[1]
	if isLetter(from) && isLetter(to) {
		s.from, s.to, s.letters = int64(from[0]), int64(to[0]), true
		return s
	}
	s.from, err = strconv.ParseInt(from, 10, 64)
	if err != nil {
		return nil
	}
	s.to, err = strconv.ParseInt(to, 10, 64)
	if err != nil {
		return nil
	}
	if isPadded(from) || isPadded(to) {
		s.width = max(len(from), len(to))
	}
	return s
}

func isLetter(s string) bool { return len(s) == 1 && 'a' <= s[0]|0x20 && s[0]|0x20 <= 'z' }

func isPadded(s string) bool {
	s = strings.TrimPrefix(s, "-")
	return len(s) > 1 && s[0] == '0'
}

func generate(pieces []piece, word []byte, yield func([]byte)) {
	if len(pieces) == 0 {
		yield(word)
		return
	}
	rest := func(word []byte) { generate(pieces[1:], word, yield) }
	switch p := pieces[0]; {
	case p.sequence != nil:
		p.sequence.generate(word, rest)
	case p.choices != nil:
		for _, choice := range p.choices {
			generate(choice, word, rest)
		}
	default:
		rest(append(word, p.text...))
	}
}

func (s *sequence) generate(word []byte, yield func([]byte)) {
	distance, step := uint64(s.to-s.from), s.step
	if s.to < s.from {
		distance, step = -distance, -step
	}
	for n, left := s.from, distance/uint64(s.step); ; n, left = n+step, left-1 {
		switch {
		case s.letters && n == '\\':
			yield(append(word, "''"...))
		case s.letters && n == '`':
			yield(append(word, "\\`"...))
		case s.letters:
			yield(append(word, byte(n)))
		case s.width > 0:
			yield(fmt.Appendf(word, "%0*d", s.width, n))
		default:
			yield(strconv.AppendInt(word, n, 10))
		}
		if left == 0 {
			return
		}
	}
}
