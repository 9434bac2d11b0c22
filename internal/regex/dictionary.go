package regex

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unsafe"

	"github.com/leash/leash/internal/lines"
)

// dictionary finds any of many words. It is Aho and Corasick's automaton, with each state built when
// the text first reaches it. The sorted words serve as its trie.
type dictionary struct {
	*wordList
	alphabet *alphabet // for the assertions
	prefer   preference
	column   [256]uint16 // 0 for a byte that no word has
	stride   int32
	meter    meter

	// A state is the offset of a row. A transition is the next state, negated if a word ends there, or unknown.
	table    []int32
	prefixes []prefix // by row
}

// prefix is the longest start of a word that the text so far ends with.
type prefix struct {
	first, end int32 // of the words that have it
	size       int32
	shorter    int32 // the transition to the next longest
}

func newDictionary(l *wordList, a *alphabet, prefer preference) *dictionary {
	slices.SortFunc(l.words, func(a, b word) int { return cmp.Or(strings.Compare(a.text, b.text), a.rank-b.rank) })
	d := &dictionary{wordList: l, alphabet: a, prefer: prefer, stride: 1, meter: meter{opt: a.opt}}
	for _, w := range l.words {
		a.opt.spend(len(w.text) + entryBytes)
		for _, b := range []byte(w.text) {
			if d.column[b] == 0 {
				d.column[b] = uint16(d.stride)
				d.stride++
			}
		}
	}
	if l.folds {
		copy(d.column['A':'Z'+1], d.column['a':])
	}
	d.reset()
	return d
}

func (d *dictionary) reset() {
	d.alphabet.opt.spend(0)
	d.table, d.prefixes = d.table[:0], d.prefixes[:0]
	d.add(prefix{}) // no state is at unknown
	d.add(prefix{end: int32(len(d.words))})
}

func (d *dictionary) root() int32 { return d.stride }

func (d *dictionary) at(state int32) *prefix { return &d.prefixes[state/d.stride] }

func (d *dictionary) add(p prefix) (state int32) {
	state = int32(len(d.table))
	if len(d.table)+int(d.stride) > cap(d.table) { // append would grow by only a quarter
		d.table = slices.Grow(d.table, len(d.table))
		d.meter.holds(2 * d.size())
	}
	d.table, d.prefixes = append(d.table, make([]int32, d.stride)...), append(d.prefixes, p)
	return state
}

func (d *dictionary) size() int { return 4*len(d.table) + int(unsafe.Sizeof(prefix{}))*len(d.prefixes) }

// transition returns the transition of a state on a byte, building it if need be.
func (d *dictionary) transition(state int32, b byte) int32 {
	entry := state + int32(d.column[b])
	if d.table[entry] != unknown {
		return d.table[entry]
	}
	p, t := *d.at(state), d.root()
	if state != d.root() {
		t = d.transition(max(p.shorter, -p.shorter), b)
	}
	if longer := d.extend(p, b); longer.first < longer.end {
		wordEnds := t < 0 || len(d.words[longer.first].text) == int(longer.size)
		longer.shorter = t
		t = d.add(longer)
		if wordEnds {
			t = -t
		}
	}
	d.table[entry] = t
	return t
}

// extend narrows a prefix's words to those that go on with a byte.
func (d *dictionary) extend(p prefix, b byte) prefix {
	if d.folds && isLetter(rune(b)) {
		b |= 0x20
	}
	words := d.words[p.first:p.end]
	firstAbove := func(limit int) int32 {
		return p.first + int32(sort.Search(len(words), func(i int) bool {
			return len(words[i].text) > int(p.size) && int(words[i].text[p.size]) > limit
		}))
	}
	return prefix{first: firstAbove(int(b) - 1), end: firstAbove(int(b)), size: p.size + 1}
}

// scan returns where the first word in text[from:] ends, or -1. No word starts before earliest.
func (d *dictionary) scan(text []byte, from int) (earliest, end int) {
	state := d.root()
	for at := from; ; at++ {
		at, state = d.skip(text, at, state)
		if at == len(text) {
			return -1, -1
		}
		if start := at - int(d.at(state).size); d.size() > maxDFABytes && start > from {
			d.reset()
			at, from, state = start, start, d.root()
		}
		state = d.transition(state, text[at])
		if state < 0 {
			return at + 1 - int(d.at(-state).size), at + 1
		}
	}
}

// skip follows the transitions that are known and end no word.
func (d *dictionary) skip(text []byte, at int, state int32) (int, int32) {
	table, columns := unsafe.Pointer(unsafe.SliceData(d.table)), &d.column
	for ; at < len(text); at++ {
		next := *(*int32)(unsafe.Add(table, 4*(int(state)+int(columns[text[at]]))))
		if next <= unknown {
			break
		}
		state = next
	}
	return at, state
}

// find returns the bounds of the first match at or after from, or -1, -1. With preferAny, they are those of any match on its line.
func (d *dictionary) find(text []byte, from int, prefer preference) (start, end int) {
	if d.before == atTextStart && d.alphabet.opt.Lines {
		return d.findAtLineStart(text, from)
	}
	for {
		earliest, firstEnd := d.scan(text, from)
		if firstEnd < 0 || (prefer == preferAny && d.before&d.after == always) {
			return earliest, firstEnd
		}
		for start = earliest; start < firstEnd; start++ {
			end = d.matchAt(text, start)
			if end >= 0 {
				return start, end
			}
		}
		from = firstEnd
	}
}

func (d *dictionary) findAtLineStart(text []byte, from int) (start, end int) {
	for start = from; ; {
		end = d.matchAt(text, start)
		if end >= 0 {
			return start, end
		}
		rest := lines.Index(text[start:], d.alphabet.opt.lineEnd())
		if rest < 0 {
			return -1, -1
		}
		start += rest + 1
	}
}

// matchAt returns the end of the preferred match that has a given start, or -1.
func (d *dictionary) matchAt(text []byte, start int) (end int) {
	if !d.holds(d.before, text, start) {
		return -1
	}
	if d.size() > maxDFABytes {
		d.reset()
	}
	d.alphabet.opt.spend(0)
	end = -1
	for at, state, rank := start, d.root(), len(d.words); at < len(text); {
		t := d.transition(state, text[at])
		state, at = max(t, -t), at+1
		p := d.at(state)
		if int(p.size) < at-start {
			break
		}
		w := &d.words[p.first]
		if t < 0 && len(w.text) == at-start && (d.prefer == preferLongest || w.rank < rank) && d.holds(d.after, text, at) {
			end, rank = at, w.rank
		}
	}
	return end
}

func (d *dictionary) holds(when condition, text []byte, at int) bool {
	if when == always {
		return true
	}
	a := d.alphabet
	before, _ := a.classBefore(text, at)
	after, _ := a.classAt(text, at)
	return when.holds(a.context[before], a.context[after])
}
