package awk

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unsafe"

	"github.com/leash/leash/internal/lines"
)

type splitStyle uint8

const (
	byBlanks splitStyle = iota
	byByte
	byPattern
	byCharacter
	byContent // FPAT
	byWidth   // FIELDWIDTHS
	byComma   // --csv, whose fields are not spans of the text
)

// splitter is a way to cut text into fields.
type splitter struct {
	style     splitStyle
	separator byte
	pattern   *pattern
	widths    []column
}

type column struct{ skip, width int }

type span struct{ start, end int }

// cursor is the progress of a split.
type cursor struct {
	text  string
	spans []span
	pos   int
	done  bool
}

var blankSplitter = splitter{style: byBlanks}

// separatedBy interprets a value of FS. In a paragraph, newlines separate too.
func (in *interp) separatedBy(fs *value, paragraph bool) *splitter {
	switch s := in.text(fs); {
	case s == "":
		return &splitter{style: byCharacter}
	case len(s) > 1 || fs.kind == kindRegexp:
		return &splitter{style: byPattern, pattern: in.pattern(s)}
	case s == " ":
		return &blankSplitter
	case paragraph:
		return &splitter{style: byPattern, pattern: in.pattern(`[\n\` + strconv.FormatInt(int64(s[0]), 8) + "]")}
	default:
		return &splitter{style: byByte, separator: s[0]}
	}
}

func (in *interp) fixedWidths(list *value) *splitter {
	s, words := &splitter{style: byWidth}, strings.Fields(in.text(list))
	for i, word := range words {
		skipText, widthText, skips := strings.Cut(word, ":")
		if !skips {
			skipText, widthText = "0", word
		}
		skip, skipErr := strconv.Atoi(skipText)
		width, widthErr := strconv.Atoi(widthText)
		if widthText == "*" && i == len(words)-1 {
			width, widthErr = math.MaxInt, nil
		}
		if skipErr != nil || widthErr != nil || skip < 0 || width <= 0 {
			in.fatalf("invalid FIELDWIDTHS value, for field %d, near `%s'", i+1, word)
		}
		s.widths = append(s.widths, column{skip, width})
	}
	return s
}

// split goes on until the cursor has want fields, or is done.
func (in *interp) split(c *cursor, s *splitter, want int) {
	switch s.style {
	case byBlanks:
		c.splitBlanks(want)
	case byByte:
		c.splitByte(s.separator, want)
	default:
		for len(c.spans) < want && !c.done {
			in.splitOne(c, s)
		}
	}
}

func isBlank(b byte) bool { return b <= ' ' && uint64(1<<' '|1<<'\t'|1<<'\n')>>b&1 != 0 }

func (c *cursor) splitBlanks(want int) {
	const lowBits, highBits = 0x0101010101010101, 0x8080808080808080
	text, pos, spans := c.text, c.pos, c.spans
	for len(spans) < want {
		for pos < len(text) && isBlank(text[pos]) {
			pos++
		}
		if pos >= len(text) {
			c.done = true
			break
		}
		start := pos
		// Eight bytes at a time, up to the first that is a space or a control character.
		for ; pos+8 <= len(text); pos += 8 {
			word := *(*uint64)(unsafe.Add(unsafe.Pointer(unsafe.StringData(text)), pos))
			if low := (word - lowBits*'!') &^ word & highBits; low != 0 {
				pos += bits.TrailingZeros64(low) >> 3
				break
			}
		}
		for pos < len(text) && !isBlank(text[pos]) {
			pos++
		}
		spans = append(spans, span{start, pos})
		pos++
	}
	c.pos, c.spans = pos, spans
}

func (c *cursor) splitByte(separator byte, want int) {
	for len(c.spans) < want && !c.done {
		n := lines.Index(bytesOf(c.text[c.pos:]), separator)
		c.done = n < 0
		if c.done {
			n = len(c.text) - c.pos
		}
		c.spans = append(c.spans, span{c.pos, c.pos + n})
		c.pos += n + 1
	}
}

func (in *interp) splitOne(c *cursor, s *splitter) {
	field := span{c.pos, len(c.text)}
	switch s.style {
	case byPattern:
		start, end := s.pattern.findNonEmpty(c.text, c.pos)
		c.pos, c.done = end, start < 0
		if start >= 0 {
			field.end = start
		}
		c.spans = append(c.spans, field)
		return
	case byCharacter:
		field.end = c.pos + in.charSize(c.text[c.pos:])
	case byContent:
		field.start, field.end = s.pattern.find(c.text, c.pos)
		if field.end == c.pos && len(c.spans) > 0 {
			field.start, field.end = s.pattern.find(c.text, c.pos+in.charSize(c.text[c.pos:]))
		}
	case byWidth:
		field.start = -1
		if len(c.spans) < len(s.widths) {
			column := s.widths[len(c.spans)]
			field.start = c.pos + in.prefixSize(c.text[c.pos:], column.skip)
			field.end = field.start + in.prefixSize(c.text[field.start:], column.width)
		}
	}
	c.pos, c.done = field.end, field.start < 0 || field.end == len(c.text)
	if field.start >= 0 {
		c.spans = append(c.spans, field)
	}
}

// splitInto is split and patsplit. separators may be nil.
func (in *interp) splitInto(fields, separators *array, text string, s *splitter) float64 {
	if fields == separators {
		in.fatalf("split: cannot use the same array for second and fourth args")
	}
	if s.style == byComma {
		fields.clear()
		list := appendCSVFields(nil, in.detach(text))
		for i, field := range list {
			fields.add(intKey(i + 1)).value = field
		}
		return float64(len(list))
	}
	c := cursor{text: in.detach(text), spans: in.spans[:0]}
	if text != "" {
		in.split(&c, s, math.MaxInt)
	}
	in.spans = c.spans
	fields.clear()
	fields.reserve(len(c.spans))
	for i, field := range c.spans {
		fields.add(intKey(i + 1)).value = input(c.text[field.start:field.end])
	}
	if separators != nil {
		c.fillSeparators(separators, s.style)
	}
	return float64(len(c.spans))
}

func (c *cursor) fillSeparators(separators *array, style splitStyle) {
	separators.clear()
	end := 0
	for i, field := range append(c.spans, span{len(c.text), 0}) {
		between, inner := c.text[end:field.start], i > 0 && i < len(c.spans)
		if inner || between != "" || (style == byContent && c.text != "") {
			separators.add(intKey(i)).value = input(between)
		}
		end = field.end
	}
}
