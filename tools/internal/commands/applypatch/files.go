package applypatch

import (
	"cmp"
	"slices"

	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

const mayWrite = 0o200

// transaction changes files so that it can put all of them back. What it replaces or deletes waits under another name.
type transaction struct {
	undo     []func() error
	setAside []string
}

func (t *transaction) rename(from, to string) error {
	err := sys.Rename(from, to)
	if err == nil {
		t.undo = append(t.undo, func() error { return sys.Rename(to, from) })
	}
	return err
}

func (t *transaction) remove(name string) error {
	info, err := sys.Lstat(name)
	if err != nil {
		return err
	}
	if info.Mode.IsDir() {
		return sys.EISDIR
	}
	aside := paths.Join(paths.Dir(name), ".apply_patch"+paths.RandomLetters(8))
	t.setAside = append(t.setAside, aside)
	return t.rename(name, aside)
}

// clear makes the folders above a name, and takes away the file that has it.
func (t *transaction) clear(name string) error {
	for _, dir := range paths.MissingPrefixes(name) {
		if paths.IsDir(dir) {
			continue
		}
		if err := sys.Mkdir(dir, 0o777); err != nil {
			return err
		}
		t.undo = append(t.undo, func() error { return sys.Rmdir(dir) })
	}
	if err := t.remove(name); err != sys.ENOENT {
		return err
	}
	return nil
}

func (t *transaction) move(from, to string) error {
	if err := t.clear(to); err != nil {
		return err
	}
	return t.rename(from, to)
}

// write makes or replaces a file, through symbolic links and keeping its mode.
func (t *transaction) write(name, content string) error {
	name, err := paths.Resolve(name, paths.None, true)
	if err != nil {
		return err
	}
	old, err := sys.Stat(name)
	existed := err == nil
	if existed && old.Mode&mayWrite == 0 {
		return sys.EACCES
	}
	if err := t.clear(name); err != nil {
		return err
	}
	f, err := sys.OpenFile(name, sys.WriteOnly|sys.Creat|sys.Excl, 0o666)
	if err != nil {
		return err
	}
	t.undo = append(t.undo, func() error { return sys.Unlink(name) })
	_, err = f.Write([]byte(content))
	if err == nil && existed {
		err = sys.Chmod(name, old.Mode)
	}
	return cmp.Or(err, f.Close())
}

func (t *transaction) rollBack() (err error) {
	for _, undo := range slices.Backward(t.undo) {
		err = cmp.Or(err, undo())
	}
	return err
}

func (t *transaction) commit() (err error) {
	for _, name := range t.setAside {
		err = cmp.Or(err, sys.Unlink(name))
	}
	return err
}
