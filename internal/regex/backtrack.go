package regex

import (
	"math"
	"slices"
	"unicode/utf8"
	"unsafe"
)

// The backtracker's limits.
const (
	baseSteps    = 50_000_000
	stepsPerByte = 100
	stepsPerTurn = 4096 // between reports to Options.Spend
	maxChoices   = 8 << 20
	maxMemoBits  = 1 << 30
	maxDepth     = 2000    // of look-arounds inside subroutine calls
	maxFrameSize = 4 << 20 // slots saved by all calls of one attempt
)

// choice is an entry of the backtracking stack. It is an untried path at pc
// from each offset between pos and floor; or, when pc is negative, the former
// value (pos) of slot ^pc. A floor of skipHere marks a (*SKIP).
type choice struct{ pc, pos, floor int32 }

const skipHere = -1

// backtracker runs a program by trying its paths in order of priority.
type backtracker struct {
	re    *Regexp
	code  []instruction
	slots []int
	best  []int // the groups of the match that was found

	text    []byte
	origin  int  // where the search began
	mustEnd int  // where the match is known to end, or -1
	longest bool // try every path, and keep the longest
	steps   int  // left in this turn
	later   int  // steps left after it
	gaveUp  bool
	meter   meter
	skipTo  int
	depth   int

	choices []choice
	frames  []int    // for each call, its return address and the caller's slots
	memo    []uint64 // a bit per instruction and offset that has been tried; or empty
}

func newBacktracker(re *Regexp, prog *program) *backtracker {
	return &backtracker{re: re, meter: meter{opt: &re.opt}, code: prog.code, slots: make([]int, prog.slots), best: make([]int, 2*(re.groups+1))}
}

func (b *backtracker) allow(steps int) {
	b.steps = min(steps, stepsPerTurn)
	b.later, b.gaveUp = steps-b.steps, false
}

func (b *backtracker) giveUp() { b.steps, b.later, b.gaveUp = -1, 0, true }

// nextTurn pays for the last turn's memory, and reports whether the search may go on.
func (b *backtracker) nextTurn() bool {
	b.meter.holds(cap(b.choices)*int(unsafe.Sizeof(choice{})) + 8*cap(b.frames))
	left := b.later + b.steps
	if left < 0 || len(b.choices) > maxChoices {
		b.giveUp()
		return false
	}
	b.allow(left)
	return true
}

// search finds the leftmost match at or after from, and leaves it in b.best.
func (b *backtracker) search(text []byte, from int, longest bool) (bool, error) {
	b.text, b.origin, b.mustEnd, b.longest = text, from, -1, longest
	b.allow(baseSteps + stepsPerByte*len(text))
	first := b.firstSet(0)
	for at := from; at <= len(text); at = max(at+1, b.skipTo) {
		if f := b.re.filter; f != nil && f.prefix {
			at = f.find(text, at)
			if at < 0 {
				break
			}
		}
		size := 1
		if at < len(text) {
			c := text[at]
			if c >= utf8.RuneSelf && !b.re.opt.Bytes {
				_, size = decode(text[at:])
			} else {
				b.skipTo = 0
				if first != nil && !first.narrow[c] {
					continue
				}
			}
		}
		found := b.attempt(at)
		if b.gaveUp {
			return false, ErrTooHard
		}
		if found || b.re.startsText {
			return found, nil
		}
		at += size - 1
	}
	return false, nil
}

// firstSet returns the set that the code at pc must consume first, or nil.
func (b *backtracker) firstSet(pc int) *charSet {
	for b.code[pc].op == opSave || b.code[pc].op == opClose || b.code[pc].op == opAssert {
		pc++
	}
	if b.code[pc].op == opChar {
		return b.code[pc].set
	}
	return nil
}

// dissect finds the groups of a known match. It first tries without a memo,
// which nearly always succeeds at once; the memo makes the worst case linear.
func (b *backtracker) dissect(text []byte, start, end int) error {
	if len(b.best) == 2 && !b.re.keeps {
		b.best[0], b.best[1] = start, end
		return nil
	}
	b.text, b.origin, b.mustEnd, b.longest = text, start, end, false
	b.memo = b.memo[:0]
	b.allow(16*(end-start) + 4*len(b.code))
	if b.attempt(start) {
		return nil
	}
	b.allow(baseSteps + stepsPerByte*(end-start))
	if bits := len(b.code) * (end - start + 1); bits <= maxMemoBits {
		words := bits/64 + 1
		b.re.opt.spend(8 * max(words-cap(b.memo), 0))
		b.memo = append(b.memo, make([]uint64, words)...)
		b.allow(math.MaxInt)
	}
	if !b.attempt(start) {
		return ErrTooHard
	}
	return nil
}

