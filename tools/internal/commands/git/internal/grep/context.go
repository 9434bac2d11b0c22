package grep

import (
	"strings"

	"github.com/leash/leash/tools/internal/commands/git/internal/search"
	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
)

// surroundings prints the lines around those that were selected. Their numbers start at 1.
type surroundings struct {
	*printer
	lines   []string
	heading search.Heading
}

func (s surroundings) isFunction(number int) bool {
	_, is := s.heading(s.lines[number-1])
	return is
}

func (s surroundings) isBlank(number int) bool { return textdiff.IsBlank(s.lines[number-1]) }

func (s surroundings) print(number int, sign byte) {
	s.printLine([]byte(strings.TrimSuffix(s.lines[number-1], "\n")), number, sign)
}

// functionAbove returns the last line before one that begins a function and was not shown, or 0.
func (s surroundings) functionAbove(number int) int {
	for number--; number > s.lastShown; number-- {
		if s.isFunction(number) {
			return number
		}
	}
	return 0
}

func (s surroundings) printBefore(number int) {
	first, function := max(number-s.before, s.lastShown+1), 0
	if s.namesFunction || (s.wholeFunction && !s.isFunction(number)) {
		function = s.functionAbove(number)
	}
	if s.wholeFunction {
		first = min(first, s.functionStart(number))
	}
	if function > 0 && function < first {
		s.print(function, signFunction)
	}
	for ; first < number; first++ {
		if first == function {
			s.print(first, signFunction)
		} else {
			s.print(first, signContext)
		}
	}
}

// functionStart returns where the function around a line begins, with the comment above it.
func (s surroundings) functionStart(number int) int {
	start := max(s.functionAbove(number+1), s.lastShown+1)
	for start > s.lastShown+1 && !s.isBlank(start-1) && !s.isFunction(start-1) {
		start--
	}
	return start
}

// printAfter stops before the next selected line.
func (s surroundings) printAfter(number, next int) {
	last := number + s.after
	for at := number + 1; s.wholeFunction && at <= len(s.lines) && !s.isFunction(at); at++ {
		if !s.isBlank(at) {
			last = max(last, at)
		}
	}
	for at := number + 1; at <= min(last, next-1); at++ {
		s.print(at, signContext)
	}
}
