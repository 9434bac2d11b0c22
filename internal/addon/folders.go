package addon

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	folderVariable = "LEASH_ADDON_DIR"
	folderName     = "addons"
)

// InstallFolder returns where add-ons are installed: LEASH_ADDON_DIR, or else a folder among the user's data.
func InstallFolder() (string, error) {
	if dir := os.Getenv(folderVariable); dir != "" {
		return dir, nil
	}
	data, err := dataFolder()
	return filepath.Join(data, "leash", folderName), err
}

func dataFolder() (string, error) {
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return os.UserConfigDir()
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

// Folders returns where add-ons are looked for, in order. The user's come before those beside the program.
func Folders() []string {
	var folders []string
	if dir, err := InstallFolder(); err == nil {
		folders = append(folders, dir)
	}
	if os.Getenv(folderVariable) != "" {
		return folders
	}
	program, err := os.Executable()
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if err == nil {
		folders = append(folders, filepath.Join(filepath.Dir(program), folderName))
	}
	return folders
}

// Find returns the add-ons at some paths, each of which is a zip, a folder of them, or missing.
func Find(paths []string) ([]string, error) {
	var found []string
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			return nil, err
		case !info.IsDir():
			found = append(found, path)
			continue
		}
		entries, err := os.ReadDir(path)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), ".zip") && !strings.HasPrefix(entry.Name(), ".") {
				found = append(found, filepath.Join(path, entry.Name()))
			}
		}
	}
	return found, nil
}
