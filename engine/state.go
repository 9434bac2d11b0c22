package engine

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/leash/leash/engine/internal/history"
	"github.com/leash/leash/engine/internal/store"
	"github.com/leash/leash/internal/hostpath"
	"github.com/leash/leash/internal/record"
	"github.com/leash/leash/vfs"
)

// state is a sandbox's state file. The ledger's lock guards it.
type state struct {
	file *store.File
	name string
	// ready is set once the file has been read.
	ready bool
	// locked is set while this process may save.
	locked bool
	// sources are the writable mounts that the file knows of.
	sources []noteMount
	// hadPending is whether the file held an edit when it was last read or written.
	hadPending bool
	// foreign is set while the file holds reads and calls that were made in another folder.
	foreign bool
	// damage, once it has been found, keeps the file from being written.
	damage error
	// movedFrom and movedTo are a folder's old and new paths, while its edits are carried over.
	movedFrom, movedTo string
}

// logSuffix makes the name of the log that `leash mcp` keeps beside a state file.
const logSuffix = ".log"

func (s *Sandbox) chooseState(config SandboxConfig) error {
	if err := checkStateName(config.Name); err != nil {
		return err
	}
	name := config.StateFile
	if name == "" && config.DefaultState {
		var err error
		name, err = prepareDefaultState(s.engine.policy, config)
		if err != nil {
			s.notices = append(s.notices, "edits will not outlive this process, because the user has no writable state folder; pass --state FILE")
		}
	}
	if name == "" {
		return nil
	}
	file := store.New(hostpath.Canonical(name), int64(s.engine.policy.Execution.MaxDiskBytes))
	s.state = &state{file: file, name: config.Name, movedFrom: config.movedFrom, movedTo: config.movedTo}
	s.privateFiles = append(file.Companions(), name, file.Path()+logSuffix, file.Path()+logSuffix+".1")
	info, err := os.Stat(name)
	if err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("state file %s: it is not a regular file", name)
	}
	if err != nil {
		if err := file.Probe(); err != nil {
			return fmt.Errorf("state file %s: %w", name, err)
		}
	}
	return nil
}

// StateFile returns the path of the sandbox's state file, which need not exist yet, or "" if it has none.
// Scripts can see neither it, nor a file that has its name with .log or .log.1 added.
func (s *Sandbox) StateFile() string {
	if s.state == nil {
		return ""
	}
	return s.state.file.Path()
}

func (st *state) failure(err error) error {
	if errors.Is(err, store.ErrDamaged) && st.ready {
		st.damage = err
	}
	if err == nil {
		return nil
	}
	return fmt.Errorf("state file %s: %w", st.file.Path(), err)
}

// loadState brings the overlay up to date with what other processes have saved. What this one has not saved stays on top.
func (s *Sandbox) loadState() error {
	l, st := &s.ledger, s.state
	l.mu.Lock()
	defer l.mu.Unlock()
	s.closeEntry()
	if st == nil {
		return nil
	}
	if st.damage != nil {
		return st.failure(st.damage)
	}
	err := st.file.Read(func(update store.Update) (err error) {
		if update.Other {
			err = s.loadVersion1()
		} else {
			err = s.loadUpdate(update)
		}
		if err != nil {
			return err
		}
		_, st.hadPending = l.journal.Room()
		if update.Other || update.Whole {
			_ = s.makeFolders() // a script may have put something else in a folder's place
			l.journal.Cut()
		}
		return l.journal.Adopt(l.unsaved.batch(), false)
	})
	if err != nil {
		return fmt.Errorf("state file %s: %w", st.file.Path(), err)
	}
	if !st.file.Exists() && l.history.Count > len(l.history.Unsaved) {
		l.history.Rebase(history.Index{}) // the file that had those calls is gone
	}
	st.ready = true
	return nil
}

func (s *Sandbox) loadUpdate(update store.Update) error {
	l := &s.ledger
	note, err := s.adoptNote(update.Note)
	if err != nil {
		return err
	}
	// With no edit pending, a file may go on to serve another folder. What it knew of the last does not hold for that.
	for _, known := range note.Sources {
		if m := s.mountAt(known.Target); m != nil && !hostpath.Same(m.Source, known.Source) {
			update.Batch.Reads = slices.DeleteFunc(update.Batch.Reads, func(read record.Entry) bool { return within(read.Path, m.Target) })
			update.History, s.state.foreign = history.Index{}, true
		}
	}
	if err := l.journal.Adopt(update.Batch, update.Whole); err != nil {
		return fmt.Errorf("%w: %w", store.ErrDamaged, err)
	}
	l.history.Rebase(update.History)
	l.undoLimits = note.Undo
	return nil
}

func (s *Sandbox) loadVersion1() (err error) {
	file, err := os.Open(s.state.file.Path())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	note, err := vfs.ReadNote(file)
	if err != nil {
		return err
	}
	if _, err := s.adoptNote(note); err != nil {
		return err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	const bufferSize = 64 << 10
	return s.fs.Load(bufio.NewReaderSize(file, bufferSize), s.engine.volatile()...)
}

// needsSaving is false for a file of format 1 that was only read from, so that just a write migrates it.
func (s *Sandbox) needsSaving() bool {
	u := &s.ledger.unsaved
	return s.state != nil && (u.rewrite || len(u.entries) > 0 || (len(u.reads) > 0 && !s.state.file.IsOther()))
}

// saveError says that a call's changes are only in this process. They are saved with the next.
type saveError struct{ cause error }

func (e *saveError) Error() string {
	return "the changes could not be saved in the state file: " + e.cause.Error()
}

func (e *saveError) Unwrap() error { return e.cause }

// forScript words the error without anything of the host.
func (e *saveError) forScript() string {
	reason := "the person who runs leash has been told why"
	if errors.Is(e.cause, store.ErrDiskFull) {
		reason = store.ErrDiskFull.Error()
	}
	return "the changes could not be saved (" + reason + "). They are still in the sandbox, and the next call tries again, " +
		"but they are lost if leash stops first; `changes diff` prints them"
}

// saveState commits all that has happened since the last save, if this process holds the file's lock.
func (s *Sandbox) saveState() error {
	l, st := &s.ledger, s.state
	l.mu.Lock()
	defer l.mu.Unlock()
	s.closeEntry()
	if l.history.Count > 0 {
		l.trim(false)
	}
	if st == nil {
		return nil
	}
	if err := st.file.ReadFailure(); err != nil {
		return st.failure(err)
	}
	if !st.locked || !s.needsSaving() {
		return nil
	}
	note := s.note()
	data, err := json.Marshal(note)
	if err != nil {
		return &saveError{err}
	}
	_, pending := l.journal.Room()
	shrink := st.hadPending && !pending
	err = st.file.Commit(store.Commit{
		Changed: l.unsaved.batch(), All: l.journal.All, Note: data, History: &l.history,
		Freed: l.unsaved.freed, Compact: shrink || st.foreign || l.unsaved.rewrite,
	})
	if err != nil {
		return &saveError{st.failure(err)}
	}
	l.unsaved, l.history.Unsaved = unsaved{}, nil
	st.sources, st.hadPending, st.foreign = note.Sources, pending, false
	return nil
}
