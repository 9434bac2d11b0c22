// Package hostpath compares paths of the host by the identity of their folders,
// since a disk that ignores case gives each of them many spellings.
package hostpath

import (
	"os"
	"path/filepath"
)

// Canonical makes a path absolute, and resolves the links in as much of it as exists.
func Canonical(name string) string {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return name
	}
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	if parent := filepath.Dir(absolute); parent != absolute {
		return filepath.Join(Canonical(parent), filepath.Base(absolute))
	}
	return absolute
}

// Same reports whether two paths are spelt alike or name the same file.
func Same(a, b string) bool {
	if a == b {
		return true
	}
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// Within returns an absolute name as it is from dir, with forward slashes, if it
// is dir or lies below it. It need not exist, and its last component is not followed.
func Within(dir, name string) (relative string, inside bool) {
	if dir == "" {
		return "", false
	}
	if spelt, err := filepath.Rel(dir, name); err == nil && filepath.IsLocal(spelt) {
		return filepath.ToSlash(spelt), true
	}
	folder, err := os.Stat(dir)
	if err != nil {
		return "", false
	}
	for above := name; ; above = filepath.Dir(above) {
		if info, err := os.Lstat(above); err == nil && os.SameFile(folder, info) {
			spelt, err := filepath.Rel(above, name)
			return filepath.ToSlash(spelt), err == nil
		}
		if filepath.Dir(above) == above {
			return "", false
		}
	}
}
