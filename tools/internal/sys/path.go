package sys

import "math"

// workDir is fetched on first use, since package initialisation is shared by all runs.
var workDir string

// Getwd returns the absolute working directory.
func Getwd() string {
	if workDir == "" {
		workDir = hostGetwd()
	}
	return workDir
}

// Chdir changes the directory that relative names and new processes start from.
func Chdir(name string) error {
	if _, err := Stat(name + "/."); name == "" {
		return ENOENT
	} else if err != nil {
		return err
	}
	workDir = abs(name)
	return nil
}

// abs leaves ".." alone: only the host knows which components are links.
//
//go:noinline
func abs(name string) string {
	if name == "" || name[0] == '/' {
		return name
	}
	return Getwd() + "/" + name
}

// Entry is a name in a directory.
type Entry struct {
	Name string
	Type Mode
}

// ReadDir lists a directory in byte order, without "." and "..".
func ReadDir(name string) ([]Entry, error) {
	f, err := Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Release()
	entries, e := hostReadDir(f)
	return entries, e.orNil()
}

// Mkfifo makes a named pipe. The umask applies to perm.
func Mkfifo(name string, perm Mode) error { return hostMkfifo(abs(name), perm).orNil() }

// Mkdir makes one directory. The umask applies to perm.
func Mkdir(name string, perm Mode) error { return hostMkdir(abs(name), perm).orNil() }

// Rmdir removes an empty directory.
func Rmdir(name string) error { return hostRmdir(abs(name)).orNil() }

// Unlink removes anything but a directory.
func Unlink(name string) error { return hostUnlink(abs(name)).orNil() }

// Rename is rename(2). It works across mounts.
func Rename(from, to string) error { return hostRename(abs(from), abs(to)).orNil() }

// Link makes a hard link, to the link itself if existing is a symbolic one.
func Link(existing, name string) error { return hostLink(abs(existing), abs(name)).orNil() }

// Symlink makes a symbolic link that holds target.
func Symlink(target, name string) error { return hostSymlink(target, abs(name)).orNil() }

// Readlink returns the text of a symbolic link.
func Readlink(name string) (string, error) {
	target, e := hostReadlink(abs(name))
	return target, e.orNil()
}

// Chmod sets the permissions of a file, following symbolic links.
func Chmod(name string, perm Mode) error { return hostChmod(abs(name), perm.Perm()).orNil() }

// KeepTime, given to [SetTimes], leaves that time as it is.
const KeepTime = math.MinInt64

// SetTimes sets the access and modification times, in nanoseconds since 1970.
func SetTimes(name string, atime, mtime int64, follow bool) error {
	return hostSetTimes(abs(name), atime, mtime, follow).orNil()
}

// Umask returns the file creation mask.
func Umask() Mode { return hostUmask() }
