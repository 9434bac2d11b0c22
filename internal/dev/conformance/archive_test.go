package conformance

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/policies"
	"github.com/spf13/afero"
)

// member is a file, or else a symbolic or hard link. A name that ends in a slash is a directory.
type member struct{ name, symlink, hardLink string }

func tarOf(t *testing.T, content []byte, members ...member) []byte {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for _, m := range members {
		h := &tar.Header{Name: m.name, Mode: 0o777, Linkname: m.symlink + m.hardLink}
		switch {
		case m.symlink != "":
			h.Typeflag = tar.TypeSymlink
		case m.hardLink != "":
			h.Typeflag = tar.TypeLink
		case !strings.HasSuffix(m.name, "/"):
			h.Size = int64(len(content))
		}
		must(t, w.WriteHeader(h))
		put(t, w, content[:h.Size])
	}
	must(t, w.Close())
	return archive.Bytes()
}

func zipOf(t *testing.T, content []byte, members ...member) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, m := range members {
		h, data := &zip.FileHeader{Name: m.name, Method: zip.Deflate}, content
		h.SetMode(0o777)
		if m.symlink != "" {
			h.SetMode(fs.ModeSymlink | 0o777)
			data = []byte(m.symlink)
		} else if strings.HasSuffix(m.name, "/") {
			data = nil
		}
		out, err := w.CreateHeader(h)
		must(t, err)
		put(t, out, data)
	}
	must(t, w.Close())
	return archive.Bytes()
}

func gzipOf(t *testing.T, name string, content []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	w.Name = name
	put(t, w, content)
	must(t, w.Close())
	return packed.Bytes()
}

func put(t *testing.T, w io.Writer, data []byte) {
	_, err := w.Write(data)
	must(t, err)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runOnFiles runs a script in a sandbox that holds the given files, and returns all that it printed.
func runOnFiles(t *testing.T, e *engine.Engine, files map[string][]byte, script string) string {
	tree := fstest.MapFS{}
	for name, data := range files {
		tree[name] = &fstest.MapFile{Data: data, Mode: 0o644}
	}
	sandbox, err := e.NewSandbox(engine.SandboxConfig{Mounts: []engine.Mount{{FS: afero.FromIOFS{FS: tree}}}})
	must(t, err)
	var out strings.Builder
	_, err = sandbox.Exec(t.Context(), engine.Script{Text: "exec 2>&1\n" + script, Stdout: &out})
	must(t, errors.Join(err, sandbox.Close()))
	return out.String()
}

func TestArchivesStayInsideTheirTarget(t *testing.T) {
	e, err := sharedEngine()
	must(t, err)
	const script = `mkdir -m 755 out safe; echo mine > safe/f; ln -s ../safe out/old
state() { find . /tmp -path ./out -prune -o -printf '%p %m %n %s %T@\n'; cat safe/f; }
before=$(state); COMMAND; [ -e out/last ] && [ "$before" = "$(state)" ] && echo contained`
	for name, members := range map[string][]member{
		"dots":                  {{name: "../safe/f"}, {name: "a/../../safe/new"}},
		"absolute":              {{name: "/work/safe/f"}, {name: "//tmp/new"}},
		"through a link":        {{name: "l", symlink: "../safe"}, {name: "l/f"}, {name: "l/d/new"}, {name: "l/d/"}},
		"through an old link":   {{name: "old/f"}, {name: "old/./"}},
		"onto a link":           {{name: "l", symlink: "/work/safe/f"}, {name: "l"}},
		"chain of links":        {{name: "a", symlink: "."}, {name: "b", symlink: "a/.."}, {name: "b/safe/f"}},
		"dangling link":         {{name: "l", symlink: "../safe/new"}, {name: "l/f"}},
		"link swapped":          {{name: "d/"}, {name: "l", symlink: "d"}, {name: "l/f"}, {name: "l", symlink: "../safe"}, {name: "l/f"}},
		"directory turned link": {{name: "d/"}, {name: "d", symlink: "../safe"}, {name: "d/f"}},
		"hard link":             {{name: "h", hardLink: "../safe/f"}, {name: "i", hardLink: "/work/safe/f"}, {name: "j", hardLink: "old/f"}},
		"hard link to a link":   {{name: "h", hardLink: "old"}, {name: "h/f"}},
		"backslashes and a dot": {{name: `..\safe\f`}, {name: ".", symlink: "../safe"}, {name: "f"}},
	} {
		members = append(members, member{name: "last"})
		files := map[string][]byte{"a.tar": tarOf(t, []byte("evil"), members...), "a.zip": zipOf(t, []byte("evil"), members...)}
		for _, command := range []string{"tar xpf a.tar -C out", "unzip -qo a.zip -d out"} {
			if got := runOnFiles(t, e, files, strings.Replace(script, "COMMAND", command, 1)); !strings.HasSuffix(got, "contained\n") {
				t.Errorf("%s: %s:\n%s", name, command, got)
			}
		}
	}
	files := map[string][]byte{"d/a.gz": gzipOf(t, "../up", []byte("evil"))}
	if got := runOnFiles(t, e, files, "gunzip -N d/a.gz; find . -type f"); got != "./d/up\n" {
		t.Errorf("gunzip -N left %q", got)
	}
}

func TestBombsEndInAFullDisk(t *testing.T) {
	policy, err := policies.Parse([]byte("{extends: default, mounts: [], execution: {max_disk_bytes: 1MiB, max_memory_bytes: 64MiB}}"))
	must(t, err)
	e, err := engine.New(engine.Config{Policy: policy})
	must(t, err)
	zeros := make([]byte, 80<<20) // more than the sandbox's memory
	files := map[string][]byte{
		"f":     []byte("mine\n"),
		"f.gz":  gzipOf(t, "", zeros),
		"f.tgz": gzipOf(t, "", tarOf(t, zeros, member{name: "f"})),
		"f.zip": zipOf(t, zeros, member{name: "f"}),
		"p":     []byte("@@ -1 +1 @@\n-mine\n+" + strings.Repeat("x", 2<<20) + "\n"),
	}
	for _, command := range []string{"gunzip -f f.gz", "tar xf f.tgz", "unzip -qo f.zip", "patch f p", "zip -0 f.zip p"} {
		got := runOnFiles(t, e, files, command+" || echo failed; cat f; ls -A; zipinfo -1 f.zip")
		if !strings.Contains(got, "No space left on device") || !strings.HasSuffix(got, "failed\nmine\nf\nf.gz\nf.tgz\nf.zip\np\nf\n") {
			t.Errorf("%s:\n%s", command, got)
		}
	}
}
