package engine_test

import (
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// site is a server on loopback with a path for each thing that a client has to cope with.
type site struct {
	*httptest.Server
	mu   sync.Mutex
	hits map[string]int // by method and target
}

func newSite(t testing.TB, start func(http.Handler) *httptest.Server) *site {
	// A proxy of this machine's must see nothing of the tests.
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		t.Setenv(name, "")
	}
	s := &site{hits: map[string]int{}}
	s.Server = start(s)
	t.Cleanup(s.Close)
	return s
}

// seen lists the requests so far, in no particular order of time.
func (s *site) seen() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(slices.Sorted(maps.Keys(s.hits)), ", ")
}

// ServeHTTP goes by the path's last segment, so that each is found under any prefix.
func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.hits[r.Method+" "+r.RequestURI]++
	isFirst := s.hits[r.Method+" "+r.RequestURI] == 1
	s.mu.Unlock()
	w.Header()["Date"] = nil
	query := r.URL.Query()
	number, _ := strconv.Atoi(query.Get("n"))
	switch r.URL.Path[strings.LastIndexByte(r.URL.Path, '/')+1:] {
	case "echo":
		reply(w, r, describe(r))
	case "status":
		w.WriteHeader(number)
		reply(w, r, "status "+query.Get("n")+"\n")
	case "redirect":
		w.Header().Set("Location", query.Get("to"))
		w.WriteHeader(number)
		reply(w, r, "moved\n")
	case "bytes":
		reply(w, r, strings.Repeat("x", number))
	case "count":
		size, _ := io.Copy(io.Discard, r.Body)
		reply(w, r, fmt.Sprintln(r.Method, size))
	case "flaky":
		if isFirst {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		reply(w, r, fmt.Sprintln("first:", isFirst))
	case "raw", "broken":
		if isFirst || query.Has("text") {
			answerRaw(w, cmp.Or(query.Get("text"), "HTTP/1.1 200 OK\r\nContent-Length: 11\r\n\r\n0123"))
		} else {
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader("0123456789\n"))
		}
	case "drop":
		answerRaw(w, "")
	case "stall":
		_, _ = io.WriteString(w, "begun\n")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	default:
		w.Header().Set("Content-Disposition", `attachment; filename="../given.txt"`)
		http.ServeContent(w, r, "file.txt", time.Unix(1e9, 0), strings.NewReader("0123456789\n"))
	}
}

func describe(r *http.Request) string {
	body, _ := io.ReadAll(r.Body)
	var b strings.Builder
	fmt.Fprintf(&b, "%s %s %v\n", r.Method, r.RequestURI, r.TransferEncoding)
	if _, port, _ := strings.Cut(r.Host, "127.0.0.1:"); port == "" {
		fmt.Fprintf(&b, "Host: %s\n", r.Host)
	}
	_ = r.Header.WriteSubset(&b, map[string]bool{"Expect": true, "Connection": true, "Accept-Encoding": true})
	text := strings.ReplaceAll(b.String()+string(body)+"\n", "\r\n", "\n")
	if _, boundary, found := strings.Cut(r.Header.Get("Content-Type"), "boundary="); found {
		text = strings.ReplaceAll(text, boundary, "BOUNDARY")
	}
	return text
}

// reply compresses if it is asked to, and echoes Authorization in a header too.
func reply(w http.ResponseWriter, r *http.Request, text string) {
	w.Header().Set("Content-Type", "text/plain")
	if token := r.Header.Get("Authorization"); token != "" {
		w.Header().Set("X-Echo", token)
	}
	var packed io.WriteCloser
	switch accepted := r.Header.Get("Accept-Encoding"); {
	case strings.Contains(accepted, "gzip"):
		w.Header().Set("Content-Encoding", "gzip")
		packed = gzip.NewWriter(w)
	case accepted == "deflate":
		w.Header().Set("Content-Encoding", "deflate")
		packed = zlib.NewWriter(w)
	default:
		_, _ = io.WriteString(w, text)
		return
	}
	_, _ = io.WriteString(packed, text)
	_ = packed.Close()
}

func answerRaw(w http.ResponseWriter, text string) {
	if conn, _, err := w.(http.Hijacker).Hijack(); err == nil {
		_, _ = io.WriteString(conn, text)
		_ = conn.Close()
	}
}
