// Package excerpt selects the first or last lines or bytes of files, for head and tail.
package excerpt

import (
	"strings"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

// Selection is what head and tail share: how much to take, and how to label it.
type Selection struct {
	C              *cli.Call
	Count          int64
	Bytes          bool
	Inverted       bool // head -n -N or tail -n +N
	End            byte
	quiet, verbose bool
	labelled       bool
}

func (s *Selection) Declare(o *cli.Options, invertingSign, help string) {
	s.Count = 10
	set := func(text, unit string) {
		s.Bytes, s.Inverted = unit == "bytes", strings.HasPrefix(text, invertingSign)
		s.Count = units.MustParse(s.C, strings.TrimPrefix(text, "-"), "invalid number of "+unit, 0)
	}
	o.Value("c,bytes", "N", "count bytes; N may end in K, M, KB and so on", func(v string) { set(v, "bytes") })
	o.Value("n,lines", "N", help, func(v string) { set(v, "lines") })
	o.Flag("q,quiet,silent", "never print file names", func() { s.quiet, s.verbose = true, false })
	o.Flag("v,verbose", "always print file names", func() { s.quiet, s.verbose = false, true })
	o.LineEnd(&s.End, "zero-terminated")
}

func displayName(name string) string {
	if name == "-" {
		return "standard input"
	}
	return name
}

func (s *Selection) Label(name string) {
	if !s.verbose {
		return
	}
	if s.labelled {
		s.C.Out.Byte('\n')
	}
	s.labelled = true
	s.C.Out.String("==> " + displayName(name) + " <==\n")
}

func (s *Selection) Each(names []string, show func(f sys.File, name string) error) {
	s.verbose = s.verbose || (len(names) > 1 && !s.quiet)
	for _, name := range names {
		f, err := cli.OpenInput(name)
		if err != nil {
			s.C.Errorf("cannot open %s for reading: %v", cli.Quote(name), err)
			continue
		}
		s.Label(name)
		if err := show(f, name); err != nil {
			s.C.Errorf("error reading %s: %v", cli.Quote(displayName(name)), err)
		}
	}
}

// First passes the first n units to use, and leaves what follows pending in r.
func (s *Selection) First(r *lines.Reader, n int64, use func([]byte)) {
	for n > 0 && r.Fill() {
		block := r.Pending()
		if s.Bytes {
			block = block[:min(n, int64(len(block)))]
			n -= int64(len(block))
		} else if found := int64(lines.Count(block, s.End)); found < n {
			n -= found
		} else {
			at := 0
			for ; n > 0; n-- {
				at += lines.Index(block[at:], s.End) + 1
			}
			block = block[:at]
		}
		use(block)
		r.Skip(len(block))
	}
}

// startOfLast returns where the last units of data begin, or -1 if it may not hold them all.
func (s *Selection) startOfLast(data []byte) int {
	if s.Bytes || s.Count == 0 {
		return int(max(int64(len(data))-s.Count, -1))
	}
	at := len(data) - 1
	for n := s.Count; n > 0; n-- {
		at = lines.LastIndex(data[:max(at, 0)], s.End)
		if at < 0 {
			return -1
		}
	}
	return at + 1
}

// Last reads to the end, passes everything before the last units to use, and returns those.
func (s *Selection) Last(f sys.File, use func([]byte)) ([]byte, error) {
	var kept []byte
	threshold := 0
	trim := func() {
		start := max(s.startOfLast(kept), 0)
		use(kept[:start])
		kept = append(kept[:0], kept[start:]...)
		threshold = 2 * len(kept)
	}
	err := cli.EachBlock(f, func(block []byte) {
		kept = append(kept, block...)
		if len(kept) > threshold {
			trim()
		}
	})
	trim()
	return kept, err
}