func (b *backtracker) attempt(start int) bool {
	for i := range b.slots {
		b.slots[i] = -1
	}
	b.slots[0], b.best[1], b.skipTo = start, -1, 0
	b.choices, b.frames = b.choices[:0], b.frames[:0]
	if len(b.text) > math.MaxInt32 {
		b.giveUp()
	}
	b.run(0, start)
	return b.best[1] >= 0 && !b.gaveUp
}

// tried marks an instruction and offset in the memo, and reports whether it was marked.
func (b *backtracker) tried(pc, pos int) bool {
	n := (pos-b.origin)*len(b.code) + pc
	word, mask := &b.memo[n>>6], uint64(1)<<(n&63)
	was := *word&mask != 0
	*word |= mask
	return was
}

func (b *backtracker) save(slot, value int) {
	b.choices = append(b.choices, choice{pc: ^int32(slot), pos: int32(b.slots[slot])})
	b.slots[slot] = value
}

// run returns the offset at which the code at pc reaches its end, or -1. The
// common instructions are handled in line, since calls are dear in WebAssembly.
func (b *backtracker) run(pc, pos int) int {
	text, base, memoized := b.text, len(b.choices), len(b.memo) > 0
	if b.mustEnd >= 0 {
		text = text[:b.mustEnd]
	}
	for {
		b.steps--
		if b.steps < 0 && !b.nextTurn() {
			return -1
		}
		in, ok := &b.code[pc], true
		pc++
		switch in.op {
		case opChar:
			if pos < len(text) && in.set.narrow[text[pos]] {
				pos++
			} else if pos < len(text) && text[pos] >= utf8.RuneSelf {
				size := b.wideSize(in.set, pos)
				pos, ok = pos+size, size > 0
			} else {
				ok = false
			}
		case opStar:
			if memoized && b.tried(pc-1, pos) {
				ok = false
				break
			}
			floor := pos
			for narrow := &in.set.narrow; !memoized && pos < len(text) && narrow[text[pos]]; {
				pos++
			}
			if pos < len(text) && (memoized || text[pos] >= utf8.RuneSelf) {
				pos = b.star(text, pc-1, pos)
			}
			b.steps -= (pos - floor) / 4
			if pos > floor {
				b.choices = append(b.choices, choice{int32(pc), int32(pos - 1), int32(floor)})
			}
		case opSplit:
			ok = !memoized || !b.tried(pc-1, pos)
			if ok {
				b.choices = append(b.choices, choice{in.y, int32(pos), int32(pos)})
				pc = int(in.x)
			}
		case opJump:
			pc = int(in.x)
		case opSave:
			b.save(int(in.x), pos)
		case opClose:
			b.save(2*int(in.x), b.slots[in.y])
			b.save(2*int(in.x)+1, pos)
		case opBodyEnd:
			return pos
		case opMatch:
			if (b.mustEnd < 0 || pos == b.mustEnd) && pos > b.best[1] {
				copy(b.best, b.slots)
				b.best[1] = pos
				if !b.longest || pos == len(text) {
					return pos
				}
			}
			ok = false
		default:
			pc, pos, ok = b.uncommon(in, pc, pos)
		}
		if !ok {
			pc, pos = b.retreat(base)
			if pc < 0 {
				return -1
			}
		}
	}
}

// wideSize returns the length of the character at pos if it is a long one in set, or 0.
func (b *backtracker) wideSize(set *charSet, pos int) int {
	if !b.re.opt.Bytes && b.text[pos] >= utf8.RuneSelf {
		if char, size := decode(b.text[pos:]); set.wide(char) {
			return size
		}
	}
	return 0
}

// star is the general form of the opStar at pc.
func (b *backtracker) star(text []byte, pc, pos int) int {
	for set := b.code[pc].set; pos < len(text); {
		size := 1
		if !set.narrow[text[pos]] {
			size = b.wideSize(set, pos)
		}
		if size == 0 || (len(b.memo) > 0 && b.tried(pc, pos+size)) {
			break
		}
		pos += size
	}
	return pos
}

