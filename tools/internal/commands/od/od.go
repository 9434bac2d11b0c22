// Package od is the od command.
package od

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

// odType is one line of od's output for each block.
type odType struct {
	kind        byte
	size, width int
	withText    bool
}

type odumper struct {
	*cli.Call
	types     []odType
	address   cformat.Spec
	blockSize int
	bigEndian bool
}

// Main is the od command.
func Main(c *cli.Call) {
	d := odumper{Call: c, address: cformat.Spec{Verb: 'o', Precision: 7}}
	skip, length, all := int64(0), int64(math.MaxInt64), false
	o := c.Options("[OPTION]... [FILE]...", "Dump the FILEs, in octal unless told otherwise. TYPE is a for names, c for characters, or\n"+
		"d, o, u, x or f with a size in bytes; a z after it adds the text.")
	o.Value("A,address-radix", "RADIX", "show offsets in d, o or x, or n for none", func(v string) {
		i := strings.IndexByte("doxn", (v + " ")[0])
		if i < 0 {
			c.Fatalf("invalid output address radix '%.1s'; it must be one character from [doxn]", v)
		}
		d.address = cformat.Spec{Verb: v[0], Precision: [...]int{7, 7, 6, 0}[i]}
	})
	o.Value("endian", "ORDER", "big or little", func(v string) { d.bigEndian = c.Choice("--endian", v, "big", "little") == 0 })
	o.Value("j,skip-bytes", "N", "skip N bytes", func(v string) { skip = bytedump.ByteCount(c, v, "invalid -j argument") })
	o.Value("N,read-bytes", "N", "dump at most N bytes", func(v string) { length = bytedump.ByteCount(c, v, "invalid -N argument") })
	o.Value("t,format", "TYPE", "add a line of this type", d.addTypes)
	o.Bool(&all, "v,output-duplicates", "do not put * for repeated lines")
	o.Optional("w,width", "N", "dump N bytes a line, not 16", func(v string, _ bool) {
		d.blockSize = int(min(bytedump.ByteCount(c, cmp.Or(v, "32"), "invalid -w argument"), cformat.MaxWidth))
	})
	for _, old := range strings.Fields("a=a b=o1 c=c d=u2 D=u4 e,F=f8 f=f4 h,x=x2 H,X=x4 i=d4 I,l,L=d8 B,o=o2 O=o4 s=d2") {
		names, spec, _ := strings.Cut(old, "=")
		o.Flag(names, "same as -t "+spec, func() { d.addTypes(spec) })
	}
	o.Unsupported("S,strings", "traditional")
	names := o.Parse()
	if n := len(names); n > 0 && strings.HasPrefix(names[n-1], "+") {
		c.Unsupported("an offset as an operand (use -j)")
	}
	in := bytedump.NewStream(c, names)
	if len(d.types) == 0 {
		d.addTypes("o2")
	}
	unit := slices.MaxFunc(d.types, func(a, b odType) int { return a.size - b.size }).size
	d.blockSize = cmp.Or(d.blockSize, 16)
	if d.blockSize%unit != 0 {
		c.Warnf("warning: invalid width %d; using %d instead", d.blockSize, unit)
		d.blockSize = unit
	}
	if !in.Window(skip, length) && in.Opened {
		c.Fatalf("cannot skip past end of combined input")
	}
	in.Each(d.blockSize, all, d.show)
	if d.address.Verb != 'n' && (in.Opened || length == 0) {
		c.Out.String(d.address.Int(in.Offset) + "\n")
	}
}

func (d *odumper) addTypes(spec string) {
	for rest := spec; rest != ""; {
		t := odType{kind: rest[0], size: 1, width: 3}
		rest = rest[1:]
		switch t.kind {
		case 'a', 'c':
		case 'd', 'o', 'u', 'x', 'f':
			rest = d.setSize(&t, rest, spec)
		default:
			d.Fatalf("invalid character '%c' in type string %s", t.kind, cli.QuoteValue(spec))
		}
		rest, t.withText = strings.CutPrefix(rest, "z")
		d.types = append(d.types, t)
	}
}

func (d *odumper) setSize(t *odType, text, spec string) (rest string) {
	rest = strings.TrimLeft(text, "0123456789")
	kind := "integral"
	t.size = 4
	if t.kind == 'f' {
		t.size, kind = 8, "floating point"
	}
	if i := strings.IndexByte("CSILFD", (text + " ")[0]); i >= 0 {
		t.size, rest = [...]int{1, 2, 4, 8, 4, 8}[i], text[1:]
	} else if rest != text {
		t.size, _ = strconv.Atoi(text[:len(text)-len(rest)])
	}
	if t.kind == 'f' && (t.size == 16 || strings.HasPrefix(text, "L")) {
		d.Unsupported("long double")
	} else if t.size > 8 || bits.OnesCount(uint(t.size)) != 1 || (t.kind == 'f' && t.size < 4) {
		d.Fatalf("invalid type string %s;\nthis system doesn't provide a %d-byte %s type", cli.QuoteValue(spec), t.size, kind)
	}
	switch widest := uint64(1)<<(8*t.size) - 1; t.kind {
	case 'f':
		t.width = [...]int{15, 24}[t.size/8]
	case 'd':
		t.width = 1 + len(strconv.FormatUint(widest/2, 10))
	default:
		t.width = len(cformat.Spec{Verb: t.kind, Precision: -1}.Int(int64(widest)))
	}
	return rest
}

// show spreads each type's fields so that all its lines end in one column.
func (d *odumper) show(block []byte, offset int64) {
	lineWidth := 0
	for _, t := range d.types {
		lineWidth = max(lineWidth, (t.width+1)*(d.blockSize/t.size))
	}
	for i, t := range d.types {
		if i == 0 && d.address.Verb != 'n' {
			d.Out.String(d.address.Int(offset))
		} else {
			d.Out.Repeat(' ', d.address.Precision)
		}
		fields, column := d.blockSize/t.size, 0
		spare := lineWidth - t.width*fields
		for k := 0; k*t.size < len(block); k++ {
			text, end := d.format(t, block[k*t.size:min((k+1)*t.size, len(block))]), (k+1)*t.width+spare-spare*(fields-k-1)/fields
			d.Out.Repeat(' ', end-column-len(text))
			d.Out.String(text)
			column = end
		}
		if t.withText {
			d.Out.Repeat(' ', lineWidth-column)
			d.Out.Buf = append(bytedump.AppendDotted(append(d.Out.Buf, "  >"...), block), '<')
		}
		d.Out.Byte('\n')
	}
}

func (d *odumper) format(t odType, field []byte) string {
	n := bytedump.Number(field)
	if d.bigEndian {
		n = bits.ReverseBytes64(n) >> (64 - 8*t.size)
	}
	switch t.kind {
	case 'a':
		return bytedump.AsName(field[0] & 0x7f)
	case 'c':
		return bytedump.AsCharacter(field[0])
	case 'd':
		return strconv.FormatInt(bytedump.SignExtend(n, t.size), 10)
	case 'u':
		return strconv.FormatUint(n, 10)
	case 'f':
		f, least := math.Float64frombits(n), 15
		if t.size == 4 {
			f, least = float64(math.Float32frombits(uint32(n))), 6
		}
		mantissa, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(f), 'e', -1, 8*t.size), "e")
		if math.Abs(f) < [...]float64{0x1p-126, 0x1p-1022}[t.size/8] {
			least = 1
		}
		return cformat.Spec{Verb: 'g', Precision: max(least, len(mantissa)-1)}.Float(f)
	}
	return cformat.Spec{Verb: t.kind, Precision: t.width}.Int(int64(n))
}
