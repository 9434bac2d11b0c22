// Package gitstore reads a git repository's objects and refs, for the git command and for the host that
// delivers its commits. It reaches files only through [Files].
//
// In a repository of the host, the sandbox replaces none of git's files. All that it writes goes to a
// folder of its own inside .git, which is read as a layer over the rest. So what the person does on the
// host, be it a commit or a gc, is always seen whole.
package gitstore

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
)

// Files is a file system with absolute, slash-separated names. What is absent gives fs.ErrNotExist.
type Files interface {
	ReadFile(name string) ([]byte, error)
	// List returns the names in a folder, those of folders with a slash at the end.
	List(name string) ([]string, error)
	Open(name string) (file File, size int64, err error)
}

// File is an open file.
type File interface {
	io.ReaderAt
	io.Closer
}

// layerName is the folder in .git that holds what the sandbox wrote.
const layerName = "leash"

// Layout says where a repository's files are.
type Layout struct {
	GitDir    string // HEAD and the index
	CommonDir string // objects, refs and config; it differs in a linked work tree
	Layered   bool   // whether writes go to the sandbox's layer
}

// Writable returns where the sandbox writes what belongs in GitDir or CommonDir.
func (l Layout) Writable(dir string) string {
	if l.Layered {
		return dir + "/" + layerName
	}
	return dir
}

// DirOf returns the one of GitDir and CommonDir that holds a ref.
func (l Layout) DirOf(ref string) string {
	if !strings.HasPrefix(ref, "refs/") || strings.HasPrefix(ref, "refs/bisect/") || strings.HasPrefix(ref, "refs/worktree/") {
		return l.GitDir
	}
	return l.CommonDir
}

// OutsideError reports a repository whose files lie, wholly or in part, in a folder that cannot be seen.
type OutsideError struct{ Dir string }

func (e *OutsideError) Error() string {
	return "this repository keeps its data in " + e.Dir + ", which is outside the mounts"
}

// ErrNoRepository reports a folder that is no repository.
var ErrNoRepository = errors.New("not a git repository")

// Locate finds the repository at a name: a folder such as .git, or a file that points to one.
func Locate(files Files, name string) (Layout, error) {
	pointer, err := files.ReadFile(name)
	if err != nil {
		return layoutAt(files, name)
	}
	target, isPointer := strings.CutPrefix(strings.TrimSpace(string(pointer)), "gitdir: ")
	if !isPointer {
		return Layout{}, errors.New("invalid gitfile format: " + name)
	}
	layout, err := layoutAt(files, resolve(path.Dir(name), target))
	if err != ErrNoRepository {
		return layout, err
	}
	// The pointer has the host's path. The main work tree may be around this one, under another name.
	if main, rest, isLinked := strings.Cut(target, "/.git/worktrees/"); isLinked {
		for dir := path.Dir(path.Dir(name)); dir != "/"; dir = path.Dir(dir) {
			if pointsBack(files, dir+"/.git/worktrees/"+rest, main+strings.TrimPrefix(name, dir)) {
				return layoutAt(files, dir+"/.git/worktrees/"+rest)
			}
		}
		target = main + "/.git"
	}
	return Layout{}, &OutsideError{target}
}

func pointsBack(files Files, gitDir, pointer string) bool {
	back, err := files.ReadFile(gitDir + "/gitdir")
	return err == nil && strings.TrimSpace(string(back)) == pointer
}

func layoutAt(files Files, dir string) (Layout, error) {
	if _, err := files.ReadFile(dir + "/HEAD"); err != nil {
		return Layout{}, ErrNoRepository
	}
	layout := Layout{GitDir: dir, CommonDir: dir}
	if common, err := files.ReadFile(dir + "/commondir"); err == nil {
		layout.CommonDir = resolve(dir, strings.TrimSpace(string(common)))
	}
	if _, err := files.List(layout.CommonDir + "/objects"); err != nil {
		return Layout{}, ErrNoRepository
	}
	_, err := files.List(layout.CommonDir + "/" + layerName)
	layout.Layered = err == nil
	return layout, nil
}

func resolve(dir, name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

func isAbsent(err error) bool { return errors.Is(err, fs.ErrNotExist) }
