package policies

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestNoShippedPolicyHasANetwork(t *testing.T) {
	for _, name := range Names() {
		if p, err := Load(name); err != nil || len(p.Network.Allow) > 0 {
			t.Errorf("%s: %v, %v", name, p, err)
		}
	}
}

func TestNetworkKeys(t *testing.T) {
	t.Setenv("API_TOKEN", "s3cr3t-token\r\n")
	file := filepath.Join(t.TempDir(), "p.yaml")
	text := `network:
  ca_file: ca.pem
  allow:
    - url: https://api.example.com/v1
      confirm: post
      headers: {authorization: "Bearer ${API_TOKEN}"}
    - {url: "http://*.corp.example", methods: [], private: True}`
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	p, err := Load(file)
	if err != nil {
		t.Fatal(err)
	}
	want := Network{MaxResponseBytes: 64 << 20, CAFile: filepath.Join(filepath.Dir(file), "ca.pem"), Allow: []Endpoint{
		{URL: "https://api.example.com/v1", Methods: Words{"GET", "HEAD"}, Confirm: Words{"POST"}, Headers: map[string]string{"Authorization": "Bearer s3cr3t-token"}},
		{URL: "http://*.corp.example", Methods: Words{}, Private: true},
	}}
	if !reflect.DeepEqual(p.Network, want) {
		t.Errorf("got %+v", p.Network)
	}
	shown, err := p.YAML()
	if err != nil || strings.Contains(string(shown), "s3cr3t") || !reflect.DeepEqual(parse(t, string(shown)).Network.Allow[1], want.Allow[1]) {
		t.Errorf("it is shown as %s (%v)", shown, err)
	}
}

func TestBadNetworkEntries(t *testing.T) {
	for entry, want := range map[string]string{
		"{methods: [GET]}":                                          "url is missing",
		"{url: example.com}":                                        "https://",
		"{url: 'https://*'}":                                        "can only start the host",
		"{url: 'https://a.example/v1/*'}":                           "already covers",
		"{url: 'https://u:hunter2@a.example'}":                      "Authorization",
		"{url: 'https://a.example/?key=hunter2'}":                   "query",
		"{url: 'https://a.example', methods: GET PUT}":              "not one method",
		"{url: 'https://a.example', confirm: connect}":              "tunnel",
		"{url: 'https://a.example', private: maybe}":                "true or false",
		"{url: 'https://a.example', headers: {host: b}}":            "cannot be set",
		`{url: 'https://a.example', headers: {A: "hunter2\nB: c"}}`: "line break",
	} {
		_, err := Parse([]byte("network:\n  allow:\n    - " + entry))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), ":3: network.allow") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", entry, err, want)
		}
	}
}

func TestSwitchesAreRead(t *testing.T) {
	p := parse(t, "modules: [{name: a, path: a.wasm, sha256: "+strings.Repeat("a", 64)+", capabilities: {commands: true, exact_paths: yes, files: false}}]")
	if got := p.Modules[0].Capabilities; got != (Capabilities{Commands: true, ExactPaths: true}) {
		t.Errorf("got %+v", got)
	}
}
