package httpserver

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func pacedServer(t *testing.T, serve http.HandlerFunc) *httptest.Server {
	usual := patience
	patience = 100 * time.Millisecond
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { serve(pace(w, r), r) }))
	t.Cleanup(func() {
		s.Close()
		patience = usual
	})
	return s
}

// stall sends the start of a request, and then neither writes nor reads.
func stall(t *testing.T, s *httptest.Server, request string) {
	connection, err := net.Dial("tcp", s.Listener.Addr().String())
	if err == nil {
		t.Cleanup(func() { _ = connection.Close() })
		_, err = io.WriteString(connection, request)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestAStalledBodyIsRefused(t *testing.T) {
	outcome := make(chan error)
	s := pacedServer(t, func(_ http.ResponseWriter, r *http.Request) {
		_, err := io.ReadAll(r.Body)
		outcome <- err
	})
	stall(t, s, "PUT / HTTP/1.1\r\nHost: x\r\nContent-Length: 10\r\n\r\nhalf")
	if refused, _ := errors.AsType[refusal](<-outcome); refused.status != http.StatusRequestTimeout {
		t.Errorf("got %v", refused)
	}
}

func TestAClientThatDoesNotReadIsDropped(t *testing.T) {
	outcome := make(chan error)
	s := pacedServer(t, func(w http.ResponseWriter, _ *http.Request) {
		_, err := w.Write(make([]byte, 64<<20)) // more than a socket holds
		outcome <- err
	})
	stall(t, s, "GET / HTTP/1.1\r\nHost: x\r\n\r\n")
	if timeout, ok := errors.AsType[net.Error](<-outcome); !ok || !timeout.Timeout() {
		t.Errorf("got %v", timeout)
	}
}

func TestTheServersOwnTimeDoesNotCount(t *testing.T) {
	s := pacedServer(t, func(w http.ResponseWriter, r *http.Request) {
		// As if a script ran between each of the steps.
		w.(*pacedWriter).left, r.Body.(*pacedBody).left = time.Minute, time.Minute
		time.Sleep(2 * patience)
		body, _ := io.ReadAll(r.Body)
		time.Sleep(2 * patience)
		if r.Context().Err() == nil {
			_, _ = w.Write(body)
		}
	})
	response, err := s.Client().Post(s.URL, "text/plain", strings.NewReader("text"))
	if err != nil {
		t.Fatal(err)
	}
	got, err := io.ReadAll(response.Body)
	err = errors.Join(err, response.Body.Close())
	if err != nil || string(got) != "text" {
		t.Errorf("got %q, %v", got, err)
	}
}
