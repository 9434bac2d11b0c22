//go:build native && linux

package reactor

import (
	"os"
	"path"
)

// prepare lets the module's program be started as `core grep ...`, as well as through a link named grep.
func prepare() {
	if commands[path.Base(os.Args[0])] == nil && len(os.Args) > 1 {
		os.Args = os.Args[1:]
	}
}

func finish(status int) { os.Exit(status) }
