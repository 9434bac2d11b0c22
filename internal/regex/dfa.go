package regex

import (
	"slices"
	"unsafe"
)

// maxDFABytes bounds one DFA. When it is reached, the states are dropped and
// built again as needed.
const maxDFABytes = 16 << 20

// entryBytes is what an entry of a map costs, besides its key.
const entryBytes = 64

// preference says which match a DFA looks for.
type preference uint8

const (
	preferAny     preference = iota // whichever ends first
	preferFirst                     // leftmost, then in the pattern's order
	preferLongest                   // leftmost, then longest
)

// A transition is the offset of the next state's row, negated if a match ends
// just before the character. Assertions need to see that character, which is why
// matches are noticed one step late.
const (
	unknown = 0
	dead    = 1 // no further match is possible
)

// A state is a list of numbers: a header, then its threads' instructions in
// order of priority. The header is the context of the last character, plus seeding
// while a match may still start further on. Under preferLongest, a separator
// divides the threads that started at different offsets.
const (
	seeding   = 1 << 3
	separator = -1
)

type wideEdge struct{ state, class int32 }

// dfa simulates a program, building each state when the text first reaches it.
type dfa struct {
	code     []instruction
	alphabet *alphabet
	prefer   preference
	seeds    bool

	table  []int32
	quiet  []uint32              // table in bytes, but 0 where a transition is unknown, dead or a match
	extra  map[wideEdge]int32    // for the classes that have no column
	seeded map[wideEdge]seedling // by the context before, in place of a state
	states [][]int32
	rows   map[string]int32
	starts []int32 // by the column of the character that comes before
	size   int
	meter  meter

	// Scratch space for step.
	seen        []uint32
	turn        uint32
	stack, next []int32
}

func newDFA(prog *program, a *alphabet, prefer preference, seeds bool) *dfa {
	const scratchPerInstruction = 24 // for seen, stack and next
	a.opt.spend(len(prog.code) * scratchPerInstruction)
	d := &dfa{code: prog.code, alphabet: a, prefer: prefer, seeds: seeds, seen: make([]uint32, len(prog.code))}
	d.meter.opt = a.opt
	d.reset()
	return d
}

func (d *dfa) reset() {
	d.table = append(d.table[:0], make([]int32, d.alphabet.stride)...) // no row is at unknown or dead
	d.quiet = append(d.quiet[:0], make([]uint32, d.alphabet.stride)...)
	d.states = make([][]int32, 1)
	d.rows, d.extra, d.seeded = map[string]int32{}, map[wideEdge]int32{}, map[wideEdge]seedling{}
	d.starts, d.size = make([]int32, d.alphabet.stride), 0
}

func (d *dfa) intern(state []int32) int32 {
	if row, known := d.rows[stateKey(state)]; known {
		return row
	}
	state = slices.Clone(state)
	row := int32(len(d.table))
	d.table = append(d.table, make([]int32, d.alphabet.stride)...)
	d.quiet = append(d.quiet, make([]uint32, d.alphabet.stride)...)
	d.states = append(d.states, state)
	d.rows[stateKey(state)] = row
	d.size += 4*(len(state)+2*d.alphabet.stride) + entryBytes
	return row
}

func stateKey(state []int32) string {
	return unsafe.String((*byte)(unsafe.Pointer(&state[0])), 4*len(state))
}

// start returns the first state, after a character of a class.
func (d *dfa) start(class int32) int32 {
	state := []int32{int32(d.alphabet.context[class]), 0}
	if d.seeds {
		state = []int32{state[0] | seeding}
	}
	row := d.intern(state)
	if int(class) < len(d.starts) {
		d.starts[class] = row
	}
	return row
}

