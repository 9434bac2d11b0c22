// Package iconv converts text between encodings.
package iconv

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

type converter struct {
	*cli.Call
	from, to            charset
	skip, transliterate bool
	skipped             bool
}

// Main is the iconv command.
func Main(c *cli.Call) {
	k := converter{Call: c}
	var from, to, output string
	list, quietSkip := false, false
	o := c.Options("[OPTION]... [FILE]...", "Convert the FILEs from one encoding to another.")
	o.String(&from, "f,from-code", "NAME", "the encoding of the input")
	o.String(&to, "t,to-code", "NAME", "that of the output; may end in //TRANSLIT or //IGNORE")
	o.Bool(&quietSkip, "c", "drop what cannot be converted")
	o.Bool(&list, "l,list", "list the encodings")
	o.String(&output, "o,output", "FILE", "write to FILE, which may be an input")
	o.NoEffect("s,silent", "print no warnings; there are none")
	o.Unsupported("verbose")
	names := cli.OrStdin(o.Parse())
	if list {
		for _, set := range charsets() {
			c.Out.String(set.name + "//\n")
		}
		return
	}
	to = strings.ToUpper(to)
	k.from, k.to = lookUp(c, from, "from"), lookUp(c, to, "to")
	k.skip, k.transliterate = quietSkip || strings.Contains(to, "IGNORE"), strings.Contains(to, "TRANSLIT")
	var held bytes.Buffer
	stdout, toFile := c.Out, output != "" && output != "-"
	if toFile { // so that an error leaves the file as it was
		c.Out = cli.NewWriter(&held, nil)
	}
	for _, name := range names {
		if f, err := cli.OpenInput(name); err != nil {
			c.Errorf("cannot open input file `%s': %v", name, err)
		} else {
			k.convert(f, quietSkip)
		}
	}
	c.Out.Flush()
	c.Out = stdout
	if toFile && (c.Status == 0 || k.skipped) {
		c.RedirectOutput(output)
		c.Out.Bytes(held.Bytes())
	}
}

func (k *converter) convert(f sys.File, quietSkip bool) {
	defer f.Release()
	r, position, from, started := lines.NewReader(f, 0), 0, k.from, false
	for r.Fill() {
		data := r.Pending()
		for len(data) > 0 {
			char, size := from.decode(data)
			if size == 0 {
				break
			}
			if char != shift && (position > 0 || !from.takeMark(char)) {
				if !started && k.to.marked {
					k.put(byteOrderMark)
				}
				started = true
				if !k.put(char) && !k.skip {
					k.Fatalf("illegal input sequence at position %d", position)
				}
			}
			data, position = data[size:], position+size
		}
		r.Skip(len(r.Pending()) - len(data))
		k.Out.FlushIfFull()
	}
	if k.to.multi != nil {
		k.Out.Buf = k.to.multi.finish(k.Out.Buf)
	}
	switch {
	case r.Err() != nil:
		k.Fatalf("error while reading the input: %v", r.Err())
	case len(r.Pending()) > 0:
		k.Fatalf("incomplete character or shift sequence at end of buffer")
	case k.skipped && !quietSkip:
		k.Errorf("illegal input sequence at position %d", position)
	}
}

func (k *converter) put(char rune) (ok bool) {
	if char != invalid {
		k.Out.Buf, ok = k.to.encode(k.Out.Buf, char)
	}
	if !ok && char != invalid && k.transliterate {
		k.Out.Buf, ok = append(k.Out.Buf, approximate(char)...), true
	}
	k.skipped = k.skipped || !ok
	return ok
}

// approximate returns ASCII that resembles a character, or a question mark.
func approximate(char rune) string {
	const table = " ßss ÆAE æae ŒOE œoe ØO øo ĐD đd ÐD ðd ÞTH þth ŁL łl ıi ĦH ħh €EUR £GBP ¥JPY ¢c ©(C) ®(R) ™(TM) «<< »>> ‹< ›> " +
		"‘' ’' ‚, “\" ”\" „,, –- —-- ‐- ‑- −- •o ·. ×x ÷/ ±+/- µu ¡! →-> ←<- ⇒=> ≤<= ≥>= ≠!= ⁄/ \u200b \ufeff \u00ad- "
	if _, rest, ok := strings.Cut(table, " "+string(char)); ok {
		return rest[:strings.IndexByte(rest, ' ')]
	}
	text := ""
	for _, part := range norm.NFKD.String(string(char)) {
		switch {
		case part < utf8.RuneSelf:
			text += string(part)
		case part == '⁄':
			text += "/"
		case !unicode.Is(unicode.Mn, part):
			return "?"
		}
	}
	if strings.Contains(text, "/") {
		return " " + text + " "
	}
	return text
}
