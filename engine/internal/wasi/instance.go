package wasi

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/sys"
)

type instance struct {
	module  api.Module
	memory  *linearMemory
	run     api.Function
	globals []api.MutableGlobal
	writes  writeWatcher
}

// instantiate makes an instance. If charged is set, g pays for its memory.
func (m *Module) instantiate(g *guest, charged bool) (in *instance, err error) {
	memory, err := newLinearMemory(m.host.MaxMemory)
	if err != nil {
		return nil, err
	}
	defer func() {
		if r := recover(); r != nil {
			err, _ = r.(error)
			if err == nil {
				err = fmt.Errorf("%v", r)
			}
		}
		if err != nil {
			memory.Free()
		}
	}()
	g.memory = memory
	if charged {
		memory.user = g
	}
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions()
	module, err := m.runtime.InstantiateModule(experimental.WithMemoryAllocator(g.context(), memory), m.compiled, config)
	return &instance{module: module, memory: memory}, err
}

func (in *instance) close() {
	_ = in.module.Close(context.Background()) // only wazero's own files, of which there are none, can fail it
	in.memory.Free()
}

// warnIfInterpreted says, once and only to the caller, that wazero has fallen back on its interpreter. Nothing but its types tells.
func (g *guest) warnIfInterpreted(entry api.Function) {
	told := &g.module.host.toldSpeed
	if told.Load() || !g.process.WarnsCaller() || told.Swap(true) {
		return
	}
	if strings.HasPrefix(fmt.Sprintf("%T", entry), "*interpreter.") {
		g.process.Warn("leash: commands are interpreted, which is many times slower: this machine is not amd64 or arm64, or forbids executable memory")
	}
}

var errStack = &proc.LimitError{Message: "nesting depth exceeded: the command's call stack is full"}

// outcome turns the end of a call into a status, or an error if the command did not end by itself.
func (g *guest) outcome(results []uint64, err error) (int, error) {
	exit, exited := errors.AsType[*sys.ExitError](err)
	limit, limited := errors.AsType[*proc.LimitError](err)
	switch {
	case g.stopped != nil:
		return 0, g.stopped
	case exited:
		return int(exit.ExitCode()), nil
	case limited:
		return 0, limit
	case err != nil && strings.Contains(err.Error(), "stack overflow"):
		return 0, errStack
	case err != nil || len(results) == 0:
		return 0, err
	}
	return int(int32(results[0])), nil
}
