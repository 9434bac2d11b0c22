package engine

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/leash/leash/policies"
	"github.com/leash/leash/vfs"
)

// stateNote is the part of a state file that the engine writes. docs/changes.md specifies it.
type stateNote struct {
	// Mounts are those that hold changes. Restrictions count only while there is one.
	Mounts       []noteMount  `json:"mounts"`
	Restrictions restrictions `json:"restrictions"`
}

type noteMount struct {
	Source string `json:"source"`
	Target string `json:"target"`
}

func (s *Sandbox) chooseState(config SandboxConfig) error {
	name := config.StateFile
	if name == "" && config.DefaultState {
		var err error
		if name, err = s.defaultStateFile(); err != nil {
			s.notices = append(s.notices, "edits will not outlive this process, because the user has no writable state folder; pass --state FILE")
		}
	}
	if name == "" {
		return nil
	}
	s.state = &stateFile{path: canonical(name)}
	s.privateFiles = []string{name, s.state.lockPath(), s.state.draftPath()}
	// Look before making a lock file beside something that is no state file.
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("state file %s: it is not a regular file", name)
	}
	return nil
}

func (s *Sandbox) defaultStateFile() (string, error) {
	var key []byte
	for _, m := range s.mounts {
		if m.Source != "" && m.Mode != policies.ReadOnly {
			key = fmt.Appendf(key, "%s\x00%s\x00", m.Source, m.Target)
		}
	}
	if key == nil {
		return "", nil
	}
	folder := stateFolder()
	if folder == "" {
		return "", os.ErrNotExist
	}
	sum := sha256.Sum256(key)
	state := stateFile{path: filepath.Join(folder, fmt.Sprintf("%x.tar", sum[:12]))}
	if err := errors.Join(os.MkdirAll(folder, 0o700), state.probe()); err != nil {
		return "", err
	}
	return state.path, nil
}

// loadState brings the overlay up to date with the file, if another process has replaced that.
func (s *Sandbox) loadState() error {
	return s.state.readIfChanged(func(file io.ReadSeeker) error {
		data, err := vfs.ReadNote(file)
		if err != nil {
			return err
		}
		var note stateNote
		if err := json.Unmarshal(data, &note); err != nil {
			return fmt.Errorf("it is damaged: %w", err)
		}
		if err := s.adopt(note); err != nil {
			return err
		}
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return err
		}
		if err := s.fs.Load(bufio.NewReaderSize(file, 1<<16), s.engine.volatile()...); err != nil {
			return err
		}
		s.state.saved = s.fs.Version()
		return nil
	})
}

// adopt takes on a state file's mounts and restrictions.
func (s *Sandbox) adopt(note stateNote) error {
	for _, wanted := range note.Mounts {
		i := slices.IndexFunc(s.mounts, func(m *mounted) bool { return m.Target == wanted.Target })
		if i >= 0 && s.mounts[i].Source == wanted.Source {
			continue
		}
		// The file is not trusted, so no script may see a folder that only it names.
		if s.state.ready || wanted.Source == "" {
			return mismatch(wanted)
		}
		if i >= 0 {
			replaced := s.mounts[i]
			defer func() { _ = replaced.release() }() // it was only read
			s.mounts = slices.Delete(s.mounts, i, i+1)
		}
		if err := s.addMount(Mount{Source: wanted.Source, Target: wanted.Target, Mode: policies.Overlay}); err != nil {
			return errors.Join(mismatch(wanted), err)
		}
		s.mountHolding(wanted.Target).remembered = true
	}
	if s.limits = s.ownRestrictions(); len(note.Mounts) > 0 {
		s.limits = s.limits.tightenedBy(note.Restrictions)
	}
	return s.mountAll()
}

func mismatch(m noteMount) error {
	return fmt.Errorf("it holds changes to %q, which is not mounted at %q now; pass that as --mount, or use another --state", m.Source, m.Target)
}

// Ready reports why scripts cannot run and changes cannot be applied: the state
// file holds changes to a folder that neither the policy nor the configuration
// mounts. Such a sandbox can still list, show and revert them.
func (s *Sandbox) Ready() error {
	for _, m := range s.mounts {
		if m.remembered {
			return fmt.Errorf("state file: %w", mismatch(noteMount{m.Source, m.Target}))
		}
	}
	return nil
}

func (s *Sandbox) saveState() error {
	version := s.fs.Version()
	if s.state == nil || !s.fs.ModifiedSince(s.state.saved, s.engine.volatile()...) {
		return nil
	}
	note := stateNote{Mounts: []noteMount{}, Restrictions: s.limits}
	for _, m := range s.mounts {
		if s.fs.Touched(m.Target) {
			note.Mounts = append(note.Mounts, noteMount{m.Source, m.Target})
		}
	}
	data, err := json.Marshal(note)
	if err == nil {
		err = s.state.replace(func(w io.Writer) error { return s.fs.Save(w, data, s.engine.volatile()...) })
	}
	if err != nil {
		return fmt.Errorf("the changes could not be saved in the state file: %w", err)
	}
	s.state.saved = version
	return nil
}
