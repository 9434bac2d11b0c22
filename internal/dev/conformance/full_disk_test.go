package conformance

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/policies"
	"github.com/spf13/afero"
)

// GNU's cp empties the destination before it finds the disk full, so this has no recorded answer.
func TestFullDiskLosesNoFile(t *testing.T) {
	policy, err := policies.Parse([]byte("{extends: default, mounts: [], execution: {max_disk_bytes: 64KiB}}"))
	if err != nil {
		t.Fatal(err)
	}
	e, err := engine.New(engine.Config{Policy: policy})
	if err != nil {
		t.Fatal(err)
	}
	files := afero.FromIOFS{FS: fstest.MapFS{".": {Mode: fs.ModeDir | 0o755}, "big": {Data: make([]byte, 1<<20), Mode: 0o644}}}
	sandbox, err := e.NewSandbox(engine.SandboxConfig{Mounts: []engine.Mount{{FS: files}}})
	if err != nil {
		t.Fatal(err)
	}
	const script = `cd /tmp; echo kept > f
for how in cp 'cp -b' 'cp --remove-destination' mv; do $how /work/big f || cat f; done
ls -A; wc -c < /work/big`
	var out, diagnostics strings.Builder
	if _, err := sandbox.Exec(t.Context(), engine.Script{Text: script, Stdout: &out, Stderr: &diagnostics}); err != nil {
		t.Fatal(err)
	}
	if want := "kept\nkept\nkept\nkept\nf\n1048576\n"; out.String() != want || strings.Count(diagnostics.String(), "No space left") != 4 {
		t.Errorf("got %q, want %q; stderr %q", out.String(), want, diagnostics.String())
	}
	if err := sandbox.Close(); err != nil {
		t.Error(err)
	}
}
