package hostpath

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// StateFolders returns where default state files are kept, and then where they would be without
// XDG_STATE_HOME, since an MCP host may not pass that on. It is empty if the user has no such place.
func StateFolders() []string {
	var folders []string
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		folders = append(folders, filepath.Join(dir, "leash"))
	}
	localData := os.Getenv("LocalAppData")
	switch home, err := os.UserHomeDir(); {
	case runtime.GOOS == "windows" && localData != "":
		folders = append(folders, filepath.Join(localData, "leash-state"))
	case err != nil:
	case runtime.GOOS == "darwin":
		folders = append(folders, filepath.Join(home, "Library", "Application Support", "leash"))
	default:
		folders = append(folders, filepath.Join(home, ".local", "state", "leash"))
	}
	return slices.CompactFunc(folders, Same)
}
