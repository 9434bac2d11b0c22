// Package testbuild compiles the programs that tests run.
package testbuild

import (
	"fmt"
	"os"
	"os/exec"
)

// Available reports whether there is a go command. There is none under Wine.
func Available() bool {
	_, err := exec.LookPath("go")
	return err == nil
}

// Build compiles the package in dir. goos is "wasip1", or "" for this machine.
func Build(output, dir, goos string) error {
	cmd := exec.Command("go", "build", "-o", output, ".")
	if cmd.Dir = dir; goos == "wasip1" {
		cmd.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", dir, err, out)
	}
	return nil
}
