package wasi

import (
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"time"
)

const (
	// staleAfter is how long another version of a module stays cached, in case two releases are in use.
	staleAfter  = 7 * 24 * time.Hour
	meteredFile = "metered"
	checkedFile = "passed"
)

// cacheEntry is the folder for one module's native code. The cache only saves
// time, so whatever goes wrong with it, the module is compiled without it.
type cacheEntry struct {
	dir    string // "" if there is none
	filled bool
}

// codeFolder is the name under which this version of wazero keeps code for this machine.
var codeFolder = sync.OnceValue(func() string {
	version := "dev"
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range build.Deps {
			if module.Path == "github.com/tetratelabs/wazero" {
				version = module.Version
			}
		}
	}
	return strings.Join([]string{"wazero", version, runtime.GOARCH, runtime.GOOS}, "-")
})

func entryFolder(cacheDir, name, hash string) string {
	if cacheDir == "" || os.MkdirAll(cacheDir, 0o700) != nil || !makePrivate(cacheDir) {
		return ""
	}
	return filepath.Join(cacheDir, name+"@"+hash[:32])
}

func openCacheEntry(cacheDir, name, hash string) cacheEntry {
	entry := cacheEntry{dir: entryFolder(cacheDir, name, hash)}
	if entry.dir == "" {
		return entry
	}
	entry.filled = entry.holdsCode()
	if !entry.filled {
		removeStale(cacheDir, name)
	}
	return entry
}

func (e cacheEntry) holdsCode() bool {
	files, _ := os.ReadDir(filepath.Join(e.dir, codeFolder()))
	for _, file := range files {
		if !strings.HasSuffix(file.Name(), ".tmp") { // what a killed compilation leaves
			return true
		}
	}
	return false
}

func (e cacheEntry) discard() { _ = os.RemoveAll(e.dir) }

// readChecked returns what writeChecked stored, or nil if that is missing or damaged.
func (e cacheEntry) readChecked(name string) []byte {
	if e.dir == "" {
		return nil
	}
	data, err := os.ReadFile(filepath.Join(e.dir, name))
	if err != nil || len(data) < crc32.Size || crc32.ChecksumIEEE(data[crc32.Size:]) != le.Uint32(data) {
		return nil
	}
	return data[crc32.Size:]
}

func (e cacheEntry) writeChecked(name string, binary []byte) {
	e.write(name, append(le.AppendUint32(nil, crc32.ChecksumIEEE(binary)), binary...))
}

func (e cacheEntry) write(name string, data []byte) {
	if e.dir != "" && os.MkdirAll(e.dir, 0o700) == nil {
		_ = os.WriteFile(filepath.Join(e.dir, name), data, 0o600)
	}
}

// CheckOnce runs a check, unless the cache remembers that it passed for what a hash stands for.
func (h *Host) CheckOnce(name, hash string, check func() error) error {
	entry := cacheEntry{dir: entryFolder(h.CacheDir, name, hash)}
	if entry.dir == "" {
		return check()
	}
	if _, err := os.Stat(filepath.Join(entry.dir, checkedFile)); err == nil {
		return nil
	}
	err := check()
	if err == nil {
		removeStale(h.CacheDir, name)
		entry.write(checkedFile, nil)
	}
	return err
}

func removeStale(cacheDir, name string) {
	others, _ := os.ReadDir(cacheDir)
	for _, other := range others {
		info, err := other.Info()
		if err == nil && strings.HasPrefix(other.Name(), name+"@") && time.Since(info.ModTime()) > staleAfter {
			cacheEntry{dir: filepath.Join(cacheDir, other.Name())}.discard()
		}
	}
}
