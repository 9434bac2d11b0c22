package engine_test

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/dev/testbuild"
)

func pythonOnline(t *testing.T, a *site, keys string) *engine.Sandbox {
	return online(t, a, keys, engine.Config{AddOns: []string{testbuild.AddOn(t, "python")}})
}

func python(program string) string {
	return "python3 - <<'END'\nimport os\nA = os.environ['A']\n" + program + "\nEND"
}

func TestAddOnPythonRequestsPassTheGate(t *testing.T) {
	a := newSite(t, httptest.NewTLSServer)
	s := pythonOnline(t, a, `network: {allow: [{url: $A/v1, methods: [GET, HEAD, POST], headers: {Authorization: "Bearer ${API_TOKEN}"}}], `+trustingFile(t, a)+"}")
	r := expect(t, s, python(`from urllib.request import urlopen
print(urlopen(A + "/v1/redirect?n=302&to=echo").read().decode().split("\n")[:2])
print(urlopen(A + "/v1/count", iter([b"ab", b"c"])).read(), len(urlopen(A + "/v1/bytes?n=500000").read()), urlopen(A + "/v1/stall").readline())
for path in "/v1/status?n=404", "/v1/redirect?n=302&to=/x", "/v1/broken", "/v1/drop":
    try: urlopen(A + path).read()
    except Exception as e: print(type(e).__name__, "network.allow" in str(e))
try: urlopen(A + "/v1/stall", timeout=0.1).read()
except TimeoutError: print("late")`), 0, "['GET /v1/echo []', 'Authorization: [REDACTED]']\nb'POST 3\\n' 500000 b'begun\\n'\n"+
		"HTTPError False\nURLError True\nIncompleteRead False\nRemoteDisconnected False\nlate\n")
	if len(r.Blocked) != 1 || r.Blocked[0].Command != "python3" {
		t.Errorf("the refusals are %v", r.Blocked)
	}
	expect(t, s, python(`import http.client
c = http.client.HTTPSConnection(A.removeprefix("https://"))
for method, body in ("HEAD", None), ("PUT", bytes(1000000)), ("GET", None):
    c.request(method, "/v1/file", body)
    try: r = c.getresponse(); print(r.status, r.getheader("content-length"), r.read())
    except PermissionError: print("refused")`), 0, "200 11 b''\nrefused\n200 11 b'0123456789\\n'\n")
	expect(t, s, python(`from pip._vendor import requests
with requests.Session() as web:
    print(web.post(A + "/v1/count", json=[1]).text, web.get(A + "/v1/bytes?n=3").text, web.get(A + "/v1/echo").headers["x-echo"])
    web.get(A)`), 1, "POST 3\n xxx [REDACTED]\n", "ConnectionError", "network.allow")

	expect(t, pythonOnline(t, a, "network: {allow: [{url: $A}]}"), python(`import ssl, urllib.request
urllib.request.urlopen(A, context=ssl._create_unverified_context())`), 1, "", "URLError", "certificate problem", "network.ca_file")
}

func TestAddOnPythonsTimeoutWaitsForAPerson(t *testing.T) {
	s := pythonOnline(t, newSite(t, httptest.NewServer), "network: {allow: [{url: $A, confirm: POST}]}")
	slowly := func(context.Context, engine.ApprovalRequest) (bool, error) {
		time.Sleep(4 * time.Second)
		return true, nil
	}
	r, err := s.Exec(t.Context(), engine.Script{Approve: slowly, Text: python(`import urllib.request
print(urllib.request.urlopen(A + "/count", b"x", timeout=3).read())`)})
	must(t, err)
	if r.Stdout != "b'POST 1\\n'\n" {
		t.Errorf("got %+v", r)
	}
}

// wheel returns version 1.0 of a project with one module and one script.
func wheel(t *testing.T, name, metadata string) string {
	var out strings.Builder
	archive, info := zip.NewWriter(&out), name+"-1.0.dist-info/"
	for file, text := range map[string]string{
		name + ".py":              "def main(): print('" + name + " runs')\n#" + strings.Repeat("x", 600_000), // large enough for a progress bar
		info + "METADATA":         "Metadata-Version: 2.1\nName: " + name + "\nVersion: 1.0\n" + metadata,
		info + "WHEEL":            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		info + "entry_points.txt": "[console_scripts]\n" + name + " = " + name + ":main\n",
		info + "RECORD":           "",
	} {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: file})
		must(t, err)
		_, err = io.WriteString(w, text)
		must(t, err)
	}
	must(t, archive.Close())
	return out.String()
}

func TestAddOnPipInstallsPureWheels(t *testing.T) {
	const compiled = "fast-1.0-cp313-cp313-manylinux_2_17_x86_64.whl"
	files := map[string]string{
		"app-1.0-py3-none-any.whl": wheel(t, "app", "Requires-Dist: base\n"), "base-1.0-py3-none-any.whl": wheel(t, "base", ""),
		compiled: wheel(t, "fast", ""), "fast-1.0.tar.gz": "",
	}
	var local []string
	index := http.NewServeMux()
	for name, content := range files {
		local = append(local, name, content)
		index.HandleFunc("/files/"+name, func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, name, time.Time{}, strings.NewReader(content))
		})
	}
	index.HandleFunc("/simple/{project}/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		for name := range files {
			if strings.HasPrefix(name, r.PathValue("project")) {
				_, _ = fmt.Fprintf(w, `<a href="/files/%s">%[1]s</a>`, name)
			}
		}
	})
	a := newSite(t, func(http.Handler) *httptest.Server { return httptest.NewTLSServer(index) })
	s := pythonOnline(t, a, "network: {allow: [{url: $A/simple}, {url: $A/files}], "+trustingFile(t, a)+"}")
	expect(t, s, "pip install -i $A/simple app >/dev/null && python3 -c 'import base; print(base.__file__)' && ~/.local/bin/app", 0,
		"/home/agent/.local/lib/python3.13/site-packages/base.py\napp runs\n")
	expect(t, s, "pip install -q -i $A/simple fast", 1, "", "no pure-Python wheel")
	expect(t, s, "pip install -q -i $A/other fast", 1, "", "network.allow")

	s = pythonOn(t, hostFolder(t, local...))
	if r := expect(t, s, "python3 -m pip install -q --no-index -f . app && python3 -c 'import app, base'", 0, ""); len(r.Changes) > 0 {
		t.Errorf("the changes are %v", r.Changes)
	}
	expect(t, s, "pip install -q --no-index "+compiled, 1, "", "only pure-Python wheels")
}
