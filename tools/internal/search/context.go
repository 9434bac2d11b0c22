package search

import "github.com/leash/leash/internal/lines"

// emitOwed emits the trailing context that lies before block[limit].
func (s *Searcher) emitOwed(limit int) {
	for ; s.owed > 0 && s.done < limit; s.owed-- {
		s.emit(s.done, s.lineEnd(s.done), false)
	}
}

// lastLines returns where the last n of the whole lines in text start, and how many there are.
func (s *Searcher) lastLines(text []byte, n int) (start, found int) {
	for start = len(text); found < n && start > 0; found++ {
		start = lines.LastIndex(text[:start-1], s.Delimiter) + 1
	}
	return start, found
}

// emitLeading emits the context before the line at block[start].
func (s *Searcher) emitLeading(start int) {
	first, found := s.lastLines(s.block[s.done:start], s.Before)
	first += s.done
	s.countLines(first)
	at, left := s.lastLines(s.held, min(s.Before-found, s.heldLines))
	for ; left > 0; left-- {
		end := at + lines.Index(s.held[at:], s.Delimiter)
		s.line = Line{Block: s.held, Start: at, End: end, Number: s.number + 1 - int64(left), Offset: s.offset - int64(len(s.held)-at)}
		s.deliver()
		at = end + 1
	}
	for ; first < start; first = s.done {
		s.emit(first, s.lineEnd(first), false)
	}
}

// hold keeps the last lines that were not emitted, since the block is about to be overwritten.
func (s *Searcher) hold() {
	rest := s.block[s.done:]
	start, found := s.lastLines(rest, s.Before)
	if s.heldLines == 0 || found == s.Before {
		s.held, s.heldLines = s.held[:0], 0
	}
	for ; s.heldLines > s.Before-found; s.heldLines-- {
		s.held = s.held[lines.Index(s.held, s.Delimiter)+1:]
	}
	s.held = append(s.held, rest[start:]...)
	s.heldLines += found
}
