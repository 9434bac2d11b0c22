package wasm

import "fmt"

// Opcodes that rewriting looks for or adds.
const (
	Unreachable   = 0x00
	Nop           = 0x01
	Block         = 0x02
	Loop          = 0x03
	If            = 0x04
	Else          = 0x05
	End           = 0x0b
	Br            = 0x0c
	BrIf          = 0x0d
	BrTable       = 0x0e
	Return        = 0x0f
	Call          = 0x10
	CallIndirect  = 0x11
	Drop          = 0x1a
	Select        = 0x1b
	LocalGet      = 0x20
	LocalSet      = 0x21
	LocalTee      = 0x22
	GlobalGet     = 0x23
	GlobalSet     = 0x24
	I32Load       = 0x28
	I64Load       = 0x29
	I64Store      = 0x37
	I32Const      = 0x41
	I64Const      = 0x42
	I32Eqz        = 0x45
	I32LtS        = 0x48
	I32GtU        = 0x4b
	I32GeS        = 0x4e
	I32LeU        = 0x4d
	I64Eqz        = 0x50
	I64Ne         = 0x52
	I32Add        = 0x6a
	I32Sub        = 0x6b
	I32ShrU       = 0x76
	I64Add        = 0x7c
	I32WrapI64    = 0xa7
	I64ExtendI32U = 0xad
	RefFunc       = 0xd2
	Prefixed      = 0xfc
	Vector        = 0xfd
)

// Types.
const (
	Void = 0x40
	I32  = 0x7f
	I64  = 0x7e
	V128 = 0x7b
	// VoidArg is Void as the Arg of a block.
	VoidArg = -0x40
)

// Instruction is one decoded instruction.
type Instruction struct {
	Op byte
	// Arg is the first index or constant, or the second opcode after a prefix.
	Arg int64
	Raw []byte
}

// Instruction reads an instruction. Any beyond WebAssembly 2.0 is an error.
func (r *Reader) Instruction() Instruction {
	mark := r.Rest
	in := Instruction{Op: r.Byte()}
	switch op := in.Op; {
	case op <= 0x01, op == Else, op == End, op == Return, op == Drop, op == Select, op >= 0x45 && op <= 0xc4, op == 0xd1:
	case op >= Block && op <= If, op == I32Const, op == I64Const:
		in.Arg = r.Int()
	case op == Br, op == BrIf, op == Call, op >= LocalGet && op <= 0x26, op == 0x3f, op == 0x40, op == 0xd0, op == RefFunc:
		in.Arg = int64(r.Uint())
	case op == BrTable:
		r.skipUints(r.Count() + 1)
	case op == CallIndirect, op >= 0x28 && op <= 0x3e:
		in.Arg = int64(r.Uint())
		r.Uint()
	case op == 0x1c:
		r.Sized()
	case op == 0x43:
		r.Bytes(4)
	case op == 0x44:
		r.Bytes(8)
	case op == Prefixed:
		in.Arg = int64(r.Uint())
		r.skipPrefixed(in.Arg)
	case op == Vector:
		r.skipVector(r.Uint())
	default:
		r.Fail(fmt.Errorf("instruction %#x is not supported", op))
	}
	in.Raw = r.Since(mark)
	return in
}

func (r *Reader) skipUints(n uint32) {
	for range n {
		r.Uint()
	}
}

func (r *Reader) skipPrefixed(op int64) {
	switch {
	case op <= 7:
	case op == 8, op == 10, op == 12, op == 14:
		r.skipUints(2)
	case op <= 17:
		r.Uint()
	default:
		r.Fail(fmt.Errorf("instruction 0xfc %d is not supported", op))
	}
}

func (r *Reader) skipVector(op uint32) {
	switch {
	case op <= 11, op == 92, op == 93:
		r.skipUints(2)
	case op == 12, op == 13:
		r.Bytes(16)
	case op >= 21 && op <= 34:
		r.Byte()
	case op >= 84 && op <= 91:
		r.skipUints(2)
		r.Byte()
	case op > 255:
		r.Fail(fmt.Errorf("instruction 0xfd %d is not supported", op))
	}
}

// IsBulk reports whether the instruction copies or fills a range, whose length is its last operand.
func (in Instruction) IsBulk() bool {
	return in.Op == Prefixed && (in.Arg == 8 || (in.Arg >= 10 && in.Arg <= 12) || in.Arg == 14 || in.Arg == 17)
}

// Indexed encodes an instruction that takes one index.
func Indexed(out []byte, op byte, index uint32) []byte { return AppendUint(append(out, op), index) }

// Const encodes i32.const.
func Const(out []byte, v int32) []byte { return AppendInt(append(out, I32Const), int64(v)) }

// Locals reads the declarations that start a function's body, and returns how many locals they make.
func (r *Reader) Locals() (total uint64) {
	for range r.Count() {
		total += uint64(r.Uint())
		r.Byte()
	}
	return total
}

// Labels returns the targets of a br_table, with the default last.
func (in Instruction) Labels() []uint32 {
	r := Reader{Rest: in.Raw[1:]}
	labels := make([]uint32, r.Count()+1)
	for i := range labels {
		labels[i] = r.Uint()
	}
	return labels
}

// Append encodes an instruction. One without Raw may have only the single argument.
func (in Instruction) Append(out []byte) []byte {
	switch op := in.Op; {
	case op >= Block && op <= If, op == I32Const, op == I64Const:
		return AppendInt(append(out, op), in.Arg)
	case op == Br, op == BrIf, op == Call, op >= LocalGet && op <= GlobalSet:
		return Indexed(out, op, uint32(in.Arg))
	case in.Raw == nil:
		return append(out, op)
	}
	return append(out, in.Raw...)
}
