package regex

import (
	"slices"
	"unsafe"
)

const (
	maxInstructions = 4 << 20
	nodesPerReport  = 1024
)

type opcode uint8

// Control passes to the next instruction unless the comment says otherwise.
const (
	opChar   opcode = iota // consume a character of set
	opStar                 // consume as many of set as possible
	opSplit                // go to x, or failing that to y
	opJump                 // go to x
	opAssert               // require condition x
	opFail
	opMatch

	// Only the backtracker's programs have these.
	opSave      // store the position in slot x
	opClose     // end group x, whose start is in slot y
	opProgress  // if the position is still that in slot x, leave the loop for y
	opBackref   // consume the text of group x; in any case if y is 1
	opLook      // run the following body, then go to x; it must fail if y is 1
	opAtomic    // run the following body, then go to x from where it ended
	opBodyEnd   // end the body of opLook or opAtomic
	opStepBack  // move x characters back
	opResume    // require the position at which the search began
	opSkip      // on failure, start the next attempt here
	opCall      // call the subroutine at x
	opReturn    // return from it
	opCondition // go to y unless group x has matched
)

type instruction struct {
	op   opcode
	x, y int32
	set  *charSet
}

type program struct {
	code  []instruction
	slots int // the groups' bounds, then the backtracker's registers
}

// target is the engine that a program is for. The DFAs' programs accept any
// text in place of what only the backtracker can check.
type target uint8

const (
	forDFA target = iota
	forReverseDFA
	forBacktracker
)

type compiler struct {
	program
	re       *Regexp
	target   target
	calls    []int // the opCall instructions, whose x is still a group's number
	anything *charSet
	visited  int
	meter    meter
}

func compile(re *Regexp, target target) (prog *program, err error) {
	defer recoverSyntaxError(&err)
	c := &compiler{re: re, target: target, meter: meter{opt: &re.opt}}
	c.slots = 2*(re.groups+1) + 1 // the last is the current call frame
	c.node(re.tree)
	c.emit(opMatch, 0, 0)
	c.subroutines()
	c.report()
	return &c.program, nil
}

func (c *compiler) report() { c.meter.holds(cap(c.code) * int(unsafe.Sizeof(instruction{}))) }

func (c *compiler) subroutines() {
	entries := map[int32]int32{}
	for i := 0; i < len(c.calls); i++ {
		group := c.code[c.calls[i]].x
		if entries[group] == 0 {
			entries[group] = c.here()
			body := c.re.tree
			if group > 0 {
				body = body.findGroup(int(group))
			}
			c.node(body)
			c.emit(opReturn, 0, 0)
		}
		c.code[c.calls[i]].x = entries[group]
	}
}

func (c *compiler) here() int32 { return int32(len(c.code)) }

//go:noinline
func (c *compiler) emit(op opcode, x, y int) int {
	c.code = append(c.code, instruction{op: op, x: int32(x), y: int32(y)})
	return len(c.code) - 1
}

//go:noinline
func (c *compiler) consume(op opcode, set *charSet) {
	c.code = append(c.code, instruction{op: op, set: set})
}

func (c *compiler) newSlot() int {
	c.slots++
	return c.slots - 1
}

func (c *compiler) node(n *node) {
	c.visited++
	if c.visited > maxInstructions {
		panic(ErrTooBig)
	}
	if c.visited%nodesPerReport == 0 {
		c.report()
	}
	switch n.kind {
	case nodeChar:
		c.consume(opChar, n.set)
	case nodeConcat:
		subs := n.subs
		if c.target == forReverseDFA {
			subs = slices.Clone(subs)
			slices.Reverse(subs)
		}
		for _, sub := range subs {
			c.node(sub)
		}
	case nodeAlternate:
		c.alternatives(n.subs)
	case nodeRepeat:
		c.repeat(n)
	case nodeAssert:
		when := n.when
		if c.target == forReverseDFA {
			when = when.mirrored()
		}
		c.emit(opAssert, int(when), 0)
	default:
		if c.target == forBacktracker {
			c.exact(n)
		} else {
			c.approximate(n)
		}
	}
}

