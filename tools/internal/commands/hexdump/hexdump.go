// Package hexdump has hexdump and hd.
package hexdump

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/tools/internal/bytedump"
	"github.com/leash/leash/tools/internal/cli"
)

// piece is some text and at most one conversion. The verbs a, A, p, C and U stand for _a, _A, _p, _c and _u.
type piece struct {
	text  string
	spec  cformat.Spec
	radix byte // of an address
	size  int
}

// unit is a quoted format, with the count before it.
type unit struct {
	repeat  int
	counted bool
	pieces  []piece
	final   bool // it is printed once, at the end
}

type hexdumper struct {
	*cli.Call
	formats [][]unit
}

// Main is the hexdump command.
func Main(c *cli.Call) {
	const start = `"%07.7_Ax\n"` + "\n" + `"%07.7_ax " `
	h := hexdumper{Call: c}
	skip, length, all := int64(0), int64(math.MaxInt64), false
	o := c.Options("[OPTION]... [FILE]...", "Dump the FILEs, in two-byte hexadecimal unless told otherwise.")
	for _, style := range [...][3]string{
		{"b,one-byte-octal", "bytes in octal", start + `16/1 "%03o " "\n"`},
		{"c,one-byte-char", "bytes as characters", start + `16/1 "%3_c " "\n"`},
		{"C,canonical", "bytes in hexadecimal, and the text", `"%08.8_Ax\n"` + "\n" + `"%08.8_ax  " 8/1 "%02x " "  " 8/1 "%02x "` + "\n" + `"  |" 16/1 "%_p" "|\n"`},
		{"d,two-bytes-decimal", "pairs in decimal", start + `8/2 "  %05u " "\n"`},
		{"o,two-bytes-octal", "pairs in octal", start + `8/2 " %06o " "\n"`},
		{"x,two-bytes-hex", "pairs in hexadecimal", start + `8/2 "   %04x " "\n"`},
	} {
		o.Flag(style[0], style[1], func() { h.add(style[2]) })
	}
	o.Value("e,format", "FORMAT", `use a format such as 16/1 "%02x " "\n"`, h.add)
	o.Value("f,format-file", "FILE", "read formats from FILE", func(v string) { h.add(string(c.MustRead(v))) })
	o.Value("n,length", "N", "dump at most N bytes", func(v string) { length = bytedump.ByteCount(c, v, "failed to parse length") })
	o.Value("s,skip", "N", "skip N bytes", func(v string) { skip = bytedump.ByteCount(c, v, "failed to parse offset") })
	o.Bool(&all, "v,no-squeezing", "do not put * for repeated lines")
	o.Unsupported("L,color")
	in := bytedump.NewStream(c, o.Parse())
	if h.formats == nil {
		h.add(start + `8/2 "%04x " "\n"`)
	}
	in.Window(skip, length)
	in.Each(h.fillBlock(), all, h.show)
	for _, format := range slices.Backward(h.formats) {
		if i := slices.IndexFunc(format, func(u unit) bool { return u.final }); i >= 0 && in.Offset > 0 {
			for _, p := range format[i].pieces {
				c.Out.String(p.render(nil, in.Offset))
			}
			break
		}
	}
}

func (h *hexdumper) add(formats string) {
	for line := range strings.Lines(formats) {
		var format []unit
		for rest := strings.TrimSpace(line); rest != "" && rest[0] != '#'; rest = strings.TrimSpace(rest) {
			counts, quoted, opened := strings.Cut(rest, `"`)
			text, after, closed := strings.Cut(quoted, `"`)
			repeat, size, _ := strings.Cut(strings.ReplaceAll(counts, " ", ""), "/")
			times, errRepeat := strconv.ParseUint(cmp.Or(repeat, "1"), 10, 20)
			width, errSize := strconv.ParseUint(cmp.Or(size, "0"), 10, 20)
			if !opened || !closed || errRepeat != nil || errSize != nil {
				h.Fatalf("bad format {%s}", line)
			}
			u := unit{repeat: int(times), counted: repeat != "", pieces: h.parsePieces(text, int(width)), final: strings.Contains(text, "_A")}
			format, rest = append(format, u), after
		}
		h.formats = append(h.formats, format)
	}
}

func (h *hexdumper) parsePieces(text string, size int) []piece {
	pieces := []piece{{}}
	for text != "" {
		b, p := text[0], &pieces[len(pieces)-1]
		text = text[1:]
		if b == '%' && !strings.HasPrefix(text, "%") {
			text, pieces = h.parseConversion(p, text, size), append(pieces, piece{})
			continue
		} else if escaped, n := cformat.Unescape(text, "abfnrtv0"); b == '\\' && n > 0 {
			b, text = escaped, text[n:]
		} else if (b == '\\' || b == '%') && text != "" {
			b, text = text[0], text[1:]
		}
		p.text += string([]byte{b})
	}
	return pieces
}

