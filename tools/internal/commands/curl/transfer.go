package curl

import (
	"cmp"
	"io"
	"strings"
	"time"

	"github.com/leash/leash/internal/httpwire"
	"github.com/leash/leash/tools/internal/web"
)

// transfer is the fetching of one URL, through its redirects and retries.
type transfer struct {
	*settings
	number        int
	given, upload string
	output        output
	headerLog     io.Writer

	failure httpwire.Failure
	measures
}

// measures describes the latest attempt.
type measures struct {
	request web.Request
	// response is the last that came, and empty before that.
	response                       web.Response
	redirects                      int
	headerBytes, downloaded        int64
	started                        time.Time
	redirecting, firstByte, length time.Duration
}

func (t *transfer) attempt() error {
	t.measures = measures{started: time.Now()}
	defer func() { t.length = time.Since(t.started) }()
	h, err := t.firstHop()
	if err == nil {
		err = t.prepareOutput(h.url)
	}
	firstOrigin := h.url.Origin()
	for err == nil {
		if err := t.send(h, h.url.Origin() == firstOrigin); err != nil {
			return err
		}
		err = t.showHead()
		if err != nil || !t.follow || t.response.Location() == "" {
			defer t.response.Close()
			if err != nil {
				return err
			}
			return t.receive()
		}
		err = t.response.Discard()
		if err == nil {
			h, err = t.nextHop(h)
		}
		t.redirecting = time.Since(t.started)
	}
	return err
}

func (t *transfer) send(h hop, isFirstOrigin bool) error {
	if !allowsScheme(t.protocols, h.url.Scheme) {
		return unsupportedScheme(h.url.Scheme)
	}
	t.request = web.Request{
		Method: cmp.Or(t.method, h.method), URL: h.url, Headers: t.headersOf(h, isFirstOrigin), Body: h.body,
		Opening: httpwire.Opening{Decode: t.compressed, Connect: t.connectTime}, Note: t.warn,
	}
	if t.maxTime > 0 {
		t.request.Opening.Total = max(t.maxTime-time.Since(t.started), time.Nanosecond)
	}
	t.trace("> ", t.request.Head())
	response, err := t.request.Send()
	if err != nil {
		return err
	}
	t.response, t.started = *response, t.started.Add(response.Waited)
	t.firstByte, t.headerBytes = time.Since(t.started), t.headerBytes+int64(len(response.Head))
	return nil
}

func (t *transfer) trace(direction, head string) {
	if t.verbose {
		for line := range strings.Lines(head) {
			t.Stderrf("%s%s", direction, line)
		}
	}
}

func (t *transfer) showHead() error {
	t.trace("< ", t.response.Head)
	if _, err := io.WriteString(t.headerLog, t.response.Head); err != nil {
		return err
	}
	if t.include || t.headOnly {
		return t.output.write([]byte(t.response.Head))
	}
	return nil
}

// receive takes the body of the last response.
func (t *transfer) receive() error {
	status, isResumed := t.response.Status, t.output.offset > 0
	var httpError error
	if status >= web.FirstError && (t.fail || t.failWithBody) {
		httpError = httpwire.Failf(statusHTTPError, "The requested URL returned error: %d", status)
	}
	tooLarge := httpwire.Failf(statusTooLarge, "Maximum file size exceeded")
	switch {
	case isResumed && status == web.RangeNotSatisfiable:
		return t.response.Discard() // the file is whole already
	case httpError != nil && t.fail:
		return httpError
	case isResumed && !t.response.ResumesAt(t.output.offset):
		return httpwire.Failf(statusCannotResume, "HTTP server doesn't seem to support byte ranges. Cannot resume.")
	case t.maxFileSize > 0 && t.response.Size() > t.maxFileSize:
		return tooLarge
	}
	t.takeNameFromHeader()
	err := t.response.EachPiece(func(piece []byte) error {
		t.downloaded += int64(len(piece))
		if t.maxFileSize > 0 && t.downloaded > t.maxFileSize {
			return tooLarge
		}
		return t.output.write(piece)
	})
	if err == nil {
		err = t.output.write(nil) // an empty body is an empty file
	}
	return cmp.Or(err, httpError)
}
