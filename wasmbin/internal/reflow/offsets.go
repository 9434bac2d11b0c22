package reflow

import "github.com/leash/leash/internal/wasm"

// nilPage is where no Go value lies, so a pointer less an offset below it is not negative.
const nilPage = 4096

var (
	addOffset = pattern{op(wasm.I64Const, anyArg), op(wasm.I64Add, 0), op(wasm.I32WrapI64, 0)}
	wideStack = pattern{op(wasm.LocalGet, stackLocal), op(wasm.I64ExtendI32U, 0)}
)

// foldOffsets moves a constant that is added to an address into the load or
// store that uses it. wazero then checks the bounds once for each base.
func foldOffsets(code []wasm.Instruction) []wasm.Instruction {
	var out []wasm.Instruction
	for i := 0; i < len(code); i++ {
		offset, onStack := code[i].Arg, i >= len(wideStack) && wideStack.starts(code[i-len(wideStack):])
		if addOffset.starts(code[i:]) && offset >= 0 && (offset < nilPage || onStack) {
			if access := userOfAddress(code[i+len(addOffset):]); access != nil {
				r := wasm.Reader{Rest: access.Raw[1:]}
				alignment, own := r.Uint(), r.Uint()
				access.Raw = wasm.AppendUint(wasm.Indexed(nil, access.Op, alignment), own+uint32(offset))
				i += len(addOffset) - 1
			}
		}
		out = append(out, code[i])
	}
	return out
}

// userOfAddress finds the load or store whose address is on top of the operand stack, if only plain computing lies between.
func userOfAddress(code []wasm.Instruction) *wasm.Instruction {
	above := 0
	for i := range code {
		var pops, pushes int
		switch o := code[i].Op; {
		case o >= 0x28 && o <= 0x35 && above == 0, o >= 0x36 && o <= 0x3e && above == 1:
			return &code[i]
		case o == wasm.LocalGet, o == wasm.GlobalGet, o >= wasm.I32Const && o <= 0x44:
			pushes = 1
		case o >= 0x28 && o <= 0x35, o == wasm.I32Eqz, o == wasm.I64Eqz, o >= wasm.I32WrapI64 && o <= 0xc4:
			pops, pushes = 1, 1
		case o >= 0x46 && o <= 0x66, o >= wasm.I32Add && o <= 0x78, o >= wasm.I64Add && o <= 0x8a:
			pops, pushes = 2, 1
		default:
			return nil
		}
		if pops > above {
			return nil
		}
		above += pushes - pops
	}
	return nil
}
