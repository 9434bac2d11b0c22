package wasi

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/leash/leash/engine/internal/capability"
	"github.com/leash/leash/internal/meter"
)

// Foreign adds a user's WASI preview 1 command. [Module.Load] checks it.
func (h *Host) Foreign(binary []byte, can capability.Set) (*Module, error) {
	metered, err := meter.Rewrite(binary, false)
	if err != nil {
		return nil, err
	}
	hash := fmt.Sprintf("%x", sha256.Sum256(metered))
	return h.Add(Spec{
		Name: "user-" + hash[:8], Hash: hash, Can: can,
		Binary:   func() ([]byte, error) { return metered, nil },
		UsesLibc: !bytes.Contains(binary, []byte("go:buildid")) && !bytes.Contains(binary, []byte("runtime.goexit")),
	}), nil
}

// checkImports finds the calls that the module may not make, which would otherwise fail only when it is run.
func (m *Module) checkImports() error {
	for _, imported := range m.compiled.ImportedFunctions() {
		module, name, _ := imported.Import()
		if needed := capabilityFor(module, name); !m.Can.Has(needed) {
			return fmt.Errorf("it imports %q from %q, which needs the capability %q", name, module, needed)
		}
		host := m.runtime.Module(module)
		if host == nil {
			return fmt.Errorf("it imports %q from %q; only %s is offered", name, module, wasiModule)
		}
		offered := host.ExportedFunctionDefinitions()[name]
		if offered == nil || !slices.Equal(offered.ParamTypes(), imported.ParamTypes()) ||
			!slices.Equal(offered.ResultTypes(), imported.ResultTypes()) {
			return fmt.Errorf("it imports %q, which %s does not have in that form", name, module)
		}
	}
	return nil
}

func (m *Module) checkCommand() error {
	if start := m.compiled.ExportedFunctions()["_start"]; start == nil || len(start.ParamTypes()) > 0 {
		return errors.New("it exports no _start function, so it is not a WASI command")
	}
	return nil
}

// runOnce runs a user's module in an instance of its own.
func (m *Module) runOnce(g *guest) (int, error) {
	in, err := m.instantiate(g, true)
	if err != nil {
		return g.outcome(nil, err)
	}
	defer in.close()
	_, err = in.module.ExportedFunction("_start").Call(g.context())
	return g.outcome(nil, err)
}
