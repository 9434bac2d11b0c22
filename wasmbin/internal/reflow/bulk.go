package reflow

import (
	"slices"

	"github.com/leash/leash/internal/wasm"
)

const (
	vectorSize              = 16
	vectorLoad, vectorStore = 0x00, 0x0b
	// The longest copy fills the vector registers that need no saving.
	longestCopy, longestClear = 8 * vectorSize, 32 * widestAccess
)

var (
	copyConstant  = pattern{op(wasm.I32Const, anyArg), op(wasm.Prefixed, 10)}
	clearConstant = pattern{op(wasm.I32Const, 0), op(wasm.I32Const, anyArg), op(wasm.Prefixed, 11)}
)

// unrollBulk copies and clears small structures with plain stores. wazero makes a call for a copy,
// and one for each doubling of the length of a fill. to and from are spare locals.
func unrollBulk(code []wasm.Instruction, to, from int64) []wasm.Instruction {
	var out []wasm.Instruction
	for i := 0; i < len(code); i++ {
		switch rest := code[i:]; {
		case copyConstant.starts(rest) && rest[0].Arg >= vectorSize && rest[0].Arg <= longestCopy:
			offsets := pieces(rest[0].Arg, vectorSize)
			out = append(out, op(wasm.LocalSet, from), op(wasm.LocalSet, to))
			// The ranges may overlap, so all is loaded first.
			for _, offset := range offsets {
				out = append(out, op(wasm.LocalGet, to), op(wasm.LocalGet, from), access(offset, wasm.Vector, vectorLoad))
			}
			out = append(out, check(to, rest[0].Arg)...)
			for _, offset := range slices.Backward(offsets) {
				out = append(out, access(offset, wasm.Vector, vectorStore))
			}
			i += len(copyConstant) - 1
		case clearConstant.starts(rest) && rest[1].Arg >= widestAccess && rest[1].Arg <= longestClear:
			out = append(out, op(wasm.LocalSet, to))
			for _, offset := range pieces(rest[1].Arg, widestAccess) {
				out = append(out, op(wasm.LocalGet, to), op(wasm.I64Const, 0), access(offset, wasm.I64Store))
			}
			i += len(clearConstant) - 1
		default:
			out = append(out, rest[0])
		}
	}
	return out
}

// pieces returns offsets that cover a length. The highest is first, so that its check of bounds serves for all.
func pieces(length, size int64) []int64 {
	offsets := []int64{length - size}
	for offset := int64(0); offset < length-size; offset += size {
		offsets = append(offsets, offset)
	}
	return offsets
}
