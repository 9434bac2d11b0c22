// Package meter rewrites a WebAssembly module so that the host can stop it.
//
// The module counts down a global at each loop header and function entry, and
// by the length of each bulk copy, and calls the host when it runs out. That
// costs far less than wazero's own check, which also misses recursion.
package meter

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/leash/leash/internal/wasm"
)

// Version changes with what [Rewrite] produces, since its results are cached.
const Version = 2

// What a metered module imports and exports.
const (
	// HostModule is the module of the two imports.
	HostModule = "leash_meter"
	// Refuel takes nothing and returns the ticks until the next call.
	Refuel = "refuel"
	// GrowStack takes the estimated bytes of native stack in use, and returns how many may be used before the next call.
	GrowStack = "grow_stack"
	// GlobalPrefix, with a count from 0, names the exports of a trusted module's mutable globals.
	GlobalPrefix = "leash_global_"
)

const (
	addedImports = 2
	// Tables and locals take host memory that no budget sees.
	maxTables, maxTableSize, maxLocals = 8, 1 << 18, 50_000
)

type rewriter struct {
	*wasm.Module
	trusted       bool
	parameters    []uint32 // of each type
	functionTypes []uint32 // of each defined function
	imported      uint32   // functions
	mutable       []uint32
	// The globals that are added.
	fuel, scratch, stackUsed, stackAllowed uint32
}

// Rewrite returns the metered form of a module. One that is trusted exports
// its globals, so that an instance can be reset, and counts only the entries that recursion needs. One that is not has its call
// depth metered too, since the native stack is outside its linear memory.
func Rewrite(binary []byte, trusted bool) ([]byte, error) {
	module, err := wasm.Decode(binary)
	if err != nil {
		return nil, err
	}
	w := rewriter{Module: module, trusted: trusted}
	for _, step := range []func() error{w.types, w.imports, w.functions, w.tables, w.globals, w.exports, w.start, w.elements, w.code} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return w.Encode(), nil
}

// function renumbers a function, to make room for the added imports.
func (w *rewriter) function(r *wasm.Reader, index uint32) uint32 {
	if index < w.imported {
		return index
	}
	if index-w.imported >= uint32(len(w.functionTypes)) {
		r.Fail(fmt.Errorf("function %d does not exist", index))
	}
	return index + addedImports
}

// keeping makes an edit that leaves an item as it is.
func keeping(read func(r *wasm.Reader)) func(*wasm.Reader, []byte) []byte {
	return func(r *wasm.Reader, out []byte) []byte {
		mark := r.Rest
		read(r)
		return append(out, r.Since(mark)...)
	}
}

func (w *rewriter) types() error {
	const functionType = 0x60
	_, err := w.Rewrite(wasm.TypeSection, keeping(func(r *wasm.Reader) {
		if r.Byte() != functionType {
			r.Fail(errors.New("it has a type that is not a function's"))
		}
		w.parameters = append(w.parameters, uint32(len(r.Sized())))
		r.Sized()
	}), []byte{functionType, 0, 1, wasm.I32}, []byte{functionType, 1, wasm.I32, 1, wasm.I32})
	return err
}

func (w *rewriter) imports() (err error) {
	added := func(name string, typeIndex int) []byte {
		item := wasm.AppendSized(wasm.AppendSized(nil, []byte(HostModule)), []byte(name))
		return wasm.AppendUint(append(item, 0), uint32(typeIndex))
	}
	w.imported, err = w.Rewrite(wasm.ImportSection, keeping(func(r *wasm.Reader) {
		module, name := string(r.Sized()), string(r.Sized())
		if kind := r.Byte(); kind != 0 || module == HostModule {
			r.Fail(fmt.Errorf("it imports %q from %q, which is not a WASI function", name, module))
		}
		r.Uint()
	}), added(Refuel, len(w.parameters)), added(GrowStack, len(w.parameters)+1))
	return err
}

