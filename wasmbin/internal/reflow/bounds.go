package reflow

import (
	"maps"
	"slices"

	"github.com/leash/leash/internal/wasm"
)

// wazero checks the bounds of each access, unless it has checked the very same value up to that offset.
// This pass keeps an address in a local while it is used again, and has it checked once, as far as any of
// those uses goes. That may be past the end of what it points to, but not past the kernels' spare page.

// check makes wazero check the bounds of a local's address. It drops the load itself.
func check(local, size int64) []wasm.Instruction {
	const loadByte = 0x2d
	return []wasm.Instruction{op(wasm.LocalGet, local), access(size-1, loadByte), op(wasm.Drop, 0)}
}

// origin is where Go keeps a pointer: in a local, or else in a slot of the frame.
type origin struct{ local, slot int64 }

// address is one narrowing of a pointer, with the later ones that it can replace.
type address struct {
	local    int64 // that keeps it
	reach    int64
	needsAll bool // the first access does not check enough for the others
}

// known is what holds at a point in the code.
type known struct {
	// frame tells apart the values that wazero sees in the stack's local. It is 0 for one that is not checked.
	frame     int
	addresses map[origin]*address
}

func (k known) clone() known { return known{k.frame, maps.Clone(k.addresses)} }

type openBlock struct {
	isLoop   bool
	skipped  *known // by an if whose condition is false
	arrivals []known
}

// use is an address's place in the code, and how many instructions compute it there.
type use struct {
	*address
	length int
}

type sharer struct {
	code []wasm.Instruction
	frameUse
	known
	open       []openBlock
	firstLocal int64
	locals     map[origin]int64

	// What to change, by the place in the code.
	firstUses map[int]*address // at the narrowing
	reuses    map[int]use
	before    map[int][]wasm.Instruction
}

// shareChecks returns the new code, and how many locals it needs from firstLocal on.
func shareChecks(code []wasm.Instruction, entryOffset, firstLocal int64) ([]wasm.Instruction, int64) {
	s := sharer{
		code: code, frameUse: surveyFrame(code, entryOffset), firstLocal: firstLocal,
		known: known{addresses: map[origin]*address{}}, open: make([]openBlock, 1), locals: map[origin]int64{},
		firstUses: map[int]*address{}, reuses: map[int]use{}, before: map[int][]wasm.Instruction{},
	}
	for i := 0; i < len(code); i++ {
		if length := s.narrowing(i); length > 0 {
			i += length - 1
			continue
		}
		s.checkFrame(i)
		s.forget(i)
		s.flow(i)
	}
	return s.edited(), int64(len(s.locals))
}

var (
	narrowSlot   = pattern{op(wasm.LocalGet, stackLocal), op(wasm.I64Load, anyArg), op(wasm.I32WrapI64, 0)}
	narrowLocal  = pattern{op(wasm.LocalGet, anyArg), op(wasm.I32WrapI64, 0)}
	narrowNewest = pattern{op(wasm.LocalTee, anyArg), op(wasm.I32WrapI64, 0)}
)

// narrowing notes a pointer that becomes an address at code[i], and returns the length of that code, or 0.
func (s *sharer) narrowing(i int) int {
	from, length := origin{local: s.code[i].Arg}, len(narrowLocal)
	switch {
	case narrowSlot.starts(s.code[i:]):
		from, length = origin{stackLocal, offsetOf(s.code[i+1])}, len(narrowSlot)
	case !narrowLocal.starts(s.code[i:]) && !narrowNewest.starts(s.code[i:]):
		return 0
	}
	user := userOfAddress(s.code, i+length)
	if user < 0 || offsetOf(s.code[user]) >= nilPage {
		return 0
	}
	s.forget(i)
	reach := offsetOf(s.code[user]) + widestAccess
	a := s.addresses[from]
	if a == nil {
		s.checkFrame(i)
		a = &address{reach: reach, needsAll: user != i+length || s.code[user].Op != wasm.I64Load}
		s.addresses[from], s.firstUses[i+length-1] = a, a
		return length
	}
	if s.locals[from] == 0 {
		s.locals[from] = s.firstLocal + int64(len(s.locals))
	}
	a.local, a.needsAll, a.reach = s.locals[from], a.needsAll || reach > a.reach, max(a.reach, reach)
	s.reuses[i] = use{a, length}
	return length
}

