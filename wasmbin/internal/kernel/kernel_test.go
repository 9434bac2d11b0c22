package kernel

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/leash/leash/internal/dev/testbuild"
	"github.com/leash/leash/internal/wasm"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

func answers(t *testing.T, m *wasm.Module) []string {
	runtime := wazero.NewRuntime(t.Context())
	defer func() { _ = runtime.Close(t.Context()) }()
	wasi_snapshot_preview1.MustInstantiate(t.Context(), runtime)
	var out strings.Builder
	config := wazero.NewModuleConfig().WithStdout(&out).WithStderr(&out)
	if _, err := runtime.InstantiateWithConfig(t.Context(), m.Encode(), config); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	return strings.Split(out.String(), "\n")
}

func TestEachKernelAnswersAsThePlainFunctionDoes(t *testing.T) {
	m, names, err := wasm.DecodeNamed(testbuild.Module(t, "testdata/answers"))
	if err != nil {
		t.Fatal(err)
	}
	present := slices.Collect(maps.Values(names))
	for name := range kernels {
		if !slices.Contains(present, name) {
			t.Errorf("the program has no function %s: it was renamed or inlined, or is not tried", name)
		}
	}
	want := answers(t, m)
	if err := Install(m, names); err != nil {
		t.Fatal(err)
	}
	got := answers(t, m)
	if len(got) != len(want) || len(want) < len(kernels) {
		t.Fatalf("got %d answers, and %d from the plain functions", len(got), len(want))
	}
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("got %s, want %s", got[i], want[i])
		}
	}
}
