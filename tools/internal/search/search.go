// Package search selects the lines of a stream and their context, for grep and rg.
package search

import (
	"io"
	"math"

	"github.com/leash/leash/internal/lines"
)

// Line is a selected line, or one of context. It is valid until Emit returns.
type Line struct {
	// Block[Start:End] is the line without its terminator. Where Find returns
	// several lines at once, it is all of them.
	Block      []byte
	Start, End int
	Number     int64 // if the Searcher is Numbered
	Offset     int64
	Selected   bool
	Adjacent   bool // it directly follows the line emitted before
}

// Text returns the line without its terminator.
func (l *Line) Text() []byte { return l.Block[l.Start:l.End] }

// Searcher searches streams one after another.
type Searcher struct {
	// Find returns the bounds of the next matching line, as regex's FindLine does.
	Find func(block []byte, from int) (start, end int, err error)
	// Emit receives the lines in order, and ends the search by returning false.
	// If it is nil they are only counted.
	Emit func(*Line) bool

	Delimiter     byte
	Invert        bool
	Numbered      bool
	Whole         bool  // give Find all of the stream as one block
	Everything    bool  // every line that is not selected is context
	Before, After int   // lines of context
	Limit         int64 // of selected lines; negative for none

	progress
	reader *lines.Reader
	line   Line
	held   []byte // the lines before block that may yet be needed as context
}

// progress is the state of one search.
type progress struct {
	block        []byte
	offset       int64 // of block in the stream
	counted      int   // how much of block has had its lines counted
	number       int64 // lines before block[counted]
	done         int   // how much of block has been emitted
	heldLines    int
	owed         int   // lines of trailing context
	emittedUpTo  int64 // in the stream
	selectedUpTo int64
	selected     int64
	stopped      bool
}

// Result sums up a search.
type Result struct {
	Selected int64 // lines
	Searched int64 // bytes
	Unused   int64 // bytes that were read beyond the last selected line
}

// Search reads source to its end, or until Limit or Emit says to stop.
func (s *Searcher) Search(source io.Reader) (Result, error) {
	if s.reader == nil {
		s.reader = lines.NewReader(nil, s.Delimiter)
	}
	s.reader.Reset(source)
	s.progress, s.held = progress{emittedUpTo: -1}, s.held[:0]
	if s.Everything {
		s.After, s.owed = math.MaxInt, math.MaxInt
	}
	for s.Whole && s.reader.Fill() {
	}
	var err error
	for err == nil && !s.stopped && (s.selected != s.Limit || s.owed > 0) && s.nextBlock() {
		err = s.searchBlock()
	}
	if err == nil {
		err = s.reader.Err()
	}
	searched := s.offset + int64(len(s.block))
	return Result{s.selected, searched, max(searched+int64(len(s.reader.Pending()))-s.selectedUpTo, 0)}, err
}

func (s *Searcher) nextBlock() (ok bool) {
	if s.Emit != nil {
		s.countLines(len(s.block))
		s.hold()
	}
	s.offset += int64(len(s.block))
	s.counted, s.done = 0, 0
	if s.Whole {
		s.block = s.reader.Pending()
		s.reader.Skip(len(s.block))
		return len(s.block) > 0
	}
	s.block, ok = s.reader.Block()
	return ok
}

func (s *Searcher) searchBlock() error {
	for from := 0; from < len(s.block) && s.wantsMore(); {
		start, end, err := s.Find(s.block, from)
		if err != nil {
			return err
		}
		if start < 0 {
			start, end = len(s.block), len(s.block)
		} else if !s.Invert {
			s.selectLine(start, end)
		}
		for s.Invert && from < start && s.wantsMore() {
			lineEnd := s.lineEnd(from)
			s.selectLine(from, lineEnd)
			from = lineEnd + 1
		}
		from = end + 1
	}
	s.emitOwed(len(s.block))
	return nil
}

func (s *Searcher) wantsMore() bool { return !s.stopped && s.selected != s.Limit }

func (s *Searcher) lineEnd(start int) int {
	if n := lines.Index(s.block[start:], s.Delimiter); n >= 0 {
		return start + n
	}
	return len(s.block)
}

func (s *Searcher) selectLine(start, end int) {
	s.selected++
	s.selectedUpTo = s.offset + int64(end) + 1
	if s.Emit == nil {
		return
	}
	if s.owed > 0 {
		s.emitOwed(start)
	}
	if s.Before > 0 {
		s.emitLeading(start)
	}
	s.emit(start, end, true)
	s.owed = s.After
}

func (s *Searcher) countLines(upTo int) {
	if s.Numbered {
		s.number += int64(lines.Count(s.block[s.counted:upTo], s.Delimiter))
		s.counted = upTo
	}
}

func (s *Searcher) emit(start, end int, selected bool) {
	if s.Numbered {
		s.countLines(start)
	}
	l := &s.line
	l.Block, l.Start, l.End = s.block, start, end
	l.Number, l.Offset, l.Selected = s.number+1, s.offset+int64(start), selected
	s.done, s.heldLines = min(end+1, len(s.block)), 0
	s.deliver()
}

func (s *Searcher) deliver() {
	l := &s.line
	l.Adjacent = l.Offset == s.emittedUpTo
	s.emittedUpTo = l.Offset + int64(l.End-l.Start) + 1
	s.stopped = s.stopped || !s.Emit(l)
}
