// Package network makes the HTTP requests of scripts. It is their only way out: it checks each request against the
// policy's allowlist, adds the credentials, guards the address, and limits and redacts the response.
package network

import (
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/leash/leash/internal/redact"
	"github.com/leash/leash/internal/weburl"
	"github.com/leash/leash/policies"
)

// Network is a policy's allowlist, made ready for use. All of an engine's scripts share it.
type Network struct {
	entries     []entry
	maxResponse policies.Size
	secrets     []string
	redactor    *redact.Redactor
	proxyFor    func(*url.URL) (*url.URL, error)
	// Each has its own idle connections, so that one made for a private entry never serves another.
	public, private, proxied *http.Transport
}

type entry struct {
	policies.Endpoint
	pattern weburl.Pattern
}

// New checks a policy's network keys. It connects to nothing.
func New(policy *policies.Policy, host Host) (*Network, error) {
	spec, err := policy.Network.Checked()
	if err != nil {
		return nil, fmt.Errorf("network.allow: %w", err)
	}
	n := &Network{maxResponse: spec.MaxResponseBytes, proxyFor: host.Proxy}
	for _, endpoint := range spec.Allow {
		pattern, err := weburl.ParsePattern(endpoint.URL)
		if err != nil {
			return nil, fmt.Errorf("network.allow: %w", err)
		}
		endpoint.Private = endpoint.Private || spellsOutAnAddress(pattern.Host())
		n.entries = append(n.entries, entry{endpoint, pattern})
		n.secrets = append(n.secrets, secretsIn(endpoint.Headers, policy.Secrets)...)
	}
	n.redactor = redact.New(n.secrets)
	trust, err := trusting(spec.CAFile)
	if err != nil {
		return nil, fmt.Errorf("network.ca_file: %w", err)
	}
	n.public, n.private = newTransport(host.dialPublic, trust), newTransport(host.dialAny, trust)
	n.proxied = newTransport(host.dialProxy, trust)
	n.proxied.Proxy = func(r *http.Request) (*url.URL, error) { return host.Proxy(r.URL) }
	n.proxied.OnProxyConnectResponse = checkTunnel
	return n, nil
}

func spellsOutAnAddress(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil || host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// Secrets returns the injected values, to be kept out of logs.
func (n *Network) Secrets() []string { return slices.Clone(n.secrets) }

// Close drops the idle connections.
func (n *Network) Close() {
	for _, transport := range []*http.Transport{n.public, n.private, n.proxied} {
		transport.CloseIdleConnections()
	}
}

// Describe lists what is allowed, for the agent, a line for each entry. It is empty if nothing is.
func (n *Network) Describe() string {
	var b strings.Builder
	for _, e := range n.entries {
		var terms []string
		if unasked := slices.DeleteFunc(slices.Clone(e.Methods), e.needsApproval); len(unasked) > 0 {
			terms = append(terms, strings.Join(unasked, ", "))
		}
		if len(e.Confirm) > 0 {
			terms = append(terms, strings.Join(e.Confirm, ", ")+" if a person approves")
		}
		if len(terms) == 0 {
			continue
		}
		if len(e.Headers) > 0 {
			terms = append(terms, "leash adds "+strings.Join(slices.Sorted(maps.Keys(e.Headers)), ", "))
		}
		fmt.Fprintf(&b, "- %v (%s)\n", e.pattern, strings.Join(terms, "; "))
	}
	return b.String()
}

func (e entry) needsApproval(method string) bool { return slices.Contains(e.Confirm, method) }

// route returns the narrowest entry that covers a URL and names the method, or why there is none.
func (n *Network) route(method string, target weburl.URL) (chosen entry, refusal string) {
	var fitting []entry
	var otherMethods []string
	for _, e := range n.entries {
		methods := slices.Concat(e.Methods, e.Confirm)
		switch {
		case !e.pattern.Covers(target):
		case slices.Contains(methods, method):
			fitting = append(fitting, e)
		default:
			otherMethods = append(otherMethods, methods...)
		}
	}
	slices.Sort(otherMethods)
	switch {
	case len(fitting) > 0:
		return slices.MinFunc(fitting, func(a, b entry) int { return a.pattern.Compare(b.pattern) }), ""
	case len(n.entries) == 0:
		return entry{}, "the policy allows no network (network.allow); only a person can change that"
	case target.HidesDotSegment():
		return entry{}, "its path has a disguised .., which could lead out of what is allowed (network.allow)"
	case len(otherMethods) > 0:
		return entry{}, "the policy allows only these methods there (network.allow.methods): " + strings.Join(slices.Compact(otherMethods), ", ")
	}
	return entry{}, "the policy does not allow this URL (network.allow); `leash-help` lists those that it does"
}
