package httpserver

import (
	"io"
	"net/http"
	"time"
)

// A client may keep the server waiting for patience, and beyond that has to move slowestRate bytes a second.
// A timeout on the whole request would cut off long scripts too.
var patience = 20 * time.Second

const slowestRate = 64 << 10

// allowance is how long a client may still keep the server waiting.
type allowance struct {
	left        time.Duration
	setDeadline func(time.Time) error
}

func (a *allowance) during(transfer func() (int, error)) (int, error) {
	started := time.Now()
	_ = a.setDeadline(started.Add(a.left)) // it fails only on a closed connection, as the transfer then does
	n, err := transfer()
	a.left += time.Duration(n)*time.Second/slowestRate - time.Since(started)
	return n, err
}

type pacedWriter struct {
	http.ResponseWriter
	allowance
	status int
}

type pacedBody struct {
	io.ReadCloser
	allowance
	ended bool
}

// pace bounds the time that a request's body and its response may take.
func pace(w http.ResponseWriter, r *http.Request) *pacedWriter {
	control := http.NewResponseController(w)
	if r.ContentLength != 0 {
		// This also covers a body that is never asked for, which net/http reads to its end.
		_ = control.SetReadDeadline(time.Now().Add(patience))
		r.Body = &pacedBody{ReadCloser: r.Body, allowance: allowance{patience, control.SetReadDeadline}}
	}
	return &pacedWriter{w, allowance{patience, control.SetWriteDeadline}, http.StatusOK}
}

func (b *pacedBody) Read(p []byte) (int, error) {
	// After the body, net/http watches the connection, and would take a deadline for the client's leaving.
	if b.ended {
		return 0, io.EOF
	}
	n, err := b.during(func() (int, error) { return b.ReadCloser.Read(p) })
	b.ended = err == io.EOF
	if err != nil && !b.ended {
		err = refusal{http.StatusRequestTimeout, "the request's body came too slowly, or was cut short"}
	}
	return n, err
}

func (w *pacedWriter) WriteHeader(status int) {
	w.status = status
	_ = w.setDeadline(time.Now().Add(w.left))
	w.ResponseWriter.WriteHeader(status)
}

func (w *pacedWriter) Write(p []byte) (int, error) {
	return w.during(func() (int, error) { return w.ResponseWriter.Write(p) })
}

func (w *pacedWriter) Flush() {
	// A failure shows in the next write.
	_, _ = w.during(func() (int, error) { return 0, http.NewResponseController(w.ResponseWriter).Flush() })
}
