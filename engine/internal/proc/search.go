package proc

import (
	"io/fs"
	"iter"
	"strings"

	"github.com/leash/leash/internal/errno"
)

// DefaultPath is searched where PATH is not set.
const DefaultPath = "/usr/bin:/bin"

// What [Process.Search] may ask of a file. Only the owner's bits count.
const (
	Readable   fs.FileMode = 0o400
	Executable fs.FileMode = 0o100
)

// Lookup is the outcome of a search for a program: its file, or why there is none.
type Lookup struct {
	File string
	Err  error
}

// Search tries a name in each folder of path, or by itself if it has a slash.
// It yields each file that it tried, with nil if that has one of the permission's bits.
func (p *Process) Search(name, path string, permission fs.FileMode) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		if strings.Contains(name, "/") {
			yield(name, p.CheckFile(name, permission))
			return
		}
		for dir := range strings.SplitSeq(path, ":") {
			if dir == "" {
				dir = "."
			}
			file := strings.TrimSuffix(dir, "/") + "/" + name
			if p.Err() != nil || !yield(file, p.CheckFile(file, permission)) {
				return
			}
		}
	}
}

// FindProgram finds an executable file as execvp does.
func (p *Process) FindProgram(name, path string) Lookup {
	failure := error(errno.ENOENT)
	for file, err := range p.Search(name, path, Executable) {
		if err == nil {
			return Lookup{File: file}
		}
		if err == errno.EACCES || file == name {
			failure = err
		}
	}
	return Lookup{Err: failure}
}

// CheckFile returns why a name is not a file with one of the permission's bits, or nil.
func (p *Process) CheckFile(name string, permission fs.FileMode) error {
	info, err := p.Stat(name)
	switch {
	case err != nil:
		return err
	case info.Mode.IsDir():
		return errno.EISDIR
	case info.Mode&permission == 0, permission == Executable && !info.Mode.IsRegular():
		return errno.EACCES
	}
	return nil
}
