package network

import (
	"bytes"
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/leash/leash/internal/httpwire"
	"github.com/leash/leash/policies"
)

// pretendHost resolves from a table, and whatever it is asked to dial, it connects to the test's own server.
type pretendHost struct {
	names    map[string]string
	proxyFor func(*url.URL) (*url.URL, error)
	mu       sync.Mutex
	dialed   []string
}

// silentAddress never answers.
const silentAddress = "203.0.113.99"

func (h *pretendHost) network(t *testing.T, keys string, handler http.HandlerFunc) *Network {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	policy, err := policies.Parse([]byte(keys))
	if err != nil {
		t.Fatal(err)
	}
	n, err := New(policy, Host{
		Resolve: func(_ context.Context, name string) (addresses []netip.Addr, _ error) {
			for address := range strings.FieldsSeq(h.names[name]) {
				addresses = append(addresses, netip.MustParseAddr(address))
			}
			return addresses, nil
		},
		Dial: func(ctx context.Context, address netip.AddrPort) (net.Conn, error) {
			if address.Addr().String() == silentAddress {
				<-ctx.Done()
				return nil, ctx.Err()
			}
			h.mu.Lock()
			defer h.mu.Unlock()
			h.dialed = append(h.dialed, address.String())
			return net.Dial("tcp", server.Listener.Addr().String())
		},
		Proxy: func(target *url.URL) (*url.URL, error) {
			if h.proxyFor == nil {
				return nil, nil
			}
			return h.proxyFor(target)
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(n.Close)
	return n
}

type lenient struct{}

func (lenient) Approve(context.Context, string, string, string) string { return "" }
func (lenient) Admit(string, string) string                            { return "" }
func (lenient) Ended(Outcome)                                          {}

// answerTo gives the host what a module might write, and returns the body, or the failure's status and message.
func answerTo(t *testing.T, n *Network, written string) string {
	var frames bytes.Buffer
	n.Serve(t.Context(), struct {
		io.Reader
		io.Writer
	}{strings.NewReader(written), &frames}, lenient{})
	body := ""
	for {
		kind, data, err := httpwire.ReadFrame(&frames, nil)
		failure, failed := errors.AsType[*httpwire.Failure](err)
		switch {
		case failed:
			return fmt.Sprintf("%s(%d) %v", body, failure.Status, failure)
		case err != nil:
			t.Fatal(err)
		case kind == httpwire.Data:
			body += string(data)
		case kind == httpwire.End:
			return body
		}
	}
}

func wantGet(t *testing.T, n *Network, origin, path, prefix string) {
	t.Helper()
	if got := answerTo(t, n, httpwire.Opening{Origin: origin}.String()+"GET "+path+" HTTP/1.1\r\n\r\n"); !strings.HasPrefix(got, prefix) {
		t.Errorf("%s%s gives %q, want %q", origin, path, got, prefix)
	}
}

func echo(w http.ResponseWriter, r *http.Request) {
	_, _ = fmt.Fprintf(w, "%s %s [%s]", r.Host, r.RequestURI, r.Header.Get("Accept"))
}

func TestPrivateAddressesAreRefusedWhenDialing(t *testing.T) {
	host := &pretendHost{names: map[string]string{}}
	n := host.network(t, "network: {allow: [{url: 'http://*.example'}]}", echo)
	for _, addresses := range []string{
		"127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1", "0.0.0.0", "224.0.0.1", "255.255.255.255",
		"::1", "::", "fe80::1%eth0", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "203.0.113.1 10.0.0.1",
	} {
		host.names["a.example"] = addresses
		wantGet(t, n, "http://a.example", "/", "(126) GET http://a.example/: its host resolves to a loopback, private")
	}
	wantGet(t, n, "http://unknown.example", "/", "(6) Could not resolve host: unknown.example")
	host.names["a.example"] = silentAddress + " 64:ff9b::cb00:7101"
	wantGet(t, n, "http://A.example.:80", "/b/../c", "a.example /c")
	if want := []string{"[64:ff9b::cb00:7101]:80"}; !slices.Equal(host.dialed, want) {
		t.Errorf("it dialed %v", host.dialed)
	}
}

func TestAnEntryCanMeanAPrivateAddress(t *testing.T) {
	host := &pretendHost{names: map[string]string{"corp.example": "10.0.0.1", "localhost": "::1"}}
	n := host.network(t, `network: {allow: [{url: "http://corp.example/in", private: true}, {url: "http://corp.example/out"},
  {url: "http://localhost:81"}, {url: "http://10.0.0.2"}]}`, echo)
	wantGet(t, n, "http://corp.example", "/in", "corp.example /in")
	wantGet(t, n, "http://corp.example", "/out", "(126)") // the open connection does not serve it
	wantGet(t, n, "http://localhost:81", "/", "localhost:81 /")
	wantGet(t, n, "http://10.0.0.2", "/", "10.0.0.2 /")
}

func TestTheNarrowestEntryGivesTheHeaders(t *testing.T) {
	host := &pretendHost{names: map[string]string{"a.example": "203.0.113.1", "b.example": "203.0.113.1"}}
	n := host.network(t, `network: {allow: [{url: "http://*.example/x/y", headers: {Accept: any}}, {url: "http://a.example", headers: {Accept: host}},
  {url: "http://a.example/x", headers: {Accept: path}}]}`, echo)
	wantGet(t, n, "http://b.example", "/x/y", "b.example /x/y [any]")
	wantGet(t, n, "http://a.example", "/x/y", "a.example /x/y [path]")
	wantGet(t, n, "http://a.example", "/xy", "a.example /xy [host]")
}

func TestTheHostsProxyResolvesTheName(t *testing.T) {
	proxy := &url.URL{Scheme: "http", Host: "proxy.example:3128"}
	host := &pretendHost{names: map[string]string{"proxy.example": "10.0.0.9"}, proxyFor: func(*url.URL) (*url.URL, error) { return proxy, nil }}
	n := host.network(t, "network: {allow: [{url: 'http://a.example'}, {url: 'https://a.example'}]}", func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			w.WriteHeader(http.StatusForbidden)
		}
		echo(w, r)
	})
	wantGet(t, n, "http://a.example", "/x", "a.example http://a.example/x")
	wantGet(t, n, "https://a.example", "/x", "(56) CONNECT tunnel failed, response 403")
	wantGet(t, n, "http://b.example", "/x", "(126)")
	proxy = &url.URL{Scheme: "http", Host: "gone.example:3128"}
	wantGet(t, n, "http://a.example", "/x", "(5) Could not resolve the host's proxy")
}

func TestWhatAModuleWritesIsNotTrusted(t *testing.T) {
	host := &pretendHost{}
	n := host.network(t, "network: {allow: [{url: 'http://10.0.0.1/v1'}]}", echo)
	const opening = "http://10.0.0.1 false 0 0 0\n"
	for written, want := range map[string]string{
		"":                              "(3)",
		"nonsense\n":                    "(3)",
		opening + "GET /v1\x00\r\n\r\n": "(3)",
		opening + "GET /v1 HTTP/1.1\r\nA: " + strings.Repeat("a", maxHeadBytes): "(3) The request's URL and headers are longer",
		opening + "GET http://10.0.0.2/v1 HTTP/1.1\r\n\r\n":                     "(126)",
		opening + "CONNECT 10.0.0.2:22 HTTP/1.1\r\n\r\n":                        "(126)",
		opening + "get /v1 HTTP/1.1\r\n\r\n":                                    "(126)",
		"http://10.0.0.1/v1/.. false 0 0 0\nGET /x HTTP/1.1\r\n\r\n":            "(126)",
	} {
		if got := answerTo(t, n, written); !strings.HasPrefix(got, want) || len(host.dialed) > 0 {
			t.Errorf("%.80q gives %.200q, and dialed %v", written, got, host.dialed)
		}
	}
	if got := answerTo(t, n, opening+"GET /v1 HTTP/1.1\r\n\r\nGET /second HTTP/1.1\r\n\r\n"); got != "10.0.0.1 /v1 []" {
		t.Errorf("two requests give %q", got)
	}
}

func TestEchoedSecretsAreRedactedInTheirUsualForms(t *testing.T) {
	const keys = `network: {allow: [{url: "http://10.0.0.1", headers: {Authorization: "Basic bWU6cC9hc3M=", Cookie: "id=abcdef", X-Api-Version: "2030-01"}}]}`
	n := (&pretendHost{}).network(t, keys, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/opaque" {
			w.Header().Set("Content-Encoding", "br")
		}
		if r.URL.Path == "/cut" {
			w.Header().Set("Content-Length", "100")
		}
		_, _ = io.WriteString(w, `bWU6cC9hc3M= me:p/ass p\/ass p%2Fass abcdef 2030-01 abcde`)
	})
	const redacted = "[REDACTED] [REDACTED] [REDACTED] [REDACTED] [REDACTED] 2030-01 "
	wantGet(t, n, "http://10.0.0.1", "/", redacted+"abcde")
	wantGet(t, n, "http://10.0.0.1", "/cut", redacted+"(18)")
	wantGet(t, n, "http://10.0.0.1", "/opaque", "(61)")
}

