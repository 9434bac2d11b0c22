package reflow

import (
	"maps"
	"slices"

	"github.com/leash/leash/internal/wasm"
)

// label is what a branch to an open block leads to.
type label struct {
	segment int
	isLoop  bool
}

// Labels that lead to no segment.
var (
	unwinding = label{segment: -1}
	unnamed   = label{segment: -2}
)

type emitter struct {
	*function
	code []wasm.Instruction
	open []label
}

func (f *function) emit(top *region) []wasm.Instruction {
	e := &emitter{function: f, code: slices.Clone(f.prologue)}
	e.begin(wasm.Block, unwinding)
	e.region(top)
	e.end()
	return append(e.code, op(wasm.I32Const, 1), op(wasm.End, 0))
}

func (e *emitter) add(code ...wasm.Instruction) { e.code = append(e.code, code...) }

func (e *emitter) begin(opcode byte, l label) {
	e.add(op(opcode, wasm.VoidArg))
	e.open = append(e.open, l)
}

func (e *emitter) end() {
	e.add(op(wasm.End, 0))
	e.open = e.open[:len(e.open)-1]
}

func (e *emitter) branch(opcode byte, to label) {
	for i, l := range slices.Backward(e.open) {
		if l == to {
			e.add(op(opcode, int64(len(e.open)-1-i)))
			return
		}
	}
	panic("reflow: a branch has no open label")
}

// region opens a block for each child that is jumped to, and closes each just before its child.
func (e *emitter) region(r *region) {
	children := e.order(r)
	targets := e.targets(r, children)
	for _, child := range slices.Backward(children[1:]) {
		if targets[child] {
			e.begin(wasm.Block, label{segment: child})
		}
	}
	e.resume(r, children[0])
	for i, child := range children {
		if i > 0 && targets[child] {
			e.end()
		}
		if inner := e.segments[child].region; inner != r {
			e.begin(wasm.Loop, label{child, true})
			e.region(inner)
			e.end()
			e.add(op(wasm.Unreachable, 0))
		} else {
			e.segment(child, append(children[i+1:len(children):len(children)], -1)[0])
		}
	}
}

// targets returns the children that are reached other than by falling into them.
func (e *emitter) targets(r *region, children []int) map[int]bool {
	targets := map[int]bool{}
	following := map[int]int{}
	for i, child := range children[1:] {
		following[children[i]] = child
	}
	for i := range r.members {
		s := e.segments[i]
		targets[e.childOf(r, i)] = targets[e.childOf(r, i)] || s.resumable
		for at, in := range s.code {
			next, hasNext := following[i]
			fallsThrough := at == len(s.code)-1 && s.region == r && hasNext && next == int(in.Arg)
			if in.Op == opJump && !fallsThrough {
				targets[int(in.Arg)] = true
			}
		}
	}
	return targets
}

// resume sends a goroutine that comes back into a region to the child that holds its block.
// Comparisons are slower than a table, but this is rare, and they compile to far less.
func (e *emitter) resume(r *region, first int) {
	type way struct {
		lastPC int64
		child  int
	}
	var ways []way
	for _, i := range slices.Sorted(maps.Keys(r.members)) {
		if s := e.segments[i]; s.resumable {
			child := e.childOf(r, i)
			if len(ways) > 0 && ways[len(ways)-1].child == child {
				ways = ways[:len(ways)-1]
			}
			ways = append(ways, way{s.lastPC, child})
		}
	}
	if len(ways) == 0 || (len(ways) == 1 && ways[0].child == first) {
		return
	}
	e.add(op(wasm.LocalGet, resumeLocal))
	if r.parent == nil { // a goroutine ends by returning to the second block of runtime.goexit
		e.add(op(wasm.I32Const, e.segments[0].lastPC), op(wasm.I32GtU, 0))
	}
	e.begin(wasm.If, label{segment: first})
	for i, w := range ways {
		if i == len(ways)-1 {
			e.branch(wasm.Br, label{segment: w.child})
		} else {
			e.add(op(wasm.LocalGet, resumeLocal), op(wasm.I32Const, w.lastPC), op(wasm.I32LeU, 0))
			e.branch(wasm.BrIf, label{segment: w.child})
		}
	}
	e.end()
}

func (e *emitter) segment(index, next int) {
	code := e.segments[index].code
	for i := 0; i < len(code); i++ {
		switch in := code[i]; in.Op {
		case opUnwind:
			e.branch(wasm.Br, unwinding)
		case opUnwindIf:
			e.branch(wasm.BrIf, unwinding)
		case opJump:
			e.jump(wasm.Br, index, int(in.Arg), i == len(code)-1 && int(in.Arg) == next)
		case wasm.If, wasm.Block, wasm.Loop:
			if (pattern{op(wasm.If, wasm.VoidArg), op(opJump, anyArg), op(wasm.End, 0)}).starts(code[i:]) {
				e.jump(wasm.BrIf, index, int(code[i+1].Arg), false)
				i += 2
			} else {
				e.add(in)
				e.open = append(e.open, unnamed)
			}
		case wasm.End:
			e.end()
		default:
			e.add(in)
		}
	}
}

func (e *emitter) jump(opcode byte, from, to int, fallsThrough bool) {
	loop := e.segments[to].region
	isHeader := loop.parent != nil && loop.header == to
	if isHeader && loop.switches {
		e.add(op(wasm.I32Const, 0), op(wasm.LocalSet, resumeLocal))
	}
	if !fallsThrough {
		e.branch(opcode, label{to, isHeader && loop.members[from]})
	}
}
