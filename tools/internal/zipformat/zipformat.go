// Package zipformat has what zip and unzip both know of an archive.
package zipformat

import (
	"archive/zip"
	"cmp"
	"compress/bzip2"
	"errors"
	"io"
	"time"

	"github.com/klauspost/compress/flate"
	"github.com/leash/leash/tools/internal/codec"
	"github.com/leash/leash/tools/internal/sys"
)

var ErrEncrypted = errors.New("encryption is not supported in this sandbox")

func Pour(w io.Writer, f *zip.File) error {
	if f.Flags&1 != 0 {
		return ErrEncrypted
	}
	content, err := f.Open()
	if err == nil {
		_, err = codec.Copy(w, content)
	}
	return err
}

// Modified returns a member's time. Without an exact one, the archive holds a local time.
func Modified(f *zip.File, zone *time.Location) time.Time {
	t := f.Modified
	if t.Location() == time.UTC {
		return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
	}
	return t.In(zone)
}

func OpenArchive(name string) (*zip.Reader, sys.Info, error) {
	f, err := sys.Open(name)
	if err != nil {
		return nil, sys.Info{}, err
	}
	info, err := f.Stat()
	if err != nil || info.Mode.IsDir() {
		return nil, info, cmp.Or(err, error(sys.EISDIR))
	}
	var r *zip.Reader
	if info.Mode.IsRegular() {
		r, err = zip.NewReader(f, info.Size)
	} else {
		err = zip.ErrFormat
	}
	if err != nil {
		return nil, info, err
	}
	r.RegisterDecompressor(zip.Deflate, inflater())
	r.RegisterDecompressor(bzip2Method, func(packed io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(packed)) })
	return r, info, nil
}

// inflater returns a decompressor that reuses its memory, and so serves one member at a time.
func inflater() zip.Decompressor {
	buffer := codec.Buffer(nil)
	state := flate.NewReader(buffer)
	return func(packed io.Reader) io.ReadCloser {
		buffer.Reset(packed)
		_ = state.(flate.Resetter).Reset(buffer, nil) // it cannot fail
		return state
	}
}
