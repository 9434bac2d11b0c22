package engine

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// canonical makes a host path absolute, and resolves the links in as much of it as exists.
func canonical(name string) string {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return name
	}
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	if parent := filepath.Dir(absolute); parent != absolute {
		return filepath.Join(canonical(parent), filepath.Base(absolute))
	}
	return absolute
}

func existingFiles(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		info, err := os.Stat(name)
		return err != nil || info.IsDir()
	})
}

func holds(dir, name string) bool {
	relative, err := filepath.Rel(dir, name)
	return dir != "" && err == nil && filepath.IsLocal(relative)
}

// tooBroad reports whether a folder is the user's home, above it, or the
// system's. MCP hosts start servers in such places, and nobody means to share them.
func tooBroad(dir string) bool {
	if home, err := os.UserHomeDir(); err == nil && holds(dir, canonical(home)) || filepath.Dir(dir) == dir {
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
	return slices.Contains(systemFolders, dir) || slices.ContainsFunc(systemTrees, func(tree string) bool { return holds(tree, dir) })
}

// stateFolder returns where default state files are kept, or "" if the user has no such place.
func stateFolder() string {
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "leash")
	}
	if dir := os.Getenv("LocalAppData"); runtime.GOOS == "windows" && dir != "" {
		return filepath.Join(dir, "leash-state")
	}
	home, err := os.UserHomeDir()
	switch {
	case err != nil:
		return ""
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "leash")
	}
	return filepath.Join(home, ".local", "state", "leash")
}