// retreat undoes the stack down to its next untried path above base, if there is one.
func (b *backtracker) retreat(base int) (pc, pos int) {
	for len(b.choices) > base {
		top := &b.choices[len(b.choices)-1]
		pc, pos = int(top.pc), int(top.pos)
		switch {
		case pc < 0:
			b.slots[^pc] = pos
		case top.floor == skipHere:
			b.skipTo, b.choices = pos, b.choices[:base]
			return -1, 0
		case top.pos > top.floor:
			// Give back characters of an opStar until what follows it has a chance.
			next, floor := b.firstSet(pc), int(top.floor)
			for ; pos > floor; pos-- {
				c := b.text[pos]
				if (c < utf8.RuneSelf && (next == nil || next.narrow[c])) || (c >= utf8.RuneSelf && (b.re.opt.Bytes || utf8.RuneStart(c))) {
					break
				}
			}
			b.steps -= (int(top.pos) - pos) / 4
			top.pos = int32(pos - 1)
			if pos > floor {
				return pc, pos
			}
		}
		b.choices = b.choices[:len(b.choices)-1]
		if pc >= 0 {
			return pc, pos
		}
	}
	return -1, 0
}

// uncommon executes the instruction before pc, and returns where to go on.
func (b *backtracker) uncommon(in *instruction, pc, pos int) (nextPC, nextPos int, ok bool) {
	a := b.re.alphabet
	switch in.op {
	case opAssert:
		before, _ := a.classBefore(b.text, pos)
		after, _ := a.classAt(b.text, pos)
		return pc, pos, condition(in.x).holds(a.context[before], a.context[after])
	case opProgress:
		if pos == b.slots[in.x] {
			// POSIX lets only a loop's first turn be empty.
			return int(in.y), pos, b.re.opt.perlLike() || pos == b.slots[in.x+1]
		}
	case opBackref:
		pos = b.backref(int(in.x), in.y == 1, pos)
	case opLook:
		return int(in.x), pos, (b.body(pc, pos) >= 0) == (in.y == 0)
	case opAtomic:
		pc, pos = int(in.x), b.body(pc, pos)
	case opStepBack:
		for range in.x {
			class, size := a.classBefore(b.text, pos)
			if a.context[class] == contextEdge {
				return 0, 0, false
			}
			pos -= size
		}
	case opResume:
		return pc, pos, pos == b.origin
	case opSkip:
		b.choices = append(b.choices, choice{0, int32(pos), skipHere})
	case opCall:
		b.call(pc)
		pc = int(in.x)
	case opReturn:
		pc = b.leave()
	case opCondition:
		if b.slots[2*in.x+1] < 0 {
			pc = int(in.y)
		}
	case opFail:
		pos = -1
	}
	return pc, pos, pos >= 0
}

// backref consumes a copy of a group's text, and returns its end or -1.
func (b *backtracker) backref(group int, fold bool, pos int) int {
	start, end := b.slots[2*group], b.slots[2*group+1]
	if end < 0 {
		return -1
	}
	for start < end && pos < len(b.text) {
		b.steps--
		want, got, wantSize, gotSize := rune(b.text[start]), rune(b.text[pos]), 1, 1
		if fold && want >= utf8.RuneSelf && !b.re.opt.Bytes {
			want, wantSize = decode(b.text[start:end])
			got, gotSize = decode(b.text[pos:])
		}
		if want != got && (!fold || (b.re.opt.Bytes && want >= utf8.RuneSelf) || !foldsTo(got, between(want, want))) {
			return -1
		}
		start, pos = start+wantSize, pos+gotSize
	}
	if start < end {
		return -1
	}
	return pos
}

// body runs a look-around or atomic group. If it matches, its untried paths
// are dropped and only its captures can be undone.
func (b *backtracker) body(pc, pos int) int {
	if b.depth == maxDepth {
		b.giveUp()
		return -1
	}
	b.depth++
	base := len(b.choices)
	end := b.run(pc, pos)
	b.depth--
	kept := slices.DeleteFunc(b.choices[base:], func(c choice) bool { return c.pc >= 0 })
	b.choices = b.choices[:base+len(kept)]
	return end
}

// call records a frame, and points the slot that follows the groups at it.
func (b *backtracker) call(returnTo int) {
	frame := len(b.frames)
	if frame > maxFrameSize {
		b.giveUp()
	}
	b.frames = append(append(b.frames, returnTo), b.slots...)
	b.save(len(b.best), frame)
}

// leave restores the caller's slots, and returns the return address.
func (b *backtracker) leave() int {
	frame := b.frames[b.slots[len(b.best)]:]
	for slot := 2; slot < len(b.slots); slot++ {
		if b.slots[slot] != frame[1+slot] {
			b.save(slot, frame[1+slot])
		}
	}
	return frame[0]
}
