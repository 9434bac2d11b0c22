package engine

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/leash/leash/internal/hostpath"
)

func existingFiles(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		info, err := os.Stat(name)
		return err != nil || info.IsDir()
	})
}

// tooBroad reports whether a folder is the user's home, above it, or the
// system's. MCP hosts start servers in such places, and nobody means to share them.
func tooBroad(dir string) bool {
	home, err := os.UserHomeDir()
	if (err == nil && holds(dir, hostpath.Canonical(home))) || filepath.Dir(dir) == dir {
		return true
	}
	systemFolders := []string{
		"/home", "/Users", "/root", "/usr", "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/share", "/usr/local", "/usr/local/bin",
		"/bin", "/sbin", "/lib", "/var", "/var/lib", "/opt", "/run", "/private", "/private/var",
	}
	systemTrees := []string{"/etc", "/private/etc", "/proc", "/sys", "/dev", "/boot", "/System", "/Library", "/Applications"}
	if runtime.GOOS == "windows" {
		systemTrees = []string{os.Getenv("SystemRoot"), os.Getenv("ProgramFiles"), os.Getenv("ProgramFiles(x86)"), os.Getenv("ProgramData")}
	}
	return slices.ContainsFunc(systemFolders, func(folder string) bool { return hostpath.Same(folder, dir) }) ||
		slices.ContainsFunc(systemTrees, func(tree string) bool { return holds(tree, dir) })
}

func holds(dir, name string) bool {
	_, inside := hostpath.Within(dir, name)
	return inside
}

// subfolderOfRepository returns a folder's path from the root of the git work tree that it lies below, or "".
func subfolderOfRepository(folder string) string {
	for root := folder; ; root = filepath.Dir(root) {
		if _, err := os.Lstat(filepath.Join(root, ".git")); err == nil {
			if root == folder {
				return ""
			}
			relative, _ := hostpath.Within(root, folder)
			return relative
		}
		if filepath.Dir(root) == root {
			return ""
		}
	}
}
