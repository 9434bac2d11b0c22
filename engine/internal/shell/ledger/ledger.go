// Package ledger keeps one shell's account with the script's memory budget.
package ledger

import "github.com/leash/leash/engine/internal/proc"

// FieldBytes is what a string costs in a list or a table, besides its text.
const FieldBytes = 48

// scratchStep is how much scratch memory is charged at a time. The first step
// is free, so that a shell at its limit can still run unset.
const scratchStep = 16 << 10

// A Ledger records what has been charged, so that all of it can be returned.
// When the budget is spent it stops the script, and its methods do not return.
type Ledger struct {
	process *proc.Process
	leave   func()

	scratch  int // held by the commands that are running
	reserved int // charged for that
	kept     int // charged until the shell ends
	stopped  bool
}

// New returns the ledger of a process. leave unwinds the shell, by panicking.
func New(process *proc.Process, leave func()) Ledger { return Ledger{process: process, leave: leave} }

// Stop stops the whole script.
func (l *Ledger) Stop(cause error) {
	l.stopped = true
	l.process.Abort(cause)
	l.leave()
}

// Poll leaves if the process was killed or the script stopped.
func (l *Ledger) Poll() {
	if l.process.Err() != nil {
		l.leave()
	}
}

// Charge takes bytes from the budget, or returns them if negative. The caller keeps the account.
func (l *Ledger) Charge(bytes int) {
	if bytes < 0 {
		l.process.Memory().Release(int64(-bytes))
		return
	}
	err := l.process.Memory().Charge(int64(bytes))
	if err != nil && !l.stopped {
		l.Stop(err)
	}
}

// Keep charges for something that lasts beyond the command, or refunds it if negative.
func (l *Ledger) Keep(bytes int) {
	bytes = max(bytes, -l.kept)
	l.Charge(bytes)
	l.kept += bytes
}

// Hold charges for scratch memory, which the current command is about to use.
func (l *Ledger) Hold(bytes int) {
	l.scratch += bytes
	if l.scratch > l.reserved+scratchStep {
		l.Poll()
		l.Charge(l.scratch - l.reserved)
		l.reserved = l.scratch
	}
}

// Mark returns how much scratch memory is held.
func (l *Ledger) Mark() int { return l.scratch }

// Release returns what has been held since a mark.
func (l *Ledger) Release(mark int) {
	l.scratch = mark
	if l.reserved > mark+scratchStep {
		l.Charge(mark - l.reserved)
		l.reserved = mark
	}
}

// EnsureRoom checks that bytes would fit, and that the shell is to go on.
func (l *Ledger) EnsureRoom(bytes int) {
	l.Poll()
	err := l.process.Memory().Check(int64(bytes))
	if err != nil && bytes > scratchStep {
		l.Stop(err)
	}
}

// Close returns all that was kept or held.
func (l *Ledger) Close() {
	l.Charge(-l.reserved - l.kept)
	l.scratch, l.reserved, l.kept = 0, 0, 0
}
