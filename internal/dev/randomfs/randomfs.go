// Package randomfs draws file operations from a seed, so that tests can do the same to an overlay and to a real folder.
package randomfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"

	"github.com/leash/leash/internal/errno"
	"github.com/spf13/afero"
)

// Files is a filesystem with symbolic links.
type Files interface {
	afero.Fs
	afero.Symlinker
}

// Posix is a filesystem with the calls that afero lacks.
type Posix interface {
	Files
	Link(existing, name string) error
	Unlink(name string) error
	Rmdir(name string) error
}

type host struct{ afero.OsFs }

func (host) Link(existing, name string) error { return os.Link(existing, name) }
func (host) Rename(from, to string) error     { return syscall.Rename(from, to) }
func (host) Unlink(name string) error         { return syscall.Unlink(name) }
func (host) Rmdir(name string) error          { return syscall.Rmdir(name) }

// Host is the real filesystem.
var Host Posix = host{}

// StartingTree is what the drawn names are likely to meet, in the form that [Make] takes.
var StartingTree = map[string]string{
	"a/a": "one\n", "a/b/c": "two\nlines\n", "a/b/d/": "", "b": "three", "c/a": "\x00binary", "c/c": "-> a", "d": "-> a",
}

// Actor works in one folder, and keeps files open from one step to the next.
type Actor struct {
	FS   Posix
	Root string
	open []afero.File
}

type operation int

const (
	mkdir operation = iota
	unlink
	rmdir
	rename
	link
	symlink
	chmod
	stat
	open
	write
	read
	seek
	truncate
)

// An operation is as likely as it is frequent here.
var operations = []operation{open, open, open, mkdir, unlink, rmdir, rename, rename, link, symlink, chmod, stat, write, read, seek, truncate}

var openFlags = []int{
	os.O_RDONLY, os.O_RDWR, os.O_WRONLY | os.O_CREATE | os.O_TRUNC, os.O_RDWR | os.O_CREATE | os.O_APPEND, os.O_RDWR | os.O_CREATE | os.O_EXCL,
}

// drawPath returns up to three names of one letter, so that steps often meet.
func drawPath(r *rand.Rand) string {
	parts := make([]string, 1+r.IntN(5)/2)
	for i := range parts {
		parts[i] = string(rune('a' + r.IntN(4)))
	}
	return strings.Join(parts, "/")
}

// Step does one operation chosen by r, and describes it and its outcome.
func (a *Actor) Step(r *rand.Rand) string {
	first, second, number := drawPath(r), drawPath(r), r.IntN(1<<20)
	if number%16 == 0 {
		first += "/"
	}
	op := operations[r.IntN(len(operations))]
	detail, err := a.do(op, first, second, number)
	if err != nil {
		detail += errno.Text(err)
	}
	return fmt.Sprintf("operation %d on %s, %s: %s", op, first, second, detail)
}

func (a *Actor) do(op operation, first, second string, number int) (detail string, err error) {
	name, other := a.Root+"/"+first, a.Root+"/"+second
	switch op {
	case open:
		file, err := a.FS.OpenFile(strings.TrimSuffix(name, "/"), openFlags[number%len(openFlags)], 0o644)
		if err == nil {
			a.open = append(a.open, file)
		}
		return "", err
	case mkdir:
		return "", a.FS.Mkdir(name, 0o755)
	case unlink:
		return "", a.FS.Unlink(name)
	case rmdir:
		return "", a.FS.Rmdir(name)
	case rename:
		return "", a.FS.Rename(name, other)
	case link:
		return "", a.FS.Link(name, other)
	case symlink:
		return "", a.FS.SymlinkIfPossible(second, name)
	case chmod:
		return "", a.FS.Chmod(name, []fs.FileMode{0o700, 0o755}[number%2])
	case stat:
		info, err := a.FS.Stat(name)
		if err != nil || info.IsDir() {
			return "", err
		}
		return fmt.Sprint(info.Mode(), info.Size()), nil
	}
	return a.useFile(op, number)
}

func (a *Actor) useFile(op operation, number int) (string, error) {
	if len(a.open) == 0 {
		return "", nil
	}
	file := a.open[number%len(a.open)]
	info, err := file.Stat()
	if err != nil || info.IsDir() {
		return "", err
	}
	switch op {
	case write:
		_, err := fmt.Fprintf(file, "line %d\n", number)
		return "", err
	case read:
		data, err := io.ReadAll(file)
		return string(data), err
	case seek:
		_, err := file.Seek(int64(number%24), io.SeekStart)
		return "", err
	}
	return fmt.Sprint(file.Truncate(int64(number%16)) == nil), nil
}

// CloseAll closes the files that the steps have opened.
func (a *Actor) CloseAll() (err error) {
	for _, file := range a.open {
		err = errors.Join(err, file.Close())
	}
	a.open = nil
	return err
}
