package wasi

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/capability"
	"github.com/leash/leash/internal/meter"
	"github.com/leash/leash/internal/wasm"
)

// Foreign adds a WASI preview 1 command that is not leash's own, without reading it. hash identifies what source returns.
func (h *Host) Foreign(name, hash string, can capability.Set, source func() ([]byte, error)) *Module {
	key := sha256.Sum256(fmt.Appendf(nil, "%s %d", hash, meter.Version))
	m := h.Add(Spec{Name: name, Hash: fmt.Sprintf("%x", key), Can: can})
	m.source, m.Binary = source, m.metered
	return m
}

// Check finds, without compiling, what keeps a foreign module from being a command here.
func (m *Module) Check() error {
	binary, err := m.source()
	if err != nil {
		return err
	}
	return checkCommand(binary, m.Can)
}

// metered returns a foreign module's metered form, which the cache keeps since making it takes longer than loading it.
func (m *Module) metered() ([]byte, error) {
	if metered := m.entry.readChecked(meteredFile); metered != nil {
		return metered, nil
	}
	binary, err := m.source()
	if err == nil {
		err = checkCommand(binary, m.Can)
	}
	if err != nil {
		return nil, err
	}
	metered, err := meter.Rewrite(binary, false)
	if err == nil {
		m.entry.writeChecked(meteredFile, metered)
	}
	return metered, err
}

// isBuiltOnLibc tells a module that was written in C or Rust from one that Go built.
func isBuiltOnLibc(binary []byte) bool {
	return !bytes.Contains(binary, []byte("go:buildid")) && !bytes.Contains(binary, []byte("runtime.goexit"))
}

func checkCommand(binary []byte, can capability.Set) error {
	module, err := wasm.Decode(binary)
	if err != nil {
		return err
	}
	imports, exports, err := module.Interface()
	if err != nil {
		return err
	}
	for _, imported := range imports {
		if err := checkImport(imported, can); err != nil {
			return err
		}
	}
	isStart := func(f wasm.Function) bool { return f.Name == "_start" && len(f.Parameters) == 0 }
	if !slices.ContainsFunc(exports, isStart) {
		return errors.New("it exports no _start function, so it is not a WASI command")
	}
	return nil
}

func checkImport(f wasm.Function, can capability.Set) error {
	if needed := capabilityFor(f.Module, f.Name); !can.Has(needed) {
		return fmt.Errorf("it imports %q from %q, which needs the capability %q", f.Name, f.Module, needed)
	}
	offered, results := append(wasiCalls(), constant(exitCall, "i", nil)), "i"
	if f.Module == extensionModule {
		offered = extensionCalls(can)
	} else if f.Module != wasiModule {
		return fmt.Errorf("it imports %q from %q; only %s is offered", f.Name, f.Module, wasiModule)
	}
	if f.Name == exitCall {
		results = ""
	}
	matches := func(c call) bool { return c.name == f.Name && c.parameters == letters(f.Parameters) }
	if !slices.ContainsFunc(offered, matches) || letters(f.Results) != results {
		return fmt.Errorf("it imports %q, which %s does not have in that form", f.Name, f.Module)
	}
	return nil
}

// letters spells types as a call's parameters are.
func letters(types []byte) string {
	return strings.Map(func(r rune) rune {
		if letter, ok := map[rune]rune{wasm.I32: 'i', wasm.I64: 'I'}[r]; ok {
			return letter
		}
		return '?'
	}, string(types))
}

// runOnce runs a foreign module in an instance of its own.
func (m *Module) runOnce(g *guest) (int, error) {
	in, err := m.instantiate(g, true)
	if err != nil {
		return g.outcome(nil, err)
	}
	defer in.close()
	if g.isPOSIX() {
		g.deliver = in.module.ExportedFunction(deliverExport)
	}
	start := in.module.ExportedFunction("_start")
	g.warnIfInterpreted(start)
	_, err = start.Call(g.context())
	return g.outcome(nil, err)
}
