package engine

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/gitstore"
	"github.com/leash/leash/policies"
	"github.com/spf13/afero"
)

// checkFree returns an error unless the host's repository can take a new branch.
func (r *gitRepository) checkFree(name string) error {
	file := r.CommonDir + "/" + branchPrefix + name
	files, relative, err := r.files.writable(file)
	if err != nil {
		return err
	}
	// Packed refs are read afresh, and compared as on a host that ignores case, where a new file would take their place.
	refs, err := gitstore.OpenRefs(r.files, r.Layout, r.objects)
	if err != nil {
		return err
	}
	wanted := strings.ToLower(branchPrefix + name)
	for _, ref := range refs.List(branchPrefix) {
		if other := strings.ToLower(ref.Name); within(wanted, other) || within(other, wanted) {
			return fmt.Errorf("the host has the branch %q already; choose another name", strings.TrimPrefix(ref.Name, branchPrefix))
		}
	}
	if _, err := files.Stat(relative); !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the host has something at %q already; choose another name", file)
	}
	return nil
}

// writable is place for a file that is to be made on the host.
func (g *gitFiles) writable(name string) (afero.Fs, string, error) {
	m := g.mountHolding(name)
	switch {
	case m != nil && m.remembered:
		return nil, "", fmt.Errorf("only the state file names the folder %q; run this from there, or pass that as --mount", m.Source)
	case m == nil || g.limits.mode(m) == policies.ReadOnly:
		return nil, "", fmt.Errorf("%q is not in a mount that may be written", name)
	}
	return g.place(name)
}

// addObjects goes in the transfer's order, so that the host never has an object without those that it names.
func (r *gitRepository) addObjects(transfer *gitstore.Transfer) error {
	var encoder gitstore.LooseEncoder
	for _, id := range transfer.Missing {
		data, err := transfer.Read(id, transfer.Kind(id))
		if err != nil {
			return err
		}
		name := gitstore.LoosePath(r.CommonDir+"/objects", id)
		temporary := path.Dir(name) + "/tmp_obj_" + rand.Text() // git's gc removes one that a crash leaves
		err = r.files.create(name, temporary, encoder.Encode(transfer.Kind(id), data), func() error { return nil })
		if err != nil {
			return err
		}
	}
	return nil
}

// addBranch holds git's own lock on the ref, so that none which the person makes meanwhile is replaced.
func (r *gitRepository) addBranch(name string, tip gitobject.ID) error {
	file := r.CommonDir + "/" + branchPrefix + name
	return r.files.create(file, file+".lock", []byte(tip.String()+"\n"), func() error { return r.checkFree(name) })
}

// create writes a file under a temporary name in the same folder, and renames it if the last check allows.
func (g *gitFiles) create(name, temporary string, data []byte, lastCheck func() error) error {
	files, name, err := g.writable(name)
	if err != nil {
		return err
	}
	temporary = path.Join(path.Dir(name), path.Base(temporary))
	if err := makeHostFolders(files, path.Dir(name)); err != nil {
		return err
	}
	file, err := files.Create(temporary)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	err = errors.Join(err, file.Sync(), file.Close(), lastCheck())
	if err == nil {
		err = files.Rename(temporary, name)
	}
	if err != nil {
		return errors.Join(err, files.Remove(temporary))
	}
	return nil
}

func makeHostFolders(files afero.Fs, dir string) error {
	if _, err := files.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == "." {
		return err
	}
	if err := makeHostFolders(files, path.Dir(dir)); err != nil {
		return err
	}
	return files.Mkdir(dir, fs.ModePerm)
}
