package network

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// maxHeadBytes limits the headers of a request and of a response.
const maxHeadBytes = 256 << 10

// recorder keeps a response's head as the server wrote it, since net/http forgets the order and spelling that curl -i shows.
type recorder struct {
	net.Conn
	// tape belongs to the request that has the connection now.
	tape atomic.Pointer[tape]
}

func recording(dial dialer) dialer {
	return func(ctx context.Context, network, hostAndPort string) (net.Conn, error) {
		ctx, cancel := context.WithTimeout(ctx, connectLimit)
		defer cancel()
		conn, err := dial(ctx, network, hostAndPort)
		if err != nil {
			return nil, err
		}
		return &recorder{Conn: conn}, nil
	}
}

func (r *recorder) Read(p []byte) (int, error) {
	n, err := r.Conn.Read(p)
	if current := r.tape.Load(); current != nil {
		current.add(p[:n])
	}
	return n, err
}

// tape holds the start of what a server sent in answer to one request.
type tape struct {
	mu      sync.Mutex
	read    []byte
	stopped bool
}

func (t *tape) add(data []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.stopped && len(t.read) < maxHeadBytes {
		t.read = append(t.read, data...)
	}
}

func (t *tape) stop() (read []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	read, t.read, t.stopped = t.read, nil, true
	return read
}

// head is a status line and headers, without their line ends.
type head []string

// headOf finds a response's head in what was read. Where that lacks it, as inside a proxy's tunnel, the headers are sorted.
func headOf(response *http.Response, read []byte) head {
	statusLine := response.Proto + " " + response.Status
	for {
		block, rest, complete := bytes.Cut(read, []byte("\r\n\r\n"))
		lines := head(strings.Split(string(block), "\r\n"))
		// A bare line feed may have ended the head earlier.
		if !complete || bytes.Count(block, []byte("\n")) != len(lines)-1 {
			break
		}
		if lines[0] == statusLine {
			return lines
		}
		read = rest // that was an interim response, such as 100 Continue
	}
	var text strings.Builder
	_ = response.Header.Write(&text) // a Builder cannot fail
	for _, encoding := range response.TransferEncoding {
		fmt.Fprintf(&text, "Transfer-Encoding: %s\r\n", encoding)
	}
	return strings.Split(strings.TrimSuffix(statusLine+"\r\n"+text.String(), "\r\n"), "\r\n")
}

// with gives a header that is there another value, or removes it for "".
func (h head) with(name, value string) head {
	changed := slices.Clone(h[:1])
	for _, line := range h[1:] {
		spelled, _, _ := strings.Cut(line, ":")
		if !strings.EqualFold(spelled, name) {
			changed = append(changed, line)
		} else if value != "" {
			changed = append(changed, spelled+": "+value)
		}
	}
	return changed
}

func (h head) String() string { return strings.Join(h, "\r\n") + "\r\n\r\n" }
