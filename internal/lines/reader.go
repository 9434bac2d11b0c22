// Package lines reads input a line or a block of whole lines at a time, in
// memory that grows only with the longest line.
package lines

import "io"

const blockSize = 64 << 10

// Reader splits a stream at a delimiter. What it returns is valid until its next call.
type Reader struct {
	// Delimiter ends a line. It may change between calls.
	Delimiter byte
	// Unterminated is set when the line or block just returned lacks its delimiter.
	Unterminated bool

	source     io.Reader
	buf        []byte
	start, end int
	err        error
}

// NewReader returns a reader of source.
func NewReader(source io.Reader, delimiter byte) *Reader {
	return &Reader{source: source, Delimiter: delimiter}
}

// Reset switches to another source and keeps the buffer.
func (r *Reader) Reset(source io.Reader) {
	*r = Reader{source: source, Delimiter: r.Delimiter, buf: r.buf}
}

// Next returns the next line without its delimiter.
func (r *Reader) Next() (line []byte, ok bool) {
	for searched := 0; ; {
		pending := r.buf[r.start:r.end]
		if i := Index(pending[searched:], r.Delimiter); i >= 0 {
			i += searched
			r.start += i + 1
			return pending[:i:i], true
		}
		searched = len(pending)
		if !r.Fill() {
			return r.rest()
		}
	}
}

// Block returns as many whole lines as have arrived, with their delimiters.
func (r *Reader) Block() (block []byte, ok bool) {
	for searched := 0; ; {
		pending := r.buf[r.start:r.end]
		if i := LastIndex(pending[searched:], r.Delimiter); i >= 0 {
			i += searched + 1
			r.start += i
			return pending[:i:i], true
		}
		searched = len(pending)
		if !r.Fill() {
			return r.rest()
		}
	}
}

func (r *Reader) rest() ([]byte, bool) {
	rest := r.buf[r.start:r.end]
	r.start = r.end
	r.Unterminated = r.Unterminated || len(rest) > 0
	return rest, len(rest) > 0
}

// Pending returns what has been read and not yet returned.
func (r *Reader) Pending() []byte { return r.buf[r.start:r.end] }

// Skip consumes n pending bytes. A negative n takes back the end of what was just returned.
func (r *Reader) Skip(n int) { r.start += n }

// Fill reads once more, and reports whether more is pending than before.
func (r *Reader) Fill() bool {
	if r.err != nil {
		return false
	}
	if r.start > 0 {
		r.end = copy(r.buf, r.buf[r.start:r.end])
		r.start = 0
	}
	if r.end == len(r.buf) {
		larger := make([]byte, max(blockSize, 2*len(r.buf)))
		copy(larger, r.buf)
		r.buf = larger
	}
	n := 0
	for n == 0 && r.err == nil {
		n, r.err = r.source.Read(r.buf[r.end:])
	}
	r.end += n
	return n > 0
}

// Rewind seeks the source back to the first pending byte, where that is
// possible, so that the next command to read a shared file starts there.
func (r *Reader) Rewind() {
	if seeker, ok := r.source.(io.Seeker); ok && r.end > r.start {
		if _, err := seeker.Seek(int64(r.start-r.end), io.SeekCurrent); err == nil {
			r.end, r.err = r.start, nil
		}
	}
}

// Err returns the error that ended the input early, if one did.
func (r *Reader) Err() error {
	if r.err == io.EOF {
		return nil
	}
	return r.err
}
