package reflow

import (
	"slices"

	"github.com/leash/leash/internal/wasm"
)

// localSet has a bit for each local. Go uses at most 50.
type localSet uint64

const maxLocals = 64

// liveAfter returns, for each instruction, the locals that may be read later without being set first.
func liveAfter(code []wasm.Instruction) []localSet {
	type block struct {
		start           int
		atEnd, withElse localSet
	}
	starts, after, atLoop := blockStarts(code), make([]localSet, len(code)), map[int]localSet{}
	for changed := true; changed; {
		changed = false
		var open []block
		var live localSet
		target := func(label int64) localSet {
			b := open[len(open)-1-int(label)]
			if b.start >= 0 && code[b.start].Op == wasm.Loop {
				return atLoop[b.start]
			}
			return b.atEnd
		}
		for i, in := range slices.Backward(code) {
			after[i] = live
			switch in.Op {
			case wasm.End:
				open = append(open, block{starts[i], live, live})
			case wasm.Else:
				b := &open[len(open)-1]
				b.withElse, live = live, b.atEnd
			case wasm.If:
				live |= open[len(open)-1].withElse
			case wasm.Loop:
				changed = changed || atLoop[i] != live
				atLoop[i] = live
			case wasm.Br:
				live = target(in.Arg)
			case wasm.BrIf:
				live |= target(in.Arg)
			case wasm.Return, wasm.Unreachable:
				live = 0
			case wasm.LocalGet:
				live |= 1 << in.Arg
			case wasm.LocalSet, wasm.LocalTee:
				live &^= 1 << in.Arg
			}
			if opens(in) {
				open = open[:len(open)-1]
			}
		}
	}
	return after
}

// blockStarts gives each end and else the place of the instruction that opened its block, or -1 for the function's end.
func blockStarts(code []wasm.Instruction) []int {
	starts, open := make([]int, len(code)), []int{-1}
	for i, in := range code {
		starts[i] = open[len(open)-1]
		if opens(in) {
			open = append(open, i)
		} else if in.Op == wasm.End {
			open = open[:len(open)-1]
		}
	}
	return starts
}

// dropLocals keeps values out of locals where nothing needs them there, so that a comparison meets its branch.
func dropLocals(code []wasm.Instruction) []wasm.Instruction {
	after := liveAfter(code)
	var out []wasm.Instruction
	for i := 0; i < len(code); i++ {
		in := code[i]
		if in.Op == wasm.LocalTee && after[i]&(1<<in.Arg) == 0 {
			continue
		}
		if reader := onlyReaderOfTruth(code, after, i); reader >= 0 {
			// The comparison's operands wait on the operand stack.
			out = append(append(out, code[i+len(keepTruth)+1:reader]...), in, code[i+1])
			i = reader
			continue
		}
		out = append(out, in)
	}
	return out
}

var keepTruth = pattern{op(wasm.I64ExtendI32U, 0), op(wasm.LocalSet, anyArg)}

// onlyReaderOfTruth finds the one instruction that reads the result of a comparison at code[at], if that is
// kept in a local and only whole statements lie between. Otherwise it returns -1.
func onlyReaderOfTruth(code []wasm.Instruction, after []localSet, at int) int {
	if !comparesIntegers(code[at]) || !keepTruth.starts(code[at+1:]) {
		return -1
	}
	local, depth := code[at+len(keepTruth)].Arg, 0
	for i := at + len(keepTruth) + 1; i < len(code); i++ {
		in := code[i]
		if in.Op >= wasm.LocalGet && in.Op <= wasm.LocalTee && in.Arg == local {
			if in.Op == wasm.LocalGet && depth == 0 && after[i]&(1<<local) == 0 {
				return i
			}
			break
		}
		pops, pushes, ok := effect(in)
		if !ok || pops > depth {
			break
		}
		depth += pushes - pops
	}
	return -1
}
