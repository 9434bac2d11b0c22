package shell

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/leash/leash/internal/dev/cases"
)

// FuzzRun checks that no script panics or upsets the count of memory.
func FuzzRun(f *testing.F) {
	files, err := filepath.Glob("../../../internal/dev/conformance/testdata/cases/shell/*.txt")
	if err != nil || len(files) == 0 {
		f.Fatalf("no seeds: %v", err)
	}
	for _, file := range files {
		list, err := cases.Load(file)
		if err != nil {
			f.Fatal(err)
		}
		for _, c := range list {
			f.Add(c.Script)
		}
	}
	f.Fuzz(func(t *testing.T, script string) {
		Incomplete(script)
		s := newSandbox(t)
		s.timeout, s.memory = 50*time.Millisecond, 8<<20
		r := s.run(script)
		if r.leaked || (r.stopped != nil && strings.Contains(r.stopped.Error(), "internal error")) {
			t.Errorf("got %+v", r)
		}
	})
}