// checkFrame has the whole frame checked before its first access. That includes the switch for resuming,
// or else no code after a call would count as checked.
func (s *sharer) checkFrame(i int) {
	resumes := s.code[i].Op == wasm.LocalGet && s.code[i].Arg == resumeLocal && len(s.open) > 1
	if s.frame == 0 && s.reach > 0 && (s.bases[i] || resumes) {
		s.frame = i + 1
		s.before[i] = slices.Concat(pinFrame, check(stackLocal, s.reach))
	}
}

// pinFrame is needed where paths join: wazero sees that they bring the same value only at the first reading.
var pinFrame = []wasm.Instruction{op(wasm.LocalGet, stackLocal), op(wasm.LocalSet, stackLocal)}

// forget drops the addresses whose origin code[i] may change.
func (s *sharer) forget(i int) {
	in := s.code[i]
	var changes func(origin) bool
	switch {
	case in.Op == wasm.LocalSet, in.Op == wasm.LocalTee:
		changes = func(o origin) bool { return o.local == in.Arg }
	case isStore(in) && s.accesses[i]:
		at := offsetOf(in)
		changes = func(o origin) bool { return o.local == stackLocal && max(o.slot-at, at-o.slot) < widestAccess }
	case isStore(in), in.IsBulk():
		changes = func(o origin) bool { return o.local == stackLocal && s.mayBePointedAt(o.slot) }
	case isCall(in):
		changes = func(origin) bool { return true }
	default:
		return
	}
	maps.DeleteFunc(s.addresses, func(o origin, _ *address) bool { return changes(o) })
}

// flow carries what is known along branches.
func (s *sharer) flow(i int) {
	in, innermost := s.code[i], &s.open[len(s.open)-1]
	if (in.Op == wasm.Else || in.Op == wasm.End) && !leaves(s.code[i-1]) {
		innermost.arrivals = append(innermost.arrivals, s.known)
	}
	switch in.Op {
	case wasm.Block:
		s.open = append(s.open, openBlock{})
	case wasm.Loop:
		s.open = append(s.open, openBlock{isLoop: true})
		s.join(i, nil)
	case wasm.If:
		s.open = append(s.open, openBlock{skipped: new(s.clone())})
	case wasm.Else:
		s.known, innermost.skipped = *innermost.skipped, nil
	case wasm.Br, wasm.BrIf:
		if target := &s.open[len(s.open)-1-int(in.Arg)]; !target.isLoop {
			target.arrivals = append(target.arrivals, s.clone())
		}
	case wasm.End:
		if innermost.skipped != nil {
			innermost.arrivals = append(innermost.arrivals, *innermost.skipped)
		}
		s.join(i, innermost.arrivals)
		s.open = s.open[:len(s.open)-1]
	}
}

func (s *sharer) join(i int, arrivals []known) {
	if len(arrivals) == 1 {
		s.known = arrivals[0]
		return
	}
	s.known = known{addresses: map[origin]*address{}}
	differs := func(k known) bool { return k.frame == 0 || k.frame != arrivals[0].frame }
	if len(arrivals) > 0 && !slices.ContainsFunc(arrivals, differs) && len(s.open) > 2 {
		s.frame, s.before[i+1] = arrivals[0].frame, pinFrame
	}
}

func (s *sharer) edited() (out []wasm.Instruction) {
	for i := 0; i < len(s.code); i++ {
		out = append(out, s.before[i]...)
		if u, isReuse := s.reuses[i]; isReuse {
			out = append(out, op(wasm.LocalGet, u.local))
			i += u.length - 1
			continue
		}
		out = append(out, s.code[i])
		if a := s.firstUses[i]; a != nil && a.local != 0 {
			out = append(out, op(wasm.LocalSet, a.local))
			if a.needsAll {
				out = append(out, check(a.local, a.reach)...)
			}
			out = append(out, op(wasm.LocalGet, a.local))
		}
	}
	return out
}
