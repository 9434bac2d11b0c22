package kernel

import (
	"slices"

	"github.com/leash/leash/internal/wasm"
)

// In Go's convention a global points at the return address. The arguments follow, and then the result.
const (
	stackGlobal = 0
	wordSize    = 8
)

// function assembles the body of a Go function that calls no other, so it needs no frame and is never resumed.
type function struct {
	code          []byte
	locals        []byte // their types
	stack         integer
	resultOffset  int
	original      uint32 // the index that the replaced body gets, if it is called
	callsOriginal bool
}

func (f *function) add(code ...[]byte) { f.code = append(f.code, slices.Concat(code...)...) }

func (f *function) encode() []byte {
	out := wasm.AppendUint(nil, uint32(len(f.locals)))
	for _, kind := range f.locals {
		out = append(out, 1, kind)
	}
	return slices.Concat(out, f.code, []byte{wasm.Unreachable, wasm.End})
}

// let returns a new variable.
func let[T value](f *function, initial T) T {
	kind := byte(wasm.I32)
	switch any(initial).(type) {
	case word:
		kind = wasm.I64
	case vector:
		kind = wasm.V128
	}
	f.locals = append(f.locals, kind)
	variable := T(wasm.Indexed(nil, wasm.LocalGet, uint32(len(f.locals)))) // local 0 is the parameter
	set(f, variable, initial)
	return variable
}

// set changes what let returned.
func set[T value](f *function, variable, to T) {
	f.add(to, []byte{wasm.LocalSet}, []byte(variable)[1:])
}

// takes says how many words the arguments have.
func (f *function) takes(words int) {
	f.stack, f.resultOffset = let(f, integer{wasm.GlobalGet, stackGlobal}), wordSize*(1+words)
	f.add(f.stack.byteAt(f.resultOffset+wordSize-1), []byte{wasm.Drop}) // one check of bounds serves them all
}

func (f *function) argument(word int) integer     { return let(f, f.stack.integerAt(wordSize*(1+word))) }
func (f *function) byteArgument(word int) integer { return f.stack.byteAt(wordSize * (1 + word)) }

// returns ends the function with an int. A narrower result has a word to itself, so that serves too.
func (f *function) returns(result integer) {
	const signExtend = 0xac
	f.returnsWord(then(result, signExtend))
}

func (f *function) returnsWord(result word) {
	store(f, f.stack, f.resultOffset, result)
	f.leave()
}

// leave pops the return address, and tells the caller that the stack is not unwinding.
func (f *function) leave() {
	f.add(f.stack.plus(number(wordSize)), []byte{wasm.GlobalSet, stackGlobal}, number(0), []byte{wasm.Return})
}

// leaveToOriginal ends the function by running what it replaced.
func (f *function) leaveToOriginal() {
	f.callsOriginal = true
	f.add(number(0), wasm.Indexed(nil, wasm.Call, f.original), []byte{wasm.Return})
}

func (f *function) when(condition integer, body func()) {
	f.add(condition, []byte{wasm.If, wasm.Void})
	body()
	f.add([]byte{wasm.End})
}

func (f *function) while(condition integer, body func()) {
	f.add([]byte{wasm.Loop, wasm.Void})
	f.when(condition, func() {
		body()
		f.add([]byte{wasm.Br, 1})
	})
	f.add([]byte{wasm.End})
}

func store[T value](f *function, address integer, offset int, v T) {
	opcode := []byte{0x36}
	switch any(v).(type) {
	case word:
		opcode = []byte{wasm.I64Store}
	case vector:
		opcode = vectorOp(0x0b)
	}
	f.add(address, v, access(offset, opcode...))
}

func (f *function) storeByte(address, v integer) { f.add(address, v, access(0, 0x3a)) }
