// Package codec reads and writes compressed streams.
package codec

import (
	"bufio"
	"cmp"
	"compress/bzip2"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/ulikunitz/xz"
)

// Format is a kind of compression, named after its command.
type Format string

// The formats. None is plain data.
const (
	None  Format = ""
	Gzip  Format = "gzip"
	Bzip2 Format = "bzip2"
	Xz    Format = "xz"
	Zstd  Format = "zstd"
)

// ErrReadOnly is returned for a format that cannot be written.
var ErrReadOnly = errors.New("bzip2 compression is not supported in this sandbox; use gzip, xz or zstd")

// maxWindow is the most history that a zstd stream may ask for, as in zstd itself.
const maxWindow = 128 << 20

// Buffer prepares a stream for [Sniff] and [NewReader].
func Buffer(r io.Reader) *bufio.Reader { return bufio.NewReaderSize(r, cli.BlockSize) }

// Sniff names the format that the stream starts with.
func Sniff(r *bufio.Reader) Format {
	head, _ := r.Peek(6) // a short stream matches less
	switch magic := string(head); {
	case strings.HasPrefix(magic, "\x1f\x8b"):
		return Gzip
	case strings.HasPrefix(magic, "BZh") && len(magic) > 4 && (magic[4:] == "1A" || magic[4:] == "\x17r"):
		return Bzip2
	case magic == "\xfd7zXZ\x00":
		return Xz
	case strings.HasPrefix(magic, "\x28\xb5\x2f\xfd"):
		return Zstd
	}
	return None
}

// NewReader decompresses r, through all its concatenated streams.
func NewReader(format Format, r *bufio.Reader) (io.Reader, error) {
	switch format {
	case Gzip:
		return newGzipReader(r)
	case Bzip2:
		return bzip2.NewReader(r), nil
	case Xz:
		return xz.NewReader(r)
	case Zstd:
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	}
	return r, nil
}

// NewWriter compresses to w, at the level of the format's command, or its default for 0.
func NewWriter(format Format, w io.Writer, level int) (io.WriteCloser, error) {
	switch format {
	case Gzip:
		return NewGzipWriter(w, level, Origin{})
	case Xz:
		return xz.WriterConfig{DictCap: 1 << 20}.NewWriter(w)
	case Zstd:
		return zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true), zstd.WithWindowSize(2<<20),
			zstd.WithEncoderLevel(zstd.EncoderLevelFromZstd(cmp.Or(level, 3))))
	}
	return nil, ErrReadOnly
}

// Counter counts the bytes that pass through it, whichever way it is used.
type Counter struct {
	From io.Reader
	To   io.Writer
	N    int64
}

func (c *Counter) Read(p []byte) (int, error) {
	n, err := c.From.Read(p)
	c.N += int64(n)
	return n, err
}

func (c *Counter) Write(p []byte) (int, error) {
	n, err := c.To.Write(p)
	c.N += int64(n)
	return n, err
}

var block []byte

// Copy is io.Copy with one buffer for all calls.
func Copy(to io.Writer, from io.Reader) (int64, error) {
	if block == nil {
		block = make([]byte, cli.BlockSize)
	}
	return io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, block)
}