func (w *rewriter) functions() error {
	_, err := w.Rewrite(wasm.FunctionSection, keeping(func(r *wasm.Reader) {
		index := r.Uint()
		if index >= uint32(len(w.parameters)) {
			r.Fail(fmt.Errorf("type %d does not exist", index))
		}
		w.functionTypes = append(w.functionTypes, index)
	}))
	return err
}

func (w *rewriter) tables() error {
	count, err := w.Rewrite(wasm.TableSection, func(r *wasm.Reader, out []byte) []byte {
		kind, hasMax, least, most := r.Byte(), r.Byte(), r.Uint(), uint32(maxTableSize)
		if hasMax == 1 {
			most = min(most, r.Uint())
		}
		if hasMax > 1 || least > maxTableSize {
			r.Fail(fmt.Errorf("a table is malformed or has more than %d entries", maxTableSize))
		}
		return wasm.AppendUint(wasm.AppendUint(append(out, kind, 1), least), most)
	})
	if count > maxTables {
		return fmt.Errorf("it has more than %d tables", maxTables)
	}
	return err
}

// expression copies a constant expression.
func (w *rewriter) expression(r *wasm.Reader, out []byte) []byte {
	for r.Err == nil {
		in := r.Instruction()
		if in.Op == wasm.RefFunc {
			in.Raw = wasm.Indexed(nil, in.Op, w.function(r, uint32(in.Arg)))
		}
		out = append(out, in.Raw...)
		if in.Op == wasm.End {
			break
		}
	}
	return out
}

func (w *rewriter) globals() error {
	added, index := []byte{wasm.I32, 1, wasm.I32Const, 0, wasm.End}, uint32(0)
	count, err := w.Rewrite(wasm.GlobalSection, func(r *wasm.Reader, out []byte) []byte {
		kind, mutable := r.Byte(), r.Byte()
		if mutable != 0 {
			w.mutable = append(w.mutable, index)
		}
		index++
		return w.expression(r, append(out, kind, mutable))
	}, added, added, added, added)
	w.fuel, w.scratch, w.stackUsed, w.stackAllowed = count, count+1, count+2, count+3
	return err
}

func (w *rewriter) exports() error {
	const function, global = 0, 3
	var added [][]byte
	for i, index := range append(w.mutable, w.fuel, w.scratch) {
		if w.trusted {
			added = append(added, wasm.Indexed(wasm.AppendSized(nil, []byte(GlobalPrefix+strconv.Itoa(i))), global, index))
		}
	}
	_, err := w.Rewrite(wasm.ExportSection, func(r *wasm.Reader, out []byte) []byte {
		name, kind, index := r.Sized(), r.Byte(), r.Uint()
		if kind == function {
			index = w.function(r, index)
		}
		return wasm.Indexed(wasm.AppendSized(out, name), kind, index)
	}, added...)
	return err
}

func (w *rewriter) start() error {
	r := &wasm.Reader{Rest: w.Module[wasm.StartSection]}
	if r.More() {
		w.Module[wasm.StartSection] = wasm.AppendUint(nil, w.function(r, r.Uint()))
	}
	return r.Err
}

func (w *rewriter) elements() error {
	const passive, explicitTable, expressions = 1, 2, 4
	_, err := w.Rewrite(wasm.ElementSection, func(r *wasm.Reader, out []byte) []byte {
		flags := r.Uint()
		out = wasm.AppendUint(out, flags)
		if flags&passive == 0 {
			if flags&explicitTable != 0 {
				out = wasm.AppendUint(out, r.Uint())
			}
			out = w.expression(r, out)
		}
		if flags&(passive|explicitTable) != 0 {
			out = append(out, r.Byte())
		}
		count := r.Count()
		out = wasm.AppendUint(out, count)
		for range count {
			if flags&expressions != 0 {
				out = w.expression(r, out)
			} else {
				out = wasm.AppendUint(out, w.function(r, r.Uint()))
			}
		}
		return out
	})
	return err
}
