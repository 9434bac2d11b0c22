package repo

import (
	"encoding/hex"
	"path"

	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/sys"
)

// ReadText returns a file's content, or "" if it cannot be read.
func ReadText(name string) string {
	data, _ := sys.ReadFile(name)
	return string(data)
}

// MakeDirs makes a folder and those above it.
func MakeDirs(dir string) error {
	err := sys.Mkdir(dir, 0o777)
	if err == sys.ENOENT {
		err = MakeDirs(path.Dir(dir))
		if err == nil {
			err = sys.Mkdir(dir, 0o777)
		}
	}
	if err == sys.EEXIST {
		return nil
	}
	return err
}

func writeTo(name string, flag int, data []byte) error {
	f, err := sys.OpenFile(name, sys.WriteOnly|sys.Creat|flag, 0o666)
	if err == sys.ENOENT {
		err = MakeDirs(path.Dir(name))
		if err == nil {
			f, err = sys.OpenFile(name, sys.WriteOnly|sys.Creat|flag, 0o666)
		}
	}
	if err != nil {
		return err
	}
	defer f.Release()
	_, err = f.Write(data)
	return err
}

// Replace writes a file in one step, so that a command that is stopped leaves no half of it.
func Replace(name string, data []byte) {
	var random [6]byte
	sys.Random(random[:])
	temporary := path.Dir(name) + "/tmp_obj_" + hex.EncodeToString(random[:]) // a name that git's gc cleans up
	err := writeTo(temporary, sys.Excl, data)
	if err == nil {
		err = sys.Rename(temporary, name)
	}
	if err != nil {
		_ = sys.Unlink(temporary) // the first error is the one to report
		fail.Fatalf("unable to write %s: %v", name, err)
	}
}

// removeWithEmptyParents removes a file if it exists, and the folders below top that this leaves empty.
func removeWithEmptyParents(name, top string) {
	if err := sys.Unlink(name); err != nil && err != sys.ENOENT {
		fail.Fatalf("unable to remove %s: %v", name, err)
	}
	for dir := path.Dir(name); len(dir) > len(top) && sys.Rmdir(dir) == nil; {
		dir = path.Dir(dir)
	}
}
