package cat

import "github.com/leash/leash/tools/internal/cli"

type style struct {
	number, skipBlank, squeeze, ends, tabs, controls bool
}

// decorator applies a style to blocks. Its state spans files, which cat joins into one stream.
type decorator struct {
	style
	out       *cli.Writer
	line      int64
	midLine   bool
	lastBlank bool
	heldCR    bool // under -E a carriage return shows only if a newline follows
}

func (d *decorator) write(block []byte) {
	buf := d.out.Buf
	for _, b := range block {
		if !d.midLine {
			blank := b == '\n'
			if blank && d.lastBlank && d.squeeze {
				continue
			}
			d.lastBlank = blank
			if d.number && (!blank || !d.skipBlank) {
				d.line++
				d.out.Buf = buf
				d.out.Int(d.line, 6)
				buf = append(d.out.Buf, '\t')
			}
		}
		d.midLine = b != '\n'
		if d.heldCR {
			if d.heldCR = false; b == '\n' {
				buf = append(buf, '^', 'M')
			} else {
				buf = append(buf, '\r')
			}
		}
		switch {
		case b >= ' ' && b < 0x7f:
			buf = append(buf, b)
		case b == '\n' && d.ends:
			buf = append(buf, '$', b)
		case b == '\t' && d.tabs, b != '\t' && b != '\n' && d.controls:
			buf = appendCaret(buf, b)
		case b == '\r' && d.ends:
			d.heldCR = true
		default:
			buf = append(buf, b)
		}
	}
	d.out.Buf = buf
}

func (d *decorator) finish() {
	if d.heldCR {
		d.out.Byte('\r')
	}
}

func appendCaret(buf []byte, b byte) []byte {
	if b >= 0x80 {
		buf, b = append(buf, 'M', '-'), b-0x80
	}
	if b < ' ' || b == 0x7f {
		return append(buf, '^', b^0x40)
	}
	return append(buf, b)
}
