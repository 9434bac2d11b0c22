package engine

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/leash/leash/engine/internal/history"
	"github.com/leash/leash/internal/printable"
	"github.com/leash/leash/vfs"
)

// Call is an entry of the history: a script that changed mounted files, or an undo, a revert, a merge or an apply.
type Call struct {
	Number int
	Time   time.Time
	// Who is the [SandboxConfig.Who] of the sandbox that made it, and Text its first line.
	Who, Text string
	// Changes lists what it did to the first paths, and More counts the rest.
	Changes []vfs.Change
	More    int
	// Kept is set if it can still be shown, and undone unless it was applied.
	Kept bool
}

func (s *Sandbox) describeCall(c *history.Call) Call {
	kept := !c.Applied && c.Number >= s.ledger.history.FirstKept()
	return Call{c.Number, c.Time, c.Who, c.Text, c.Changes, c.More, kept}
}

func (c Call) heading() string {
	return fmt.Sprintf("%d  %s  %s  %s", c.Number, c.Time.Format(time.RFC3339), printable.Line(c.Who), printable.Line(c.Text))
}

// String lays the call out as `changes log` does.
func (c Call) String() string {
	lines := texts(c.Changes)
	if c.More > 0 {
		lines = append(lines, fmt.Sprintf("... and %d more", c.More))
	}
	if len(lines) == 0 {
		lines = []string{"(git's own files)"}
	}
	return c.heading() + "\n    " + printable.Text(strings.Join(lines, "\n    "))
}

// Calls returns the history, oldest first.
func (s *Sandbox) Calls(ctx context.Context) (calls []Call, err error) {
	err = s.read(ctx, func(d desk) error {
		calls, err = d.calls()
		return err
	})
	return calls, err
}

func (d desk) calls() (calls []Call, err error) {
	l := &d.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	d.closeEntry()
	for number := l.history.First(); number <= l.history.Last; number++ {
		call, err := l.history.Get(number, false)
		if err != nil {
			return nil, err
		}
		calls = append(calls, d.describeCall(call))
	}
	return calls, nil
}

// CallPatch returns what one call of the history changed. Use it before the sandbox is closed.
func (s *Sandbox) CallPatch(ctx context.Context, number int) (patch *vfs.Patch, err error) {
	err = s.read(ctx, func(d desk) error {
		patch, err = d.callPatch(number)
		return err
	})
	return patch, err
}

func (d desk) callPatch(number int) (*vfs.Patch, error) {
	l := &d.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	d.closeEntry()
	call, err := l.history.Get(number, true)
	if err != nil {
		return nil, err
	}
	if call.Applied {
		return nil, fmt.Errorf("call %d only wrote earlier edits to the host", number)
	}
	return l.journal.Patch(call.Steps), nil
}

// Undone is the outcome of an undo.
type Undone struct {
	// Calls were taken back.
	Calls []Call
	// Changes is what that did to the files.
	Changes []vfs.Change
}

// String says which calls were taken back, and what they had changed.
func (u Undone) String() string { return "undid " + strings.Join(texts(u.Calls), "\nundid ") }

// Undo takes back the call of a number and all after it, or with 0 the last.
// It changes only the sandbox's mounted files, and can itself be undone.
func (s *Sandbox) Undo(ctx context.Context, number int) (undone Undone, err error) {
	err = s.edit(ctx, func(d desk) error {
		undone, err = d.undo(number)
		return err
	})
	return undone, err
}

func (d desk) undo(number int) (undone Undone, err error) {
	l, entry := &d.ledger, &history.Call{}
	err = d.asEntry(entry, func() (err error) {
		if number == 0 {
			number, err = l.history.Newest()
			if err != nil {
				return err
			}
		}
		calls, entries, err := l.history.Before(number)
		if err != nil {
			return err
		}
		for _, call := range calls {
			undone.Calls = append(undone.Calls, d.describeCall(call))
		}
		entry.Text = fmt.Sprintf("changes undo %d", number)
		if err := d.restoreUndoLimits(); err != nil {
			return err
		}
		return l.journal.Put(entries)
	})
	if err != nil {
		return Undone{}, err
	}
	undone.Changes = entry.Changes
	dropped := make([]string, len(undone.Calls))
	for i, call := range undone.Calls {
		dropped[i] = call.heading()
	}
	return undone, d.log.Edited("changes undone", d.who, append(dropped, texts(undone.Changes)...))
}

// restoreUndoLimits keeps a revert and an undo from freeing edits of the policy that they were made under.
func (d desk) restoreUndoLimits() error {
	if d.ledger.undoLimits == nil {
		return nil
	}
	stricter := d.limits.tightenedBy(*d.ledger.undoLimits)
	if stricter.equal(d.limits) {
		return nil
	}
	d.limits = stricter
	return d.mountAll()
}

// finalNotice warns if the last entry of the history is too large to be undone.
func (d desk) finalNotice(w io.Writer) {
	l := &d.ledger
	l.mu.Lock()
	final := l.history.Count > 0 && len(l.history.Costs) == 0
	l.mu.Unlock()
	if final {
		say(w, "this was too large for the history, and cannot be undone")
	}
}
