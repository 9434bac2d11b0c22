package cli

import (
	"fmt"
	"io"
	"strconv"
)

// BlockSize is how much commands read and write at a time.
const BlockSize = 64 << 10

// Writer buffers output. A failed write goes to one handler, so that callers check nothing.
type Writer struct {
	// Buf is the output not yet written. A hot loop may append to it directly
	// and then call [Writer.FlushIfFull], which costs no call per piece.
	Buf    []byte
	full   int // the length at which Buf is written
	to     io.Writer
	failed func(error)
}

// NewWriter returns a buffer before to. failed usually ends the command.
func NewWriter(to io.Writer, failed func(error)) *Writer {
	return &Writer{full: BlockSize, to: to, failed: failed}
}

// Flush writes what is buffered.
func (w *Writer) Flush() {
	pending := w.Buf
	w.Buf = w.Buf[:0]
	w.send(pending)
}

func (w *Writer) send(p []byte) {
	if len(p) == 0 {
		return
	}
	if _, err := w.to.Write(p); err != nil {
		w.failed(err)
	}
}

// FlushIfFull writes the buffer once it holds a block.
func (w *Writer) FlushIfFull() {
	if len(w.Buf) >= w.full {
		w.Flush()
	}
}

// Bytes writes p, without copying it if it is large.
func (w *Writer) Bytes(p []byte) {
	if len(p) >= BlockSize/2 {
		w.Flush()
		w.send(p)
		return
	}
	w.Buf = append(w.Buf, p...)
	w.FlushIfFull()
}

// Line writes p and then the byte that ends it.
func (w *Writer) Line(p []byte, end byte) {
	w.Buf = append(append(w.Buf, p...), end)
	w.FlushIfFull()
}

// String writes s.
//
//go:noinline
func (w *Writer) String(s string) {
	w.Buf = append(w.Buf, s...)
	w.FlushIfFull()
}

// Byte writes b.
func (w *Writer) Byte(b byte) {
	w.Buf = append(w.Buf, b)
	w.FlushIfFull()
}

// Int writes n in decimal, padded on the left with spaces to width.
func (w *Writer) Int(n int64, width int) {
	var space [20]byte
	digits := strconv.AppendInt(space[:0], n, 10)
	for range width - len(digits) {
		w.Byte(' ')
	}
	w.Buf = append(w.Buf, digits...)
	w.FlushIfFull()
}

// Printf formats as fmt does. It is too slow to call for each line of a large input.
//
//go:noinline
func (w *Writer) Printf(format string, args ...any) {
	w.Buf = fmt.Appendf(w.Buf, format, args...)
	w.FlushIfFull()
}

// Write makes a Writer an io.Writer, for libraries. It never fails.
func (w *Writer) Write(p []byte) (int, error) {
	w.Bytes(p)
	return len(p), nil
}
