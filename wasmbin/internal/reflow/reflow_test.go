package reflow

import (
	"strings"
	"testing"

	"github.com/leash/leash/internal/dev/testbuild"
	"github.com/leash/leash/internal/wasm"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

func output(t *testing.T, binary []byte) string {
	runtime := wazero.NewRuntime(t.Context())
	defer func() { _ = runtime.Close(t.Context()) }()
	wasi_snapshot_preview1.MustInstantiate(t.Context(), runtime)
	var out strings.Builder
	if _, err := runtime.InstantiateWithConfig(t.Context(), binary, wazero.NewModuleConfig().WithStdout(&out).WithStderr(&out)); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	return out.String()
}

// countSwitches returns how many functions jump through Go's switch, and how many there are.
func countSwitches(t *testing.T, binary []byte) (switches, functions int) {
	m, err := wasm.Decode(binary)
	if err != nil {
		t.Fatal(err)
	}
	bodies := wasm.Reader{Rest: m[wasm.CodeSection]}
	for range bodies.Count() {
		body, found := wasm.Reader{Rest: bodies.Sized()}, false
		for body.Locals(); body.More() && !found; {
			found = body.Instruction().Op == wasm.BrTable
		}
		functions++
		if found {
			switches++
		}
	}
	return switches, functions
}

// This is the test to watch when Go is upgraded, since the pass relies on the shape of its output.
func TestARewrittenProgramIsSmallerAndDoesTheSame(t *testing.T) {
	original := testbuild.Module(t, "testdata/flow")
	rewritten, err := Rewrite(original)
	if err != nil {
		t.Fatal(err)
	}
	if switches, functions := countSwitches(t, rewritten); switches > functions/100 {
		t.Errorf("%d of %d functions were not recognised", switches, functions)
	}
	if before, after := len(original), len(rewritten); after > before*8/10 {
		t.Errorf("%d bytes became %d", before, after)
	}
	if got, want := output(t, rewritten), output(t, original); got != want || strings.Count(want, "\n") != 15 {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
