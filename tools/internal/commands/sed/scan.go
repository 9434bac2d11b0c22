package sed

import (
	"fmt"
	"math"
	"strings"
)

// scriptError is a fault in a script. The parser panics with it.
type scriptError struct {
	text   string
	status int
}

const endOfScript = -1

// scanner reads the pieces of a script as one text, with a newline between them.
type scanner struct {
	pieces []piece
	text   string
	pos    int
}

func newScanner(pieces []piece) scanner {
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		texts[i] = p.text
	}
	return scanner{pieces: pieces, text: strings.Join(texts, "\n")}
}

// locate returns the piece that holds an offset, its number among the -e
// pieces, and how much of it lies before the offset.
func (s *scanner) locate(pos int) (p piece, number, read int) {
	for _, p = range s.pieces {
		if p.file == "" {
			number++
		}
		if pos <= len(p.text) {
			break
		}
		pos -= len(p.text) + 1
	}
	return p, number, min(pos, len(p.text))
}

func (s *scanner) atPieceEnd() bool {
	p, _, read := s.locate(s.pos)
	return read == len(p.text)
}

func (s *scanner) failf(format string, args ...any) {
	s.failAt(s.pos, true, fmt.Sprintf(format, args...))
}

// failAt reports a fault at the character before pos.
func (s *scanner) failAt(pos int, withColumn bool, message string) {
	p, number, read := s.locate(max(pos-1, 0))
	place := fmt.Sprintf("file %s line %d", p.file, 1+strings.Count(p.text[:read], "\n"))
	read = min(read+1, len(p.text))
	if !withColumn {
		read = 0
	}
	if p.file == "" {
		place = fmt.Sprintf("-e expression #%d, char %d", number, read)
	}
	panic(&scriptError{place + ": " + message, statusBadScript})
}

func (s *scanner) peek() int {
	if s.pos == len(s.text) {
		return endOfScript
	}
	return int(s.text[s.pos])
}

//go:noinline
func (s *scanner) next() int {
	c := s.peek()
	if c != endOfScript {
		s.pos++
	}
	return c
}

//go:noinline
func (s *scanner) eat(c int) bool {
	found := s.peek() == c
	if found {
		s.pos++
	}
	return found
}

//go:noinline
func (s *scanner) skip(chars string) {
	s.pos = len(s.text) - len(strings.TrimLeft(s.text[s.pos:], chars))
}

func (s *scanner) skipBlanks() { s.skip(" \t") }

// until reads up to, and not including, any of the characters.
func (s *scanner) until(chars string) string {
	text := s.text[s.pos:]
	if n := strings.IndexAny(text, chars); n >= 0 {
		text = text[:n]
	}
	s.pos += len(text)
	return text
}

// restOfLine reads what is left of a line, less its leading blanks.
func (s *scanner) restOfLine() string {
	s.skipBlanks()
	return s.until("\n")
}

func isDigit(c int) bool { return '0' <= c && c <= '9' }

func (s *scanner) number() (n int) {
	for s.skipBlanks(); isDigit(s.peek()); {
		n = min(n, math.MaxInt/40)*10 + s.next() - '0'
	}
	return n
}

// delimited reads up to an unescaped delimiter, and removes the backslashes
// that only protect it. In a pattern, brackets hide the delimiter.
func (s *scanner) delimited(delimiter int, isPattern bool) (text string, ok bool) {
	if delimiter >= 0x80 {
		s.failf("delimiter character is not a single-byte character")
	}
	var out []byte
	for {
		switch c := s.next(); {
		case c == endOfScript:
			return "", false
		case c == delimiter:
			return string(out), true
		case c == '\n':
			s.pos--
			return "", false
		case c == '\\':
			c = s.next()
			if c != '\n' && (c != delimiter || (c == '&' && !isPattern)) {
				out = append(out, '\\')
			}
			out = append(out, byte(c))
		case c == '[' && isPattern:
			start := s.pos - 1
			if !s.skipBracket() {
				return "", false
			}
			out = append(out, s.text[start:s.pos]...)
		default:
			out = append(out, byte(c))
		}
	}
}

// skipBracket passes a bracket expression whose [ has been read.
func (s *scanner) skipBracket() bool {
	s.eat('^')
	s.eat(']')
	for s.peek() != '\n' && s.peek() != endOfScript {
		switch c, kind := s.next(), s.peek(); {
		case c == ']':
			return true
		case c == '[' && (kind == ':' || kind == '.' || kind == '='):
			s.pos++
			start := s.pos
			n := strings.Index(s.until("\n"), string(rune(kind))+"]")
			if n < 0 {
				return false
			}
			s.pos = start + n + 2
		}
	}
	return false
}

// byteEscape reads an escape such as n or x41 from what follows a backslash.
// size is 0 if there is none.
func byteEscape(text string) (b byte, size int) {
	if text == "" {
		return 0, 0
	}
	if i := strings.IndexByte("afnrtv\n", text[0]); i >= 0 {
		return "\a\f\n\r\t\v\n"[i], 1
	}
	base, digits := 0, 3
	switch text[0] {
	case 'c':
		if strings.HasPrefix(text, `c\\`) {
			return '\\' ^ 0x40, 3
		} else if len(text) > 1 {
			return strings.ToUpper(text[1:2])[0] ^ 0x40, 2
		}
	case 'd':
		base = 10
	case 'o':
		base = 8
	case 'x':
		base, digits = 16, 2
	}
	for size = 1; size <= digits && size < len(text); size++ {
		digit := strings.Index("0123456789abcdef"[:base], strings.ToLower(text[size:size+1]))
		if digit < 0 {
			break
		}
		b = b*byte(base) + byte(digit)
	}
	if size == 1 {
		return 0, 0
	}
	return b, size
}

// unescape expands byte escapes. Any other backslash is dropped if it comes
// before a character that drop accepts.
func unescape(text string, drop func(c byte) bool) string {
	var out []byte
	for i := 0; i < len(text); i++ {
		if text[i] != '\\' || i+1 == len(text) {
			out = append(out, text[i])
		} else if b, size := byteEscape(text[i+1:]); size > 0 {
			out = append(out, b)
			i += size
		} else {
			i++
			if !drop(text[i]) {
				out = append(out, '\\')
			}
			out = append(out, text[i])
		}
	}
	return string(out)
}
