package redact

import (
	"io"
	"strings"
)

// Writer replaces secrets in a stream. It holds back only what may be the start of one.
type Writer struct {
	to      io.Writer
	secrets []string // the longest first
	held    string
	whole   *strings.Replacer
}

// Writer returns a writer to another. Close it at the stream's end, but not if the stream broke off.
func (r *Redactor) Writer(to io.Writer) *Writer {
	w := &Writer{to: to, whole: r.replacer}
	for _, secret := range r.secrets {
		if len(secret) >= shortest {
			w.secrets = append(w.secrets, secret)
		}
	}
	return w
}

func (w *Writer) Write(p []byte) (int, error) {
	if len(w.secrets) == 0 {
		return w.to.Write(p)
	}
	text, out := w.held+string(p), make([]byte, 0, len(p))
	for {
		undecided := w.unfinished(text)
		start, end := w.first(text)
		if start >= undecided {
			out, w.held = append(out, text[:undecided]...), text[undecided:]
			break
		}
		out, text = append(append(out, text[:start]...), mark...), text[end:]
	}
	_, err := w.to.Write(out)
	return len(p), err
}

// first finds the earliest whole secret. Without one, start is the text's length.
func (w *Writer) first(text string) (start, end int) {
	start = len(text)
	for _, secret := range w.secrets {
		searched := text[:min(len(text), start+len(secret)-1)]
		if i := strings.Index(searched, secret); i >= 0 {
			start, end = i, i+len(secret)
		}
	}
	return start, end
}

// unfinished returns the earliest place from which more text could complete a secret, or the text's length.
func (w *Writer) unfinished(text string) int {
	for i := max(0, len(text)-len(w.secrets[0])); i < len(text); i++ {
		for _, secret := range w.secrets {
			if len(text)-i < len(secret) && strings.HasPrefix(secret, text[i:]) {
				return i
			}
		}
	}
	return len(text)
}

// Close writes what was held back.
func (w *Writer) Close() error {
	_, err := io.WriteString(w.to, w.whole.Replace(w.held))
	return err
}
