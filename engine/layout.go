package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"testing/fstest"

	"github.com/leash/leash/engine/internal/gate"
	"github.com/leash/leash/vfs"
	"github.com/spf13/afero"
)

const (
	homeDir    = "/home/agent"
	tempDir    = "/tmp"
	defaultDir = "/work"
	deviceDir  = "/dev"
)

var emptyFolder = afero.FromIOFS{FS: fstest.MapFS{}}

func (e *Engine) workDir() string { return path.Clean(cmp.Or(e.policy.Sandbox.Workdir, defaultDir)) }

// volatile returns the folders whose content a state file does not keep.
func (e *Engine) volatile() []string {
	folders := []string{tempDir}
	for _, dir := range e.policy.Sandbox.Tmpfs {
		folders = append(folders, path.Clean(dir))
	}
	return folders
}

// layOut makes the files that every sandbox starts with.
func (s *Sandbox) layOut() error {
	e := s.engine
	err := s.fs.Mount(vfs.Mount{Target: deviceDir, Source: e.devices, ReadOnly: true})
	err = errors.Join(err, s.fs.Mount(vfs.Mount{Target: "/usr", Source: emptyFolder, ReadOnly: true}))
	for _, dir := range gate.ProgramFolders {
		err = errors.Join(err, s.fs.Mount(vfs.Mount{Target: dir, Source: e.programs, ReadOnly: true}))
	}
	err = errors.Join(err, s.fs.Mkdir(tempDir, fs.ModeSticky|fs.ModePerm), s.mountAll(), s.mountLibraries())
	if err != nil {
		return err
	}
	return s.makeFolders()
}

// makeFolders makes the writable folders and links that are missing.
func (s *Sandbox) makeFolders() error {
	e := s.engine
	for _, dir := range append(e.volatile(), homeDir, e.workDir()) {
		if s.mountHolding(dir) != nil || within(dir, deviceDir) {
			continue
		}
		if err := s.fs.MkdirAll(dir, 0o755); err != nil {
			return fmt.Errorf("making the sandbox's folders: %w", err)
		}
	}
	if info, err := s.fs.Info(e.workDir(), true); err != nil || !info.Mode.IsDir() {
		return fmt.Errorf("sandbox.workdir: %s is not a folder", e.workDir())
	}
	for _, link := range e.policy.Sandbox.Symlinks {
		// LeaSH's policies rebuild the system's links, such as /bin, which are not needed here.
		if _, err := s.fs.Info(link.Target, false); err == nil || within(link.Target, "/usr") {
			continue
		}
		if err := errors.Join(s.fs.MkdirAll(path.Dir(link.Target), 0o755), s.fs.Symlink(link.Source, link.Target)); err != nil {
			return fmt.Errorf("sandbox.symlinks: %w", err)
		}
	}
	s.makeEtc()
	return nil
}
