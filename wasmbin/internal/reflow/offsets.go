package reflow

import "github.com/leash/leash/internal/wasm"

// nilPage is where no Go value lies, so a pointer less an offset below it is not negative.
const nilPage = 4096

var (
	addOffset   = pattern{op(wasm.I64Const, anyArg), op(wasm.I64Add, 0), op(wasm.I32WrapI64, 0)}
	inFrame     = pattern{op(wasm.LocalGet, stackLocal), op(wasm.I32Const, anyArg), op(wasm.I32Add, 0)}
	wideInFrame = append(inFrame[:len(inFrame):len(inFrame)], op(wasm.I64ExtendI32U, 0), op(wasm.I64Const, anyArg), op(wasm.I64Add, 0))
)

// foldOffsets moves a constant that is added to an address into the load or
// store that uses it. wazero then checks the bounds once for each base.
func foldOffsets(code []wasm.Instruction) []wasm.Instruction {
	fold := func(offset int64, next int) bool {
		user := userOfAddress(code, next)
		if user >= 0 {
			code[user] = access(offsetOf(code[user])+offset, code[user].Op)
		}
		return user >= 0
	}
	var out []wasm.Instruction
	for i := 0; i < len(code); i++ {
		in := code[i]
		switch {
		case addOffset.starts(code[i:]) && in.Arg >= 0 && in.Arg < nilPage && fold(in.Arg, i+len(addOffset)):
			i += len(addOffset) - 1
			in = code[i]
		case inFrame.starts(code[i:]) && code[i+1].Arg >= 0 && fold(code[i+1].Arg, i+len(inFrame)):
			i += len(inFrame) - 1
		}
		out = append(out, in)
	}
	return out
}

// joinFrameOffsets adds an offset in the frame as an i32, where Go widens the stack pointer first.
func joinFrameOffsets(code []wasm.Instruction) []wasm.Instruction {
	var out []wasm.Instruction
	for i := 0; i < len(code); i++ {
		if wideInFrame.starts(code[i:]) && code[i+4].Arg >= 0 && code[i+4].Arg < maxFrame {
			out = append(out, code[i], op(wasm.I32Const, code[i+1].Arg+code[i+4].Arg), code[i+2], code[i+3])
			i += len(wideInFrame) - 1
		} else {
			out = append(out, code[i])
		}
	}
	return out
}
