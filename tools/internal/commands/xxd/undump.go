package xxd

import (
	"cmp"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/sys"
)

// undump is xxd -r. It patches an output file in place.
func (x *xxd) undump(in sys.File, output string) {
	if x.style != 0 && x.style != 'p' {
		x.Unsupported("reverting this kind of dump")
	}
	f, out := sys.Stdout, x.Out
	if output != "-" {
		var err error
		f, err = sys.OpenFile(output, sys.WriteOnly|sys.Creat, 0o666)
		x.Check(output, err)
		out = x.WriterTo(f, output)
		defer out.Flush()
	}
	r, at := lines.NewReader(in, '\n'), int64(0)
	moveTo := func(offset int64) {
		if offset == at {
			return
		}
		out.Flush()
		if _, err := f.Seek(offset-at, io.SeekCurrent); err != nil && offset < at {
			x.Fatalf("Sorry, cannot seek backwards.")
		} else if err != nil {
			out.Repeat(0, int(offset-at))
		}
		at = offset
	}
	moveTo(x.seek)
	var d digitReader
	for line, ok := r.Next(); ok; line, ok = r.Next() {
		limit := math.MaxInt
		if x.style != 'p' {
			text := strings.TrimLeft(string(line), " \t")
			rest := strings.TrimLeft(text, "0123456789abcdefABCDEF")
			offset, err := strconv.ParseInt(text[:len(text)-len(rest)], 16, 64)
			if err != nil {
				continue
			}
			moveTo(offset + x.seek)
			line, limit, d = []byte(strings.TrimPrefix(rest, ":")), cmp.Or(max(x.columns, 0), 16), digitReader{stopAtGap: true}
		}
		data := d.read(line, limit)
		out.Bytes(data)
		at += int64(len(data))
	}
	x.Check("-", r.Err())
}

// digitReader pairs hexadecimal digits.
type digitReader struct {
	stopAtGap bool // two other characters in a row end the digits, and start the text
	half      bool
	high      byte
}

func (d *digitReader) read(line []byte, limit int) (data []byte) {
	gap := 0
	for _, b := range line {
		value := strings.IndexByte("0123456789abcdefABCDEF", b)
		if value > 15 {
			value -= 6
		}
		switch {
		case len(data) == limit || (gap > 1 && d.stopAtGap && len(data) > 0):
			return data
		case value < 0:
			gap++
			d.half = d.half && !d.stopAtGap && b <= ' '
		case d.half:
			data, d.half = append(data, d.high<<4|byte(value)), false
		default:
			d.high, d.half, gap = byte(value), true, 0
		}
	}
	return data
}
