package awk

import (
	"io"
	"strings"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// reader cuts a stream into records. It never overwrites what it has read, so
// records and fields are strings that point into its blocks, with no copy.
type reader struct {
	file sys.File
	data []byte
	pos  int
	err  error
}

// fill reads once more, and reports whether that brought anything.
func (r *reader) fill() bool {
	if r.err != nil {
		return false
	}
	if len(r.data) == cap(r.data) {
		kept := r.data[max(r.pos-1, 0):] // with a byte of context for a pattern in RS
		r.data, r.pos = append(make([]byte, 0, max(cli.BlockSize, 2*len(kept))), kept...), min(r.pos, 1)
	}
	var n int
	n, r.err = r.file.Read(r.data[len(r.data):cap(r.data)])
	r.data = r.data[:len(r.data)+n]
	return n > 0
}

func (r *reader) failure() error {
	if r.err == io.EOF {
		return nil
	}
	return r.err
}

// read returns the next record, and sets RT.
func (in *interp) read(r *reader) (record string, ok bool) {
	var length, separator int
	switch {
	case in.csv:
		return in.readCSV(r)
	case len(in.rs) == 1:
		length, separator = lines.Index(r.data[r.pos:], in.rs[0]), 1
		for length < 0 {
			searched := len(r.data) - r.pos
			if !r.fill() {
				break
			}
			length = lines.Index(r.data[r.pos+searched:], in.rs[0])
			if length >= 0 {
				length += searched
			}
		}
	case in.rs == "":
		length, separator = r.paragraph(in.pattern("\n\n+"))
	default:
		length, separator = r.upTo(in.pattern(in.rs))
	}
	rest := stringOf(r.data[r.pos:])
	if length < 0 {
		length, separator = len(rest), 0
		if length == 0 {
			return "", false
		}
	}
	r.pos += length + separator
	in.rt.s, in.rt.kind = rest[length:length+separator], kindString
	return rest[:length], true
}

// upTo returns the lengths of the text before the next match and of the match, or -1.
func (r *reader) upTo(p *pattern) (length, separator int) {
	// A match this close to the end of a full block might go on in the next.
	const margin = 256
	for {
		start, end := p.findNonEmpty(stringOf(r.data), r.pos)
		settled := start >= 0 && end < len(r.data) && end+margin < cap(r.data)
		length = start - r.pos
		if settled || !r.fill() {
			return max(length, -1), end - start
		}
		// Searching a long record again after every read would take quadratic time.
		for pending := len(r.data) - r.pos; pending > cli.BlockSize && len(r.data)-r.pos < 2*pending && r.fill(); {
		}
	}
}

func (r *reader) paragraph(blankLines *pattern) (length, separator int) {
	for (r.pos < len(r.data) || r.fill()) && r.data[r.pos] == '\n' {
		r.pos++
	}
	length, separator = r.upTo(blankLines)
	if rest := stringOf(r.data[r.pos:]); length < 0 && strings.HasSuffix(rest, "\n") {
		return len(rest) - 1, 1
	}
	return length, separator
}
