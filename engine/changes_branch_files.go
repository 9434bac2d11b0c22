package engine

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/gitconfig"
	"github.com/leash/leash/internal/gitstore"
	"github.com/spf13/afero"
)

// maxGitFile bounds an object, and any other of git's files that is read whole.
const maxGitFile = 512 << 20

// gitFiles gives gitstore the sandbox's files, or under the same names those of the host alone.
type gitFiles struct {
	desk
	onHost bool
	opened []*gitstore.Objects
}

// place returns the filesystem that has a file, and the file's name there.
func (g *gitFiles) place(name string) (afero.Fs, string, error) {
	if !g.onHost {
		return g.fs, name, nil
	}
	m := g.mountHolding(name)
	if m == nil || m.Source == "" {
		return nil, "", fs.ErrNotExist
	}
	return m.FS, path.Clean("./" + name[len(m.Target):]), nil
}

// open takes only a regular file, or only a folder. A script may have left a pipe in the place of either.
func (g *gitFiles) open(name string, kind fs.FileMode) (afero.File, int64, error) {
	files, name, err := g.place(name)
	if err != nil {
		return nil, 0, err
	}
	info, err := files.Stat(name)
	if (err == nil && info.Mode().Type() != kind) || errors.Is(err, errno.ENOTDIR) {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, 0, err
	}
	file, err := files.Open(name)
	return file, info.Size(), err
}

func (g *gitFiles) Open(name string) (gitstore.File, int64, error) { return g.open(name, 0) }

func (g *gitFiles) ReadFile(name string) ([]byte, error) {
	file, size, err := g.open(name, 0)
	if err != nil {
		return nil, err
	}
	if size > maxGitFile {
		return nil, errors.Join(fmt.Errorf("%q is larger than %d bytes", name, maxGitFile), file.Close())
	}
	data, err := io.ReadAll(io.LimitReader(file, maxGitFile))
	return data, errors.Join(err, file.Close())
}

func (g *gitFiles) List(name string) (names []string, err error) {
	folder, _, err := g.open(name, fs.ModeDir)
	if err != nil {
		return nil, err
	}
	entries, err := folder.Readdir(-1)
	for _, e := range entries {
		if e.IsDir() {
			names = append(names, e.Name()+"/")
		} else {
			names = append(names, e.Name())
		}
	}
	return names, errors.Join(err, folder.Close())
}

func (g *gitFiles) close() (err error) {
	for _, objects := range g.opened {
		err = errors.Join(err, objects.Close())
	}
	return err
}

// gitRepository is a repository as the sandbox has it, or as the host does.
type gitRepository struct {
	gitstore.Layout
	root    string
	files   *gitFiles
	objects *gitstore.Objects
	refs    *gitstore.Refs
}

func (g *gitFiles) repositoryAt(root string) (r *gitRepository, err error) {
	r = &gitRepository{root: root, files: g}
	r.Layout, err = gitstore.Locate(g, root+"/.git")
	if err != nil {
		return nil, err
	}
	r.Layered = r.Layered && !g.onHost
	r.objects, err = gitstore.OpenObjects(g, r.Layout, maxGitFile)
	g.opened = append(g.opened, r.objects)
	if err != nil {
		return nil, err
	}
	r.refs, err = gitstore.OpenRefs(g, r.Layout, r.objects)
	return r, err
}

// repositoryAbove finds the host's repository whose work tree holds a folder, and checks that it can take a branch.
func (g *gitFiles) repositoryAbove(dir string) (*gitRepository, error) {
	for root := dir; root != "/"; root = path.Dir(root) {
		r, err := g.repositoryAt(root)
		if err == nil {
			return r, r.checkFormat()
		}
		if err != gitstore.ErrNoRepository {
			return nil, err
		}
	}
	return nil, fmt.Errorf("no mounted folder of the host has a git repository at or above %s; if the sandbox has made one, run `git init` on the host first", dir)
}

func (r *gitRepository) checkFormat() error {
	text, err := r.files.ReadFile(r.CommonDir + "/config")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	config, err := gitconfig.Parse(string(text))
	if err != nil {
		return err
	}
	for _, e := range config.Entries {
		extension, isExtension := strings.CutPrefix(e.Key, "extensions.")
		isFormat := strings.HasSuffix(extension, "objectformat") || extension == "refstorage"
		if isExtension && isFormat && e.Value != "sha1" && e.Value != "files" {
			return fmt.Errorf("the repository in %s has %s = %s, which is not supported", r.root, e.Key, e.Value)
		}
	}
	return nil
}
