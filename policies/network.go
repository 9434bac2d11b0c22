package policies

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/textproto"
	"slices"
	"strings"
	"unicode"

	"github.com/leash/leash/internal/weburl"
)

// Network says which HTTP requests scripts may make. The zero value allows none.
type Network struct {
	Allow            []Endpoint `yaml:"allow" doc:"The URLs that scripts may reach. Absent means none."`
	MaxResponseBytes Size       `yaml:"max_response_bytes,omitempty" doc:"The largest response, after decompression; 64MiB by default."`
	CAFile           string     `yaml:"ca_file,omitempty" doc:"Certificates in PEM to trust besides the system's, relative to the policy file."`
}

// Endpoint is an entry of the network's allowlist.
type Endpoint struct {
	URL     string            `yaml:"url" required:"true" doc:"The scheme, a host or *.host, a port and a path prefix, such as https://api.example.com/v1."`
	Methods Words             `yaml:"methods" doc:"The methods that need no approval; GET and HEAD by default."`
	Confirm Words             `yaml:"confirm,omitempty" doc:"The methods that need a person's approval of the URL and body."`
	Headers map[string]string `yaml:"headers,omitempty" doc:"Headers that leash adds, and that scripts never see."`
	Private bool              `yaml:"private,omitempty" doc:"Whether the name may resolve to a loopback, private or link-local address."`
}

const defaultMaxResponse Size = 64 << 20

// Checked returns a copy with the defaults filled in and each name in its usual spelling, or what is wrong with it.
// The loader has done this already; it is for a Network that a program has made.
func (n Network) Checked() (Network, error) {
	n.MaxResponseBytes, n.Allow = cmp.Or(n.MaxResponseBytes, defaultMaxResponse), slices.Clone(n.Allow)
	for i := range n.Allow {
		if err := n.Allow[i].complete(""); err != nil {
			return Network{}, err
		}
	}
	return n, nil
}

func (n *Network) complete(dir string) error {
	n.MaxResponseBytes = cmp.Or(n.MaxResponseBytes, defaultMaxResponse)
	if n.CAFile != "" {
		n.CAFile = relativeTo(dir, n.CAFile)
	}
	return nil
}

func (e *Endpoint) complete(string) error {
	e.URL = strings.TrimSpace(e.URL)
	if _, err := weburl.ParsePattern(e.URL); err != nil {
		return fmt.Errorf("the url is not one such as https://api.example.com/v1: %w", err)
	}
	if e.Methods == nil {
		e.Methods = Words{"GET", "HEAD"}
	}
	var problems [3]error
	e.Methods, problems[0] = usualMethods(e.Methods)
	e.Confirm, problems[1] = usualMethods(e.Confirm)
	e.Headers, problems[2] = usualHeaders(e.Headers)
	return cmp.Or(problems[:]...)
}

const upperCase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

func usualMethods(methods Words) (Words, error) {
	methods = slices.Clone(methods)
	for i, method := range methods {
		methods[i] = strings.ToUpper(strings.TrimSpace(method))
		if methods[i] == "" || strings.Trim(methods[i], upperCase+"-") != "" {
			return nil, fmt.Errorf("%q is not one method; write a list such as [GET, POST]", method)
		}
		if methods[i] == "CONNECT" {
			return nil, errors.New("CONNECT cannot be allowed, since a tunnel would not be checked")
		}
	}
	return methods, nil
}

// framingHeaders belong to the connection, and are leash's own to write.
var framingHeaders = []string{"Host", "Content-Length", "Transfer-Encoding", "Connection", "Upgrade"}

// usualHeaders never quotes a value in an error.
func usualHeaders(headers map[string]string) (map[string]string, error) {
	if len(headers) == 0 {
		return nil, nil
	}
	usual := map[string]string{}
	for _, given := range slices.Sorted(maps.Keys(headers)) {
		name, value := textproto.CanonicalMIMEHeaderKey(given), strings.TrimSpace(headers[given])
		_, repeated := usual[name]
		switch {
		case name == "" || strings.Trim(strings.ToUpper(name), upperCase+"0123456789-_.") != "":
			return nil, errors.New("a header's name may have only letters, digits, hyphens, underscores and periods; write `Name: value`")
		case repeated:
			return nil, fmt.Errorf("the header %s is given twice", name)
		case slices.Contains(framingHeaders, name):
			return nil, fmt.Errorf("the header %s cannot be set", name)
		case strings.ContainsFunc(value, unicode.IsControl):
			return nil, fmt.Errorf("the value of the header %s has a line break or another control character", name)
		}
		usual[name] = value
	}
	return usual, nil
}
