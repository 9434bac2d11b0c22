package vfs

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/leash/leash/internal/errno"
	"golang.org/x/text/unicode/norm"
)

// maxHandles bounds the descriptors that one host folder keeps open.
const maxHandles = 64

// handles keeps recently used folders open, because os.Root pays one openat for each component.
type handles struct {
	root      hostFolder
	foldsCase bool

	mu      sync.Mutex
	folders map[string]*folder
}

// hostFolder is what is used of an os.Root. Tests put a disk that ignores case in its place.
type hostFolder interface {
	Name() string
	Close() error
	Lstat(name string) (fs.FileInfo, error)
	Readlink(name string) (string, error)
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	OpenFolder(name string) (hostFolder, error)
	Mkdir(name string, perm fs.FileMode) error
	Symlink(target, name string) error
	Link(existing, name string) error
	Rename(oldName, newName string) error
	Remove(name string) error
	Chmod(name string, mode fs.FileMode) error
	Chtimes(name string, accessed, modified time.Time) error
}

type osFolder struct{ *os.Root }

func (f osFolder) OpenFolder(name string) (hostFolder, error) {
	// The suffix has it opened as a folder, so a FIFO swapped in cannot block.
	root, err := f.OpenRoot(name + "/.")
	return osFolder{root}, err
}

type folder struct {
	hostFolder
	names map[string]bool // its listing, read only where the host accepts other spellings
}

// in runs an operation in the folder that holds name.
func (h *handles) in(name string, run func(dir *folder, base string) error) error {
	clean := path.Clean(strings.TrimLeft(name, "/"))
	if clean == ".." || strings.HasPrefix(clean, "../") {
		return pathError("open", name, errno.ENOENT)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	dir, err := h.folder(path.Dir(clean))
	if err == nil {
		err = run(dir, path.Base(clean))
	}
	return portableError(err)
}

func (h *handles) existing(name string, run func(dir *folder, base string, info fs.FileInfo) error) error {
	return h.in(name, func(dir *folder, base string) error {
		info, err := h.lstat(dir, base)
		if err != nil {
			return err
		}
		return run(dir, base, info)
	})
}

func (h *handles) changing(name string, run func(dir *folder, base string) error) error {
	return h.in(name, func(dir *folder, base string) error {
		if problem := unfitName(base); problem != "" {
			return pathError("create", name, errno.EINVAL)
		}
		dir.names = nil
		return run(dir, base)
	})
}

func (h *handles) folder(name string) (*folder, error) {
	if dir := h.folders[name]; dir != nil {
		return dir, nil
	}
	root := h.root
	if name != "." {
		parent, err := h.folder(path.Dir(name))
		if err != nil {
			return nil, err
		}
		root, err = h.enter(parent, path.Base(name))
		if err != nil {
			return nil, err
		}
	}
	if len(h.folders) >= maxHandles {
		// A walk comes back to the folders above it, so those stay unless they are too many.
		h.closeIf(func(open string) bool { return !within(name, open) || len(open) < len(name)/2 })
	}
	if len(h.folders) >= maxHandles {
		h.closeIf(func(string) bool { return true })
	}
	if h.folders == nil {
		h.folders = map[string]*folder{}
	}
	h.folders[name] = &folder{hostFolder: root}
	return h.folders[name], nil
}

// enter opens a subfolder, and fails if it is a link or was swapped for one.
func (h *handles) enter(parent *folder, base string) (hostFolder, error) {
	info, err := h.lstat(parent, base)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, errno.ENOTDIR
	}
	root, err := parent.OpenFolder(base)
	if err != nil {
		return nil, err
	}
	if opened, err := root.Lstat("."); err != nil || !os.SameFile(info, opened) {
		return nil, errors.Join(errno.EAGAIN, root.Close())
	}
	return root, nil
}

// lstat describes an entry, if base is exactly its name.
func (h *handles) lstat(dir *folder, base string) (fs.FileInfo, error) {
	if base != "." && unfitName(base) != "" {
		return nil, errno.ENOENT
	}
	info, err := dir.Lstat(base)
	if err != nil || base == "." || !h.hasSpellings(base) {
		return info, err
	}
	if !dir.names[base] {
		if err := dir.readListing(); err != nil {
			return nil, err
		}
	}
	if !dir.names[base] {
		return nil, errno.ENOENT
	}
	return info, nil
}

// hasSpellings reports whether the host may find a name under another. macOS ignores Unicode form even where it minds case.
func (h *handles) hasSpellings(name string) bool {
	return h.foldsCase || (runtime.GOOS == "darwin" && !isASCII(name))
}

func (dir *folder) readListing() error {
	names, err := readNames(dir, -1)
	dir.names = make(map[string]bool, len(names))
	for _, name := range names {
		dir.names[name] = true
	}
	return err
}

// storedForm returns an entry's name in the Unicode form that the host has it in, if the host takes that for the same.
func (h *handles) storedForm(name string) (stored string) {
	stored = path.Base(name)
	if isASCII(stored) || !h.hasSpellings(stored) {
		return stored
	}
	// A failure leaves the name as it is, and the lookup that follows reports it.
	_ = h.in(name, func(dir *folder, base string) error {
		if _, err := dir.Lstat(base); err != nil {
			return err
		}
		err := dir.readListing()
		for other := range dir.names {
			if !dir.names[base] && norm.NFC.String(other) == norm.NFC.String(base) {
				stored = other
			}
		}
		return err
	})
	return stored
}

// aliased reports whether the host would take name for an entry that is spelt otherwise.
func (h *handles) aliased(name string) bool {
	return h.foldsCase && h.in(name, func(dir *folder, base string) error {
		if _, err := h.lstat(dir, base); err == nil {
			return errno.EEXIST
		}
		_, err := dir.Lstat(base)
		return err
	}) == nil
}

func readNames(dir hostFolder, count int) ([]string, error) {
	file, err := dir.OpenFile(".", os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	names, err := file.Readdirnames(count)
	return names, errors.Join(err, file.Close())
}

// foldsCase reports whether the host finds a file under another case. It tries
// one, since macOS may be case-sensitive and a folder on Linux may not.
func foldsCase(root hostFolder) bool {
	names, _ := readNames(root, 16) // with no name to try, the system's habit decides
	for _, name := range names {
		upper := strings.ToUpper(name)
		if upper == name || slices.Contains(names, upper) || runtime.GOOS == "windows" {
			continue
		}
		original, _ := root.Lstat(name)
		other, err := root.Lstat(upper)
		return err == nil && os.SameFile(original, other)
	}
	return runtime.GOOS != "linux"
}

func (h *handles) dropHandles() { h.dropHandle("") }

// dropHandle closes the handles at and below a folder, or all of them for "".
func (h *handles) dropHandle(name string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.closeIf(func(open string) bool { return name == "" || within(open, name) })
}

func (h *handles) closeIf(unwanted func(name string) bool) {
	for name, dir := range h.folders {
		if !unwanted(name) {
			continue
		}
		if dir.hostFolder != h.root {
			_ = dir.Close() // nothing was written through it
		}
		delete(h.folders, name)
	}
}
