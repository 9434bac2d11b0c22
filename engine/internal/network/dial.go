package network

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"time"

	"github.com/leash/leash/internal/httpwire"
	"golang.org/x/net/http/httpproxy"
)

// Host is the machine's own network, which tests replace.
type Host struct {
	Resolve func(ctx context.Context, name string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, address netip.AddrPort) (net.Conn, error)
	// Proxy returns the proxy for a URL, or nil.
	Proxy func(*url.URL) (*url.URL, error)
}

// ThisHost uses the system's resolver, and the proxy variables as they are now.
func ThisHost() Host {
	return Host{
		Resolve: func(ctx context.Context, name string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", name)
		},
		Dial: func(ctx context.Context, address netip.AddrPort) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "tcp", address.String())
		},
		Proxy: httpproxy.FromEnvironment().ProxyFunc(),
	}
}

type dialer func(ctx context.Context, network, hostAndPort string) (net.Conn, error)

func (h Host) dialPublic(ctx context.Context, _, hostAndPort string) (net.Conn, error) {
	return h.dial(ctx, hostAndPort, isPrivate)
}

func (h Host) dialAny(ctx context.Context, _, hostAndPort string) (net.Conn, error) {
	return h.dial(ctx, hostAndPort, func(netip.Addr) bool { return false })
}

// dialProxy keeps the proxy's name, which is the host's business, out of what a script is told.
func (h Host) dialProxy(ctx context.Context, network, hostAndPort string) (net.Conn, error) {
	conn, err := h.dialAny(ctx, network, hostAndPort)
	if err == nil {
		return conn, nil
	}
	if failure, known := errors.AsType[*httpwire.Failure](err); known && failure.Status == httpwire.NoSuchHost {
		return nil, httpwire.Failf(httpwire.NoSuchProxy, "Could not resolve the host's proxy")
	}
	return nil, httpwire.Failf(httpwire.CannotConnect, "Failed to connect to the host's proxy")
}

// dial resolves a name once, and connects to the very addresses that it has checked.
func (h Host) dial(ctx context.Context, hostAndPort string, isForbidden func(netip.Addr) bool) (net.Conn, error) {
	name, port, err := net.SplitHostPort(hostAndPort)
	if err != nil {
		return nil, err
	}
	addresses, err := h.addressesOf(ctx, name)
	if err != nil || len(addresses) == 0 {
		return nil, httpwire.Failf(httpwire.NoSuchHost, "Could not resolve host: %s", name)
	}
	if slices.ContainsFunc(addresses, isForbidden) {
		return nil, httpwire.Failf(httpwire.Refused,
			"its host resolves to a loopback, private or link-local address, and its entry lacks `private: true` (network.allow.private)")
	}
	if conn := h.dialFirst(ctx, addresses, port); conn != nil {
		return conn, nil
	}
	return nil, httpwire.Failf(httpwire.CannotConnect, "Failed to connect to %s port %s: Couldn't connect to server", name, port)
}

func (h Host) addressesOf(ctx context.Context, name string) ([]netip.Addr, error) {
	if address, err := netip.ParseAddr(name); err == nil {
		return []netip.Addr{address}, nil
	}
	return h.Resolve(ctx, name)
}

// headStart is how long one address has before the next is tried beside it, as RFC 8305 advises.
const headStart = 250 * time.Millisecond

// dialFirst returns the first connection that is made, or nil.
func (h Host) dialFirst(ctx context.Context, addresses []netip.Addr, port string) net.Conn {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results := make(chan net.Conn)
	for pending := 0; pending > 0 || len(addresses) > 0; {
		var tryNext <-chan time.Time
		if len(addresses) > 0 {
			go h.attempt(ctx, net.JoinHostPort(addresses[0].Unmap().String(), port), results)
			addresses, pending, tryNext = addresses[1:], pending+1, time.After(headStart)
		}
		select {
		case conn := <-results:
			if conn != nil {
				return conn
			}
			pending--
		case <-tryNext:
		case <-ctx.Done():
			return nil
		}
	}
	return nil
}

