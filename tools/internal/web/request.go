// Package web is the HTTP client of curl and wget. It has no sockets or TLS: the host makes each request, if the policy allows it.
package web

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/internal/httpwire"
	"github.com/leash/leash/internal/weburl"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Header is one field of a request or a response.
type Header struct{ Name, Value string }

// Headers keeps fields in their order.
type Headers []Header

// Get returns the first value of a name, in any case, or "".
func (h Headers) Get(name string) string {
	for _, header := range h {
		if strings.EqualFold(header.Name, name) {
			return header.Value
		}
	}
	return ""
}

// Without returns the fields that have none of some names.
func (h Headers) Without(names ...string) Headers {
	return slices.DeleteFunc(slices.Clone(h), func(header Header) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, header.Name) })
	})
}

// Basic returns the Authorization header's value for name:password.
func Basic(credentials string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(credentials))
}

// ParseURL reads a URL as people type it, where http:// may be left out.
func ParseURL(text string) (weburl.URL, error) {
	if scheme, _, found := strings.Cut(text, "://"); !found || strings.ContainsAny(scheme, "/?#") {
		text = "http://" + text
	}
	return weburl.Parse(text)
}

// Piece is a part of a request's body: some text, and then a file if it names one. The name - is standard input.
type Piece struct{ Text, File string }

// Request is what to ask the host for.
type Request struct {
	Method  string
	URL     weburl.URL
	Headers Headers
	// Body is nil if there is none.
	Body []Piece
	// Opening's origin is filled in from the URL.
	Opening httpwire.Opening
	// Note, if set, is told how the policy changed the request.
	Note func(sentence string)
}

// ReadError is a failure to read a file of the body.
type ReadError struct {
	File string
	Err  error
}

func (e *ReadError) Error() string { return e.File + ": " + e.Err.Error() }

const unknownSize = -1

func (r Request) bodySize() (int64, error) {
	var size int64
	isKnown := !strings.EqualFold(r.Headers.Get("Transfer-Encoding"), "chunked")
	for _, piece := range r.Body {
		size += int64(len(piece.Text))
		if piece.File == "" || piece.File == "-" {
			isKnown = isKnown && piece.File == ""
			continue
		}
		info, err := sys.Stat(piece.File)
		if err == nil && info.Mode.IsDir() {
			err = sys.EISDIR
		}
		if err != nil {
			return 0, &ReadError{piece.File, err}
		}
		size, isKnown = size+info.Size, isKnown && info.Mode.IsRegular()
	}
	if !isKnown {
		return unknownSize, nil
	}
	return size, nil
}

// Head returns the request line and the headers as they go to the host, without what the policy adds.
func (r Request) Head() string {
	size, _ := r.bodySize() // sending reports it
	var b strings.Builder
	b.WriteString(r.Method + " " + r.URL.Target() + " HTTP/1.1\r\n")
	if r.Headers.Get("Host") == "" {
		b.WriteString("Host: " + r.URL.Authority() + "\r\n")
	}
	for _, header := range r.Headers.Without("Content-Length", "Transfer-Encoding") {
		b.WriteString(header.Name + ": " + header.Value + "\r\n")
	}
	if r.Body != nil && size == unknownSize {
		b.WriteString("Transfer-Encoding: chunked\r\n")
	} else if r.Body != nil || r.Headers.Get("Content-Length") != "" {
		b.WriteString("Content-Length: " + strconv.FormatInt(size, 10) + "\r\n")
	}
	return b.String() + "\r\n"
}

// Send makes the request, and returns once the response's head has come. An error is a [*httpwire.Failure] or a [*ReadError].
func (r Request) Send() (*Response, error) {
	size, err := r.bodySize()
	if err != nil {
		return nil, err
	}
	response := &Response{}
	if e := hostConnect(&response.conn); e != 0 {
		return nil, httpwire.Failf(httpwire.CannotConnect, "The request cannot be made: %v", e)
	}
	// The host stops reading a request that it refuses, and has then said why.
	sys.IgnoreBrokenPipes()
	r.Opening.Origin = r.URL.Origin()
	_, err = io.WriteString(response.conn, r.Opening.String()+r.Head())
	if err == nil && r.Body != nil {
		body := &bodyWriter{to: response.conn, left: size, isChunked: size == unknownSize}
		err = body.writeAll(r.Body)
		response.Uploaded = body.written
	}
	if _, isLocal := errors.AsType[*ReadError](err); !isLocal {
		err = response.readHead(r.Note)
	}
	if err != nil {
		response.Close()
		return nil, err
	}
	return response, nil
}

type bodyWriter struct {
	to            io.Writer
	written, left int64
	isChunked     bool
}

func (w *bodyWriter) writeAll(pieces []Piece) error {
	for _, piece := range pieces {
		err := w.write([]byte(piece.Text))
		if err == nil && piece.File != "" {
			err = w.writeFile(piece.File)
		}
		if err != nil {
			return err
		}
	}
	if w.isChunked {
		_, err := io.WriteString(w.to, "0\r\n\r\n")
		return err
	}
	if w.left != 0 {
		return &ReadError{"the upload", errors.New("a file changed its size while it was read")}
	}
	return nil
}

func (w *bodyWriter) writeFile(name string) error {
	file, err := cli.OpenInput(name)
	if err != nil {
		return &ReadError{name, err}
	}
	defer file.Release()
	for block := make([]byte, cli.BlockSize); ; {
		n, err := file.Read(block)
		if err == io.EOF {
			return nil
		} else if err != nil {
			return &ReadError{name, err}
		}
		if err := w.write(block[:n]); err != nil {
			return err
		}
	}
}

func (w *bodyWriter) write(data []byte) error {
	w.written, w.left = w.written+int64(len(data)), w.left-int64(len(data))
	if w.isChunked && len(data) > 0 {
		data = fmt.Appendf(nil, "%x\r\n%s\r\n", len(data), data)
	}
	_, err := w.to.Write(data)
	return err
}

// ParseSeconds reads a time such as 2.5.
func ParseSeconds(text string) (time.Duration, bool) {
	const longest = 1e9
	seconds, err := strconv.ParseFloat(text, 64)
	return time.Duration(seconds * float64(time.Second)), err == nil && seconds >= 0 && seconds <= longest
}
