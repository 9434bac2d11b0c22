package wasi

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

// staleAfter is how long another version of a module stays cached, in case two releases are in use.
const staleAfter = 7 * 24 * time.Hour

// cacheEntry is the folder for one module's native code. The cache only saves
// time, so whatever goes wrong with it, the module is compiled without it.
type cacheEntry struct {
	dir    string // "" if there is none
	filled bool
}

func openCacheEntry(cacheDir, name, hash string) cacheEntry {
	if cacheDir == "" || os.MkdirAll(cacheDir, 0o700) != nil || !makePrivate(cacheDir) {
		return cacheEntry{}
	}
	entry := cacheEntry{dir: filepath.Join(cacheDir, name+"@"+hash[:32])}
	versions, _ := os.ReadDir(entry.dir)
	for _, version := range versions {
		files, _ := os.ReadDir(filepath.Join(entry.dir, version.Name()))
		entry.filled = entry.filled || len(files) > 0
	}
	if !entry.filled {
		removeStale(cacheDir, name)
	}
	return entry
}

func (e cacheEntry) discard() { _ = os.RemoveAll(e.dir) }

func removeStale(cacheDir, name string) {
	others, _ := os.ReadDir(cacheDir)
	for _, other := range others {
		info, err := other.Info()
		if err == nil && strings.HasPrefix(other.Name(), name+"@") && time.Since(info.ModTime()) > staleAfter {
			cacheEntry{dir: filepath.Join(cacheDir, other.Name())}.discard()
		}
	}
}
