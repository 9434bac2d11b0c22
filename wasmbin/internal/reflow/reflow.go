// Package reflow gives the functions of a module that Go compiled real loops and branches.
//
// Go's wasm back end turns every jump into "set a block number, go to the top,
// switch on it", so that a goroutine can resume anywhere. That hides the control
// flow from wazero's register allocator, and puts the meter on every branch.
// This pass rebuilds it, and keeps a switch only for resuming after a call. A
// function of any other shape is left as it is.
//
// Further passes then spare wazero most of its checks of bounds, each of which
// is a taken branch and fifty bytes of native code.
package reflow

import (
	"errors"
	"slices"
	"strings"

	"github.com/leash/leash/internal/wasm"
	"github.com/leash/leash/wasmbin/internal/kernel"
)

// Go's conventions: a function's parameter is the block to resume at, and its
// result says whether the stack is unwinding.
const (
	resumeLocal = 0
	stackLocal  = 1
	stackGlobal = 0
)

// role is what this pass has to know about a function of Go's runtime.
type role int

const (
	ordinary role = iota
	// neverReturns panics or ends the program.
	neverReturns
	// growsStack unwinds, and the block that called it runs again.
	growsStack
	// runsDefers is called from the block that a recovered panic resumes at.
	runsDefers
)

func roleOf(name string) role {
	name, inRuntime := strings.CutPrefix(name, "runtime.")
	switch {
	case !inRuntime:
	case name == "morestack" || name == "morestack_noctxt":
		return growsStack
	case name == "deferreturn":
		return runsDefers
	case strings.HasPrefix(name, "goPanic"), slices.Contains([]string{
		"sigpanic", "gopanic", "throw", "fatal", "panicBounds", "panicdivide", "panicshift", "panicwrap", "panicrangestate",
		"panicdottypeE", "panicdottypeI", "panicnildottype", "panicmakeslicelen", "panicmakeslicecap",
		"panicunsafeslicelen", "panicunsafeslicenilptr", "panicunsafestringlen", "panicunsafestringnilptr",
	}, name):
		return neverReturns
	}
	return ordinary
}

type module struct {
	*wasm.Module
	roles map[uint32]role
	// Calls that do not come back go through one small function for each callee.
	firstStub uint32
	stubbed   []uint32
}

// Rewrite returns the rewritten module, with the kernels in place. It needs the name section, and drops it.
func Rewrite(binary []byte) ([]byte, error) {
	decoded, names, err := wasm.DecodeNamed(binary)
	if err != nil {
		return nil, err
	}
	if err := kernel.Install(decoded, names); err != nil {
		return nil, err
	}
	m := &module{Module: decoded, roles: map[uint32]role{}}
	found := map[role]bool{}
	for index, name := range names {
		m.roles[index] = roleOf(name)
		found[m.roles[index]] = true
	}
	if !found[neverReturns] || !found[growsStack] || !found[runsDefers] {
		return nil, errors.New("the module does not name the functions of Go's runtime")
	}
	m.firstStub = m.Count(wasm.ImportSection) + m.Count(wasm.FunctionSection)
	_, err = m.Rewrite(wasm.CodeSection, func(r *wasm.Reader, out []byte) []byte {
		return wasm.AppendSized(out, m.body(r.Sized()))
	})
	if err != nil {
		return nil, err
	}
	m.addStubs()
	if err := m.mergeData(); err != nil {
		return nil, err
	}
	return m.Encode(), nil
}

func (m *module) body(original []byte) []byte {
	r := &wasm.Reader{Rest: original}
	locals := int64(r.Locals()) + 1 // and the parameter
	declarations := wasm.Reader{Rest: r.Since(original)}
	var code []wasm.Instruction
	for r.More() {
		code = append(code, r.Instruction())
	}
	f, ok := m.parse(code)
	if r.Err != nil || !ok || locals > maxLocals {
		return original
	}
	top, ok := f.findLoops()
	if !ok {
		return original
	}
	isFixed := f.fixFrame(m.firstStub)
	code = simplify(joinFrameOffsets(f.emit(top)))
	code = simplify(dropLocals(foldOffsets(code)))
	const forBulk = 2
	var forAddresses int64
	if isFixed {
		code, forAddresses = shareChecks(code, f.entryOffset, locals+forBulk)
	}
	code = arrangeBranches(simplify(unrollBulk(code, locals, locals+1)))

	out := append(wasm.AppendUint(nil, declarations.Count()+1), declarations.Rest...)
	out = append(wasm.AppendUint(out, uint32(forBulk+forAddresses)), wasm.I32)
	for _, in := range code {
		out = in.Append(out)
	}
	return out
}

func (m *module) stubFor(callee uint32) uint32 {
	if !slices.Contains(m.stubbed, callee) {
		m.stubbed = append(m.stubbed, callee)
	}
	return m.firstStub + uint32(slices.Index(m.stubbed, callee))
}

// addStubs defines the functions that take a lowered stack pointer and a return address, store that, and make the call.
// They return only if the stack is unwinding.
func (m *module) addStubs() {
	stubType := m.Count(wasm.TypeSection)
	m.Append(wasm.TypeSection, []byte{0x60, 2, wasm.I32, wasm.I64, 0})
	for _, callee := range m.stubbed {
		body := []byte{
			0, wasm.LocalGet, 0, wasm.GlobalSet, stackGlobal, wasm.LocalGet, 0, wasm.LocalGet, 1, wasm.I64Store, 3, 0, wasm.I32Const, 0,
		}
		body = append(wasm.Indexed(body, wasm.Call, callee), wasm.BrIf, 0, wasm.Unreachable, wasm.End)
		m.Append(wasm.FunctionSection, wasm.AppendUint(nil, stubType))
		m.Append(wasm.CodeSection, wasm.AppendSized(nil, body))
	}
}
