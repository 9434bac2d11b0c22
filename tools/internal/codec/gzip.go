package codec

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"time"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
)

// Origin is what a gzip header says of the file it was made from.
type Origin struct {
	Name  string
	Mtime int64 // in seconds, or 0
}

// Overhead returns the size of the header and trailer.
func (o Origin) Overhead() int64 { return int64(18 + len(o.Name) + min(len(o.Name), 1)) }

// GzipReader reads gzip members until something else follows, which it leaves unread.
type GzipReader struct {
	Origin
	source *bufio.Reader
	member *gzip.Reader
	done   bool
}

// newGzipReader reads the first member's header.
func newGzipReader(r *bufio.Reader) (*GzipReader, error) {
	member, err := gzip.NewReader(r)
	if err != nil {
		return nil, err
	}
	member.Multistream(false)
	var name []byte
	for _, r := range member.Name { // the library has read the bytes as Latin-1
		name = append(name, byte(r))
	}
	return &GzipReader{Origin: Origin{string(name), max(0, member.ModTime.Unix())}, source: r, member: member}, nil
}

func (g *GzipReader) Read(p []byte) (n int, err error) {
	if g.done {
		return 0, io.EOF
	}
	n, err = g.member.Read(p)
	if err == io.EOF {
		g.done = Sniff(g.source) != Gzip
		if !g.done {
			err = g.member.Reset(g.source)
			g.member.Multistream(false)
		}
	}
	return n, err
}

// DeflateLevel returns the library's level that compresses about as well as a level of gzip or zip.
// Below 7 it makes no attempt on short input.
func DeflateLevel(level int) int {
	if level == 6 {
		return 7
	}
	return level
}

// NewGzipWriter starts a gzip stream.
func NewGzipWriter(w io.Writer, level int, origin Origin) (io.WriteCloser, error) {
	z, err := gzip.NewWriterLevel(w, DeflateLevel(cmp.Or(level, 6)))
	if err != nil {
		return nil, err
	}
	const unix = 3
	z.OS, z.ModTime = unix, time.Unix(origin.Mtime, 0)
	for _, b := range []byte(origin.Name) {
		z.Name += string(rune(b))
	}
	return z, nil
}

// DescribeGzip words an error of reading as gzip does.
func DescribeGzip(err error) string {
	var corrupt flate.CorruptInputError
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return "unexpected end of file"
	case errors.Is(err, gzip.ErrHeader):
		return "not in gzip format"
	case errors.Is(err, gzip.ErrChecksum):
		return "invalid compressed data--crc error"
	case errors.As(err, &corrupt):
		return "invalid compressed data--format violated"
	}
	return err.Error()
}