// transition returns the transition of a state on a class, building it if need be.
func (d *dfa) transition(row, class int32) int32 {
	hasColumn := int(class) < d.alphabet.stride
	var t int32
	if hasColumn {
		t = d.table[row+class]
	} else {
		t = d.extra[wideEdge{row, class}]
	}
	if t != unknown {
		return t
	}
	state := d.states[int(row)/d.alphabet.stride]
	if d.size > maxDFABytes {
		d.reset()
		row = d.intern(state)
	}
	t = d.step(state, class)
	d.meter.holds(2 * d.size) // its tables grow by doubling
	if hasColumn {
		d.table[row+class] = t
		if t > dead {
			d.quiet[row+class] = 4 * uint32(t)
		}
	} else {
		d.extra[wideEdge{row, class}] = t
		d.size += 32
	}
	return t
}

func (d *dfa) step(state []int32, class int32) int32 {
	before, after := context(state[0]&^seeding), d.alphabet.context[class]
	d.turn++
	d.next = append(d.next[:0], int32(after))
	matched := false
	for _, pc := range state[1:] {
		// Threads that rank below a match can no longer win.
		if matched && (pc == separator || d.prefer != preferLongest) {
			break
		}
		if pc == separator {
			d.separate()
		} else if d.follow(pc, before, class) {
			matched = true
		}
	}
	if !matched && state[0]&seeding != 0 {
		d.separate()
		matched = d.seed(before, class)
		if !matched {
			d.next[0] |= seeding
		}
	}
	t := int32(dead)
	d.normalize()
	if class != columnEnd && (len(d.next) > 1 || d.next[0]&seeding != 0) {
		t = d.intern(d.next)
	}
	if matched {
		return -t
	}
	return t
}

// seedling is what becomes of a thread that starts at a character.
type seedling struct {
	threads []int32
	matched bool
}

// seed is follow for a thread that starts here. It remembers the result, since
// that thread passes through every one of what may be thousands of alternatives.
func (d *dfa) seed(before context, class int32) (matched bool) {
	key := wideEdge{int32(before), class}
	s, known := d.seeded[key]
	if !known {
		older := len(d.next)
		d.turn++
		s.matched = d.follow(0, before, class)
		s.threads, d.next = slices.Clone(d.next[older:]), d.next[:older]
		d.seeded[key] = s
		d.size += 4*len(s.threads) + entryBytes
	}
	d.turn++
	for _, pc := range d.next[1:] {
		if pc != separator {
			d.seen[pc] = d.turn
		}
	}
	for _, pc := range s.threads {
		if d.seen[pc] != d.turn {
			d.next = append(d.next, pc)
		}
	}
	return s.matched
}

func (d *dfa) separate() {
	if n := len(d.next); d.prefer == preferLongest && n > 1 && d.next[n-1] != separator {
		d.next = append(d.next, separator)
	}
}

// normalize sorts the threads whose order means nothing, so that equal states look equal.
func (d *dfa) normalize() {
	if n := len(d.next); d.next[n-1] == separator {
		d.next = d.next[:n-1]
	}
	for rest := d.next[1:]; d.prefer != preferFirst && len(rest) > 0; {
		n := slices.Index(rest, separator)
		if n < 0 {
			n = len(rest)
		}
		slices.Sort(rest[:n])
		rest = rest[min(n+1, len(rest)):]
	}
}

// follow runs a thread over one character, adds its survivors to d.next, and
// reports whether it matched before that character.
func (d *dfa) follow(pc int32, before context, class int32) (matched bool) {
	stack := append(d.stack[:0], pc)
	for len(stack) > 0 && (!matched || d.prefer == preferLongest) {
		pc, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if d.seen[pc] == d.turn {
			continue
		}
		d.seen[pc] = d.turn
		switch in := &d.code[pc]; in.op {
		case opChar:
			if d.alphabet.accepts(in.set, class) {
				d.next = append(d.next, pc+1)
			}
		case opStar:
			if d.alphabet.accepts(in.set, class) {
				d.next = append(d.next, pc)
			}
			stack = append(stack, pc+1)
		case opSplit:
			stack = append(stack, in.y, in.x)
		case opJump:
			stack = append(stack, in.x)
		case opAssert:
			if condition(in.x).holds(before, d.alphabet.context[class]) {
				stack = append(stack, pc+1)
			}
		case opMatch:
			matched = true
		}
	}
	d.stack = stack
	return matched
}
