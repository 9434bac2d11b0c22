// Package fmt is the fmt command.
package fmt

import (
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/tabstops"
	"github.com/leash/leash/tools/internal/units"
)

type word struct {
	text               string
	space              int // after it
	period, endsPhrase bool
	// The best way to set the rest of the paragraph, if a line starts here.
	cost, lineLength, nextLine int
}

type filler struct {
	out                               *cli.Writer
	limit, goal                       int
	crown, tagged, splitOnly, uniform bool
	prefix, barePrefix                string // barePrefix has no spaces around it
	tabs                              bool   // the input has tabs, so the output may

	words                                  []word
	lineCount                              int
	prefixIndent, firstIndent, otherIndent int
}

// Main is the fmt command.
func Main(c *cli.Call) {
	f := filler{out: c.Out, limit: -1, goal: -1}
	o := c.Options("[-WIDTH] [OPTION]... [FILE]...", "Refill paragraphs, making their lines about equally long.")
	o.Number = func(v string) { f.limit = units.MustCount(c, v, "invalid width", 0) }
	o.Bool(&f.crown, "c,crown-margin", "keep the indentation of the first two lines")
	o.Bool(&f.tagged, "t,tagged-paragraph", "the same, where they must differ")
	o.String(&f.prefix, "p,prefix", "TEXT", "refill only lines that start with TEXT, and keep it")
	o.Bool(&f.splitOnly, "s,split-only", "break long lines, but join none")
	o.Bool(&f.uniform, "u,uniform-spacing", "one space between words, and two between sentences")
	o.Value("w,width", "N", "keep lines within N columns, not 75", o.Number)
	o.Value("g,goal", "N", "aim for N columns, not 93% of the width", func(v string) { f.goal = units.MustCount(c, v, "invalid width", 0) })
	names := cli.OrStdin(o.Parse())
	switch {
	case f.limit > 2500 || (f.goal > 75 && f.limit < 0) || (f.limit >= 0 && f.goal > f.limit):
		c.Fatalf("invalid width: %s: Numerical result out of range", cli.QuoteValue(strconv.Itoa(max(f.limit, f.goal))))
	case f.limit < 0 && f.goal >= 0:
		f.limit = f.goal + 10
	case f.limit < 0:
		f.limit = 75
	}
	f.barePrefix = strings.Trim(f.prefix, " ")
	if f.goal < 0 {
		f.goal = f.limit * 187 / 200
	}
	for _, name := range names {
		if _, err := sys.Stat(name); name != "-" && err != nil {
			c.Errorf("cannot open %s for reading: %v", cli.Quote(name), err)
			continue
		}
		f.tabs, f.otherIndent = false, 0
		c.EachLine([]string{name}, '\n', func(line, end []byte) { f.read(string(line), string(end)) })
		f.flush()
	}
}

func (f *filler) skipBlanks(text string, column int) (string, int) {
	for ; text != "" && tabstops.IsBlank(text[0]); text = text[1:] {
		column++
		if text[0] == '\t' {
			column, f.tabs = (column+7)&^7, true
		}
	}
	return text, column
}

func (f *filler) read(line, end string) {
	text, prefixIndent := f.skipBlanks(line, 0)
	text, prefixed := strings.CutPrefix(text, f.barePrefix)
	text, indent := f.skipBlanks(text, prefixIndent+len(f.barePrefix))
	unindented := strings.TrimLeft(f.prefix, " ")
	if f.barePrefix == "" {
		prefixIndent = 0
	}
	if !prefixed || text == "" || prefixIndent < len(f.prefix)-len(unindented) || indent < prefixIndent+len(unindented) {
		f.flush()
		if text == "" {
			line = strings.TrimRight(line, " \t")
		}
		f.out.String(line + end)
		return
	}
	switch second := f.lineCount == 1; {
	case f.lineCount == 0:
	case f.splitOnly || prefixIndent != f.prefixIndent, second && f.tagged && !f.crown && indent == f.firstIndent:
		f.flush()
	case second && (f.crown || f.tagged):
		f.otherIndent = indent
	case indent != f.otherIndent:
		f.flush()
	}
	f.lineCount++
	if f.lineCount == 1 {
		f.prefixIndent, f.firstIndent = prefixIndent, indent
		if !f.tagged || f.crown || f.splitOnly {
			f.otherIndent = indent
		}
	}
	f.addWords(text, indent)
}

func (f *filler) addWords(text string, column int) {
	for text != "" {
		n := 1 + strings.IndexAny(text[1:]+" ", " \t\v\f\r")
		w, wordEnd := word{text: text[:n]}, column+n
		bare := w.text[:1] + strings.TrimRight(w.text[1:], `)]'"`)
		text, column = f.skipBlanks(text[n:], wordEnd)
		w.period, w.space = strings.IndexByte(".?!", bare[len(bare)-1]) >= 0, column-wordEnd
		w.endsPhrase = w.period && (text == "" || w.space > 1)
		if text == "" || f.uniform {
			w.space = 1
			if w.endsPhrase {
				w.space = 2
			}
		}
		f.words = append(f.words, w)
	}
}

func (f *filler) flush() {
	if f.lineCount == 0 {
		return
	}
	if f.lineCount == 1 && f.tagged && !f.crown && !f.splitOnly && f.otherIndent == f.firstIndent {
		f.otherIndent = 3 * (1 - min(f.firstIndent, 1))
	}
	last := &f.words[len(f.words)-1]
	last.period, last.endsPhrase = true, true
	f.chooseBreaks()
	for i, indent := 0, f.firstIndent; i < len(f.words); i, indent = f.words[i].nextLine, f.otherIndent {
		f.pad(0, f.prefixIndent)
		f.out.String(f.barePrefix)
		column := f.prefixIndent + len(f.barePrefix)
		gap := max(indent-column, 0)
		for _, w := range f.words[i:f.words[i].nextLine] {
			f.pad(column, column+gap)
			f.out.String(w.text)
			column, gap = column+gap+len(w.text), w.space
		}
		f.out.Byte('\n')
	}
	f.words, f.lineCount = f.words[:0], 0
}

func (f *filler) pad(from, to int) {
	if stop := to &^ 7; f.tabs && from+1 < stop {
		f.out.Repeat('\t', stop/8-from/8)
		from = stop
	}
	f.out.Repeat(' ', to-from)
}
