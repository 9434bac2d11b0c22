package reflow

import "github.com/leash/leash/internal/wasm"

func isLoad(in wasm.Instruction) bool  { return in.Op >= 0x28 && in.Op <= 0x35 }
func isStore(in wasm.Instruction) bool { return in.Op >= 0x36 && in.Op <= 0x3e }
func isCall(in wasm.Instruction) bool  { return in.Op == wasm.Call || in.Op == wasm.CallIndirect }
func opens(in wasm.Instruction) bool   { return in.Op >= wasm.Block && in.Op <= wasm.If }

// leaves reports whether the next instruction cannot be reached from this one.
func leaves(in wasm.Instruction) bool {
	return in.Op == wasm.Br || in.Op == wasm.Return || in.Op == wasm.Unreachable || in.Op == opJump || in.Op == opUnwind
}

// widestAccess is the most that a load or store of Go's takes.
const widestAccess = 8

// access is a load or store. One of a vector has its second opcode too.
func access(offset int64, opcode ...byte) wasm.Instruction {
	const anyAlignment = 0
	return wasm.Instruction{Op: opcode[0], Raw: wasm.AppendUint(append(opcode, anyAlignment), uint32(offset))}
}

func offsetOf(access wasm.Instruction) int64 {
	r := wasm.Reader{Rest: access.Raw[1:]}
	r.Uint() // the alignment
	return int64(r.Uint())
}

// effect says how many operands an instruction takes and gives, if it neither branches nor calls.
func effect(in wasm.Instruction) (pops, pushes int, ok bool) {
	switch o := in.Op; {
	case o == wasm.LocalGet, o == wasm.GlobalGet, o >= wasm.I32Const && o <= 0x44:
		return 0, 1, true
	case o == wasm.LocalSet, o == wasm.GlobalSet, o == wasm.Drop:
		return 1, 0, true
	case isStore(in):
		return 2, 0, true
	case o == wasm.Select:
		return 3, 1, true
	case isLoad(in), o == wasm.LocalTee, o == wasm.I32Eqz, o == wasm.I64Eqz, o >= 0x79 && o <= 0x7b, o >= wasm.I32WrapI64 && o <= 0xc4:
		return 1, 1, true
	case o >= 0x46 && o <= 0x66, o >= wasm.I32Add && o <= 0x78, o >= wasm.I64Add && o <= 0x8a, o >= 0xa0 && o <= 0xa6:
		return 2, 1, true
	}
	return 0, 0, false
}

// userOfAddress finds the load or store whose address is on top of the operand stack
// before code[from], if only plain computing lies between. Otherwise it returns -1.
func userOfAddress(code []wasm.Instruction, from int) int {
	above := 0
	for i := from; i < len(code); i++ {
		if (isLoad(code[i]) && above == 0) || (isStore(code[i]) && above == 1) {
			return i
		}
		pops, pushes, ok := effect(code[i])
		if !ok || pops > above {
			break
		}
		above += pushes - pops
	}
	return -1
}
