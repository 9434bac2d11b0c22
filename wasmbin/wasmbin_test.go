package wasmbin

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/leash/leash/internal/dev/testbuild"
)

// The other tests run the committed modules, and would pass on old code.
func TestModulesAreNotStale(t *testing.T) {
	if !testbuild.Available() {
		t.Skip("needs the go command")
	}
	// go test repeats an earlier pass unless a file has changed that this process itself looked at.
	for _, source := range []string{"../go.mod", "../internal", "../tools", "."} {
		err := filepath.WalkDir(source, func(name string, _ fs.DirEntry, err error) error {
			if err == nil {
				_, err = os.Lstat(name)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	builder := exec.Command("go", "run", "./wasmbin/internal/builder", "-check", "-quick")
	builder.Dir = ".."
	builder.Env = append(os.Environ(), "GOARCH=") // the host runs it, even when the tests are emulated
	if out, err := builder.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestTheEverydayModuleStaysSmall(t *testing.T) {
	const limit = 5_000_000
	binary, err := Module{Name: "core"}.Binary()
	if err != nil || len(binary) >= limit {
		t.Errorf("core has %d bytes, and every first call waits for it: move a command to extra (%v)", len(binary), err)
	}
}
