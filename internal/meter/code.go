package meter

import (
	"errors"
	"fmt"
	"slices"

	"github.com/leash/leash/internal/wasm"
)

const (
	// bytesPerTickShift prices copying against a turn of a loop.
	bytesPerTickShift = 5
	// cheapCopy is the largest constant length that is not charged.
	cheapCopy = 1024
	// bodyBytesPerTick makes a tick in a large function cost more, since more code may run until the next.
	bodyBytesPerTick = 1024
	// maxCost stays well below what one refuelling gives.
	maxCost = 1000
)

func (w *rewriter) code() error {
	var recursive []bool
	if w.trusted {
		recursive = w.findRecursion()
	}
	next := 0
	_, err := w.Rewrite(wasm.CodeSection, func(r *wasm.Reader, out []byte) []byte {
		if next == len(w.functionTypes) {
			r.Fail(errors.New("it has more bodies than functions"))
			return out
		}
		body := &wasm.Reader{Rest: r.Sized()}
		out = wasm.AppendSized(out, w.body(body, w.parameters[w.functionTypes[next]], !w.trusted || recursive[next]))
		next++
		if body.Err != nil {
			r.Fail(body.Err)
		}
		return out
	})
	return err
}

func isCall(in wasm.Instruction) bool { return in.Op == wasm.Call || in.Op == wasm.CallIndirect }

func (w *rewriter) body(r *wasm.Reader, parameters uint32, ticks bool) []byte {
	start := r.Rest
	locals := r.Locals() + uint64(parameters)
	if locals > maxLocals {
		r.Fail(fmt.Errorf("a function has more than %d locals", maxLocals))
	}
	declarations := &wasm.Reader{Rest: r.Since(start)}
	var code []wasm.Instruction
	for r.More() {
		code = append(code, r.Instruction())
	}
	if r.Err != nil {
		return nil
	}
	cost := int32(1)
	var out []byte
	depthLocal := uint32(locals)
	if w.trusted {
		out = slices.Clone(declarations.Rest)
	} else {
		cost += int32(min(len(start)/bodyBytesPerTick, maxCost))
		out = wasm.AppendUint(nil, declarations.Count()+1)
		out = append(append(out, declarations.Rest...), 1, wasm.I32)
		// The compiler may give every value in a function its own slot on the stack.
		out = w.enterFrame(out, depthLocal, int32(64+16*locals+uint64(len(code))))
	}
	if ticks {
		out = append(w.spend(w.price(out, cost)), wasm.End)
	}
	for i, in := range code {
		w.forbidOwnState(r, in, depthLocal)
		switch {
		case isCall(in) && !w.trusted:
			out = wasm.Indexed(wasm.Indexed(out, wasm.LocalGet, depthLocal), wasm.GlobalSet, w.stackUsed)
		case in.IsBulk() && (i == 0 || code[i-1].Op != wasm.I32Const || uint64(code[i-1].Arg) > cheapCopy):
			out = w.chargeLength(out)
		}
		switch in.Op {
		case wasm.Call, wasm.RefFunc:
			out = wasm.Indexed(out, in.Op, w.function(r, uint32(in.Arg)))
		case wasm.Loop:
			out = w.enterLoop(out, in, cost)
		default:
			out = append(out, in.Raw...)
		}
	}
	return out
}

// forbidOwnState fails code that names a global or a local that only the rewritten module has.
// Such a module is invalid as given, but would be valid afterwards and could refuel itself.
func (w *rewriter) forbidOwnState(r *wasm.Reader, in wasm.Instruction, depthLocal uint32) {
	switch in.Op {
	case wasm.GlobalGet, wasm.GlobalSet:
		if in.Arg >= int64(w.fuel) {
			r.Fail(fmt.Errorf("global %d does not exist", in.Arg))
		}
	case wasm.LocalGet, wasm.LocalSet, wasm.LocalTee:
		if in.Arg >= int64(depthLocal) {
			r.Fail(fmt.Errorf("local %d does not exist", in.Arg))
		}
	}
}

// price puts the fuel and a cost on the operand stack.
func (w *rewriter) price(out []byte, cost int32) []byte {
	return wasm.Const(wasm.Indexed(out, wasm.GlobalGet, w.fuel), cost)
}

// spend takes the fuel and a cost from the operand stack. It leaves open the block that refuels if too
// little is left. That is an else, which wazero puts out of the way.
func (w *rewriter) spend(out []byte) []byte {
	out = wasm.Indexed(append(out, wasm.I32Sub), wasm.GlobalSet, w.fuel)
	out = append(wasm.Const(wasm.Indexed(out, wasm.GlobalGet, w.fuel), 0), wasm.I32GeS, wasm.If, wasm.Void, wasm.Else)
	return wasm.Indexed(wasm.Indexed(out, wasm.Call, w.imported), wasm.GlobalSet, w.fuel)
}

// enterLoop starts the turn again after refuelling, because a call on the way to the body would keep
// its variables out of registers. A loop with a type may have operands, which that branch could not carry.
func (w *rewriter) enterLoop(out []byte, loop wasm.Instruction, cost int32) []byte {
	out = w.spend(w.price(append(out, loop.Raw...), cost))
	if loop.Arg < 0 {
		out = append(out, wasm.Br, 1)
	}
	return append(out, wasm.End)
}

// chargeLength spends fuel for the length on top of the operand stack, and leaves it there.
func (w *rewriter) chargeLength(out []byte) []byte {
	out = wasm.Indexed(wasm.Indexed(out, wasm.GlobalSet, w.scratch), wasm.GlobalGet, w.fuel)
	out = append(wasm.Const(wasm.Indexed(out, wasm.GlobalGet, w.scratch), bytesPerTickShift), wasm.I32ShrU)
	return wasm.Indexed(append(w.spend(out), wasm.End), wasm.GlobalGet, w.scratch)
}

// enterFrame keeps the stack's depth in a local. Storing that before each call leaves nothing to undo on return.
func (w *rewriter) enterFrame(out []byte, depthLocal uint32, size int32) []byte {
	out = append(wasm.Const(wasm.Indexed(out, wasm.GlobalGet, w.stackUsed), size), wasm.I32Add)
	out = wasm.Indexed(wasm.Indexed(out, wasm.LocalTee, depthLocal), wasm.GlobalGet, w.stackAllowed)
	out = wasm.Indexed(append(out, wasm.I32GtU, wasm.If, wasm.Void), wasm.LocalGet, depthLocal)
	out = wasm.Indexed(wasm.Indexed(out, wasm.Call, w.imported+1), wasm.GlobalSet, w.stackAllowed)
	return append(out, wasm.End)
}
