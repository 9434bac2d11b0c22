// Package headtail has head and tail.
package headtail

import (
	"strings"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

// selection is what head and tail share: how much to take, and how to label it.
type selection struct {
	c              *cli.Call
	count          int64
	bytes          bool
	inverted       bool // head -n -N or tail -n +N
	end            byte
	quiet, verbose bool
	labelled       bool
}

func (s *selection) declare(o *cli.Options, invertingSign, help string) {
	s.count = 10
	set := func(text, unit string) {
		s.bytes, s.inverted = unit == "bytes", strings.HasPrefix(text, invertingSign)
		s.count = units.MustParse(s.c, strings.TrimPrefix(text, "-"), "invalid number of "+unit, 0)
	}
	o.Value("c,bytes", "N", "count bytes; N may end in K, M, KB and so on", func(v string) { set(v, "bytes") })
	o.Value("n,lines", "N", help, func(v string) { set(v, "lines") })
	o.Flag("q,quiet,silent", "never print file names", func() { s.quiet, s.verbose = true, false })
	o.Flag("v,verbose", "always print file names", func() { s.quiet, s.verbose = false, true })
	o.LineEnd(&s.end, "zero-terminated")
}

func displayName(name string) string {
	if name == "-" {
		return "standard input"
	}
	return name
}

func (s *selection) label(name string) {
	if !s.verbose {
		return
	}
	if s.labelled {
		s.c.Out.Byte('\n')
	}
	s.labelled = true
	s.c.Out.String("==> " + displayName(name) + " <==\n")
}

func (s *selection) each(names []string, show func(f sys.File, name string) error) {
	s.verbose = s.verbose || len(names) > 1 && !s.quiet
	for _, name := range names {
		f, err := cli.OpenInput(name)
		if err != nil {
			s.c.Errorf("cannot open %s for reading: %v", cli.Quote(name), err)
			continue
		}
		s.label(name)
		if err := show(f, name); err != nil {
			s.c.Errorf("error reading %s: %v", cli.Quote(displayName(name)), err)
		}
	}
}

// first passes the first n units to use, and leaves what follows pending in r.
func (s *selection) first(r *lines.Reader, n int64, use func([]byte)) {
	for n > 0 && r.Fill() {
		block := r.Pending()
		if s.bytes {
			block = block[:min(n, int64(len(block)))]
			n -= int64(len(block))
		} else if found := int64(lines.Count(block, s.end)); found < n {
			n -= found
		} else {
			at := 0
			for ; n > 0; n-- {
				at += lines.Index(block[at:], s.end) + 1
			}
			block = block[:at]
		}
		use(block)
		r.Skip(len(block))
	}
}

// startOfLast returns where the last units of data begin, or -1 if it may not hold them all.
func (s *selection) startOfLast(data []byte) int {
	if s.bytes || s.count == 0 {
		return int(max(int64(len(data))-s.count, -1))
	}
	at := len(data) - 1
	for n := s.count; n > 0; n-- {
		if at = lines.LastIndex(data[:max(at, 0)], s.end); at < 0 {
			return -1
		}
	}
	return at + 1
}

// last reads to the end, passes everything before the last units to use, and returns those.
func (s *selection) last(f sys.File, use func([]byte)) ([]byte, error) {
	var kept []byte
	threshold := 0
	trim := func() {
		start := max(s.startOfLast(kept), 0)
		use(kept[:start])
		kept = append(kept[:0], kept[start:]...)
		threshold = 2 * len(kept)
	}
	err := cli.EachBlock(f, func(block []byte) {
		if kept = append(kept, block...); len(kept) > threshold {
			trim()
		}
	})
	trim()
	return kept, err
}
