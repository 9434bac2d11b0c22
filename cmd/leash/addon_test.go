package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leash/leash/internal/addon"
	"github.com/leash/leash/internal/dev/testbuild"
)

func (p *project) expectPart(status int, part string, args ...string) {
	p.Helper()
	if got := p.run("", args...); got.status != status || !strings.Contains(got.stdout+got.stderr, part) {
		p.Errorf("leash %q\n got %#v\nwant %d and %q", args, got, status, part)
	}
}

func TestInstallingListingAndRemoving(t *testing.T) {
	file := testbuild.SmallAddOn(t, nil)
	content, err := os.ReadFile(file)
	must(t, err)
	server := httptest.NewServer(http.FileServer(http.Dir(filepath.Dir(file))))
	defer server.Close()
	p, data := newProject(t, "junk.zip", "no zip"), t.TempDir()
	p.env = []string{"XDG_DATA_HOME=" + data}
	p.expectPart(0, "no add-on is installed", "addon", "list")
	p.expectPart(0, "installed small 1.0", "addon", "install", server.URL+"/small.zip", "--sha256", fmt.Sprintf("%X", sha256.Sum256(content)))

	spoilt := testbuild.SmallAddOn(t, func(m *addon.Manifest) { m.Modules[0].SHA256 = strings.Repeat("0", 64) })
	p.expectPart(125, "the manifest pins", "addon", "install", spoilt)
	p.expectPart(125, "its sha256 is", "addon", "install", file, "--sha256", strings.Repeat("0", 64))
	p.expectPart(125, "not 64 hexadecimal digits", "addon", "install", file, "--sha256", "abc")
	p.expectPart(125, "not a usable add-on", "addon", "install", "junk.zip")
	p.expectPart(125, "404", "addon", "install", server.URL+"/missing.zip")
	if left, _ := os.ReadDir(filepath.Join(data, "leash", "addons")); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}

	p.expectPart(0, "small  1.0      seven", "addon", "list")
	p.expectPart(7, "", "exec", "-e", "seven")
	p.expectPart(0, "removed", "addon", "remove", "small")
	p.expectPart(125, "no add-on named", "addon", "remove", "small")
	p.expectPart(127, "not found", "exec", "-e", "seven")
	p.env = append(p.env, "LEASH_ADDON_DIR="+filepath.Dir(file))
	p.expectPart(7, "", "exec", "-e", "seven")
}

func TestAddOnPythonCarriesACodingTaskOverMCP(t *testing.T) {
	const broken = "def add(a, b):\n    return a - b\n"
	p := newProject(t, "calc.py", broken, "test_calc.py", "from calc import add\n\ndef test_add():\n    assert add(2, 3) == 5\n")
	p.env = []string{"LEASH_ADDON_DIR=" + filepath.Dir(testbuild.AddOn(t, "python"))}
	s := p.connect("", nil, "--timeout", "10m")
	s.expectParts(arguments{Script: "git init -q && git add -A && git commit -qm start"}, "## EXIT CODE\n0")
	s.expectParts(arguments{Script: "pytest"}, "assert -1 == 5", "1 failed", "## EXIT CODE\n1")
	s.expectParts(arguments{Script: "sed -i 's/a - b/a + b/' calc.py; python -m pytest"}, "1 passed", "## EXIT CODE\n0")
	s.expectParts(arguments{Script: "git add -A && git diff --cached"}, "-    return a - b\n+    return a + b\n")
	s.expectParts(arguments{Script: `echo "[$(git diff --cached --name-only)]"`}, "[calc.py]")
	p.wantFile("calc.py", broken)
	if onHost, _ := os.ReadDir(p.dir); len(onHost) != 2 {
		t.Errorf("the host has %v", onHost)
	}
}
