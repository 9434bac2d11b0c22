package gitstore

import (
	"bytes"
	"compress/zlib"
	"io"
	"math/rand/v2"
	"testing"
)

func deflated(data []byte, level int) []byte {
	var stored bytes.Buffer
	// The level is valid, and writing to memory cannot fail.
	w, _ := zlib.NewWriterLevel(&stored, level)
	_, _ = w.Write(data)
	_ = w.Close()
	return stored.Bytes()
}

var levels = []int{zlib.HuffmanOnly, zlib.NoCompression, zlib.BestSpeed, zlib.BestCompression}

// skewed returns bytes of which some are so rare that their codes are longer than the table.
func skewed(size int) []byte {
	r, data := rand.New(rand.NewPCG(1, 1)), make([]byte, size)
	for i := range data {
		data[i] = byte(r.ExpFloat64() * 6)
	}
	return data
}

func TestInflaterReadsEveryKindOfBlock(t *testing.T) {
	var f inflater
	far := skewed(30_000)
	for _, data := range [][]byte{nil, []byte("a"), bytes.Repeat([]byte("abc"), 50_000), skewed(200_000), append(far, far...)} {
		for _, level := range levels {
			stored, out := deflated(data, level), make([]byte, len(data))
			if n, err := f.unpack(out, stored); err != nil || !bytes.Equal(out[:n], data) {
				t.Errorf("%d bytes at level %d: got %d, %v", len(data), level, n, err)
			}
			if _, err := f.unpack(out, stored[:len(stored)-1]); err == nil {
				t.Errorf("%d bytes at level %d: a stream that is cut short was accepted", len(data), level)
			}
			half := make([]byte, len(data)/2)
			if _, err := f.unpack(half, stored); len(data) > 0 && (err != errTooLong || !bytes.HasPrefix(data, half)) {
				t.Errorf("%d bytes at level %d, into half the room: %v", len(data), level, err)
			}
		}
	}
}

// FuzzInflater holds the inflater to the standard library's, on streams and on what it is given to compress.
func FuzzInflater(f *testing.F) {
	for _, level := range levels {
		f.Add(deflated([]byte("tree and tree and tree\n"), level))
		f.Add(deflated(skewed(600), level))
	}
	out := make([]byte, 1<<16)
	f.Fuzz(func(t *testing.T, input []byte) {
		for _, stored := range [][]byte{input, deflated(input, levels[len(input)%len(levels)])} {
			n, err := new(inflater).unpack(out, stored)
			stream, wantErr := zlib.NewReader(bytes.NewReader(stored))
			if wantErr != nil || stored[1]&0x20 != 0 { // git uses no preset dictionary
				continue
			}
			want, wantErr := io.ReadAll(io.LimitReader(stream, int64(len(out))))
			if wantErr == nil && len(want) < len(out) && (err != nil || !bytes.Equal(out[:n], want)) {
				t.Errorf("got %q, %v, want %q", out[:n], err, want)
			}
		}
	})
}
