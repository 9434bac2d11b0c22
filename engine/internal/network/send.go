package network

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"github.com/leash/leash/internal/httpwire"
)

// send makes the request that has been admitted, and delivers its response.
func (x *exchange) send(ctx context.Context, chosen entry) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	total, idle := startLimit(x.opening.Total, "Operation", cancel), startLimit(x.opening.Idle, "Operation", cancel)
	connecting := startLimit(x.opening.Connect, "Connection", cancel)
	defer total.stop()
	defer idle.stop()
	defer connecting.stop()

	var answer tape
	trace := &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		connecting.stop()
		if conn, records := got.Conn.(*recorder); records {
			conn.tape.Store(&answer)
		}
	}}
	upload := &progress{from: x.request.Body, before: idle.stop, after: idle.restart}
	response, err := x.roundTrip(httptrace.WithClientTrace(ctx, trace), chosen, upload)
	if err == nil {
		x.outcome.Status = response.StatusCode
		err = x.deliver(response, headOf(response, answer.stop()), &progress{from: response.Body, before: idle.restart, after: idle.stop})
		_ = response.Body.Close() // all that is wanted of it has been read
	}
	x.outcome.Sent = upload.count.Load()
	if timeout, timedOut := errors.AsType[*httpwire.Failure](context.Cause(ctx)); err != nil && timedOut {
		return timeout
	}
	return err
}

func (x *exchange) roundTrip(ctx context.Context, chosen entry, body io.Reader) (*http.Response, error) {
	if x.request.ContentLength == 0 {
		body = nil
	}
	request, err := http.NewRequestWithContext(ctx, x.request.Method, x.target.String(), body)
	if err != nil {
		return nil, err
	}
	request.Header, request.ContentLength = x.request.Header, x.request.ContentLength
	if request.Header.Get("User-Agent") == "" {
		request.Header.Set("User-Agent", "") // or net/http would send its own
	}
	if x.decodes() {
		keepDecodable(request.Header)
	}
	switch proxy, err := x.network.proxyFor(request.URL); {
	case err != nil:
		return nil, httpwire.Failf(httpwire.NoSuchProxy, "The host's proxy variables cannot be used")
	case proxy != nil:
		return x.network.proxied.RoundTrip(request)
	case chosen.Private:
		return x.network.private.RoundTrip(request)
	}
	return x.network.public.RoundTrip(request)
}

// limit is one of the time limits that a module asks for. A nil one never runs out.
type limit struct {
	timer  *time.Timer
	length time.Duration
}

func startLimit(length time.Duration, what string, cancel context.CancelCauseFunc) *limit {
	if length <= 0 {
		return nil
	}
	failure := httpwire.Failf(httpwire.TimedOut, "%s timed out after %d milliseconds", what, length.Round(time.Millisecond).Milliseconds())
	return &limit{time.AfterFunc(length, func() { cancel(failure) }), length}
}

func (l *limit) stop() {
	if l != nil {
		l.timer.Stop()
	}
}

func (l *limit) restart() {
	if l != nil {
		l.timer.Reset(l.length)
	}
}

// progress counts the bytes of a body. Around each read it sets the idle limit, which runs only while the server is waited for.
type progress struct {
	from          io.Reader
	before, after func()
	count         atomic.Int64
}

func (p *progress) Read(buf []byte) (int, error) {
	p.before()
	defer p.after()
	n, err := p.from.Read(buf)
	p.count.Add(int64(n))
	return n, err
}

// certificateProblem says why a server's certificate was not accepted, or returns "".
func certificateProblem(err error) string {
	_, unverified := errors.AsType[*tls.CertificateVerificationError](err)
	_, wrongName := errors.AsType[x509.HostnameError](err)
	invalid, isInvalid := errors.AsType[x509.CertificateInvalidError](err)
	switch {
	case !unverified:
		return ""
	case wrongName:
		return "the certificate is for another host name"
	case isInvalid && invalid.Reason == x509.Expired:
		return "the certificate has expired, or is not valid yet"
	}
	return "the certificate is not from a trusted issuer"
}
