package reflow

import "github.com/leash/leash/internal/wasm"

// opposite pairs each comparison of integers with its negation.
var opposite = func() map[byte]byte {
	pairs := map[byte]byte{}
	for _, eq := range [...]byte{0x46, 0x51} { // i32.eq and i64.eq, each followed by ne, lt, gt, le and ge
		for _, pair := range [...][2]byte{{0, 1}, {2, 8}, {3, 9}, {4, 6}, {5, 7}} {
			pairs[eq+pair[0]], pairs[eq+pair[1]] = eq+pair[1], eq+pair[0]
		}
	}
	return pairs
}()

var (
	widenedIsNotZero = pattern{op(wasm.I64ExtendI32U, 0), op(wasm.I64Const, 0)}
	isTrue           = pattern{op(wasm.I32Eqz, 0), op(wasm.I32Eqz, 0)}
)

// simplify merges neighbouring instructions, mostly so that wazero can fuse a comparison with its branch.
func simplify(code []wasm.Instruction) []wasm.Instruction {
	out := code[:1:1]
	for _, in := range code[1:] {
		out = merge(out, in)
	}
	return out
}

// merge appends an instruction, or joins it to those before it.
func merge(out []wasm.Instruction, in wasm.Instruction) []wasm.Instruction {
	last := &out[len(out)-1]
	switch {
	case last.Op == wasm.LocalSet && in.Op == wasm.LocalGet && last.Arg == in.Arg:
		last.Op = wasm.LocalTee
	case last.Op == wasm.I64ExtendI32U && in.Op == wasm.I32WrapI64:
		out = out[:len(out)-1]
	case last.Op == wasm.I64ExtendI32U && in.Op == wasm.I64Eqz:
		out = merge(out[:len(out)-1], op(wasm.I32Eqz, 0))
	case last.Op == wasm.I32Const && last.Arg == 0 && in.Op == wasm.I32Add:
		out = out[:len(out)-1]
	case widenedIsNotZero.ends(out) && in.Op == wasm.I64Ne:
		out = append(out[:len(out)-len(widenedIsNotZero)], op(wasm.I32Eqz, 0), op(wasm.I32Eqz, 0))
	case isTrue.ends(out) && (in.Op == wasm.BrIf || in.Op == wasm.If || in.Op == wasm.Select):
		out = append(out[:len(out)-len(isTrue)], in)
	case last.Op == wasm.I64Const && in.Op == wasm.I32WrapI64:
		*last = op(wasm.I32Const, int64(int32(last.Arg)))
	case opposite[last.Op] != 0 && in.Op == wasm.I32Eqz:
		*last = op(opposite[last.Op], 0)
	case last.Op == wasm.I64Eqz && in.Op == wasm.I32Eqz:
		*last = op(wasm.I64Const, 0)
		out = append(out, op(wasm.I64Ne, 0))
	default:
		out = append(out, in)
	}
	return out
}
