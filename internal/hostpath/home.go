package hostpath

import (
	"os"
	"path/filepath"
	"strings"
)

// ExpandHome replaces a leading ~, which stays in a path that no shell has read.
func ExpandHome(name string) string {
	home, err := os.UserHomeDir()
	if err == nil && (name == "~" || strings.HasPrefix(filepath.ToSlash(name), "~/")) {
		return home + name[1:]
	}
	return name
}
