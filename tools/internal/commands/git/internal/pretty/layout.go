package pretty

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/width"
)

// widest bounds the columns that a format may ask for.
const widest = 16 << 10

// column says how a value is padded or cut, as in %<(20,trunc).
type column struct {
	align, cut string
	width      int
	absolute   bool // width is the column at which it ends
}

func parseColumn(name, arguments string) *column {
	c := &column{}
	c.align, c.absolute = strings.CutSuffix(name, "|")
	number, cut, _ := strings.Cut(arguments, ",")
	c.width, _ = strconv.Atoi(strings.TrimSpace(number)) // 0 is invalid too
	c.cut = cut
	if c.width <= 0 || c.width > widest || !slices.Contains([]string{"<", ">", "><", ">>"}, c.align) {
		return nil
	}
	return c
}

// apply lays out a value that is to follow some text. It may take spaces from the end of that.
func (c *column) apply(text []byte, value string, indent int) ([]byte, string) {
	room, length := c.width, width.String(value)
	if c.absolute {
		room -= indent + width.String(string(text[bytes.LastIndexByte(text, '\n')+1:]))
	}
	for c.align == ">>" && length > room && bytes.HasSuffix(text, []byte(" ")) {
		text, room = text[:len(text)-1], room+1
	}
	if length > room {
		return text, c.shorten([]rune(value), max(room-len(".."), 0))
	}
	spare := room - length
	before := map[string]int{">": spare, ">>": spare, "><": spare / 2}[c.align]
	return text, strings.Repeat(" ", before) + value + strings.Repeat(" ", spare-before)
}

func (c *column) shorten(value []rune, kept int) string {
	head := func(columns int) string {
		end := 0
		for ; end < len(value) && columns >= width.Rune(value[end]); end++ {
			columns -= width.Rune(value[end])
		}
		return string(value[:end])
	}
	tail := func(columns int) string { return string(value)[len(head(width.String(string(value))-columns)):] }
	switch c.cut {
	case "trunc":
		return head(kept) + ".."
	case "ltrunc":
		return ".." + tail(kept)
	case "mtrunc":
		return head(kept/2) + ".." + tail(kept-kept/2)
	}
	return string(value)
}

// Wrapping is a width, or 0 for none, and the indents of the first line and of the others.
type Wrapping struct{ Width, First, Others int }

// ParseWrapping reads up to three numbers with commas between them.
func ParseWrapping(text string, w Wrapping) Wrapping {
	fields := [...]*int{&w.Width, &w.First, &w.Others}
	for i, number := range strings.SplitN(text, ",", len(fields)) {
		if n, err := strconv.Atoi(strings.TrimSpace(number)); err == nil {
			*fields[i] = min(max(n, 0), widest)
		}
	}
	return w
}

// Apply wraps a text. A line break stays unless a letter or a digit follows it.
func (w Wrapping) Apply(text string) string {
	var out strings.Builder
	indent := w.First
	for text != "" {
		line := text
		if w.Width > 0 {
			line, text = w.fill(text, indent)
		} else if end := strings.IndexByte(text, '\n') + 1; end > 0 {
			line, text = text[:end], text[end:]
		} else {
			text = ""
		}
		out.WriteString(strings.Repeat(" ", indent) + line)
		indent = w.Others
	}
	return out.String()
}

// fill takes the words for one line, with what ends it.
func (w Wrapping) fill(text string, used int) (line, rest string) {
	const tabStop = 8
	gap := ""
	for {
		end := strings.IndexAny(text+" ", " \t\r\n")
		used += width.String(text[:end])
		if used > w.Width && line+gap != "" {
			return line + "\n", text
		}
		line += gap + text[:end]
		if end == len(text) {
			return line, ""
		}
		gap, text = text[end:end+1], text[end+1:]
		switch {
		case gap == "\t":
			used |= tabStop - 1
		case gap == "\n" && strings.HasPrefix(text, "\n"):
			return line + "\n\n", text[1:]
		case gap == "\n" && (text == "" || FileName(text[:1]) == "" || text[0] == '_'):
			if text != "" && strings.Contains(" \t\r", text[:1]) { // git takes it for the gap at which the line broke
				text = text[1:]
			}
			return line + "\n", text
		case gap == "\n":
			line, gap = line+" ", ""
		}
		used++
	}
}
