package grep

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/tools/internal/search"
)

// emit prints a line, and reports whether to go on with the file.
func (g *grepper) emit(l *search.Line) bool {
	if g.sniffer.FirstNUL >= 0 {
		g.withheld = g.withheld || l.Selected
		g.printed = g.printed || l.Selected
		return !l.Selected
	}
	out, text := g.call.Out, l.Text()
	if g.separateGroups && g.printed && !l.Adjacent {
		g.paint(g.colors.separator, g.groupSeparator)
		out.Byte('\n')
	}
	g.printed = true
	switch {
	case g.onlyMatching:
		g.printMatches(l)
	case g.sniffer.BeyondText && g.withholds(text):
	case g.colored:
		g.printHead(l, 0, len(text))
		g.printColored(l)
	default:
		if g.showName || g.lineNumbers || g.byteOffsets {
			g.printHead(l, 0, len(text))
		}
		out.Line(text, g.eol)
	}
	if g.lineBuffered {
		out.Flush()
	}
	return true
}

// withholds reports whether text is too badly encoded to print.
func (g *grepper) withholds(text []byte) bool {
	bad := g.binary != binaryAsText && !g.regex.Bytes && !utf8.Valid(text)
	g.withheld = g.withheld || bad
	return bad
}

// printHead prints what precedes size bytes at an offset in a line.
func (g *grepper) printHead(l *search.Line, offset, size int) {
	separator := "-"
	if l.Selected {
		separator = ":"
	}
	if g.showName {
		g.printName(separator)
	}
	if g.lineNumbers {
		g.printNumber(g.colors.line, l.Number, separator)
	}
	if g.byteOffsets {
		g.printNumber(g.colors.offset, l.Offset+int64(offset), separator)
	}
	if g.alignTabs && size > 0 && (g.showName || g.lineNumbers || g.byteOffsets) {
		g.call.Out.Byte('\t')
	}
}

func (g *grepper) printName(separator string) {
	g.paint(g.colors.name, g.name)
	if g.nulAfterName {
		g.call.Out.Byte(0)
	} else {
		g.paint(g.colors.separator, separator)
	}
}

func (g *grepper) printNumber(color string, n int64, separator string) {
	if out := g.call.Out; !g.colored && !g.alignTabs {
		out.Buf = append(strconv.AppendInt(out.Buf, n, 10), separator[0])
		return
	}
	digits := strconv.FormatInt(n, 10)
	if g.alignTabs {
		digits = strings.Repeat(" ", max(g.numberWidth-len(digits), 0)) + digits
	}
	g.paint(color, digits)
	g.paint(g.colors.separator, separator)
}

// nextMatch returns the next match that is not empty, or -1, -1.
func (g *grepper) nextMatch(text []byte, from int) (start, end int) {
	for from < len(text) {
		start, end, err := g.pattern.Find(text, from)
		if err != nil {
			g.call.Fatalf("%s: %v", g.name, err)
		}
		if start < end || start < 0 {
			return start, end
		}
		_, size := utf8.DecodeRune(text[end:])
		from = end + size
		if g.regex.Bytes {
			from = end + 1
		}
	}
	return -1, -1
}

func (g *grepper) printMatches(l *search.Line) {
	if l.Selected == g.invert {
		return
	}
	text, out := l.Text(), g.call.Out
	for start, end := g.nextMatch(text, 0); start >= 0; start, end = g.nextMatch(text, end) {
		if g.sniffer.BeyondText && g.withholds(text[start:end]) {
			return
		}
		g.printHead(l, start, end-start)
		if g.colored {
			g.paint(g.colors.match(l.Selected), string(text[start:end]))
			out.Byte(g.eol)
		} else {
			out.Line(text[start:end], g.eol)
		}
	}
}

func (g *grepper) printColored(l *search.Line) {
	text, out, done := l.Text(), g.call.Out, 0
	lineColor, matchColor := g.colors.contextLine, g.colors.match(l.Selected)
	if l.Selected != (g.invert && g.colors.reverse) {
		lineColor = g.colors.selectedLine
	}
	if l.Selected != g.invert && matchColor != "" {
		for start, end := g.nextMatch(text, 0); start >= 0; start, end = g.nextMatch(text, end) {
			g.startColor(lineColor)
			out.Bytes(text[done:start])
			g.paint(matchColor, string(text[start:end]))
			done = end
		}
	}
	if tail := strings.TrimSuffix(string(text[done:]), "\r"); tail != "" {
		g.paint(lineColor, tail)
		done += len(tail)
	}
	out.Line(text[done:], g.eol)
}

func (g *grepper) startColor(color string) {
	if color != "" {
		g.call.Out.String("\x1b[" + color + "m" + g.colors.erase)
	}
}

func (g *grepper) paint(color, text string) {
	if color == "" {
		g.call.Out.String(text)
		return
	}
	g.startColor(color)
	g.call.Out.String(text + "\x1b[m" + g.colors.erase)
}
