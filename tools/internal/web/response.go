package web

import (
	"errors"
	"io"
	"mime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/internal/httpwire"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// The statuses that the commands treat apart.
const (
	PartialContent      = 206
	MovedPermanently    = 301
	Found               = 302
	SeeOther            = 303
	FirstError          = 400
	Unauthorized        = 401
	RangeNotSatisfiable = 416
)

// Response is a response whose body is yet to be read. Close it.
type Response struct {
	// Head is the status line, the headers and the empty line.
	Head    string
	Version string
	Status  int
	Reason  string
	Headers Headers
	// Uploaded is the size of the request's body.
	Uploaded int64
	// Waited is how long a person took to approve the request.
	Waited time.Duration

	conn sys.File
}

func (r *Response) readHead(note func(string)) error {
	var asked time.Time
	for {
		kind, data, err := r.next(nil)
		switch {
		case err != nil:
			return err
		case kind == httpwire.Note && note != nil:
			note(string(data))
		case kind == httpwire.Asking:
			asked = time.Now()
		case kind == httpwire.Answered:
			r.Waited = time.Since(asked)
		case kind == httpwire.Head:
			r.parseHead(string(data))
			return nil
		}
	}
}

func (r *Response) next(space []byte) (httpwire.Kind, []byte, error) {
	kind, data, err := httpwire.ReadFrame(r.conn, space)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = httpwire.Failf(httpwire.CannotReceive, "The response broke off")
	}
	return kind, data, err
}

func (r *Response) parseHead(head string) {
	r.Head = head
	statusLine, fields, _ := strings.Cut(head, "\r\n")
	version, rest, _ := strings.Cut(statusLine, " ")
	status, reason, _ := strings.Cut(strings.TrimSpace(rest), " ")
	r.Version, r.Reason = strings.TrimPrefix(version, "HTTP/"), reason
	r.Status, _ = strconv.Atoi(status) // the host has read it as a number
	for line := range strings.Lines(fields) {
		if name, value, found := strings.Cut(line, ":"); found {
			r.Headers = append(r.Headers, Header{name, strings.TrimSpace(value)})
		}
	}
}

// EachPiece passes on the body as it comes. An error is use's own, or a [*httpwire.Failure].
func (r *Response) EachPiece(use func(piece []byte) error) error {
	for space := make([]byte, cli.BlockSize); ; {
		kind, data, err := r.next(space)
		if err != nil || kind == httpwire.End {
			return err
		}
		if err := use(data); err != nil {
			return err
		}
	}
}

// Close ends the request, whether or not its body has been read.
func (r *Response) Close() { _ = r.conn.Close() }

// Discard reads a body that nobody wants, as of a redirect, and closes the response.
func (r *Response) Discard() error {
	defer r.Close()
	return r.EachPiece(func([]byte) error { return nil })
}

// Location returns where a redirect leads, or "".
func (r *Response) Location() string {
	const hundreds, redirection = 100, 3
	if r.Status/hundreds != redirection {
		return ""
	}
	return r.Headers.Get("Location")
}

// Size returns the body's stated size, or -1.
func (r *Response) Size() int64 {
	size, err := strconv.ParseInt(r.Headers.Get("Content-Length"), 10, 64)
	if err != nil {
		return unknownSize
	}
	return size
}

// ResumesAt reports whether the body is the rest of a file, from an offset.
func (r *Response) ResumesAt(offset int64) bool {
	return r.Status == PartialContent && strings.HasPrefix(r.Headers.Get("Content-Range"), "bytes "+strconv.FormatInt(offset, 10)+"-")
}

// FileName returns the name that Content-Disposition suggests, without any folder, or "".
func (r *Response) FileName() string {
	_, parameters, _ := mime.ParseMediaType(r.Headers.Get("Content-Disposition")) // a broken header suggests nothing
	name := parameters["filename"]
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	if slices.Contains([]string{".", "..", "-"}, name) {
		return ""
	}
	return name
}

// CopyTime gives a file the time of Last-Modified, if there is one.
func (r *Response) CopyTime(file string) {
	if modified, err := time.Parse(time.RFC1123, r.Headers.Get("Last-Modified")); err == nil {
		_ = sys.SetTimes(file, time.Now().UnixNano(), modified.UnixNano(), true) // the download stands without it
	}
}

// MakeFolders makes a folder and those above it. What goes wrong shows when a file is made there.
func MakeFolders(folder string) {
	for i := 1; i <= len(folder); i++ {
		if i == len(folder) || folder[i] == '/' {
			_ = sys.Mkdir(folder[:i], 0o777)
		}
	}
}
