package wasi

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/leash/leash/engine/internal/capability"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
)

// load makes the module ready. What the cache holds may be damaged, and the cache may not be writable, so it tries up to three times.
func (m *Module) load() error {
	if m.Pooled {
		return m.loadPooled()
	}
	entry := m.entry
	if !entry.filled {
		m.announce()
	}
	binary, err := m.Binary()
	if err != nil {
		return err
	}
	m.guessesPaths = !m.Can.Has(capability.ExactPaths) && isBuiltOnLibc(binary)
	err = m.compile(binary, entry.dir)
	if err != nil && entry.filled {
		entry.discard()
		err = m.compile(binary, entry.dir)
	}
	if err != nil && entry.dir != "" {
		err = m.compile(binary, "")
	}
	return err
}

func (m *Module) announce() {
	if m.host.Compiling != nil {
		m.host.Compiling(m.Name)
	}
}

func compilerConfig() wazero.RuntimeConfig {
	return wazero.NewRuntimeConfig().WithDebugInfoEnabled(false)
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
	config := compilerConfig()
	if m.host.interprets {
		config = wazero.NewRuntimeConfigInterpreter()
	}
	if cacheDir != "" {
		m.cache, err = wazero.NewCompilationCacheWithDir(cacheDir)
		if err != nil {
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
	if err == nil && m.Pooled {
		err = m.initialise()
	}
	return err
}
