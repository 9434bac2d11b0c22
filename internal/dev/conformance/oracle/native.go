package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/leash/leash/wasmbin"
)

// buildNative compiles the modules as programs for this machine, with coverage,
// and links each command to its program. It returns bubblewrap's arguments for using them.
func buildNative(dir string) (arguments []string, err error) {
	programs, links, coverage := filepath.Join(dir, "modules"), filepath.Join(dir, "bin"), filepath.Join(dir, "coverage")
	for _, folder := range []string{programs, links, coverage} {
		err = errors.Join(err, os.RemoveAll(folder), os.MkdirAll(folder, 0o755))
	}
	modules, listErr := wasmbin.Modules()
	if err != nil || listErr != nil {
		return nil, errors.Join(err, listErr)
	}
	out, err := exec.Command("go", "build", "-tags=native", "-cover", "-o", programs, "./tools/modules/...").CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("building the modules: %w\n%s", err, out)
	}
	for _, module := range modules {
		for _, command := range module.Commands {
			// As in the engine, a command belongs to the first module that has it.
			err := os.Symlink("../modules/"+module.Name, filepath.Join(links, command))
			if err != nil && !errors.Is(err, os.ErrExist) {
				return nil, err
			}
		}
	}
	return []string{"--bind", dir, "/opt/tools", "--setenv", "GOCOVERDIR", "/opt/tools/coverage"}, nil
}
