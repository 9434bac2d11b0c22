package meter

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/leash/leash/internal/wasm"
	"github.com/tetratelabs/wazero"
)

// moduleWith has one page of memory and exports one function, with one local and an i32 result.
func moduleWith(code ...byte) []byte {
	var m wasm.Module
	m.Append(wasm.TypeSection, []byte{0x60, 0, 1, wasm.I32})
	m.Append(wasm.FunctionSection, []byte{0})
	m.Append(wasm.MemorySection, []byte{1, 1, 1})
	m.Append(wasm.ExportSection, []byte{1, 'f', 0, 0})
	m.Append(wasm.CodeSection, wasm.AppendSized(nil, append(append([]byte{1, 1, wasm.I32}, code...), wasm.End)))
	return m.Encode()
}

var errOutOfFuel, errOutOfStack = errors.New("out of fuel"), errors.New("out of stack")

// run calls f with a few refuellings of a thousand ticks and some stack.
func run(t *testing.T, binary []byte) (result uint64, err error) {
	ctx := t.Context()
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter())
	defer func() { _ = runtime.Close(ctx) }()
	refuels := 0
	_, err = runtime.NewHostModuleBuilder(HostModule).
		NewFunctionBuilder().WithFunc(func(context.Context) uint32 {
		refuels++
		if refuels > 5 {
			panic(errOutOfFuel)
		}
		return 1000
	}).Export(Refuel).
		NewFunctionBuilder().WithFunc(func(_ context.Context, used uint32) uint32 {
		if used > 10_000 {
			panic(errOutOfStack)
		}
		return 10_000
	}).Export(GrowStack).Instantiate(ctx)
	if err != nil {
		t.Fatal(err)
	}
	module, err := runtime.Instantiate(ctx, binary)
	if err != nil {
		return 0, err
	}
	results, err := module.ExportedFunction("f").Call(ctx)
	return append(results, 0)[0], err
}

var (
	// countTo100 leaves two nested loops by a br_table.
	countTo100 = []byte{
		wasm.Block, wasm.Void, wasm.Loop, wasm.Void, wasm.Loop, wasm.Void,
		wasm.LocalGet, 0, wasm.I32Const, 1, wasm.I32Add, wasm.LocalTee, 0, wasm.I32Const, 0xe3, 0, wasm.I32GtU, wasm.BrTable, 1, 1, 2,
		wasm.End, wasm.End, wasm.End, wasm.LocalGet, 0,
	}
	endless   = []byte{wasm.Loop, wasm.Void, wasm.Br, 0, wasm.End, wasm.Unreachable}
	fillPage  = []byte{wasm.I32Const, 0, wasm.I32Const, 0, wasm.I32Const, 0x80, 0x80, 4, wasm.Prefixed, 11, 0}
	recursion = []byte{wasm.Call, 0}
)

func TestMetering(t *testing.T) {
	for name, c := range map[string]struct {
		code []byte
		want uint64
		err  error
	}{
		"a finite loop": {countTo100, 100, nil}, "an endless loop": {endless, 0, errOutOfFuel}, "recursion": {recursion, 0, errOutOfStack},
		"bulk memory without a loop": {append([]byte(strings.Repeat(string(fillPage), 9)), wasm.I32Const, 0), 0, errOutOfFuel},
	} {
		metered, err := Rewrite(moduleWith(c.code...), false)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := run(t, metered); got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %d, %v", name, got, err)
		}
	}
}

// A trusted function counts its entries only if it needs to, so each kind of cycle has to be found.
func TestTrustedRecursionIsMetered(t *testing.T) {
	// tree(n) calls a function twice with n-1, so it takes long without a loop or a deep stack.
	tree := func(call ...byte) []byte {
		half := append([]byte{wasm.LocalGet, 0, wasm.I32Const, 1, wasm.I32Sub}, call...)
		return slices.Concat([]byte{0, wasm.LocalGet, 0, wasm.If, wasm.Void}, half, half, []byte{wasm.End, wasm.End})
	}
	for name, bodies := range map[string][][]byte{
		"direct": {tree(wasm.Call, 1)}, "mutual": {tree(wasm.Call, 2), tree(wasm.Call, 3), tree(wasm.Call, 2)},
		"through a table": {tree(wasm.Call, 2), tree(wasm.I32Const, 0, wasm.CallIndirect, 1, 0)},
	} {
		m, err := wasm.Decode(moduleWith(wasm.I32Const, 20, wasm.Call, 1, wasm.I32Const, 0))
		if err != nil {
			t.Fatal(err)
		}
		const functionReference = 0x70
		m.Append(wasm.TypeSection, []byte{0x60, 1, wasm.I32, 0})
		m.Append(wasm.TableSection, []byte{functionReference, 0, 1})
		m.Append(wasm.ElementSection, []byte{0, wasm.I32Const, 0, wasm.End, 1, 1})
		for _, body := range bodies {
			m.Append(wasm.FunctionSection, []byte{1})
			m.Append(wasm.CodeSection, wasm.AppendSized(nil, body))
		}
		metered, err := Rewrite(m.Encode(), true)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := run(t, metered); !errors.Is(err, errOutOfFuel) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAModuleCannotReachTheMeter(t *testing.T) {
	for name, code := range map[string][]byte{
		"global": {wasm.I32Const, 9, wasm.GlobalSet, 0}, "local": {wasm.I32Const, 0, wasm.LocalSet, 1},
		"function": {wasm.Call, 1}, "instruction": {0x12, 0},
	} {
		if _, err := Rewrite(moduleWith(append(code, wasm.I32Const, 0)...), false); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestABranchOutOfTheFunctionStaysInvalid(t *testing.T) {
	metered, err := Rewrite(moduleWith(wasm.Loop, wasm.Void, wasm.Br, 2, wasm.End, wasm.I32Const, 0), false)
	if err == nil {
		_, err = run(t, metered)
	}
	if err == nil || !strings.Contains(err.Error(), "invalid br") {
		t.Errorf("got %v", err)
	}
}

// FuzzRewrite checks that any code which the meter accepts ends, and gives what it gave unmetered.
func FuzzRewrite(f *testing.F) {
	for _, code := range [][]byte{countTo100, endless, fillPage, recursion, moduleWith(countTo100...)} {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = Rewrite(data, false) // as a whole module, it only must not panic
		metered, err := Rewrite(moduleWith(data...), false)
		if err != nil {
			return
		}
		if got, err := run(t, metered); err == nil {
			if want, err := run(t, moduleWith(data...)); err == nil && got != want {
				t.Errorf("got %d, want %d", got, want)
			}
		}
	})
}
