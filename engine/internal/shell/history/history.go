// Package history keeps the list of lines behind set -o history, history and fc.
package history

import (
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/engine/internal/shell/ledger"
)

// Unlimited is the size of a list that drops no line.
const Unlimited = -1

// A List is a shell's history. Subshells share its lines, so none is changed in place.
type List struct {
	memory   *ledger.Ledger
	lines    []string
	dropped  int  // from the start, which keeps the numbers of the rest
	unsaved  int  // at the end
	fileRead int  // lines of the file that have been read or appended
	current  bool // the last line is the one that is running
}

// Fork returns a copy that is charged to memory from now on. Forking the zero List makes an empty one.
func (l List) Fork(memory *ledger.Ledger) List {
	l.memory, l.lines = memory, slices.Clip(l.lines)
	return l
}

// Lines returns all the lines, for reading only.
func (l *List) Lines() []string { return l.lines }

// Past returns the lines without the one that is running.
func (l *List) Past() []string {
	if l.current {
		return l.lines[:len(l.lines)-1]
	}
	return l.lines
}

// Number returns the number that the line at an index is shown with.
func (l *List) Number(index int) int { return l.dropped + index + 1 }

// Next returns the number of the next line.
func (l *List) Next() int { return l.Number(len(l.lines)) }

func (l *List) add(line string, size int) {
	l.memory.Keep(len(line) + ledger.FieldBytes)
	l.lines, l.current = append(l.lines, strings.Clone(line)), false
	if excess := len(l.lines) - size; size >= 0 && excess > 0 {
		l.dropped += excess
		l.Delete(0, excess)
	}
}

// Record adds the line that is about to run, and keeps the last size lines.
func (l *List) Record(line string, size int) {
	l.add(line, size)
	l.unsaved++
	l.current = len(l.lines) > 0
}

// Skip notes that the line about to run is not recorded.
func (l *List) Skip() { l.current = false }

// Substitute adds a line in place of the one that is running.
func (l *List) Substitute(line string, size int) {
	if l.current {
		l.Delete(len(l.lines)-1, len(l.lines))
	} else {
		l.unsaved++
	}
	l.add(line, size)
}

// Delete removes the lines from one index up to another.
func (l *List) Delete(from, to int) {
	for _, line := range l.lines[from:to] {
		l.memory.Keep(-len(line) - ledger.FieldBytes)
	}
	l.current = l.current && to < len(l.lines)
	if from == 0 {
		l.lines = l.lines[to:]
	} else {
		l.lines = slices.Concat(l.lines[:from], l.lines[to:])
	}
}

// Clear removes all lines, and starts the numbers again.
func (l *List) Clear() {
	l.Delete(0, len(l.lines))
	l.dropped, l.unsaved = 0, 0
}

// Read adds the lines of a history file: all, or only those that it has gained.
func (l *List) Read(text string, onlyNew bool, size int) {
	known := l.fileRead
	l.fileRead = 0
	for line := range strings.Lines(text) {
		l.fileRead++
		if line != "\n" && (!onlyNew || l.fileRead > known) {
			l.add(strings.TrimSuffix(line, "\n"), size)
		}
	}
}

// HasUnsaved reports whether [List.TakeUnsaved] has anything to return.
func (l *List) HasUnsaved() bool { return l.unsaved > 0 }

// TakeUnsaved returns the lines that have yet to be appended to the file, and counts them as appended.
func (l *List) TakeUnsaved() []string {
	lines := l.lines[max(len(l.lines)-l.unsaved, 0):]
	l.fileRead, l.unsaved = l.fileRead+len(lines), 0
	return lines
}

// Index turns a line's number, or a negative count back from end, into an index, which may be out of range.
func (l *List) Index(text string, end int) (index int, isNumber bool) {
	n, err := strconv.ParseInt(text, 10, 32)
	if n < 0 {
		return end + int(n), true
	}
	return int(n) - l.Number(0), err == nil
}

// Find returns the index of the past line that is nearest to a number, or of the last with a prefix, or -1.
func (l *List) Find(text string) int {
	past := l.Past()
	if index, isNumber := l.Index(text, len(past)); isNumber {
		return min(max(index, 0), len(past)-1)
	}
	for index, line := range slices.Backward(past) {
		if strings.HasPrefix(line, text) {
			return index
		}
	}
	return -1
}
