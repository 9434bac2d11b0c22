package jsonread

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/leash/leash/tools/internal/commands/jq/value"
)

// quoted reads a string, after its opening quote.
func (r *Reader) quoted() (problem string) {
	block, start := r.block, r.pos
	for i := start; i < len(block); i++ {
		c := block[i]
		if c == '"' {
			r.pos = i + 1
			return r.text(block[start:i])
		}
		if c-' ' >= utf8.RuneSelf-' ' || c == '\\' {
			break
		}
	}
	raw, problem := r.rawString()
	if problem != "" {
		return problem
	}
	text, problem := Unescape(raw)
	if problem != "" {
		return problem
	}
	return r.text(text)
}

// rawString reads up to the closing quote, in whichever block that is.
func (r *Reader) rawString() (raw, problem string) {
	var earlier strings.Builder
	for escaped := false; ; {
		block, start := r.block, r.pos
		for i := start; i < len(block); i++ {
			switch c := block[i]; {
			case c == '\n':
				r.line, r.lineStart, escaped = r.line+1, i+1, false
			case c == recordSeparator && r.seq:
				r.pos = i + 1
				return "", truncated
			case c == '"' && !escaped:
				r.pos = i + 1
				return earlier.String() + block[start:i], ""
			default:
				escaped = c == '\\' && !escaped
			}
		}
		earlier.WriteString(block[start:])
		if !r.refill() {
			return "", "Unfinished string"
		}
	}
}

// Unescape returns the text that the inside of a JSON string stands for, or what is wrong with it.
func Unescape(raw string) (text, problem string) {
	var buf []byte
	start := 0
	for i := 0; i < len(raw); {
		if c := raw[i]; c < ' ' {
			return "", "Invalid string: control characters from U+0000 through U+001F must be escaped"
		} else if c != '\\' {
			i++
			continue
		}
		r, size, problem := escape(raw[i:])
		if problem != "" {
			return "", problem
		}
		if buf == nil {
			buf = make([]byte, 0, len(raw))
		}
		buf = utf8.AppendRune(append(buf, raw[start:i]...), r)
		i += size
		start = i
	}
	if buf != nil {
		raw = string(append(buf, raw[start:]...))
	}
	return string(value.Text(raw)), ""
}

// escape reads the escape sequence that s starts with.
func escape(s string) (r rune, size int, problem string) {
	if len(s) < 2 {
		return 0, 0, "Expected escape character at end of string"
	}
	if i := strings.IndexByte(`"\/bfnrt`, s[1]); i >= 0 {
		return rune("\"\\/\b\f\n\r\t"[i]), 2, ""
	}
	r, problem = unicodeEscape(s)
	if r < 0xD800 || r >= 0xDC00 {
		return r, 6, problem
	}
	if low, _ := unicodeEscape(s[6:]); low >= 0xDC00 && low <= 0xDFFF {
		return utf16.DecodeRune(r, low), 12, ""
	}
	return 0, 0, `Invalid \uXXXX\uXXXX surrogate pair escape`
}

func unicodeEscape(s string) (r rune, problem string) {
	if !strings.HasPrefix(s, `\u`) {
		return 0, "Invalid escape"
	}
	if len(s) < 6 {
		return 0, `Invalid \uXXXX escape`
	}
	n, err := strconv.ParseUint(s[2:6], 16, 16)
	if err != nil {
		return 0, `Invalid characters in \uXXXX escape`
	}
	return rune(n), ""
}

var endsWord = [256]bool{
	' ': true, '\t': true, '\r': true, '\n': true, '"': true, ',': true, ':': true,
	'[': true, ']': true, '{': true, '}': true,
}

// word reads a number, true, false or null, after its first byte.
func (r *Reader) word() (problem string) {
	text := r.rawWord()
	var after byte
	if !r.atEOF {
		after = r.block[r.pos]
	}
	v, problem := parseWord(text)
	bare := len(r.open) == 0
	switch {
	case r.seq && bare && v != nil && v.Kind() == value.NumberKind && (r.atEOF || after == recordSeparator):
		problem = "Potentially truncated top-level numeric value"
	case after == recordSeparator:
		problem = truncated
	case problem != "":
	case bare && strings.IndexByte(",:]}", after) >= 0:
		return "" // jq reports the stray punctuation and drops the value
	default:
		problem = r.leaf(v)
	}
	if problem != "" && !r.atEOF { // jq notices on the byte after the word
		r.pos++
		if after == '\n' {
			r.line, r.lineStart = r.line+1, r.pos
		}
	}
	return problem
}

func (r *Reader) rawWord() string {
	var earlier []byte
	for start := r.pos - 1; ; start = 0 {
		block, i := r.block, r.pos
		for i < len(block) && !endsWord[block[i]] && (block[i] != recordSeparator || !r.seq) {
			i++
		}
		r.pos = i
		if i < len(block) && earlier == nil {
			return block[start:i]
		}
		earlier = append(earlier, block[start:i]...)
		if i < len(block) || !r.refill() {
			return string(earlier)
		}
	}
}

func parseWord(text string) (v value.Value, problem string) {
	switch {
	case text == "true":
		return value.Bool(true), ""
	case text == "false":
		return value.Bool(false), ""
	case text == "null":
		return value.Null{}, ""
	case text[0] == 't' || text[0] == 'f' || (text[0] == 'n' && strings.HasPrefix(text, "nu")):
		return nil, "Invalid literal"
	case text[0] == '\'':
		return nil, `Invalid string literal; expected ", but got '`
	}
	v = value.ParseNumber(text)
	if v == nil {
		return nil, "Invalid numeric literal"
	}
	return v, ""
}