func (h *hexdumper) parseConversion(p *piece, text string, size int) (rest string) {
	p.spec, rest = cformat.ParseSpec(text, "")
	switch verb := p.spec.Verb; {
	case verb == '_' && len(rest) > 1 && rest[0]|0x20 == 'a' && strings.IndexByte("dox", rest[1]) >= 0:
		p.spec.Verb, p.radix, rest = 'a', rest[1], rest[2:]
	case verb == '_' && rest != "" && strings.IndexByte("pcu", rest[0]) >= 0:
		p.spec.Verb, p.size, rest = "pCU"[strings.IndexByte("pcu", rest[0])], 1, rest[1:]
	case verb == 'c':
		p.size = 1
	case verb == 's' && (size > 0 || p.spec.Precision > 0):
		p.size = cmp.Or(size, p.spec.Precision)
	case strings.IndexByte("diouxX", verb) >= 0 && bits.OnesCount(uint(size)) <= 1 && size <= 8:
		p.size = cmp.Or(size, 4)
	case strings.IndexByte("efgEG", verb) >= 0 && size%4 == 0 && size <= 8:
		p.size = cmp.Or(size, 8)
	default:
		h.Fatalf("bad conversion character or byte count in %%%s", text[:len(text)-len(rest)])
	}
	return rest
}

func (u unit) size() (total int) {
	for _, p := range u.pieces {
		total += p.size * u.repeat
	}
	return total
}

// fillBlock returns the most that a format reads, and repeats the last unit of each other format to read as much.
func (h *hexdumper) fillBlock() (blockSize int) {
	sizes := make([]int, len(h.formats))
	for i, format := range h.formats {
		for _, u := range format {
			sizes[i] += u.size()
		}
		blockSize = max(blockSize, sizes[i])
	}
	for i, format := range h.formats {
		if n := len(format) - 1; n >= 0 && !format[n].counted && format[n].size() > 0 {
			format[n].repeat += (blockSize - sizes[i]) / format[n].size()
		}
	}
	return blockSize
}

func (h *hexdumper) show(block []byte, offset int64) {
	for _, format := range h.formats {
		at := 0
		for _, u := range format {
			if u.final {
				break
			}
			for turn := range u.repeat {
				for i, p := range u.pieces {
					if last := len(p.text) - 1; turn > 0 && turn == u.repeat-1 && i == len(u.pieces)-1 && last >= 0 && p.text[last] <= ' ' {
						p.text = p.text[:last] // the last of several drops its trailing space
					}
					if at < len(block) || p.size == 0 {
						h.Out.String(p.render(block[min(at, len(block)):min(at+p.size, len(block))], offset+int64(at)))
					} else {
						h.Out.String(p.text + p.spec.Pad("", "", false))
					}
					at += p.size
				}
			}
		}
	}
}

func (p piece) render(data []byte, offset int64) string {
	spec, n := p.spec, bytedump.Number(data)
	switch b := byte(n); spec.Verb {
	case 0:
		return p.text
	case 'a':
		spec.Verb = p.radix
		return p.text + spec.Int(offset)
	case 'c', 's':
		text, _, _ := strings.Cut(string(data), "\x00")
		return p.text + spec.Text(cmp.Or(text, "\x00"[:strings.IndexByte("sc", spec.Verb)]))
	case 'p':
		return p.text + spec.Text(string(bytedump.Dotted(b)))
	case 'C':
		return p.text + spec.Text(bytedump.AsCharacter(b))
	case 'U':
		if b > 0x7f {
			return p.text + spec.Text(strconv.FormatUint(n, 16))
		}
		return p.text + spec.Text(strings.NewReplacer("nl", "lf", "sp", " ").Replace(bytedump.AsName(b)))
	case 'd', 'i':
		return p.text + spec.Int(bytedump.SignExtend(n, p.size))
	case 'o', 'u', 'x', 'X':
		return p.text + spec.Int(int64(n))
	}
	if p.size == 4 {
		return p.text + spec.Float(float64(math.Float32frombits(uint32(n))))
	}
	return p.text + spec.Float(math.Float64frombits(n))
}

// Hd is the hd command.
func Hd(c *cli.Call) {
	c.Args = append([]string{"-C"}, c.Args...)
	Main(c)
}
