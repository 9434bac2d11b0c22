package fmt

import (
	"math"
	"strings"
)

// The weights that give the same breaks as GNU's fmt. A line that misses the goal by n columns costs 100n².
const (
	lineCost      = 70 * 70
	sentenceBonus = 50 * 50
	phraseBonus   = 40 * 40
	falsePeriod   = 600 * 600
	widowCost     = 200 * 200
	orphanCost    = 150 * 150
)

// chooseBreaks finds the cheapest way to set each tail of the paragraph, from the shortest up.
func (f *filler) chooseBreaks() {
	words := f.words
	for start := len(words) - 1; start >= 0; start-- {
		w, length := &words[start], f.otherIndent
		if start == 0 {
			length = f.firstIndent
		}
		w.cost = math.MaxInt
		length += len(w.text)
		for next := start + 1; ; next++ {
			if cost := f.restCost(next, length); cost < w.cost {
				w.cost, w.nextLine, w.lineLength = cost, next, length
			}
			if next == len(words) {
				break
			}
			length += words[next-1].space + len(words[next].text)
			if length >= f.limit {
				break
			}
		}
		w.cost += f.breakCost(start)
	}
}

// restCost is the cost of a line of that length, and of all from word next on. The last line is free.
func (f *filler) restCost(next, length int) int {
	if next == len(f.words) {
		return 0
	}
	w := f.words[next]
	cost := w.cost + 100*(f.goal-length)*(f.goal-length)
	if w.nextLine < len(f.words) {
		cost += 50 * (length - w.lineLength) * (length - w.lineLength)
	}
	return cost
}

// breakCost is the cost of starting a line at a word.
func (f *filler) breakCost(i int) int {
	cost := lineCost
	if i > 0 {
		switch before := f.words[i-1]; {
		case before.endsPhrase:
			cost -= sentenceBonus
		case before.period:
			cost += falsePeriod
		case strings.IndexByte("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", before.text[len(before.text)-1]) >= 0:
			cost -= phraseBonus
		case i > 1 && f.words[i-2].endsPhrase:
			cost += widowCost / (len(before.text) + 2)
		}
	}
	if w := f.words[i]; strings.IndexByte("(['`\"", w.text[0]) >= 0 {
		cost -= phraseBonus
	} else if w.endsPhrase {
		cost += orphanCost / (len(w.text) + 2)
	}
	return cost
}
