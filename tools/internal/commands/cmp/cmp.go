// Package cmp is the cmp command.
package cmp

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/diffusage"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

// stream is one of cmp's inputs.
type stream struct {
	name    string
	file    sys.File
	buffer  []byte
	pending []byte
}

// comparer is one run of cmp.
type comparer struct {
	*cli.Call
	list, silent, showBytes bool
	limit                   int64
}

// Main is the cmp command.
func Main(c *cli.Call) {
	c.FailStatus = 2
	m := comparer{Call: c, limit: math.MaxInt64}
	var skips [2]int64
	o := c.Options("[OPTION]... FILE1 [FILE2 [SKIP1 [SKIP2]]]", "Compare two files byte by byte. The status is 0 if they are the same, 1 if not, 2 for trouble.")
	o.Bool(&m.showBytes, "b,c,print-bytes", "show the bytes that differ")
	o.Value("i,ignore-initial", "N[:M]", "skip N bytes of both files, or N and M", func(v string) {
		first, second, _ := strings.Cut(v, ":")
		skips = [2]int64{m.count(first, "ignore-initial"), m.count(cmp.Or(second, first), "ignore-initial")}
	})
	o.Bool(&m.list, "l,verbose", "list every difference")
	o.Value("n,bytes", "N", "compare at most N bytes", func(v string) { m.limit = min(m.limit, m.count(v, "bytes")) })
	o.Bool(&m.silent, "s,quiet,silent", "print nothing")
	o.Flag("v", "", o.Version)
	operands := o.Parse()
	switch {
	case m.list && m.silent:
		diffusage.Usage(c, "options -l and -s are incompatible")
	case len(operands) == 0:
		diffusage.MissingOperand(c)
	case len(operands) == 1:
		operands = append(operands, "-")
	case len(operands) > 4:
		diffusage.Usage(c, "extra operand '%s'", operands[4])
	}
	for i, skip := range operands[2:] {
		skips[i] = max(skips[i], m.count(skip, "ignore-initial"))
	}
	a, b := m.open(operands[0], skips[0]), m.open(operands[1], skips[1])
	if a.name != b.name || skips[0] != skips[1] {
		m.compare(a, b)
	}
}

func (m comparer) count(text, option string) int64 {
	n, err := strconv.ParseInt(text, 0, 64)
	if err != nil {
		n, err = units.Parse(text)
	}
	if err != nil || n < 0 {
		diffusage.Usage(m.Call, "invalid --%s value '%s'", option, text)
	}
	return n
}

func (m comparer) open(name string, skip int64) *stream {
	f, err := cli.OpenInput(name)
	if err != nil && m.silent {
		m.Exit(2)
	} else if err != nil {
		m.Fatalf("%s: %v", name, err)
	}
	if _, err := f.Seek(skip, io.SeekCurrent); err != nil {
		_, err = io.Copy(io.Discard, io.LimitReader(f, skip))
		m.Check(name, err)
	}
	return &stream{name: name, file: f, buffer: make([]byte, cli.BlockSize)}
}

func (m comparer) fill(s *stream) int {
	if len(s.pending) == 0 {
		n, err := s.file.Read(s.buffer)
		if err != io.EOF {
			m.Check(s.name, err)
		}
		s.pending = s.buffer[:n]
	}
	return len(s.pending)
}

func (m comparer) compare(a, b *stream) {
	largest := m.limit
	for _, s := range []*stream{a, b} {
		if info, err := s.file.Stat(); err == nil && info.Mode.IsRegular() {
			at, _ := s.file.Seek(0, io.SeekCurrent) // a regular file always seeks
			largest = min(largest, max(0, info.Size-at))
		}
	}
	digits, newlines, last := len(strconv.FormatInt(largest, 10)), 0, byte(0)
	for offset := int64(0); offset < m.limit; {
		n := int(min(int64(min(m.fill(a), m.fill(b))), m.limit-offset))
		if n == 0 {
			m.reportEnd(a, b, offset, newlines, last)
			return
		}
		x, y := a.pending[:n], b.pending[:n]
		for i := lines.Mismatch(x, y, 0); i < n; i = lines.Mismatch(x, y, i+1) {
			m.Status = 1
			if !m.list {
				m.reportFirst(a.name, b.name, offset+int64(i)+1, newlines+lines.Count(x[:i], '\n')+1, x[i], y[i])
				return
			}
			m.Out.Int(offset+int64(i)+1, digits)
			if m.showBytes {
				m.Out.Printf(" %3o %-4s %3o %s\n", x[i], visible(x[i]), y[i], visible(y[i]))
			} else {
				m.Out.Printf(" %3o %3o\n", x[i], y[i])
			}
		}
		offset, newlines, last = offset+int64(n), newlines+lines.Count(x, '\n'), x[n-1]
		a.pending, b.pending = a.pending[n:], b.pending[n:]
	}
}

func (m comparer) reportFirst(a, b string, offset int64, line int, x, y byte) {
	if m.silent {
		return
	}
	unit := "byte"
	if !sys.UTF8() && !m.showBytes {
		unit = "char"
	}
	m.Out.Printf("%s %s differ: %s %d, line %d", a, b, unit, offset, line)
	if m.showBytes {
		m.Out.Printf(" is %3o %s %3o %s", x, visible(x), y, visible(y))
	}
	m.Out.Byte('\n')
}

func (m comparer) reportEnd(a, b *stream, offset int64, newlines int, last byte) {
	if len(a.pending) == len(b.pending) {
		return
	}
	shorter := a.name
	if len(b.pending) == 0 {
		shorter = b.name
	}
	m.Status = 1
	switch {
	case m.silent:
	case offset == 0:
		m.Warnf("EOF on %s which is empty", shorter)
	case m.list:
		// Like GNU's, this overtakes the part of the list that is still buffered.
		_, _ = fmt.Fprintf(sys.Stderr, "cmp: EOF on %s after byte %d\n", shorter, offset)
	case last == '\n':
		m.Warnf("EOF on %s after byte %d, line %d", shorter, offset, newlines)
	default:
		m.Warnf("EOF on %s after byte %d, in line %d", shorter, offset, newlines+1)
	}
}

func visible(b byte) string {
	switch {
	case b >= 0x80:
		return "M-" + visible(b-0x80)
	case b < ' ' || b == 0x7f:
		return "^" + string(rune(b^0x40))
	}
	return string(rune(b))
}