func (c *compiler) approximate(n *node) {
	switch n.kind {
	case nodeGroup, nodeAtomic:
		c.node(n.subs[0])
	case nodeCondition:
		c.alternatives(n.subs)
	case nodeBackref, nodeCall:
		if c.anything == nil {
			c.anything = newParser(c.re.opt).class(func(rune) bool { return true }).set
		}
		c.consume(opStar, c.anything)
	}
}

func (c *compiler) exact(n *node) {
	switch n.kind {
	case nodeGroup:
		start := c.newSlot()
		c.emit(opSave, start, 0)
		c.node(n.subs[0])
		c.emit(opClose, n.group, start)
	case nodeBackref:
		c.emit(opBackref, n.group, bit(n.fold))
	case nodeLook:
		c.body(opLook, n)
	case nodeAtomic:
		c.body(opAtomic, n)
	case nodeStepBack:
		c.emit(opStepBack, n.min, 0)
	case nodeKeep:
		c.emit(opSave, 0, 0)
	case nodeResume:
		c.emit(opResume, 0, 0)
	case nodeSkip:
		c.emit(opSkip, 0, 0)
	case nodeCall:
		c.calls = append(c.calls, c.emit(opCall, n.group, 0))
	case nodeCondition:
		test := c.emit(opCondition, n.group, 0)
		c.node(n.subs[0])
		jump := c.emit(opJump, 0, 0)
		c.code[test].y = c.here()
		c.node(n.subs[1])
		c.code[jump].x = c.here()
	}
}

func (c *compiler) body(op opcode, n *node) {
	head := c.emit(op, 0, bit(n.negated))
	c.node(n.subs[0])
	c.emit(opBodyEnd, 0, 0)
	c.code[head].x = c.here()
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (c *compiler) alternatives(subs []*node) {
	if len(subs) == 0 {
		c.emit(opFail, 0, 0)
		return
	}
	var jumps []int
	for _, sub := range subs[:len(subs)-1] {
		split := c.emit(opSplit, len(c.code)+1, 0)
		c.node(sub)
		jumps = append(jumps, c.emit(opJump, 0, 0))
		c.code[split].y = c.here()
	}
	c.node(subs[len(subs)-1])
	for _, jump := range jumps {
		c.code[jump].x = c.here()
	}
}

func (c *compiler) repeat(n *node) {
	sub := n.subs[0]
	if n.max == unbounded && (sub.kind != nodeChar || n.lazy) {
		c.loop(n)
		return
	}
	for range n.min {
		c.node(sub)
	}
	if n.max == unbounded {
		c.consume(opStar, sub.set)
		return
	}
	var splits []int
	for range n.max - n.min {
		splits = append(splits, c.emit(opSplit, 0, 0))
		c.node(sub)
	}
	for _, split := range splits {
		c.choose(split, int32(split+1), n.lazy)
	}
}

// choose completes a split between entering body and going on from here.
func (c *compiler) choose(split int, body int32, lazy bool) {
	in := &c.code[split]
	in.x, in.y = body, c.here()
	if lazy {
		in.x, in.y = in.y, in.x
	}
}

func (c *compiler) loop(n *node) {
	sub := n.subs[0]
	for range n.min - 1 {
		c.node(sub)
	}
	skip := -1
	if n.min == 0 {
		skip = c.emit(opSplit, 0, 0)
	}
	// A guarded loop has two slots: where this turn began, and where the first did.
	guarded := c.target == forBacktracker && sub.nullable()
	var turn, progress int
	if guarded {
		turn = c.newSlot()
		c.emit(opSave, c.newSlot(), 0)
	}
	body := c.here()
	if guarded {
		c.emit(opSave, turn, 0)
	}
	c.node(sub)
	if guarded {
		progress = c.emit(opProgress, turn, 0)
	}
	c.choose(c.emit(opSplit, 0, 0), body, n.lazy)
	if guarded {
		c.code[progress].y = c.here()
	}
	if skip >= 0 {
		c.choose(skip, int32(skip+1), n.lazy)
	}
}