func TestTLSGoesThroughTheProxyThatTheVariablesName(t *testing.T) {
	origin := httptest.NewTLSServer(http.HandlerFunc(echo)) // its certificate is for example.com
	defer origin.Close()
	caFile := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(caFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: origin.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{"https_proxy": "proxy.example:3128", "no_proxy": "direct.example"} {
		t.Setenv(name, value)
		t.Setenv(strings.ToUpper(name), value)
	}
	host := &pretendHost{names: map[string]string{"proxy.example": "10.0.0.9", "direct.example": "10.0.0.8"}, proxyFor: ThisHost().Proxy}
	keys := fmt.Sprintf("network: {allow: [{url: 'https://example.com'}, {url: 'https://*.example'}], ca_file: %q}", caFile)
	n := host.network(t, keys, func(w http.ResponseWriter, _ *http.Request) {
		far, err := net.Dial("tcp", origin.Listener.Addr().String())
		if err != nil {
			return
		}
		near, _, _ := w.(http.Hijacker).Hijack()
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(near, far) }()
		_, _ = io.Copy(far, near)
		_, _ = near.Close(), far.Close()
	})
	wantGet(t, n, "https://example.com", "/x", "example.com /x")
	wantGet(t, n, "https://other.example", "/x", "(60) SSL certificate problem: the certificate is for another host name")
	wantGet(t, n, "https://direct.example", "/x", "(126)")
}
