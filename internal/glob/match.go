package glob

import (
	"slices"
	"strings"
	"unicode"
)

// Match reports whether p matches all of s.
func (p *Pattern) Match(s string) bool { return p.Prefix(s, true) == len(s) }

// Prefix returns where the shortest or longest match at the start of s ends, or -1.
func (p *Pattern) Prefix(s string, longest bool) int { return p.matchFrom(s, 0, longest) }

func (p *Pattern) matchFrom(s string, start int, longest bool) int {
	if p.extended {
		ends := p.ends(p.items, s, []int{start})
		switch {
		case len(ends) == 0:
			return -1
		case longest:
			return ends[len(ends)-1]
		}
		return ends[0]
	}
	end := p.chunkAt(p.chunks[0], s, start)
	for i := 1; i < len(p.chunks) && end >= 0; i++ {
		if longest && i == len(p.chunks)-1 {
			_, end = p.lastChunk(p.chunks[i], s, end)
		} else {
			_, end = p.firstChunk(p.chunks[i], s, end)
		}
	}
	return end
}

// Suffix returns where the shortest or longest match at the end of s starts, or -1.
func (p *Pattern) Suffix(s string, longest bool) int {
	if p.extended {
		start, next := len(s), p.before
		if longest {
			start, next = 0, p.after
		}
		for ; 0 <= start && start <= len(s); start = next(s, start) {
			if p.matchFrom(s, start, true) == len(s) {
				return start
			}
		}
		return -1
	}
	last := len(p.chunks) - 1
	start, end := p.lastChunk(p.chunks[last], s, 0)
	if end != len(s) {
		return -1
	}
	for i := last - 1; i >= 0 && start >= 0; i-- {
		if longest && i == 0 {
			start, _ = p.firstChunk(p.chunks[i], s[:start], 0)
		} else {
			start, _ = p.lastChunk(p.chunks[i], s[:start], 0)
		}
	}
	return start
}

// Find returns the leftmost, longest match in s at or after from; end is -1 if there is none.
func (p *Pattern) Find(s string, from int) (start, end int) {
	if !p.extended {
		start, _ = p.firstChunk(p.chunks[0], s, from)
		if start < 0 {
			return -1, -1
		}
		return start, p.matchFrom(s, start, true)
	}
	for start = from; start <= len(s); start = p.after(s, start) {
		end = p.matchFrom(s, start, true)
		if end >= 0 {
			return start, end
		}
	}
	return -1, -1
}

// itemAt matches text, a ? or a class at s[i:], and returns the end or -1.
func (p *Pattern) itemAt(it *item, s string, i int) int {
	if it.kind == text {
		return p.textAt(it.text, s, i)
	}
	if i == len(s) {
		return -1
	}
	r, n := p.decode(s[i:])
	if it.kind == class && !it.class.matches(r, p.options.Fold) {
		return -1
	}
	return i + n
}

func (p *Pattern) textAt(want, s string, i int) int {
	p.step(len(want)/8, 0)
	if strings.HasPrefix(s[i:], want) {
		return i + len(want)
	}
	for p.options.Fold && i < len(s) {
		a, n := p.decode(want)
		b, m := p.decode(s[i:])
		if unicode.ToLower(a) != unicode.ToLower(b) {
			break
		}
		want, i = want[n:], i+m
		if want == "" {
			return i
		}
	}
	return -1
}

func (p *Pattern) chunkAt(chunk []item, s string, i int) int {
	p.step(1+len(chunk), 0)
	for j := 0; j < len(chunk) && i >= 0; j++ {
		i = p.itemAt(&chunk[j], s, i)
	}
	return i
}

func (p *Pattern) firstChunk(chunk []item, s string, from int) (start, end int) {
	for start = from; start <= len(s); start = p.after(s, start) {
		if len(chunk) > 0 && chunk[0].kind == text && !p.options.Fold {
			skip := strings.Index(s[start:], chunk[0].text)
			if skip < 0 {
				break
			}
			start += skip
		}
		end = p.chunkAt(chunk, s, start)
		if end >= 0 {
			return start, end
		}
	}
	return -1, -1
}

func (p *Pattern) lastChunk(chunk []item, s string, from int) (start, end int) {
	for start = len(s); start >= from; start = p.before(s, start) {
		end = p.chunkAt(chunk, s, start)
		if end >= 0 {
			return start, end
		}
	}
	return -1, -1
}

// positionBytes is what the sets of an extended match may cost for each position.
const positionBytes = 64

// ends returns, in order, the offsets at which items can end from any of starts.
func (p *Pattern) ends(items []item, s string, starts []int) []int {
	for i := 0; i < len(items) && len(starts) > 0; i++ {
		p.step(len(starts), len(starts)*positionBytes)
		var next []int
		switch it := &items[i]; it.kind {
		case star:
			next = p.allFrom(s, starts[0])
		case group:
			next = p.groupEnds(it, s, starts)
		default:
			for _, start := range starts {
				if end := p.itemAt(it, s, start); end >= 0 {
					next = append(next, end)
				}
			}
		}
		starts = next
	}
	return starts
}

func (p *Pattern) allFrom(s string, start int) (all []int) {
	p.step(len(s)-start, (len(s)-start)*positionBytes)
	for ; start <= len(s); start = p.after(s, start) {
		all = append(all, start)
	}
	return all
}

func union(a, b []int) []int {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

func (p *Pattern) anyEnds(alts [][]item, s string, starts []int) (ends []int) {
	for _, alt := range alts {
		ends = union(ends, p.ends(alt, s, starts))
	}
	return ends
}

func (p *Pattern) groupEnds(it *item, s string, starts []int) (ends []int) {
	switch it.op {
	case '@':
		return p.anyEnds(it.alts, s, starts)
	case '?':
		return union(starts, p.anyEnds(it.alts, s, starts))
	case '!':
		for _, start := range starts {
			matched := p.anyEnds(it.alts, s, []int{start})
			ends = union(ends, slices.DeleteFunc(p.allFrom(s, start), func(end int) bool {
				_, found := slices.BinarySearch(matched, end)
				return found
			}))
		}
		return ends
	case '*':
		ends = slices.Clone(starts)
	}
	seen := map[int]bool{}
	for len(starts) > 0 {
		p.step(1, len(ends)*positionBytes)
		starts = slices.DeleteFunc(p.anyEnds(it.alts, s, starts), func(end int) bool { return seen[end] })
		for _, end := range starts {
			seen[end] = true
		}
		ends = append(ends, starts...)
	}
	return union(ends, nil)
}
