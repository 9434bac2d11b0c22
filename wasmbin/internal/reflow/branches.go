package reflow

import "github.com/leash/leash/internal/wasm"

func comparesIntegers(in wasm.Instruction) bool {
	return opposite[in.Op] != 0 || in.Op == wasm.I32Eqz || in.Op == wasm.I64Eqz
}

// negate turns round the condition that code ends with.
func negate(code []wasm.Instruction) []wasm.Instruction {
	last, before := code[len(code)-1], code[:len(code)-1]
	switch {
	case opposite[last.Op] != 0:
		return append(before, op(opposite[last.Op], 0))
	case last.Op == wasm.I32Eqz:
		return before
	case last.Op == wasm.I64Eqz:
		return append(before, op(wasm.I64Const, 0), op(wasm.I64Ne, 0))
	}
	return append(code, op(wasm.I32Eqz, 0))
}

// arrangeBranches writes branches in the form that wazero compiles best. It puts an else out of the way,
// and Go uses if only for what is rare. It fuses a comparison with a br_if only if nothing else leads to
// the target, but always with an if.
func arrangeBranches(code []wasm.Instruction) []wasm.Instruction {
	starts := blockStarts(code)
	targets, arrivals, hasElse := make([]int, len(code)), map[int]int{}, map[int]bool{}
	for i, in := range code {
		switch in.Op {
		case wasm.Br, wasm.BrIf:
			targets[i] = starts[i]
			for range in.Arg {
				targets[i] = starts[targets[i]]
			}
			arrivals[targets[i]]++
		case wasm.Else:
			hasElse[starts[i]] = true
		case wasm.Loop, wasm.If:
			arrivals[i]++
		case wasm.End:
			if !leaves(code[i-1]) {
				arrivals[starts[i]]++
			}
		}
	}
	unless := []wasm.Instruction{op(wasm.If, wasm.VoidArg), op(wasm.Else, 0)}
	var out []wasm.Instruction
	for i, in := range code {
		switch {
		case in.Op == wasm.If && in.Arg == wasm.VoidArg && !hasElse[i]:
			out = append(negate(out), unless...)
		case in.Op == wasm.BrIf && arrivals[targets[i]] > 1 && comparesIntegers(code[i-1]):
			out = append(append(negate(out), unless...), op(wasm.Br, in.Arg+1), op(wasm.End, 0))
		default:
			out = append(out, in)
		}
	}
	return out
}
