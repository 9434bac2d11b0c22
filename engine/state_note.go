package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/leash/leash/engine/internal/store"
	"github.com/leash/leash/internal/hostpath"
	"github.com/leash/leash/policies"
)

// stateNote is the part of a state file that the engine writes. docs/state.md specifies it.
type stateNote struct {
	// Mounts are those that hold changes. Restrictions count only while there is one.
	Mounts       []noteMount  `json:"mounts"`
	Restrictions restrictions `json:"restrictions"`
	// Sources are all writable mounts, and Name is the agent's. Format 1 has neither.
	Sources []noteMount `json:"sources,omitempty"`
	Name    string      `json:"name,omitempty"`
	// Undo holds again for what an undo brings back.
	Undo *restrictions `json:"undo_restrictions,omitempty"`
}

type noteMount struct {
	Source string `json:"source"`
	Target string `json:"target"`
}

func parseNote(data []byte) (note stateNote, err error) {
	if err := json.Unmarshal(data, &note); err != nil {
		return note, fmt.Errorf("%w: %w", store.ErrDamaged, err)
	}
	return note, nil
}

func (s *Sandbox) note() stateNote {
	note := stateNote{Mounts: []noteMount{}, Restrictions: s.limits}
	for _, m := range s.mounts {
		if s.fs.Touched(m.Target) {
			note.Mounts = append(note.Mounts, noteMount{m.Source, m.Target})
		}
		if m.Mode != policies.ReadOnly {
			note.Sources = append(note.Sources, noteMount{m.Source, m.Target})
		}
	}
	if s.state == nil {
		return note
	}
	for _, known := range s.state.sources {
		if s.mountAt(known.Target) == nil {
			note.Sources = append(note.Sources, known)
		}
	}
	note.Name = s.state.name
	if len(s.ledger.history.Costs) > 0 {
		note.Undo = s.ledger.undoLimits
	}
	return note
}

// adoptNote takes on a state file's mounts and restrictions.
func (s *Sandbox) adoptNote(data []byte) (stateNote, error) {
	st := s.state
	note, err := parseNote(data)
	if err != nil {
		return note, err
	}
	for _, mounts := range [][]noteMount{note.Mounts, note.Sources} {
		for i, m := range mounts {
			if st.movedFrom != "" && m.Source == st.movedFrom {
				mounts[i].Source = st.movedTo
			}
		}
	}
	for _, wanted := range note.Mounts {
		if err := s.requireMount(wanted); err != nil {
			return note, err
		}
	}
	st.sources = note.Sources
	if st.name == "" && checkStateName(note.Name) == nil {
		st.name = note.Name
	}
	s.limits = s.ownRestrictions()
	if len(note.Mounts) > 0 {
		s.limits = s.limits.tightenedBy(note.Restrictions)
	}
	return note, s.mountAll()
}

// requireMount makes sure of a mount to which the state file holds changes.
func (s *Sandbox) requireMount(wanted noteMount) error {
	own := s.mountAt(wanted.Target)
	if own != nil && hostpath.Same(own.Source, wanted.Source) {
		return nil
	}
	// The file is not trusted, so no script may see a folder that only it names.
	if s.state.ready || wanted.Source == "" {
		return mismatch(wanted)
	}
	if own != nil {
		s.mounts, s.replaced = slices.DeleteFunc(s.mounts, func(m *mounted) bool { return m == own }), append(s.replaced, own)
	}
	err := s.addMount(Mount{Source: wanted.Source, Target: wanted.Target, Mode: policies.Overlay})
	missing := errors.Is(err, fs.ErrNotExist)
	if missing {
		err = s.addMount(Mount{FS: emptyFolder, Target: wanted.Target, Mode: policies.Overlay})
	}
	if err != nil {
		return errors.Join(mismatch(wanted), err)
	}
	m := s.mountAt(wanted.Target)
	m.Source, m.remembered, m.missing = wanted.Source, true, missing
	return nil
}

func mismatch(m noteMount) error {
	return fmt.Errorf("it holds changes to %q, which is not mounted at %q now; pass that as --mount, or use another --state", m.Source, m.Target)
}

// Ready reports why scripts cannot run: the state file holds changes to a folder that neither
// the policy nor the configuration mounts. Those can be listed, shown and reverted, but not applied.
func (s *Sandbox) Ready() error {
	for _, m := range s.mounts {
		if m.missing {
			return fmt.Errorf("state file: it holds changes to %q, which no longer exists; "+
				"if that was renamed, run `leash changes adopt` with its old path in the new folder", m.Source)
		}
		if m.remembered {
			return fmt.Errorf("state file: %w", mismatch(noteMount{m.Source, m.Target}))
		}
	}
	return nil
}
