// Package weburl gives each HTTP URL one spelling, so that the URL that a policy is asked about is the one that is sent.
package weburl

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// The faults that curl has a status for.
var (
	ErrScheme = errors.New("it does not start with http:// or https://")
	ErrPort   = errors.New("its port is not a number from 1 to 65535")
)

var defaultPorts = map[string]int{"http": 80, "https": 443}

// URL is an HTTP URL in its normal form, without a fragment.
type URL struct {
	Scheme string
	// User is what stood before an @, still escaped. It is no part of the URL that is checked or sent.
	User string
	// Host is a name in lower case, or an address without brackets.
	Host string
	Port int
	// Path starts with a slash, and has no dot segments or needless escapes.
	Path string
	// Query is empty or starts with a question mark.
	Query string
}

// Parse reads an absolute URL.
func Parse(text string) (URL, error) {
	if strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r == '\x7f' }) {
		return URL{}, errors.New("it has a space or a control character")
	}
	scheme, rest, found := strings.Cut(text, "://")
	u := URL{Scheme: strings.ToLower(scheme)}
	if !found || defaultPorts[u.Scheme] == 0 {
		return URL{}, ErrScheme
	}
	authority, target := cutBefore(rest, "/?#")
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		u.User, authority = authority[:at], authority[at+1:]
	}
	if err := u.setAuthority(authority); err != nil {
		return URL{}, err
	}
	target, _ = cutBefore(target, "#")
	path, query := cutBefore(target, "?")
	u.Path, u.Query = withoutDotSegments(normalEscapes(path)), escapeNonASCII(query)
	return u, nil
}

// cutBefore splits text before the first of some characters.
func cutBefore(text, characters string) (before, rest string) {
	if i := strings.IndexAny(text, characters); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

func (u *URL) setAuthority(authority string) (err error) {
	host, port := authority, ""
	if colon := strings.LastIndexByte(authority, ':'); colon > strings.LastIndexByte(authority, ']') {
		host, port = authority[:colon], authority[colon+1:]
	}
	u.Port = defaultPorts[u.Scheme]
	if port != "" {
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil || number == 0 {
			return ErrPort
		}
		u.Port = int(number)
	}
	u.Host, err = normalHost(host)
	return err
}

func normalHost(host string) (string, error) {
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		address, err := netip.ParseAddr(host[1 : len(host)-1])
		if err != nil || address.Is4() || address.Zone() != "" {
			return "", errors.New("its host is not an IPv6 address")
		}
		return address.Unmap().String(), nil
	}
	// This comes before lowering the case, which would turn the Kelvin sign into a k.
	if strings.ContainsFunc(host, func(r rune) bool { return r > '~' }) {
		return "", errors.New("its host is not ASCII: use the form that starts with xn--")
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	labels := strings.Split(host, ".")
	for _, label := range labels {
		if label == "" || strings.Trim(label, lowerCase+digits+"-_") != "" {
			return "", errors.New("its host is not a name or an address")
		}
	}
	// Resolvers disagree about what 127.1, 0177.0.0.1 and 0x7f000001 mean.
	last := labels[len(labels)-1]
	if strings.Trim(last, digits) == "" || strings.HasPrefix(last, "0x") {
		if _, err := netip.ParseAddr(host); err != nil {
			return "", errors.New("its address is not four decimal numbers")
		}
	}
	return host, nil
}

const (
	lowerCase  = "abcdefghijklmnopqrstuvwxyz"
	digits     = "0123456789"
	unreserved = lowerCase + "ABCDEFGHIJKLMNOPQRSTUVWXYZ" + digits + "-._~"
	// delimiters may mean something else in a path once they are escaped, so each stays as it was written.
	delimiters = "/!$&'()*+,;=:@[]"
)

// escapeAt returns the byte that an escape at the start of text stands for.
func escapeAt(text string) (b byte, found bool) {
	if len(text) < len("%00") || text[0] != '%' {
		return 0, false
	}
	value, err := strconv.ParseUint(text[1:3], 16, 8)
	return byte(value), err == nil
}

func normalEscapes(path string) string {
	var out []byte
	for i := 0; i < len(path); i++ {
		b, wasEscaped := escapeAt(path[i:])
		if wasEscaped {
			i += len("00")
		} else {
			b = path[i]
		}
		if strings.IndexByte(unreserved, b) >= 0 || (!wasEscaped && strings.IndexByte(delimiters, b) >= 0) {
			out = append(out, b)
		} else {
			out = fmt.Appendf(out, "%%%02X", b)
		}
	}
	return string(out)
}

func escapeNonASCII(text string) string {
	var out []byte
	for _, b := range []byte(text) {
		if b > '~' {
			out = fmt.Appendf(out, "%%%02X", b)
		} else {
			out = append(out, b)
		}
	}
	return string(out)
}

// withoutDotSegments follows RFC 3986. Unlike path.Clean, it keeps empty segments and a last slash.
func withoutDotSegments(path string) string {
	var kept []string
	segments := strings.Split(strings.TrimPrefix(path, "/"), "/")
	for i, segment := range segments {
		if segment == ".." && len(kept) > 0 {
			kept = kept[:len(kept)-1]
		}
		if segment != "." && segment != ".." {
			kept = append(kept, segment)
		} else if i == len(segments)-1 {
			kept = append(kept, "")
		}
	}
	return "/" + strings.Join(kept, "/")
}

// Authority returns the host, with the port unless that is the scheme's own.
func (u URL) Authority() string {
	host := u.Host
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	if u.Port == defaultPorts[u.Scheme] {
		return host
	}
	return host + ":" + strconv.Itoa(u.Port)
}

// Origin returns the scheme and the authority.
func (u URL) Origin() string { return u.Scheme + "://" + u.Authority() }

// Target returns what a request line holds.
func (u URL) Target() string { return u.Path + u.Query }

func (u URL) String() string { return u.Origin() + u.Target() }

// Resolve returns where a Location header leads from u.
func (u URL) Resolve(location string) (URL, error) {
	location, _ = cutBefore(strings.ReplaceAll(location, " ", "%20"), "#")
	_, afterWord := cutBefore(location, ":/?")
	switch {
	case strings.HasPrefix(afterWord, ":"):
		return Parse(location)
	case strings.HasPrefix(location, "//"):
		return Parse(u.Scheme + ":" + location)
	case location == "":
		location = u.Target()
	case location[0] == '?':
		location = u.Path + location
	case location[0] != '/':
		location = u.Path[:strings.LastIndexByte(u.Path, '/')+1] + location
	}
	next, err := Parse(u.Origin() + location)
	next.User = u.User
	return next, err
}

// Credentials returns the user info as name:password, or "".
func (u URL) Credentials() string {
	if u.User == "" {
		return ""
	}
	name, password, _ := strings.Cut(u.User, ":")
	return Unescape(name) + ":" + Unescape(password)
}

// Unescape decodes a part of a URL, or returns it as it is if an escape is broken.
func Unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
