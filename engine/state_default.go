package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/leash/leash/engine/internal/store"
	"github.com/leash/leash/internal/hostpath"
	"github.com/leash/leash/policies"
	"github.com/leash/leash/vfs"
)

// A default state file that began in format 1 keeps its name, so that an older leash refuses it rather than start a second.
const (
	stateSuffix  = ".state"
	formerSuffix = ".tar"
)

func checkStateName(name string) error {
	if name != "" && !regexp.MustCompile(`^[\pL\pN][\pL\pN._-]{0,63}$`).MatchString(name) {
		return fmt.Errorf("%q cannot name an agent: use up to 64 letters, digits, periods, underscores and hyphens", name)
	}
	return nil
}

// defaultStatePath names the file for an agent and its writable folders, which are in order of target.
func defaultStatePath(folder, name string, sources []noteMount) string {
	var key []byte
	for _, m := range sources {
		key = fmt.Appendf(key, "%s\x00%s\x00", m.Source, m.Target)
	}
	const keyBytes = 12
	sum := sha256.Sum256(append(key, name...))
	stem := filepath.Join(folder, fmt.Sprintf("%x", sum[:keyBytes]))
	if _, err := os.Lstat(stem + formerSuffix); err == nil {
		return stem + formerSuffix
	}
	return stem + stateSuffix
}

// DefaultStateFile returns the file that [SandboxConfig.DefaultState] would
// choose under a policy, which need not exist, or "" if there would be none.
func DefaultStateFile(policy *policies.Policy, config SandboxConfig) string {
	file, _ := defaultStateFile(policy, config)
	return file
}

// defaultStateFile returns "" if no host folder is writable, and an error if the user has no state folder.
func defaultStateFile(policy *policies.Policy, config SandboxConfig) (string, error) {
	mounts, _, err := mountsUnder(policy, config.Mounts)
	var sources []noteMount
	for _, m := range mounts {
		if m.Source != "" && m.Mode != policies.ReadOnly {
			sources = append(sources, noteMount{hostpath.Canonical(m.Source), m.Target})
		}
	}
	if sources == nil {
		return "", err
	}
	folders := hostpath.StateFolders()
	if len(folders) == 0 {
		return "", fs.ErrNotExist
	}
	return defaultStatePath(hostpath.Canonical(folders[0]), config.Name, sources), nil
}

// prepareDefaultState is defaultStateFile that makes sure that the file can be kept.
func prepareDefaultState(policy *policies.Policy, config SandboxConfig) (string, error) {
	file, err := defaultStateFile(policy, config)
	if file == "" {
		return "", err
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), store.New(file, 0).Probe()); err != nil {
		return "", err
	}
	return file, nil
}

// State describes a state file.
type State struct {
	File string
	// Name is the agent's, if it was given one.
	Name string
	// Mounts are its writable folders of the host. They are only the file's own word.
	Mounts []Mount
	// Touched is set if it holds anything for them.
	Touched  bool
	Modified time.Time
}

// DefaultStates lists the user's default state files, the latest first. It looks in
// $XDG_STATE_HOME and in the system's usual place. The error names the files that cannot be read.
func DefaultStates() (states []State, err error) {
	for _, folder := range hostpath.StateFolders() {
		entries, _ := os.ReadDir(folder) // there is none until a state is kept
		for _, e := range entries {
			if extension := filepath.Ext(e.Name()); extension != stateSuffix && extension != formerSuffix {
				continue
			}
			state, readErr := ReadState(filepath.Join(folder, e.Name()))
			if readErr == nil {
				states = append(states, state)
			}
			err = errors.Join(err, readErr)
		}
	}
	slices.SortFunc(states, func(a, b State) int { return cmp.Or(b.Modified.Compare(a.Modified), strings.Compare(a.File, b.File)) })
	return states, err
}

// ReadState describes a state file without loading it.
func ReadState(file string) (State, error) {
	file = hostpath.Canonical(file)
	info, err := os.Stat(file)
	if err != nil {
		return State{}, err
	}
	state := State{File: file, Modified: info.ModTime()}
	if info.Size() == 0 {
		return state, nil
	}
	note, err := readNote(file)
	if err != nil {
		return state, fmt.Errorf("state file %s: %w", file, err)
	}
	if checkStateName(note.Name) == nil {
		state.Name = note.Name
	}
	state.Touched = len(note.Mounts) > 0
	for _, m := range slices.Concat(note.Mounts, note.Sources) {
		listed := slices.ContainsFunc(state.Mounts, func(other Mount) bool { return other.Target == m.Target })
		if m.Source != "" && !listed {
			state.Mounts = append(state.Mounts, Mount{Source: m.Source, Target: m.Target})
		}
	}
	slices.SortFunc(state.Mounts, byTargetPath)
	return state, nil
}

func readNote(path string) (_ stateNote, err error) {
	data, other, err := store.ReadNote(path)
	if other {
		var file *os.File
		file, err = os.Open(path)
		if err == nil {
			data, err = vfs.ReadNote(file)
			err = errors.Join(err, file.Close())
		}
	}
	if err != nil {
		return stateNote{}, err
	}
	return parseNote(data)
}

// CarryOver makes the edits that a state holds for a folder that is gone those of another
// folder, as after a rename. Nothing is applied. It returns where the state is afterwards.
func (e *Engine) CarryOver(ctx context.Context, state State, from, to string) (file string, err error) {
	from, to = hostpath.Canonical(from), hostpath.Canonical(to)
	config := SandboxConfig{StateFile: state.File, movedFrom: from, movedTo: to}
	var sources []noteMount
	for _, m := range state.Mounts {
		if m.Source == from {
			m.Source = to
			config.Mounts = append(config.Mounts, m)
		}
		sources = append(sources, noteMount{m.Source, m.Target})
	}
	if config.Mounts == nil {
		return "", fmt.Errorf("the state file %s holds nothing for %s", state.File, from)
	}
	file = state.File
	isDefault := func(folder string) bool { return hostpath.Same(folder, filepath.Dir(file)) }
	if slices.ContainsFunc(hostpath.StateFolders(), isDefault) {
		file = defaultStatePath(filepath.Dir(file), state.Name, sources)
	}
	if other, err := ReadState(file); file != state.File && err == nil && other.Touched {
		return "", fmt.Errorf("%s has pending edits of its own; apply or revert those first", to)
	}
	s, err := e.NewSandbox(config)
	if err != nil {
		return "", err
	}
	err = s.withTurn(ctx, func() error {
		s.ledger.unsaved.rewrite = true
		return nil
	})
	err = errors.Join(err, s.Close())
	if err != nil || file == state.File {
		return file, err
	}
	_ = os.Rename(state.File+logSuffix, file+logSuffix) // there may be none
	return file, os.Rename(state.File, file)
}
