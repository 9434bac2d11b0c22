package reflow

import (
	"slices"

	"github.com/leash/leash/internal/wasm"
)

// Stand-ins for branches, until the labels are known. No instruction has these opcodes.
const (
	opJump = 0xe0 + iota // to the segment Arg
	opUnwind
	opUnwindIf
)

// segment is the code between two of Go's resume points.
type segment struct {
	code       []wasm.Instruction
	successors []int
	resumable  bool
	lastPC     int64   // the highest block number that leads here
	region     *region // the innermost that holds it; nil if nothing reaches it
}

type function struct {
	prologue []wasm.Instruction
	segments []*segment
	// entryOffset is how far above the base of a fixed frame its own return address lies.
	entryOffset int64
}

// anyArg, in a pattern, matches every argument.
const anyArg = -1 << 40

type pattern []wasm.Instruction

func (p pattern) starts(code []wasm.Instruction) bool {
	return len(code) >= len(p) && slices.EqualFunc(p, code[:len(p)], func(want, got wasm.Instruction) bool {
		return want.Op == got.Op && (want.Arg == anyArg || want.Arg == got.Arg)
	})
}

func (p pattern) ends(code []wasm.Instruction) bool {
	return len(code) >= len(p) && p.starts(code[len(code)-len(p):])
}

func op(code byte, arg int64) wasm.Instruction { return wasm.Instruction{Op: code, Arg: arg} }

var (
	loadStack = pattern{op(wasm.GlobalGet, stackGlobal), op(wasm.LocalSet, stackLocal)}
	switchTop = pattern{op(wasm.LocalGet, resumeLocal), op(wasm.BrTable, anyArg), op(wasm.End, 0)}
	goJump    = pattern{op(wasm.I32Const, anyArg), op(wasm.LocalSet, resumeLocal), op(wasm.Br, anyArg)}
	// goCall pushes a return address and calls a known function.
	goCall = append(pattern{
		op(wasm.LocalGet, stackLocal), op(wasm.I32Const, 8), op(wasm.I32Sub, 0), op(wasm.LocalTee, stackLocal), op(wasm.GlobalSet, stackGlobal),
		op(wasm.LocalGet, stackLocal), op(wasm.I64Const, anyArg), op(wasm.I64Store, anyArg), op(wasm.I32Const, 0), op(wasm.Call, anyArg),
	}, append(loadStack, op(wasm.BrIf, anyArg))...)
)

const returnAddressAt, calleeAt = 6, 9

// parser reads: [load SP] [block] [loop] block... switch end (segment end)... segment [end] unreachable [end 1] end
type parser struct {
	*module
	rest           []wasm.Instruction
	table          []uint32
	loops, unwinds bool
}

func (m *module) parse(code []wasm.Instruction) (*function, bool) {
	if !loadStack.starts(code) {
		return nil, false
	}
	f, p := &function{prologue: code[:len(loadStack)]}, parser{module: m, rest: code[len(loadStack):]}
	opened := 0
	for ; len(p.rest) > 0 && (p.rest[0].Op == wasm.Block || p.rest[0].Op == wasm.Loop); p.rest = p.rest[1:] {
		opened++
		p.loops = p.loops || p.rest[0].Op == wasm.Loop
	}
	if !switchTop.starts(p.rest) {
		return nil, false
	}
	p.table, p.rest = p.rest[1].Labels(), p.rest[len(switchTop):]
	count := int(p.table[len(p.table)-1]) + 1
	ending := pattern{op(wasm.Unreachable, 0)}
	if p.loops {
		opened, ending = opened-1, append(pattern{op(wasm.End, 0)}, ending...)
	}
	p.unwinds = opened == count+1
	if p.unwinds {
		ending = append(ending, op(wasm.End, 0), op(wasm.I32Const, 1))
	}
	ending = append(ending, op(wasm.End, 0))
	last := len(p.rest) - len(ending)
	if (opened != count && !p.unwinds) || last < 0 || !ending.starts(p.rest[last:]) {
		return nil, false
	}
	p.rest = append(slices.Clone(p.rest[:last]), op(wasm.Unreachable, 0), op(wasm.End, 0))
	for range count {
		f.segments = append(f.segments, &segment{})
	}
	for pc, index := range p.table {
		f.segments[index].lastPC = int64(pc)
	}
	for i := range count {
		if !p.segment(f, i) {
			return nil, false
		}
	}
	return f, len(p.rest) == 0 && !f.segments[0].resumable
}

// segment reads one segment and its closing end. Code that follows a jump is dropped.
func (p *parser) segment(f *function, index int) bool {
	s, depth, dead := f.segments[index], int64(0), false
	// A label beyond the segment's own blocks and those of the segments after it is the loop, then the unwinding block.
	outer := func(label int64) int64 { return label - depth - int64(len(f.segments)-1-index) }
	unwindLabel := map[bool]int64{true: 1}[p.loops]
	add := func(length int, code ...wasm.Instruction) {
		p.rest = p.rest[length:]
		if !dead {
			s.code = append(s.code, code...)
			dead = leaves(code[len(code)-1]) && depth == 0
		}
	}
	jump := func(length int, target int) {
		if !dead {
			s.successors = append(s.successors, target)
		}
		add(length, op(opJump, int64(target)))
	}
	for len(p.rest) > 0 {
		switch in := p.rest[0]; {
		case in.Op == wasm.End && depth == 0:
			jump(1, index+1)
			return true
		case in.Op == wasm.Nop:
			p.rest = p.rest[1:]
		case p.loops && goJump.starts(p.rest) && outer(p.rest[2].Arg) == 0:
			jump(len(goJump), int(p.table[min(int(in.Arg), len(p.table)-1)]))
		case goCall.starts(p.rest) && (p.roleAt(calleeAt) == neverReturns || p.roleAt(calleeAt) == growsStack):
			if p.roleAt(calleeAt) == growsStack && (index > 0 || uint16(p.rest[returnAddressAt].Arg) != 0) {
				return false // it would resume elsewhere than at the start
			}
			stub := p.stubFor(uint32(p.rest[calleeAt].Arg))
			add(len(goCall), p.rest[0], p.rest[1], p.rest[2], p.rest[returnAddressAt], op(wasm.Call, int64(stub)), op(opUnwind, 0))
		case in.Op == wasm.BrIf && p.unwinds && outer(in.Arg) == unwindLabel:
			if depth > 0 {
				s.resumable = true
			} else if !dead && index+1 < len(f.segments) {
				f.segments[index+1].resumable = true
			}
			add(1, op(opUnwindIf, 0))
		case in.Op == wasm.BrTable, (in.Op == wasm.Br || in.Op == wasm.BrIf) && in.Arg >= depth:
			return false
		default:
			switch in.Op {
			case wasm.Block, wasm.Loop, wasm.If:
				depth++
			case wasm.End:
				depth--
			case wasm.Call:
				s.resumable = s.resumable || p.roleAt(0) == runsDefers
			}
			add(1, in)
		}
	}
	return false
}

func (p *parser) roleAt(offset int) role { return p.roles[uint32(p.rest[offset].Arg)] }
