package kernel

import (
	"slices"

	"github.com/leash/leash/internal/wasm"
)

// A value is the code that computes it. Using one twice computes it twice, so keep it in a variable.
type (
	// integer is an i32: an address, a length or a truth value.
	integer []byte
	// word is an i64. Most have a bit for each of 64 bytes.
	word []byte
	// vector is 16 bytes. A comparison makes each 0xff or 0.
	vector []byte
)

type value interface {
	integer | word | vector
}

const vectorSize = 16

// apply returns the code of two operands and an instruction.
func apply[T value](a, b T, instruction ...byte) []byte {
	return slices.Concat([]byte(a), []byte(b), instruction)
}

func then[T value](a T, instruction ...byte) []byte { return apply(a, nil, instruction...) }

func vectorOp(code uint32) []byte { return wasm.Indexed(nil, wasm.Vector, code) }

// access encodes a load or store, with no promise of alignment.
func access(offset int, opcode ...byte) []byte {
	return wasm.AppendUint(append(opcode, 0), uint32(offset))
}

func number(n int) integer { return wasm.Const(nil, int32(n)) }
func memoryPages() integer { return integer{0x3f, 0} }

func (a integer) plus(b integer) integer    { return apply(a, b, wasm.I32Add) }
func (a integer) minus(b integer) integer   { return apply(a, b, wasm.I32Sub) }
func (a integer) times(n int) integer       { return apply(a, number(n), 0x6c) }
func (a integer) half() integer             { return apply(a, number(1), wasm.I32ShrU) }
func (a integer) or(b integer) integer      { return apply(a, b, 0x72) }
func (a integer) shifted(n int) integer     { return apply(a, number(n), 0x74) }
func (a integer) equals(b integer) integer  { return apply(a, b, 0x46) }
func (a integer) below(b integer) integer   { return apply(a, b, wasm.I32LtS) }
func (a integer) above(b integer) integer   { return apply(a, b, 0x4a) }
func (a integer) atMost(b integer) integer  { return apply(a, b, 0x4c) }
func (a integer) atLeast(b integer) integer { return apply(a, b, 0x4e) }
func (a integer) leadingZeros() integer     { return then(a, 0x67) }
func (a integer) trailingZeros() integer    { return then(a, 0x68) }
func (a integer) widened() word             { return then(a, wasm.I64ExtendI32U) }
func (a integer) inEveryByte() vector       { return then(a, vectorOp(0x0f)...) }

// choose is yes if the condition holds, or else no. It computes both.
func (a integer) choose(yes, no integer) integer {
	return slices.Concat(yes, no, a, integer{wasm.Select})
}

func smaller(a, b integer) integer { return a.below(b).choose(a, b) }

// These load from an address plus an offset. wazero checks the bounds only for the highest offset so far
// from an address in a variable, so kernels load the highest first.

func (a integer) byteAt(offset int) integer    { return then(a, access(offset, 0x2d)...) }
func (a integer) integerAt(offset int) integer { return then(a, access(offset, 0x28)...) }
func (a integer) wordAt(offset int) word       { return then(a, access(offset, wasm.I64Load)...) }
func (a integer) vectorAt(offset int) vector   { return then(a, access(offset, vectorOp(0x00)...)...) }

func wordOf(n int64) word { return wasm.AppendInt([]byte{wasm.I64Const}, n) }

func (a word) or(b word) word         { return apply(a, b, 0x84) }
func (a word) and(b word) word        { return apply(a, b, 0x83) }
func (a word) minus(b word) word      { return apply(a, b, 0x7d) }
func (a word) shifted(by word) word   { return apply(a, by, 0x86) }
func (a word) hasBits() integer       { return apply(a, wordOf(0), wasm.I64Ne) }
func (a word) trailingZeros() integer { return then(a, 0x7a, wasm.I32WrapI64) }
func (a word) onesCount() integer     { return then(a, 0x7b, wasm.I32WrapI64) }
func (a word) withoutLowest() word    { return a.and(a.minus(wordOf(1))) }

// lowBits has n bits set, for n below 64.
func lowBits(n integer) word { return wordOf(1).shifted(n.widened()).minus(wordOf(1)) }

func vectorOf(bytes [vectorSize]byte) vector { return append(vectorOp(0x0c), bytes[:]...) }

func (a vector) equals(b vector) vector  { return apply(a, b, vectorOp(0x23)...) }
func (a vector) differs(b vector) vector { return apply(a, b, vectorOp(0x24)...) }
func (a vector) and(b vector) vector     { return apply(a, b, vectorOp(0x4e)...) }
func (a vector) or(b vector) vector      { return apply(a, b, vectorOp(0x50)...) }
func (a vector) any() integer            { return then(a, vectorOp(0x53)...) }

// below compares bytes as signed numbers.
func (a vector) below(b vector) vector { return apply(a, b, vectorOp(0x25)...) }

// bits has the top bit of each byte.
func (a vector) bits() integer { return then(a, vectorOp(0x64)...) }

// lookUp replaces each index by that byte of the table.
func (a vector) lookUp(indexes vector) vector { return apply(a, indexes, vectorOp(0x0e)...) }

// shiftedDown shifts pairs of bytes, so each even byte gets bits of its neighbour.
func (a vector) shiftedDown(n int) vector { return apply(a, vector(number(n)), vectorOp(0x8d)...) }
