// Package conformance compares leash with what real bash and the GNU tools answered.
package conformance

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/dev/cases"
	"github.com/leash/leash/policies"
	"github.com/spf13/afero"
)

var fixture = afero.FromIOFS{FS: cases.Fixture()}

var sharedEngine = sync.OnceValues(func() (*engine.Engine, error) {
	policy, err := policies.Parse([]byte("{extends: default, mounts: [], rate_limits: {global: none}}"))
	if err != nil {
		return nil, err
	}
	return engine.New(engine.Config{Policy: policy})
})

// runLeash runs a script in a fresh sandbox over the fixture.
func runLeash(t testing.TB, script string) (answer cases.Answer, stderr string) {
	t.Helper()
	e, err := sharedEngine()
	if err != nil {
		t.Fatal(err)
	}
	sandbox, err := e.NewSandbox(engine.SandboxConfig{Mounts: []engine.Mount{{FS: fixture}}})
	if err != nil {
		t.Fatal(err)
	}
	var out, diagnostics strings.Builder
	result, err := sandbox.Exec(t.Context(), engine.Script{Text: script, Stdout: &out, Stderr: &diagnostics})
	if err == nil {
		err = sandbox.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	return cases.Answer{Stdout: out.String(), Status: result.ExitCode, Warns: diagnostics.Len() > 0}, diagnostics.String()
}

func TestCases(t *testing.T) {
	files, err := filepath.Glob("testdata/cases/*/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, file := range files {
		list, err := cases.Load(file)
		if err != nil {
			t.Fatal(err)
		}
		topic := filepath.Base(filepath.Dir(file)) + "/" + strings.TrimSuffix(filepath.Base(file), ".txt")
		t.Run(topic, func(t *testing.T) {
			t.Parallel()
			for _, c := range list {
				if got, stderr := runLeash(t, c.Script); c.Want == nil || got != *c.Want {
					t.Errorf("#### %s\n%s\nwant\n%vgot\n%vstderr: %q", c.Name, c.Script, c.Want, got, stderr)
				}
			}
		})
	}
}
