package audit

import "io"

// wholeLines starts a record on a line of its own, even if a full disk cut the last one short.
// The handler calls Write once for each record, and one call at a time.
type wholeLines struct {
	sink    io.Writer
	midLine bool
}

func (w *wholeLines) Write(record []byte) (int, error) {
	if w.midLine {
		if _, err := io.WriteString(w.sink, "\n"); err != nil {
			return 0, err
		}
		w.midLine = false
	}
	n, err := w.sink.Write(record)
	w.midLine = n > 0 && n < len(record)
	return n, err
}