func (h Host) attempt(ctx context.Context, addressAndPort string, results chan<- net.Conn) {
	var conn net.Conn
	if address, err := netip.ParseAddrPort(addressAndPort); err == nil {
		conn, _ = h.Dial(ctx, address) // the system's words are not for a script
	}
	select {
	case results <- conn:
	case <-ctx.Done():
		if conn != nil {
			_ = conn.Close() // nothing was sent on it
		}
	}
}

var (
	// reserved lists what is not on the internet, besides the ranges that netip knows.
	reserved = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/24"),
		netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("240.0.0.0/4"),
		netip.MustParsePrefix("::/96"), netip.MustParsePrefix("64:ff9b:1::/48"), netip.MustParsePrefix("2001::/32"),
		netip.MustParsePrefix("2002::/16"), netip.MustParsePrefix("fec0::/10"),
	}
	// nat64 addresses end in the IPv4 address that they lead to.
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
)

func isPrivate(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	if nat64.Contains(address) {
		whole := address.As16()
		address = netip.AddrFrom4([net.IPv4len]byte(whole[net.IPv6len-net.IPv4len:]))
	}
	holds := func(block netip.Prefix) bool { return block.Contains(address) }
	return !address.IsGlobalUnicast() || address.IsPrivate() || slices.ContainsFunc(reserved, holds)
}

// trusting returns the TLS settings, with the certificates of a file added to the system's.
func trusting(caFile string) (*tls.Config, error) {
	if caFile == "" {
		return &tls.Config{}, nil
	}
	text, err := os.ReadFile(caFile)
	if err != nil {
		return nil, err
	}
	roots, _ := x509.SystemCertPool() // a system without any still has the file's
	roots = cmp.Or(roots, x509.NewCertPool())
	if !roots.AppendCertsFromPEM(bytes.TrimPrefix(text, []byte("\ufeff"))) {
		return nil, fmt.Errorf("%s holds no certificate in PEM, which starts with -----BEGIN CERTIFICATE-----", caFile)
	}
	return &tls.Config{RootCAs: roots}, nil
}

const (
	maxIdleConnections = 16
	idleLifetime       = 30 * time.Second
	// connectLimit ends an attempt that has outlived its request, which the transport lets go on.
	connectLimit = 2 * time.Minute
)

// newTransport speaks HTTP/1.1, follows no redirect and decodes nothing.
func newTransport(dial dialer, trust *tls.Config) *http.Transport {
	return &http.Transport{
		DialContext: recording(dial), DialTLSContext: recording(secured(dial, trust)),
		TLSClientConfig: trust, TLSHandshakeTimeout: connectLimit, // for a tunnel through a proxy
		DisableCompression: true, MaxResponseHeaderBytes: maxHeadBytes,
		MaxIdleConns: maxIdleConnections, IdleConnTimeout: idleLifetime,
	}
}

func secured(dial dialer, trust *tls.Config) dialer {
	return func(ctx context.Context, network, hostAndPort string) (net.Conn, error) {
		plain, err := dial(ctx, network, hostAndPort)
		if err != nil {
			return nil, err
		}
		config := trust.Clone()
		config.ServerName, _, _ = net.SplitHostPort(hostAndPort) // dial has split it already
		conn := tls.Client(plain, config)
		if err := conn.HandshakeContext(ctx); err != nil {
			return nil, errors.Join(err, httpwire.Failf(httpwire.BadHandshake, "The TLS handshake failed"), plain.Close())
		}
		return conn, nil
	}
}

func checkTunnel(_ context.Context, _ *url.URL, _ *http.Request, answer *http.Response) error {
	if answer.StatusCode != http.StatusOK {
		return httpwire.Failf(httpwire.CannotReceive, "CONNECT tunnel failed, response %d", answer.StatusCode)
	}
	return nil
}
