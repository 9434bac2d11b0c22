package reflow

import "github.com/leash/leash/internal/wasm"

// frameUse is how a function with a fixed frame uses it.
type frameUse struct {
	// accesses has the places of the loads and stores of slots, and bases those of their addresses.
	accesses, bases map[int]bool
	reach           int64
	entryOffset     int64 // the arguments are above it
	// Whether the function takes the address of a variable, and of an argument or result.
	pointsAtAny, pointsAtArgument bool
}

func surveyFrame(code []wasm.Instruction, entryOffset int64) frameUse {
	u := frameUse{accesses: map[int]bool{}, bases: map[int]bool{}, entryOffset: entryOffset}
	for i, in := range code {
		if in.Op != wasm.LocalGet || in.Arg != stackLocal {
			continue
		}
		if user := userOfAddress(code, i+1); user >= 0 {
			u.accesses[user], u.bases[i] = true, true
			u.reach = max(u.reach, offsetOf(code[user])+widestAccess)
			continue
		}
		offset, next := int64(0), code[i+1:]
		if inFrame.starts(code[i:]) {
			offset, next = code[i+1].Arg, code[i+len(inFrame):]
		}
		isPassedOn := next[0].Op == wasm.GlobalSet && next[0].Arg == stackGlobal
		if !isPassedOn && !checkStackLimit.starts(next) && !callStub.starts(next) {
			u.pointsAtAny = true
			u.pointsAtArgument = u.pointsAtArgument || offset > entryOffset
		}
	}
	return u
}

const goroutineGlobal = 2

var (
	checkStackLimit = pattern{op(wasm.GlobalGet, goroutineGlobal), op(wasm.I32WrapI64, 0), op(wasm.I32Load, anyArg), op(wasm.I32LeU, 0)}
	callStub        = pattern{op(wasm.I64Const, anyArg), op(wasm.Call, anyArg), op(wasm.Br, anyArg)}
)

func (u *frameUse) mayBePointedAt(slot int64) bool {
	return u.pointsAtArgument || (u.pointsAtAny && slot < u.entryOffset)
}
