package textdiff

import (
	"slices"
	"sort"
)

// Patience and histogram both line up rare lines first, and then compare what lies between those.

func occurrences(keys []string) map[string][]int {
	at := make(map[string][]int, len(keys))
	for i, key := range keys {
		at[key] = append(at[key], i)
	}
	return at
}

type anchor struct {
	x, y     int
	previous *anchor
}

// uniqueAnchors returns the longest run, in order on both sides, of the lines that each has just once.
func uniqueAnchors(a, b side) (chain []anchor) {
	inA, inB := occurrences(a.keys), occurrences(b.keys)
	var piles []*anchor
	for x, key := range a.keys {
		if len(inA[key]) != 1 || len(inB[key]) != 1 {
			continue
		}
		next := &anchor{x: x, y: inB[key][0]}
		pile := sort.Search(len(piles), func(i int) bool { return piles[i].y > next.y })
		if pile > 0 {
			next.previous = piles[pile-1]
		}
		if pile == len(piles) {
			piles = append(piles, nil)
		}
		piles[pile] = next
	}
	if len(piles) == 0 {
		return nil
	}
	for link := piles[len(piles)-1]; link != nil; link = link.previous {
		chain = append(chain, *link)
	}
	slices.Reverse(chain)
	return chain
}

func patience(a, b side) {
	chain := uniqueAnchors(a, b)
	if chain == nil {
		myers(a, b, false)
		return
	}
	x, y := 0, 0
	for i, next := range append(chain, anchor{x: len(a.keys), y: len(b.keys)}) {
		xEnd, yEnd := next.x, next.y
		for i < len(chain) && xEnd > x && yEnd > y && a.keys[xEnd-1] == b.keys[yEnd-1] {
			xEnd, yEnd = xEnd-1, yEnd-1
		}
		for x < xEnd && y < yEnd && a.keys[x] == b.keys[y] {
			x, y = x+1, y+1
		}
		if x < xEnd || y < yEnd {
			patience(a.part(x, xEnd), b.part(y, yEnd))
		}
		x, y = next.x+1, next.y+1
	}
}

// maxOccurrences is how common a line may be for histogram to line it up.
const maxOccurrences = 64

func histogram(a, b side) {
	for {
		run, rarity := rarestRun(a, b)
		if rarity > maxOccurrences {
			myers(a, b, false)
			return
		}
		histogram(a.part(0, run.x0), b.part(0, run.y0))
		a, b = a.part(run.x1, len(a.keys)), b.part(run.y1, len(b.keys))
	}
}

// rarestRun finds equal lines, preferring a longer run or one with a rarer line, and says how often that line occurs.
func rarestRun(a, b side) (best box, rarity int) {
	inA := occurrences(a.keys)
	rarity = maxOccurrences + 1
	for y := 0; y < len(b.keys); {
		places, nextY, passed := inA[b.keys[y]], y+1, 0
		if len(places) > rarity {
			places = nil
		}
		for _, x := range places {
			if x < passed {
				continue
			}
			run, count := box{x, x + 1, y, y + 1}, len(places)
			for run.x0 > 0 && run.y0 > 0 && a.keys[run.x0-1] == b.keys[run.y0-1] {
				run.x0, run.y0 = run.x0-1, run.y0-1
				count = min(count, len(inA[a.keys[run.x0]]))
			}
			for run.x1 < len(a.keys) && run.y1 < len(b.keys) && a.keys[run.x1] == b.keys[run.y1] {
				count = min(count, len(inA[a.keys[run.x1]]))
				run.x1, run.y1 = run.x1+1, run.y1+1
			}
			nextY, passed = max(nextY, run.y1), run.x1
			if run.x1-run.x0 > max(best.x1-best.x0, 1) || count < rarity {
				best, rarity = run, count
			}
		}
		y = nextY
	}
	return best, rarity
}
