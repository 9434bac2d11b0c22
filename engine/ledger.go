package engine

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/leash/leash/engine/internal/audit"
	"github.com/leash/leash/engine/internal/history"
	"github.com/leash/leash/internal/record"
	"github.com/leash/leash/vfs"
)

const (
	// A call's entry lists this many of its paths, and this much of its first line.
	maxPathsKept = 50
	maxLineKept  = 200

	directWrites = "(written through the Go API)"
)

// ledger turns the overlay's journal into the history, and into what the state file still lacks.
type ledger struct {
	// mu is taken before the filesystem's lock. The jobs of a script may undo and apply side by side.
	mu      sync.Mutex
	journal *vfs.Journal
	history history.History
	// script is the text that is running, and log its audit log. Between scripts they are empty.
	script string
	log    *audit.Log
	// undoLimits are the strictest restrictions under which a call that can be undone was made.
	undoLimits *restrictions
	unsaved    unsaved
}

// unsaved is what has happened since the last save.
type unsaved struct {
	entries, reads map[string]record.Entry
	// freed estimates the bytes of the file's contents that are no longer needed.
	freed int64
	// rewrite is set if the whole file has to be written, even with no other change.
	rewrite bool
}

func (u *unsaved) add(steps []record.Step, reads []record.Entry) {
	if u.entries == nil {
		u.entries, u.reads = make(map[string]record.Entry, len(steps)), map[string]record.Entry{}
	}
	for _, step := range steps {
		u.entries[step.After.Path] = step.After
	}
	for _, read := range reads {
		u.reads[read.Path] = read
		u.freed += read.Base.Data.Size() // it pushes out as much, sooner or later
	}
}

func (u *unsaved) batch() record.Batch {
	inOrder := func(byPath map[string]record.Entry) []record.Entry {
		entries := make([]record.Entry, 0, len(byPath))
		for _, e := range byPath {
			entries = append(entries, e)
		}
		slices.SortFunc(entries, func(a, b record.Entry) int { return strings.Compare(a.Path, b.Path) })
		return entries
	}
	return record.Batch{Entries: inOrder(u.entries), Reads: inOrder(u.reads)}
}

func (s *Sandbox) startLedger() {
	s.ledger.journal = vfs.NewJournal(s.fs, s.engine.volatile(), s.guardApply)
	if s.state != nil {
		s.ledger.history.Archive = s.state.file
	}
}

// running says whose the changes are from now on. An empty script ends that.
func (s *Sandbox) running(script string, log *audit.Log) {
	s.ledger.mu.Lock()
	defer s.ledger.mu.Unlock()
	s.closeEntry()
	s.ledger.script, s.ledger.log = script, log
}

// closeEntry puts down what has changed so far to the running script. The caller holds the ledger's lock.
func (s *Sandbox) closeEntry() {
	text := s.ledger.script
	if text == "" {
		text = directWrites
	}
	s.enter(&history.Call{Text: text})
}

// asEntry runs an operation as an entry of its own, apart from what its script did before.
func (s *Sandbox) asEntry(call *history.Call, run func() error) error {
	s.ledger.mu.Lock()
	defer s.ledger.mu.Unlock()
	s.closeEntry()
	defer s.enter(call)
	return run()
}

// enter cuts the journal, and adds the call to the history if it changed a mounted file or a repository.
func (s *Sandbox) enter(call *history.Call) {
	l := &s.ledger
	steps, reads := l.journal.Cut()
	if len(steps) == 0 && len(reads) == 0 {
		return
	}
	if s.state != nil {
		l.unsaved.add(steps, reads)
		l.unsaved.freed += history.Cost(steps)
	}
	call.Steps = slices.DeleteFunc(steps, func(step record.Step) bool { return !step.Mounted() })
	if !call.Applied {
		call.Changes = l.journal.Patch(call.Steps).Changes
	}
	byGit := slices.ContainsFunc(call.Steps, func(step record.Step) bool { return step.Before.Private || step.After.Private })
	if len(call.Steps) == 0 || (len(call.Changes) == 0 && !byGit) {
		return
	}
	l.unsaved.freed -= history.Cost(call.Steps) // the history holds that now
	listed := min(len(call.Changes), maxPathsKept)
	call.Changes, call.More = slices.Clone(call.Changes[:listed]), len(call.Changes)-listed
	call.Time, call.Who, call.Text = time.Now().UTC().Truncate(time.Second), s.who, firstLine(s.secrets.Value(call.Text))
	limits := s.limits
	if l.undoLimits != nil && len(l.history.Costs) > 0 {
		limits = limits.tightenedBy(*l.undoLimits)
	}
	l.undoLimits = &limits
	l.history.Add(call)
	l.trim(call.Applied)
}

// trim lets the history give way to the files.
func (l *ledger) trim(applied bool) {
	room, pending := l.journal.Room()
	switch {
	case pending:
	case applied:
		room = 0
	default:
		room = min(room, history.IdleBytes)
	}
	l.unsaved.freed += l.history.Trim(room)
}

func firstLine(text string) string {
	line, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if len(line) > maxLineKept {
		line, rest = line[:maxLineKept], line[maxLineKept:]
	}
	line = strings.ToValidUTF8(strings.TrimSpace(line), "?")
	if rest != "" {
		line += " ..."
	}
	return line
}
