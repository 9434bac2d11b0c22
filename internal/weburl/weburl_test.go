package weburl

import (
	"net/url"
	"path"
	"strings"
	"testing"
)

func TestParseGivesOneSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"HTTPS://API.Example.COM.:443":          "https://api.example.com/",
		"http://a:b@c@example.com:0080/x#y?z":   "http://example.com/x",
		"http://example.com?q=%2e/../é":         "http://example.com/?q=%2e/../%C3%A9",
		"http://example.com/a/./b/../../c//d/.": "http://example.com/c//d/",
		"http://example.com/v1/%2e%2E/%61%2f":   "http://example.com/a%2F",
		"http://example.com/../100%/é\\{}":      "http://example.com/100%25/%C3%A9%5C%7B%7D",
		"http://[0:0::1]:8080/":                 "http://[::1]:8080/",
		"http://[::ffff:192.0.2.1]/":            "http://192.0.2.1/",
	} {
		if u, err := Parse(text); err != nil || u.String() != want {
			t.Errorf("%s is %v (%v), want %s", text, u, err, want)
		}
	}
	for _, text := range []string{
		"example.com", "ftp://example.com", "http:/example.com", "http://", "http://a..b", "http://a b", "http://a/\r\nb", "http://a:0", "http://a:65536",
		"http://a:+1", "http://a\\b", "http://%61", "http://127.1", "http://0177.0.0.1", "http://0x7f000001", "http://[fe80::1%25eth0]", "http://::1", "http://\u212a.com",
	} {
		if u, err := Parse(text); err == nil {
			t.Errorf("%q was read as %v", text, u)
		}
	}
}

func TestResolve(t *testing.T) {
	base, _ := Parse("https://u:p@example.com/a/b?q")
	for location, want := range map[string]string{
		"":                 "https://example.com/a/b?q",
		"?r#s":             "https://example.com/a/b?r",
		"c d":              "https://example.com/a/c%20d",
		"../c?to=http://x": "https://example.com/c?to=http://x",
		"/c:d":             "https://example.com/c:d",
		"//other.example":  "https://other.example/",
		"HTTP://x.example": "http://x.example/",
	} {
		got, err := base.Resolve(location)
		if err != nil || got.String() != want || (got.User != "") != (got.Host == base.Host) {
			t.Errorf("%q leads to %#v (%v), want %s", location, got, err, want)
		}
	}
}

func TestCovers(t *testing.T) {
	for text, urls := range map[string]map[string]bool{
		"https://api.example.com/v1/": {
			"https://api.example.com/v1": true, "https://API.example.com:443/x/../v1/a%2Fb?../..": true, "https://u@api.example.com/%76%31/": true,
			"https://api.example.com/v10": false, "https://api.example.com/V1": false, "https://api.example.com/v1%2Fa": false,
			"https://api.example.com/v1/../admin": false, "https://api.example.com/v1/%2e%2e/admin": false, "https://api.example.com/v1/..%2fadmin": false,
			"https://api.example.com/v1/..;/admin": false, "https://api.example.com/v1/%252e%252e/admin": false, "https://api.example.com/v1/..\\admin": false,
			"http://api.example.com/v1": false, "https://api.example.com:8443/v1": false, "https://api.example.com@other.example/v1": false,
			"https://api.example.com.other.example/v1": false, "https://other.example#@api.example.com/v1": false, "https://a.api.example.com/v1": false,
		},
		"https://*.example.com": {
			"https://a.example.com": true, "https://a.b.example.com/x": true, "https://example.com": false, "https://notexample.com": false,
		},
	} {
		pattern, err := ParsePattern(text)
		if err != nil {
			t.Fatal(err)
		}
		for candidate, want := range urls {
			if u, err := Parse(candidate); err != nil || pattern.Covers(u) != want {
				t.Errorf("does %s cover %s? want %v (%v)", text, candidate, want, err)
			}
		}
	}
}

// FuzzCovers holds the matcher to a second reading, by net/url, of the text that would be sent.
func FuzzCovers(f *testing.F) {
	f.Add("https://api.example.com/v1", "https://API.example.com:443/x/../v1/a%2Fb?q#f")
	f.Add("http://*.example.com:81", "http://u:p@a.example.com.:81/%2e%2e/..;/%25")
	f.Add("http://[::1]/a%20b", "http://[0::1]/a%20b/./é")
	f.Fuzz(func(t *testing.T, patternText, text string) {
		u, err := Parse(text)
		if err != nil {
			return
		}
		u.User = ""
		if again, err := Parse(u.String()); err != nil || again != u {
			t.Fatalf("%#v reads back as %#v (%v)", u, again, err)
		}
		sent, err := url.Parse(u.String())
		if err != nil || sent.User != nil || sent.Hostname() != u.Host || sent.RequestURI() != u.Target() {
			t.Fatalf("%v would be sent as %#v (%v)", u, sent, err)
		}
		pattern, err := ParsePattern(patternText)
		if err != nil || !pattern.Covers(u) {
			return
		}
		allowed, err := url.Parse(strings.Replace(pattern.String(), "://*.", "://", 1))
		if err != nil {
			t.Fatal(err)
		}
		folder := func(p string) string { return path.Join("/root", strings.ReplaceAll(p, `\`, "/")) + "/" }
		hostFits := sent.Host == allowed.Host || (pattern.wildcard && strings.HasSuffix(sent.Host, "."+allowed.Host))
		if sent.Scheme != allowed.Scheme || !hostFits || !strings.HasPrefix(folder(sent.Path), folder(allowed.Path)) {
			t.Fatalf("%v covers %v", pattern, sent)
		}
	})
}
