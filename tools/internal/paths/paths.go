// Package paths takes file names apart as GNU tools do, never cleaning them, and resolves them.
package paths

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/sys"
)

// TrimSlashes removes trailing slashes, but keeps the root.
func TrimSlashes(name string) string {
	for len(name) > 1 && name[len(name)-1] == '/' {
		name = name[:len(name)-1]
	}
	return name
}

// Base returns the last component.
func Base(name string) string {
	name = TrimSlashes(name)
	if name == "/" {
		return name
	}
	return name[strings.LastIndexByte(name, '/')+1:]
}

// Dir returns all but the last component.
func Dir(name string) string {
	name = TrimSlashes(name)
	return cmp.Or(TrimSlashes(name[:strings.LastIndexByte(name, '/')+1]), ".")
}

// Join puts a slash between a directory and a name, unless there is one.
func Join(dir, name string) string {
	if dir == "" || dir[len(dir)-1] == '/' {
		return dir + name
	}
	return dir + "/" + name
}

// Prefixes returns the names of the directories that lead to name, outermost first.
func Prefixes(name string) []string {
	var prefixes []string
	name = TrimSlashes(name)
	for i := 1; i < len(name); i++ {
		if name[i] == '/' && name[i-1] != '/' {
			prefixes = append(prefixes, name[:i])
		}
	}
	return prefixes
}

// MissingPrefixes returns those of the [Prefixes] that come after the last one that is a directory. Looking from
// the end matters for the host's name of a mount: that exists in the sandbox, while the folders above it do not.
func MissingPrefixes(name string) []string {
	if IsDir(name) {
		return nil
	}
	prefixes := Prefixes(name)
	for i, dir := range slices.Backward(prefixes) {
		if len(dir) < maxPath && IsDir(dir) {
			return prefixes[i+1:]
		}
	}
	return prefixes
}

// IsDir reports whether name leads to a directory.
func IsDir(name string) bool {
	info, err := sys.Stat(name)
	return err == nil && info.Mode.IsDir()
}

// Stat describes a file, following a final symbolic link or not.
func Stat(name string, follow bool) (sys.Info, error) {
	if follow {
		return sys.Stat(name)
	}
	return sys.Lstat(name)
}

// Existence says which components of a name must exist.
type Existence int

// The choices of realpath's default, -e and -m.
const (
	AllButLast Existence = iota
	All
	None
)

// Linux's limits.
const maxLinks, maxPath = 40, 4096

// Resolve returns an absolute name without "." and "..", and without symbolic links if follow is set.
func Resolve(name string, need Existence, follow bool) (string, error) {
	if name == "" {
		return "", sys.ENOENT
	} else if name[0] != '/' {
		name = sys.Getwd() + "/" + name
	}
	resolved, links := "/", 0
	for name != "" {
		part, rest, more := strings.Cut(name, "/")
		name = rest
		if part == "" || part == "." {
			continue
		} else if part == ".." {
			resolved = Dir(resolved)
			continue
		}
		next := Join(resolved, part)
		info, err := Stat(next, !follow)
		if err == nil && info.Mode.IsSymlink() {
			links++
			if links > maxLinks {
				err = sys.ELOOP
			} else {
				name, err = splice(next, rest, more)
			}
			if err == nil {
				if name[0] == '/' {
					resolved = "/"
				}
				continue
			}
		} else if err == nil && more && !info.Mode.IsDir() {
			err = sys.ENOTDIR
		}
		if err == sys.ENOENT && more {
			if mount, below := throughHostName(next, rest); mount != "" {
				resolved, name = mount, below
				continue
			}
		}
		mayLack := need == AllButLast && err == sys.ENOENT && (strings.Trim(rest, "/") == "" || (!follow && !strings.HasPrefix(rest, "..")))
		if err != nil && need != None && !mayLack {
			return "", err
		}
		resolved = next
	}
	return resolved, nil
}

// throughHostName looks past a missing folder for one that exists, which can only be the host's name of a mount.
func throughHostName(missing, rest string) (mount, below string) {
	for rest != "" && len(missing) < maxPath {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		missing = Join(missing, part)
		if IsDir(missing) {
			return listedName(missing), rest
		}
	}
	return "", ""
}

// listedName finds the name under which a folder is listed, by looking for it in the one above.
func listedName(dir string) string {
	self, _ := sys.Stat(dir)
	above := dir + "/.."
	entries, _ := sys.ReadDir(above)
	for _, entry := range entries {
		if info, err := sys.Lstat(above + "/" + entry.Name); err == nil && info.Inode == self.Inode {
			return Join(listedName(above), entry.Name)
		}
	}
	return "/"
}

func splice(link, rest string, more bool) (string, error) {
	target, err := sys.Readlink(link)
	if more {
		target += "/" + rest
	}
	return target, err
}

// Within reports whether a resolved name is dir or lies under it.
func Within(name, dir string) bool { return name == dir || strings.HasPrefix(name, Join(dir, "")) }

// Relative returns the way from a resolved directory to a resolved name.
func Relative(name, dir string) string {
	up := ""
	for ; !Within(name, dir); dir = Dir(dir) {
		up += "../"
	}
	return cmp.Or(strings.TrimSuffix(up+strings.TrimPrefix(name[len(dir):], "/"), "/"), ".")
}

// RandomLetters returns n letters and digits for a temporary name.
func RandomLetters(n int) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	letters := make([]byte, n)
	sys.Random(letters)
	for i, b := range letters {
		letters[i] = alphabet[int(b)%len(alphabet)]
	}
	return string(letters)
}

// TempDir returns the directory for temporary files.
func TempDir() string { return cmp.Or(sys.Getenv("TMPDIR"), "/tmp") }
