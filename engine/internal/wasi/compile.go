package wasi

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
)

func (m *Module) load() (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("compiling module %s: %v", m.Name, r)
		}
	}()
	binary, err := m.Binary()
	if err != nil {
		return err
	}
	entry := m.entry
	if !entry.filled && m.host.Compiling != nil {
		m.host.Compiling(m.Name)
	}
	err = m.compile(binary, entry.dir)
	if err != nil && entry.filled {
		entry.discard()
		err = m.compile(binary, entry.dir)
	}
	if err != nil && entry.dir != "" {
		err = m.compile(binary, "")
	}
	if err == nil {
		err = m.checkImports()
	}
	switch {
	case err != nil:
		return err
	case m.Pooled:
		return m.initialise()
	}
	return m.checkCommand()
}

func (m *Module) compile(binary []byte, cacheDir string) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
		if err != nil {
			err = errors.Join(err, m.closeRuntime())
		}
	}()
	config := wazero.NewRuntimeConfig().WithDebugInfoEnabled(false)
	if cacheDir != "" {
		if m.cache, err = wazero.NewCompilationCacheWithDir(cacheDir); err != nil {
			return err
		}
		config = config.WithCompilationCache(m.cache)
	}
	ctx := context.Background()
	m.runtime = wazero.NewRuntimeWithConfig(ctx, config)
	if err := exportCalls(ctx, m.runtime, m.Can); err != nil {
		return err
	}
	m.compiled, err = m.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)), binary)
	return err
}
