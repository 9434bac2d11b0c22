package sort

import (
	"bytes"
	"io"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// source is an input, with its current line as a record.
type source struct {
	*lines.Reader
	file           sys.File
	name           string
	line, compared []byte
}

func (s *sorter) newSource(f sys.File, name string) *source {
	return &source{Reader: lines.NewReader(f, s.end), file: f, name: name}
}

func (s *sorter) close(in *source) {
	in.file.Release()
	if in.Err() != nil {
		s.c.Fatalf("read failed: %s: %v", cli.QuoteIfNeeded(in.name), in.Err())
	}
}

func (s *sorter) advance(in *source) (ok bool) {
	in.line, ok = in.Next()
	if !ok {
		s.close(in)
		return false
	}
	in.compared = s.appendKeys(in.compared[:0], in.line)
	if !s.stable {
		in.compared = append(in.compared, in.line...)
	}
	return true
}

func (s *sorter) compare(a, b []byte) int {
	if s.backwards {
		a, b = b, a
	}
	return bytes.Compare(a, b)
}

// spill returns what write wrote, through a temporary file that has no name.
func (s *sorter) spill(write func(out *cli.Writer)) *source {
	name := paths.Join(s.tempDir, "sort"+paths.RandomLetters(10))
	f, err := sys.OpenFile(name, sys.ReadWrite|sys.Creat|sys.Excl, 0o600)
	if err != nil {
		s.c.Fatalf("cannot create temporary file in %s: %v", cli.Quote(s.tempDir), err)
	}
	s.c.Check(name, sys.Unlink(name))
	out := s.c.WriterTo(f, name)
	write(out)
	out.Flush()
	_, err = f.Seek(0, io.SeekStart)
	s.c.Check(name, err)
	return s.newSource(f, name)
}

func (s *sorter) mergeFiles(names []string, output string) {
	var sources []*source
	for _, name := range names {
		sources = append(sources, s.open(name, "cannot read"))
	}
	if output != "" { // it may be one of the inputs
		sources = []*source{s.spill(func(out *cli.Writer) { s.merge(sources, out) })}
		s.redirect(output)
	}
	s.merge(sources, s.c.Out)
	s.c.Out.Flush()
}

func (s *sorter) merge(sources []*source, out *cli.Writer) {
	var live []*source
	for _, in := range sources {
		if s.advance(in) {
			live = append(live, in)
		}
	}
	var previous []byte
	for first := true; len(live) > 0; first = false {
		least := 0
		for i := 1; i < len(live); i++ {
			if s.compare(live[i].compared, live[least].compared) < 0 {
				least = i
			}
		}
		in := live[least]
		if !s.unique || first || string(in.compared) != string(previous) {
			out.Line(in.line, s.end)
		}
		previous, in.compared = in.compared, previous
		if !s.advance(in) {
			live = append(live[:least], live[least+1:]...)
		}
	}
}

func (s *sorter) check(name string, report bool) {
	in := s.open(name, "open failed")
	var previous []byte
	for number := 1; s.advance(in); number++ {
		if order := s.compare(previous, in.compared); number > 1 && (order > 0 || (order == 0 && s.unique)) {
			if report {
				s.c.Stderrf("%s: %s:%d: disorder: %s%c", s.c.Name, name, number, in.line, s.end)
			}
			s.c.Exit(1)
		}
		previous, in.compared = in.compared, previous
	}
}
