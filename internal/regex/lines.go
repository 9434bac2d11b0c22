package regex

import "github.com/leash/leash/internal/lines"

// A prefilter owes this for each line that it stops on, less the bytes that it skipped.
const (
	candidateCost = 24
	maxDebt       = 256 * candidateCost
	restingLines  = 2048
)

// trial gives each prefilter a turn, which lasts while it saves time. When all
// have failed, some lines are found with none.
type trial struct {
	filters    []*prefilter
	turn, debt int
}

func (t *trial) current() *prefilter {
	if t.debt > maxDebt {
		t.turn, t.debt = t.turn+1, 0
	}
	if t.turn < len(t.filters) {
		return t.filters[t.turn]
	}
	t.turn = (t.turn + 1) % restingLines
	return nil
}

// confirm puts a line that one prefilter stopped on to the others, which is much quicker than the DFA.
// No match starts before at. It returns what is known of that now, or -1 if the line has no match.
func (t *trial) confirm(stopped *prefilter, text []byte, start, at int) int {
	for _, f := range t.filters {
		if f == stopped {
			continue
		}
		found := f.find(text, start)
		if found < 0 {
			return -1
		}
		if f.prefix {
			at = max(at, found)
		}
	}
	return at
}

// FindLine returns the first line of text, at or after the line that starts at
// from, that holds a match: its start, and the offset of its terminator or the
// end of the text. It returns -1, -1 if there is none. The Regexp must have
// been compiled with Lines.
func (re *Regexp) FindLine(text []byte, from int) (start, end int, err error) {
	eol := re.opt.lineEnd()
	if len(text) == 0 {
		return -1, -1, nil
	}
	if text[len(text)-1] == eol {
		text = text[:len(text)-1] // or an empty line would seem to follow
	}
	for from <= len(text) {
		f := re.trial.current()
		filtered := f != nil
		var at int
		if filtered {
			at = f.find(text, from)
		} else {
			at = re.detect(text, from)
		}
		if at < 0 {
			break
		}
		start, end = from+lines.LastIndex(text[from:at], eol)+1, at+lines.Index(text[at:], eol)
		if end < at {
			end = len(text)
		}
		found := true
		if filtered && !f.exact {
			if !f.prefix {
				at = start
			}
			re.trial.debt += candidateCost - (at - from)
			at = re.trial.confirm(f, text[:end], start, at)
			found = at >= 0 && re.detect(text[:end], at) >= 0
		}
		if found && re.irregular {
			found, err = re.backtracker.search(text[start:end], 0, false)
			if err != nil {
				return -1, -1, err
			}
		}
		if found {
			return start, end, nil
		}
		from = end + 1
	}
	return -1, -1, nil
}
