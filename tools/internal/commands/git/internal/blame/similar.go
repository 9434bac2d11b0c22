package blame

import (
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
)

// pairs are a line's pairs of neighbouring characters, in order, with neither case nor the amount of white space.
type pairs []uint16

func pairsOf(line string) (p pairs) {
	var pair uint16
	for _, c := range []byte(line + " ") {
		if strings.IndexByte(textdiff.Space, c) >= 0 {
			c = 0
		} else if c >= 'A' && c <= 'Z' {
			c += 'a' - 'A'
		}
		pair = pair<<8 | uint16(c)
		if pair != 0 {
			p = append(p, pair)
		}
	}
	slices.Sort(p)
	return p
}

func (p pairs) shared(other pairs) (count int) {
	for len(p) > 0 && len(other) > 0 {
		switch {
		case p[0] < other[0]:
			p = p[1:]
		case p[0] > other[0]:
			other = other[1:]
		default:
			count, p, other = count+1, p[1:], other[1:]
		}
	}
	return count
}

func (p pairs) without(other pairs) pairs {
	for _, pair := range other {
		if at, found := slices.BinarySearch(p, pair); found {
			p = slices.Delete(p, at, at+1)
		}
	}
	return p
}

// guess has the two old lines that a new one most resembles. best is -1 if there is none.
type guess struct {
	best, second, certainty int
	isMade                  bool
}

// matcher finds for each changed line the old one that it came from.
type matcher struct {
	old, current []pairs
	guesses      []guess

	edit textdiff.Edit
	// A line is looked for within reach of its place in the edit, so a match affects the new lines within influence.
	reach, influence int
}

func newMatcher(old, current []string) *matcher {
	m := &matcher{guesses: slices.Repeat([]guess{{best: -1}}, len(current))}
	for _, line := range old {
		m.old = append(m.old, pairsOf(line))
	}
	for _, line := range current {
		m.current = append(m.current, pairsOf(line))
	}
	return m
}

func (m *matcher) matchEdit(e textdiff.Edit) {
	const longestReach = 10
	if removed := e.OldEnd - e.Old; removed > 0 {
		m.edit, m.reach = e, min(longestReach, removed-1)
		m.influence = ((2*m.reach+1)*(e.NewEnd-e.New) - 1) / removed
		m.matchInOrder(e)
	}
	for line := e.New; line < e.NewEnd; line++ {
		if m.guesses[line].best < 0 {
			m.guesses[line].best = m.searchAll(line)
		}
	}
}

// matchInOrder settles the surest match in a part of the edit, and then those on either side of it.
func (m *matcher) matchInOrder(part textdiff.Edit) {
	surest := -1
	for line := part.New; line < part.NewEnd; line++ {
		if !m.guesses[line].isMade {
			m.guesses[line] = m.guess(line, part)
		}
		if m.guesses[line].best >= 0 && (surest < 0 || m.guesses[line].certainty > m.guesses[surest].certainty) {
			surest = line
		}
	}
	if surest < 0 {
		return
	}
	source := m.guesses[surest].best
	m.old[source] = m.old[source].without(m.current[surest]) // the rest may have gone to other lines
	for line := max(surest-m.influence, part.New); line < min(surest+m.influence+1, part.NewEnd); line++ {
		g := &m.guesses[line]
		crosses := (line < surest && max(g.best, g.second) >= source) || (line > surest && min(g.best, g.second) <= source)
		g.isMade = g.best < 0 || !crosses
	}
	m.matchInOrder(textdiff.Edit{Old: part.Old, OldEnd: source + 1, New: part.New, NewEnd: surest})
	m.matchInOrder(textdiff.Edit{Old: source, OldEnd: part.OldEnd, New: surest + 1, NewEnd: part.NewEnd})
}

func distance(a, b int) int { return max(a-b, b-a) }

func (m *matcher) guess(line int, part textdiff.Edit) guess {
	const fullWeight = 1000 // each line of distance takes one off
	e := m.edit
	place := e.Old + (2*(line-e.New)+1)*(e.OldEnd-e.Old)/(2*(e.NewEnd-e.New))
	g, highest, next := guess{best: part.Old, second: part.Old, isMade: true}, 0, 0
	for i := max(place-m.reach, part.Old); i < min(place+m.reach+1, part.OldEnd); i++ {
		if score := m.current[line].shared(m.old[i]) * (fullWeight - distance(i, place)); score > highest {
			g.best, g.second, highest, next = i, g.best, score, highest
		} else if score > next {
			g.second, next = i, score
		}
	}
	g.certainty = 2*highest - next
	if highest == 0 {
		g.best = -1
	}
	return g
}

// searchAll returns the nearest of the most similar lines in the whole old text, or -1.
func (m *matcher) searchAll(line int) int {
	const fewestShared = 10
	best, highest := -1, fewestShared
	for i, old := range m.old {
		score := m.current[line].shared(old)
		if score > highest || (score == highest && (best < 0 || distance(i, line) <= distance(best, line))) {
			best, highest = i, score
		}
	}
	return best
}
