package weburl

import (
	"cmp"
	"errors"
	"net/netip"
	"strings"
)

// Pattern is a set of URLs: one scheme and port, a host or all names under it, and the paths at or below one.
type Pattern struct {
	base     URL // its path has no last slash, so the root is ""
	wildcard bool
}

// ParsePattern reads a text such as https://*.example.com:8443/v1.
func ParsePattern(text string) (Pattern, error) {
	scheme, rest, found := strings.Cut(text, "://")
	if !found {
		return Pattern{}, ErrScheme
	}
	rest, wildcard := strings.CutPrefix(rest, "*.")
	if strings.Contains(rest, "*") {
		return Pattern{}, errors.New("a * can only start the host, as in https://*.example.com; a path already covers all that is below it")
	}
	base, err := Parse(scheme + "://" + rest)
	if err != nil {
		return Pattern{}, err
	}
	_, notAddress := netip.ParseAddr(base.Host)
	switch {
	case base.User != "":
		return Pattern{}, errors.New("it has a user or a password; send those in an Authorization header")
	case strings.ContainsAny(rest, "?#"):
		return Pattern{}, errors.New("it has a query or a fragment, and only paths are matched")
	case wildcard && notAddress == nil:
		return Pattern{}, errors.New("a * cannot stand before an address")
	case base.HidesDotSegment():
		return Pattern{}, errors.New("it has a disguised .. in its path")
	}
	base.Path = strings.TrimRight(base.Path, "/")
	return Pattern{base, wildcard}, nil
}

// Covers reports whether u is in the set.
func (p Pattern) Covers(u URL) bool {
	hostFits := u.Host == p.base.Host
	if p.wildcard {
		hostFits = strings.HasSuffix(u.Host, "."+p.base.Host)
	}
	return hostFits && u.Scheme == p.base.Scheme && u.Port == p.base.Port &&
		strings.HasPrefix(u.Path+"/", p.base.Path+"/") && !u.HidesDotSegment()
}

// Host returns the name or address that the pattern spells out, without any wildcard.
func (p Pattern) Host() string { return p.base.Host }

// Compare puts the narrower of two patterns that cover one URL first: by host, and then by path.
func (p Pattern) Compare(other Pattern) int {
	return cmp.Or(len(other.base.Host)-len(p.base.Host), len(other.base.Path)-len(p.base.Path))
}

func (p Pattern) String() string {
	if p.wildcard {
		return strings.Replace(p.base.String(), "://", "://*.", 1)
	}
	return p.base.String()
}

// maxDecodings is more layers of escapes than any chain of proxies and servers takes off.
const maxDecodings = 4

// HidesDotSegment reports whether some server would find a .. in the path, as in /..%2F, /..;/ or /%252e%252e/.
func (u URL) HidesDotSegment() bool {
	path := u.Path
	for range maxDecodings {
		path = decodeLeniently(path)
	}
	for segment := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' || r == '\\' }) {
		name, _ := cutBefore(segment, ";?#\x00")
		if strings.Trim(name, " \t\r\n") == ".." {
			return true
		}
	}
	return false
}

func decodeLeniently(text string) string {
	var out []byte
	for i := 0; i < len(text); i++ {
		if b, found := escapeAt(text[i:]); found {
			out = append(out, b)
			i += len("00")
		} else {
			out = append(out, text[i])
		}
	}
	return string(out)
}
