package gitstore

import (
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zlib"
)

var errDamaged = errors.New("it is corrupt")

// inflater keeps one decompressor, whose window and tables are dear to make.
type inflater struct{ stream io.ReadCloser }

func (f *inflater) open(from io.Reader) (io.Reader, error) {
	var err error
	if f.stream == nil {
		f.stream, err = zlib.NewReader(from)
	} else {
		err = f.stream.(zlib.Resetter).Reset(from, nil)
	}
	if err != nil {
		return nil, errDamaged
	}
	return f.stream, nil
}

func (o *Objects) checkSize(size int64) error {
	if size < 0 || size > o.maxSize {
		return fmt.Errorf("it has %d bytes, and the limit is %d", size, o.maxSize)
	}
	return nil
}

// inflate unpacks a stream that must hold exactly size bytes, and match its checksum.
func (o *Objects) inflate(from io.Reader, size int64) ([]byte, error) {
	if err := o.checkSize(size); err != nil {
		return nil, err
	}
	stream, err := o.inflater.open(from)
	if err != nil {
		return nil, err
	}
	data := make([]byte, size+1)
	filled := 0
	for err == nil && filled < len(data) {
		var n int
		n, err = stream.Read(data[filled:])
		filled += n
	}
	if err != io.EOF || int64(filled) != size {
		return nil, errDamaged
	}
	return data[:size:size], nil
}
