package meter

import "github.com/leash/leash/internal/wasm"

// findRecursion picks defined functions so that every cycle of calls has one. They are those that call
// through a table, and those whose call closes a cycle in a depth-first search. A function of leash's own that
// is in no cycle ends soon, or ticks in a loop.
func (w *rewriter) findRecursion() []bool {
	picked, callees := make([]bool, len(w.functionTypes)), make([][]int, len(w.functionTypes))
	bodies := &wasm.Reader{Rest: w.Module[wasm.CodeSection]}
	for caller := range min(int(bodies.Count()), len(picked)) {
		r := &wasm.Reader{Rest: bodies.Sized()}
		for r.Locals(); r.More(); {
			in := r.Instruction()
			callee := int(in.Arg) - int(w.imported)
			if in.Op == wasm.Call && callee >= 0 && callee < len(picked) {
				callees[caller] = append(callees[caller], callee)
			}
			picked[caller] = picked[caller] || in.Op == wasm.CallIndirect
		}
	}
	seen, active := make([]bool, len(picked)), make([]bool, len(picked))
	var visit func(caller int)
	visit = func(caller int) {
		if seen[caller] || picked[caller] {
			return
		}
		seen[caller], active[caller] = true, true
		for _, callee := range callees[caller] {
			visit(callee)
			picked[caller] = picked[caller] || active[callee]
		}
		active[caller] = false
	}
	for caller := range picked {
		visit(caller)
	}
	return picked
}
