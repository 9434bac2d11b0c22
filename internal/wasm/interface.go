package wasm

import (
	"errors"
	"fmt"
)

// Function is one that a module imports or exports.
type Function struct {
	Module, Name        string // Module is empty for an export
	Parameters, Results []byte
}

// Interface returns the functions that a module imports and exports. Importing anything else is an error.
func (m *Module) Interface() (imports, exports []Function, err error) {
	const functionKind = 0
	var types, functions []Function
	pick := func(r *Reader, among []Function, index uint32) Function {
		if index >= uint32(len(among)) {
			r.Fail(fmt.Errorf("function or type %d does not exist", index))
			return Function{}
		}
		return among[index]
	}
	err = errors.Join(
		m.each(TypeSection, func(r *Reader) {
			r.Byte()
			types = append(types, Function{Parameters: r.Sized(), Results: r.Sized()})
		}),
		m.each(ImportSection, func(r *Reader) {
			module, name := string(r.Sized()), string(r.Sized())
			if r.Byte() != functionKind {
				r.Fail(fmt.Errorf("it imports %q from %q, which is not a WASI function", name, module))
			}
			f := pick(r, types, r.Uint())
			f.Module, f.Name = module, name
			imports, functions = append(imports, f), append(functions, f)
		}),
		m.each(FunctionSection, func(r *Reader) { functions = append(functions, pick(r, types, r.Uint())) }),
		m.each(ExportSection, func(r *Reader) {
			name, kind, index := string(r.Sized()), r.Byte(), r.Uint()
			if kind == functionKind {
				f := pick(r, functions, index)
				f.Module, f.Name = "", name
				exports = append(exports, f)
			}
		}),
	)
	return imports, exports, err
}

// each reads the items of a section.
func (m *Module) each(id int, read func(r *Reader)) error {
	if m[id] == nil {
		return nil
	}
	r := &Reader{Rest: m[id]}
	for left := r.Count(); left > 0 && r.Err == nil; left-- {
		read(r)
	}
	return r.Err
}
