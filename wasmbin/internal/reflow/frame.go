package reflow

import (
	"slices"

	"github.com/leash/leash/internal/wasm"
)

// Go moves its stack pointer for each call, and reads it back from a global afterwards, so wazero checks
// the bounds of every slot again. But a goroutine's stack moves only while its functions are unwound. So
// the local can stay at the frame's base, where a call's return address goes, and the global is set only
// for a callee or the caller.

const (
	returnAddressSize = 8
	// maxFrame is less than the address of any stack, so a frame's base is not negative before the stack has grown.
	maxFrame = 1 << 16
)

var (
	storeStack = pattern{op(wasm.LocalTee, stackLocal), op(wasm.GlobalSet, stackGlobal)}
	belowStack = pattern{op(wasm.LocalGet, stackLocal), op(wasm.I32Const, anyArg), op(wasm.I32Sub, 0)}
	lowerStack = slices.Concat(belowStack, storeStack)
	raiseStack = slices.Concat(inFrame, storeStack)
	// A Go function's result is tested. The runtime's helpers have another convention, and leave the stack as it is.
	mustNotUnwind = pattern{op(wasm.If, wasm.VoidArg), op(wasm.Unreachable, 0), op(wasm.End, 0)}
)

// frameSize is how far the first segment lowers the stack pointer for good. fixFrame checks it.
func (f *function) frameSize() int64 {
	code, size := f.segments[0].code, int64(0)
	for i, in := range code {
		switch {
		case lowerStack.starts(code[i:]):
			size += code[i+1].Arg
		case isCall(in) && popsReturnAddress(code[i+1:]):
			size -= returnAddressSize
		case in.Op == opJump, raiseStack.starts(code[i:]):
			return size
		}
	}
	return size
}

func popsReturnAddress(afterCall []wasm.Instruction) bool {
	if !loadStack.starts(afterCall) {
		return false
	}
	rest := afterCall[len(loadStack):]
	return mustNotUnwind.starts(rest) || rest[0].Op == opUnwindIf
}

// fixFrame makes the stack's local constant, unless the function switches stacks or is of some other shape.
func (f *function) fixFrame(firstStub uint32) bool {
	size := f.frameSize()
	if size < 0 || size >= maxFrame {
		return false
	}
	fixed := make([][]wasm.Instruction, len(f.segments))
	for i, s := range f.segments {
		if s.region == nil {
			continue
		}
		t := tracker{entry: size + returnAddressSize, above: returnAddressSize, firstStub: int64(firstStub)}
		if i == 0 {
			t.above = t.entry
		}
		if !t.follow(s.code) {
			return false
		}
		fixed[i] = t.out
	}
	for i, s := range f.segments {
		s.code = fixed[i]
	}
	f.entryOffset = size + returnAddressSize
	f.prologue = []wasm.Instruction{op(wasm.GlobalGet, stackGlobal), op(wasm.I32Const, f.entryOffset)}
	if size > 0 && slices.ContainsFunc(f.segments[1:], func(s *segment) bool { return s.resumable }) {
		// A goroutine resumes with its frame in place.
		f.prologue = slices.Insert(f.prologue, 1, op(wasm.I32Const, returnAddressSize))
		f.prologue = append(f.prologue, op(wasm.LocalGet, resumeLocal), op(wasm.Select, 0))
	}
	f.prologue = append(f.prologue, op(wasm.I32Sub, 0), op(wasm.LocalSet, stackLocal))
	return true
}

// tracker follows Go's stack pointer through a segment, as a distance above the frame's base.
type tracker struct {
	above, entry int64
	firstStub    int64
	blocks       []int64 // the distance as each open block began
	out          []wasm.Instruction
}

func (t *tracker) pointer(offset int64) {
	t.out = append(t.out, op(wasm.LocalGet, stackLocal), op(wasm.I32Const, offset), op(wasm.I32Add, 0))
}

func (t *tracker) publish() {
	t.pointer(t.above)
	t.out = append(t.out, op(wasm.GlobalSet, stackGlobal))
}

func (t *tracker) follow(code []wasm.Instruction) bool {
	for i := 0; i < len(code); i++ {
		switch in, rest := code[i], code[i:]; {
		case lowerStack.starts(rest):
			t.above -= rest[1].Arg
			i += len(lowerStack) - 1
		case raiseStack.starts(rest):
			t.above += rest[1].Arg
			i += len(raiseStack) - 1
		case belowStack.starts(rest):
			t.pointer(t.above - rest[1].Arg)
			i += len(belowStack) - 1
		case in.Op == wasm.LocalGet && in.Arg == stackLocal:
			t.pointer(t.above)
		case isCall(in) && loadStack.starts(rest[1:]):
			t.publish()
			t.out = append(t.out, in)
			i += len(loadStack)
			if popsReturnAddress(rest[1:]) {
				t.above += returnAddressSize
			} else if code[i+1].Op == wasm.Return { // the callee returns in this function's place
				t.out = append(t.out, code[i+1])
				i++
			}
		case !t.passes(in, i > 0 && leaves(code[i-1])):
			return false
		}
	}
	return true
}

// passes copies an instruction, if the stack pointer is where it has to be for it.
func (t *tracker) passes(in wasm.Instruction, unreachable bool) (ok bool) {
	ok = true
	switch in.Op {
	case wasm.Block, wasm.If:
		t.blocks = append(t.blocks, t.above)
	case wasm.End:
		began := t.blocks[len(t.blocks)-1]
		ok = unreachable || t.above == began
		t.above, t.blocks = began, t.blocks[:len(t.blocks)-1]
	case opJump:
		ok = t.above == returnAddressSize && (in.Arg > 0 || t.entry == t.above)
	case wasm.Return:
		ok = t.above == t.entry+returnAddressSize
		t.publish()
	case wasm.Call:
		ok = in.Arg >= t.firstStub
	case wasm.LocalSet, wasm.LocalTee:
		ok = in.Arg != stackLocal
	case wasm.GlobalGet, wasm.GlobalSet:
		ok = in.Arg != stackGlobal
	case wasm.Loop, wasm.Else, wasm.Br, wasm.BrIf, wasm.CallIndirect:
		ok = false
	}
	t.out = append(t.out, in)
	return ok && t.above >= 0
}
