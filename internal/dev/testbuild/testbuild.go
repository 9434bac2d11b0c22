// Package testbuild compiles the programs that tests run.
package testbuild

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Available reports whether there is a go command. There is none under Wine.
func Available() bool {
	_, err := exec.LookPath("go")
	return err == nil
}

// Build compiles the package in dir. goos is "wasip1", or "" for this machine.
func Build(output, dir, goos string) error {
	cmd := exec.Command("go", "build", "-o", output, ".")
	cmd.Dir = dir
	if goos == "wasip1" {
		cmd.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", dir, err, out)
	}
	return nil
}

// Module compiles the package in dir for wasip1 and returns it. Without a go command it skips the test.
func Module(t testing.TB, dir string) []byte {
	t.Helper()
	if !Available() {
		t.Skip("needs the go command")
	}
	file := filepath.Join(t.TempDir(), "program.wasm")
	if err := Build(file, dir, "wasip1"); err != nil {
		t.Fatal(err)
	}
	binary, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return binary
}
