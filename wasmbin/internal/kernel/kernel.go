// Package kernel puts vector code in place of a few functions of a module that Go compiled, since Go emits none for wasm.
//
// A kernel reads whole vectors, so it may look at bytes on either side of its input, and ignores them.
// Those before it exist because Go leaves the first 4 KiB unused. Those after it exist because the
// module gets a last page of memory that Go never learns of.
package kernel

import (
	"errors"
	"slices"

	"github.com/leash/leash/internal/wasm"
)

// linesPackage is how the linker spells the package whose searches have kernels.
const linesPackage = "github.com_leash_leash_internal_lines."

// kernels has what to put in place of each function. The numbers are the words of its arguments:
// a string takes two, and a slice three.
var kernels = map[string]func(*function){
	"internal_bytealg.IndexByte":       func(f *function) { indexByte(f, 3) },
	"internal_bytealg.IndexByteString": func(f *function) { indexByte(f, 2) },
	"internal_bytealg.Compare":         func(f *function) { compare(f, 3) },
	"runtime.cmpstring":                func(f *function) { compare(f, 2) },
	"runtime.memequal":                 equal,
	"runtime.memmove":                  move,
	"runtime.memclrNoHeapPointers":     zero,
	memorySize:                         sizeWithoutSparePage,
	linesPackage + "LastIndex":         lastIndex,
	linesPackage + "Count":             count,
	linesPackage + "commonPrefix":      commonPrefix,
	linesPackage + "PlainPrefix":       plainPrefix,
	linesPackage + "Marks":             marksOf,
	linesPackage + "ReplaceNULs":       replaceNULs,
	linesPackage + "Span":              span,
	linesPackage + "IndexLiterals":     indexLiterals,
}

const memorySize = "runtime.currentMemory"

// Install replaces those functions that the module has, and adds the spare page.
func Install(m *wasm.Module, names map[uint32]string) error {
	imported, defined := m.Count(wasm.ImportSection), m.Count(wasm.FunctionSection)
	var originals [][]byte
	index, hidesPage := imported, false
	_, err := m.Rewrite(wasm.CodeSection, func(r *wasm.Reader, out []byte) []byte {
		body, name := r.Sized(), names[index]
		index++
		if write := kernels[name]; write != nil {
			f := &function{original: imported + defined + uint32(len(originals))}
			write(f)
			if f.callsOriginal {
				originals = append(originals, slices.Clone(body))
			}
			body, hidesPage = f.encode(), hidesPage || name == memorySize
		}
		return wasm.AppendSized(out, body)
	})
	if err != nil {
		return err
	}
	if !hidesPage {
		return errors.New("the module does not name " + memorySize)
	}
	const goFunctionType = 0
	for _, body := range originals {
		m.Append(wasm.FunctionSection, []byte{goFunctionType})
		m.Append(wasm.CodeSection, wasm.AppendSized(nil, body))
	}
	return addSparePage(m)
}

func addSparePage(m *wasm.Module) error {
	_, err := m.Rewrite(wasm.MemorySection, func(r *wasm.Reader, out []byte) []byte {
		hasMaximum, pages := r.Byte(), r.Uint()
		return wasm.AppendUint(append(out, hasMaximum), pages+1)
	})
	return err
}

// sizeWithoutSparePage keeps the last page spare for good: Go asks once, and from then on adds up what it grows by.
func sizeWithoutSparePage(f *function) {
	f.takes(0)
	f.returns(memoryPages().minus(number(1)))
}
