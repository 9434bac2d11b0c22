// Package curl is the curl command, for HTTP and HTTPS.
package curl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/leash/leash/internal/httpwire"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/web"
)

// The statuses that curl decides for itself. The host's are in package httpwire.
const (
	statusBadScheme        httpwire.Status = 1
	statusUsage            httpwire.Status = 2
	statusHTTPError        httpwire.Status = 22
	statusCannotWrite      httpwire.Status = 23
	statusCannotRead       httpwire.Status = 26
	statusCannotResume     httpwire.Status = 33
	statusTooManyRedirects httpwire.Status = 47
	statusTooLarge         httpwire.Status = 63
)

// Main is curl. Its status is that of the last transfer, unless the policy refused one.
func Main(c *cli.Call) {
	c.FailStatus = int(statusUsage)
	s := parse(c)
	headerLog, wasRefused := s.openHeaderLog(), false
	for i, pattern := range s.urls {
		for _, url := range s.urlsOf(pattern) {
			t := &transfer{settings: s, number: i, given: url.url, upload: at(s.uploads, i), headerLog: headerLog}
			t.output.name = url.fill(at(s.outputs, i))
			if s.allRemoteNames && t.output.name == "" {
				t.output.name = remoteName
			}
			t.run()
			c.Status = int(t.failure.Status)
			wasRefused = wasRefused || t.failure.Status == httpwire.Refused
			if c.Status != 0 && s.failEarly {
				return
			}
		}
	}
	if wasRefused {
		c.Status = int(httpwire.Refused)
	}
}

func at(list []string, i int) string {
	if i < len(list) {
		return list[i]
	}
	return ""
}

func (s *settings) urlsOf(pattern string) []globbed {
	if s.noGlob {
		return []globbed{{url: pattern}}
	}
	urls, err := expand(pattern)
	if err != nil {
		s.Exit(int(s.report(err).Status))
	}
	return urls
}

// report prints an error, if there is one, and returns it as a failure. A refusal is printed even under -s.
func (s *settings) report(err error) httpwire.Failure {
	if err == nil {
		return httpwire.Failure{}
	}
	failure := failureOf(err)
	if failure.Status == httpwire.Refused {
		s.Stderrf("leash: curl: %s\n", failure.Message)
	} else if !s.silent || s.showErrors {
		s.Warnf("(%d) %s", failure.Status, failure.Message)
	}
	return *failure
}

func failureOf(err error) *httpwire.Failure {
	if failure, ok := errors.AsType[*httpwire.Failure](err); ok {
		return failure
	}
	if _, ok := errors.AsType[*web.ReadError](err); ok {
		return httpwire.Failf(statusCannotRead, "Failed to open/read local data from file: %v", err)
	}
	return httpwire.Failf(statusCannotWrite, "Failure writing output to destination: %v", err)
}

// run makes the transfer, with its retries, and reports on it.
func (t *transfer) run() {
	const longestBackoff = 10 * time.Minute
	began, backoff := time.Now(), time.Second
	for left := t.retries; ; left-- {
		t.failure = t.report(t.attempt())
		problem, wait := t.passingProblem(), cmp.Or(t.askedWait(), t.retryDelay, backoff)
		isLate := t.retryMaxTime > 0 && time.Since(began)+t.askedWait() >= t.retryMaxTime
		if problem == "" || left == 0 || isLate {
			break
		}
		t.warn(fmt.Sprintf("Problem %s. Will retry in %.0f seconds. %d retries left.", problem, wait.Seconds(), left))
		t.output.rewind()
		sys.Sleep(wait)
		backoff = min(2*backoff, longestBackoff)
	}
	t.finishOutput()
	t.printWriteOut()
}

// passingStatuses are those of a server that may do better in a moment.
var passingStatuses = []int{408, 429, 500, 502, 503, 504}

// passingProblem names what is worth a retry, or returns "".
func (t *transfer) passingProblem() string {
	status := t.failure.Status
	switch {
	case status == httpwire.Refused || t.upload == "-":
		return ""
	case status == httpwire.TimedOut || status == httpwire.NoSuchHost || status == httpwire.NoSuchProxy:
		return ": timeout"
	case status == httpwire.CannotConnect && t.retryIfRefused:
		return ": connection refused"
	case (status == 0 || status == statusHTTPError) && slices.Contains(passingStatuses, t.response.Status):
		return ": HTTP error"
	case status != 0 && t.retryAllErrors:
		return "(retrying all errors)"
	}
	return ""
}

// askedWait returns what Retry-After says, or 0.
func (t *transfer) askedWait() time.Duration {
	value := t.response.Headers.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if when, err := time.Parse(time.RFC1123, value); err == nil {
		return max(0, time.Until(when))
	}
	return 0
}
