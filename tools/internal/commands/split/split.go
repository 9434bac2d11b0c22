// Package split is the split command.
package split

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

// Main is the split command.
func Main(c *cli.Call) {
	p := &pieces{Call: c, alphabet: "abcdefghijklmnopqrstuvwxyz", prefix: "x"}
	how, size, chunks, end := byte(0), int64(1000), "", byte('\n')
	choose := func(way byte, complaint string) func(string) {
		return func(v string) {
			if how != 0 {
				c.Usagef("cannot split in more than one way")
			}
			how, chunks = way, v
			if way != 'n' {
				size = units.MustParse(c, v, complaint, 1)
			}
		}
	}
	o := c.Options("[OPTION]... [FILE [PREFIX]]", "Write FILE in pieces of 1000 lines, named PREFIXaa, PREFIXab and so on. PREFIX is x unless given.")
	o.Number = choose('l', "invalid number of lines")
	o.Value("l,lines", "N", "put N lines in each piece", o.Number)
	o.Value("b,bytes", "SIZE", "put SIZE bytes in each", choose('b', "invalid number of bytes"))
	o.Value("C,line-bytes", "SIZE", "put whole lines, up to SIZE bytes, in each", choose('C', "invalid number of bytes"))
	o.Value("n,number", "[l/|r/][K/]N", "make N pieces, of whole lines or dealt in turn; or print the Kth", choose('n', ""))
	o.Value("t,separator", "CHAR", "lines end in CHAR", func(v string) {
		v = strings.Replace(v, `\0`, "\x00", 1)
		if len(v) != 1 {
			c.Fatalf("multi-character separator %s", cli.QuoteValue(v))
		}
		end = v[0]
	})
	p.declare(o)
	operands := cli.OrStdin(o.ParseBetween(0, 2))
	if len(operands) == 2 {
		p.prefix = operands[1]
	}
	in, err := cli.OpenInput(operands[0])
	if err != nil {
		c.Fatalf("cannot open %s for reading: %v", cli.Quote(operands[0]), err)
	}
	p.input, _ = in.Stat() // only to protect it from being overwritten
	switch how {
	case 'n':
		err = p.byNumber(in, chunks, end)
	case 'b':
		err = cli.EachBlock(in, func(block []byte) { p.fill(block, size) })
	default:
		err = p.byLines(lines.NewReader(in, end), size, how == 'C')
	}
	p.close()
	c.Check(operands[0], err)
}

// fill writes data, starting a new piece whenever one reaches the size.
func (p *pieces) fill(data []byte, size int64) {
	for len(data) > 0 {
		if p.out == nil || p.used == size {
			p.next()
		}
		n := min(int64(len(data)), size-p.used)
		p.out.Bytes(data[:n])
		data, p.used = data[n:], p.used+n
	}
}

func (p *pieces) byLines(r *lines.Reader, size int64, countBytes bool) error {
	for line, ok := r.Next(); ok; line, ok = r.Next() {
		weight, end := int64(1), []byte{r.Delimiter}
		if r.Unterminated {
			end = nil
		}
		if countBytes {
			weight = int64(len(line) + len(end))
		}
		if p.out == nil || p.used+weight > size {
			p.next()
		}
		if countBytes {
			p.fill(line, size)
			p.fill(end, size)
		} else {
			p.out.Bytes(line)
			p.out.Bytes(end)
			p.used++
		}
	}
	return r.Err()
}

func (p *pieces) byNumber(in sys.File, spec string, end byte) error {
	way, only := "", 0
	if strings.HasPrefix(spec, "l/") || strings.HasPrefix(spec, "r/") {
		way, spec = spec[:1], spec[2:]
	}
	if k, n, ok := strings.Cut(spec, "/"); ok {
		only, spec = units.MustCount(p.Call, k, "invalid chunk number", 1), n
	}
	count := units.MustCount(p.Call, spec, "invalid number of chunks", 1)
	if only > count {
		p.Fatalf("invalid chunk number: %s: Numerical result out of range", cli.QuoteValue(strconv.Itoa(only)))
	}
	p.expect(count)
	data, err := in.ReadAll()
	var dealt [][]byte
	if way == "r" {
		dealt = bytes.SplitAfter(data, []byte{end})
	}
	for i, start := 0, 0; i < count && err == nil; i++ {
		stop := min((i+1)*max(len(data)/count, 1), len(data))
		if n := lines.Index(data[max(stop-1, 0):], end); i == count-1 || (way == "l" && n < 0) {
			stop = len(data)
		} else if way == "l" {
			stop += n
		}
		piece := data[start:stop]
		start = stop
		if way == "r" {
			piece = nil
			for k := i; k < len(dealt); k += count {
				piece = append(piece, dealt[k]...)
			}
		}
		if only == i+1 {
			p.Out.Bytes(piece)
			break
		} else if only == 0 && (len(piece) > 0 || !p.noEmpty) {
			p.next()
			p.out.Bytes(piece)
		}
	}
	return err
}
