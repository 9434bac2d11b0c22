package search

import (
	"io"

	"github.com/leash/leash/internal/lines"
)

// Sniffer watches a stream for the signs of binary data.
type Sniffer struct {
	source     io.Reader
	read       int64
	stopAtNUL  bool
	FirstNUL   int64 // its offset, or -1
	BeyondText bool  // some byte so far is NUL or not ASCII
}

// Reset starts on a source. With stopAtNUL, the read that brings the first NUL
// is dropped and the stream ends. Otherwise NULs become newlines, which keeps
// the lines of a binary file short.
func (s *Sniffer) Reset(source io.Reader, stopAtNUL bool) {
	*s = Sniffer{source: source, stopAtNUL: stopAtNUL, FirstNUL: -1}
}

func (s *Sniffer) Read(p []byte) (int, error) {
	n, err := s.source.Read(p)
	p = p[:n]
	s.read += int64(n)
	if lines.PlainPrefix(p) == n {
		return n, err
	}
	s.BeyondText = true
	first := lines.Index(p, 0)
	if first < 0 {
		return n, err
	}
	if s.FirstNUL < 0 {
		s.FirstNUL = s.read - int64(n-first)
	}
	if s.stopAtNUL {
		return 0, io.EOF
	}
	lines.ReplaceNULs(p[first:], '\n')
	return n, err
}
