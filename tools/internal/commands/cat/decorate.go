package cat

import (
	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
)

type style struct {
	number, skipBlank, squeeze, ends, tabs, controls bool
}

// decorator applies a style to blocks. Its state spans files, which cat joins into one stream.
type decorator struct {
	style
	out       *cli.Writer
	label     []byte
	midLine   bool
	lastBlank bool
	heldCR    bool // under -E a carriage return shows only if a newline follows
}

// numberLines is write for -n alone, which can copy whole lines.
func (d *decorator) numberLines(block []byte) {
	buf := d.out.Buf
	for len(block) > 0 {
		if !d.midLine {
			buf = append(buf, d.nextLabel()...)
		}
		end := lines.Index(block, '\n') + 1
		d.midLine = end == 0
		if d.midLine {
			end = len(block)
		}
		buf, block = append(buf, block[:end]...), block[end:]
	}
	d.out.Buf = buf
}

// nextLabel counts a line, in the digits themselves, and returns its number and a tab.
func (d *decorator) nextLabel() []byte {
	for i := len(d.label) - 2; i >= 0; i-- {
		if d.label[i] != '9' {
			d.label[i] = max(d.label[i], '0') + 1
			return d.label
		}
		d.label[i] = '0'
	}
	d.label = append([]byte{'1'}, d.label...)
	return d.label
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
				buf = append(buf, d.nextLabel()...)
			}
		}
		d.midLine = b != '\n'
		if d.heldCR {
			d.heldCR = false
			if b == '\n' {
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
