// Package wasi runs WebAssembly commands as processes: it compiles modules,
// pools their instances, and answers their system calls from package proc.
//
// It replaces wazero's own WASI host, which has no EPIPE or ENOSPC and cannot
// interrupt a blocked call. Nothing that a module passes in is trusted.
package wasi

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/leash/leash/engine/internal/capability"
	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/wasmbin"
	"github.com/tetratelabs/wazero"
)

// statusCrashed is what a shell reports after SIGABRT.
const statusCrashed = 134

// Host holds what an engine's modules share.
type Host struct {
	// CacheDir keeps compiled code between runs. With "" every run compiles.
	CacheDir string
	// MaxMemory is told to built-in commands, which pace their garbage collector by it.
	MaxMemory int64
	// Compiling, if set, is called before a module that is not in the cache is compiled.
	Compiling func(module string)
	// Waiting, if set, is called when a process has to wait for a module to load, and its result afterwards.
	Waiting func(p *proc.Process) (done func())
	// Connect, if set, returns the socket over which a command asks for one HTTP request.
	Connect func(p *proc.Process, cmd proc.Command) (*proc.File, error)

	modules []*Module
	loading sync.WaitGroup
	// interprets makes wazero do, for a test, what it does where it cannot compile.
	interprets bool
	toldSpeed  atomic.Bool
}

// Spec describes a module without loading it.
type Spec struct {
	Name string
	// Hash identifies Binary's result in the cache.
	Hash string
	// Binary returns the metered module. It is called once, when the module is first needed.
	Binary func() ([]byte, error)
	// Can decides which host calls it may import.
	Can capability.Set
	// Pooled marks a reactor of leash's own making, whose instances are reset and used again.
	// Any other module is a plain WASI command, with a new instance for each run.
	Pooled bool
}

// Module is a program that is compiled on first use.
type Module struct {
	Spec
	host *Host
	// source returns a foreign module as it was given.
	source func() ([]byte, error)
	// guessesPaths marks a module on wasi-libc, which does not say whether a name is absolute.
	guessesPaths bool

	start    sync.Once
	entry    cacheEntry
	loaded   chan struct{}
	err      error
	runtime  wazero.Runtime
	cache    wazero.CompilationCache
	compiled wazero.CompiledModule
	pool     pool
}

// BuiltIn adds one of leash's own modules.
func (h *Host) BuiltIn(source wasmbin.Module, can capability.Set) *Module {
	return h.Add(Spec{Name: source.Name, Hash: source.SHA256, Binary: source.Binary, Can: can, Pooled: true})
}

// Add adds a module. No command may be running.
func (h *Host) Add(spec Spec) *Module {
	m := &Module{Spec: spec, host: h, loaded: make(chan struct{})}
	h.modules = append(h.modules, m)
	return m
}

// Precompile starts compiling the module in the background, unless the cache has it.
func (m *Module) Precompile() {
	if !openCacheEntry(m.host.CacheDir, m.Name, m.Hash).filled {
		m.startLoading()
	}
}

func (m *Module) startLoading() {
	m.start.Do(func() {
		m.entry = openCacheEntry(m.host.CacheDir, m.Name, m.Hash)
		m.host.loading.Go(func() {
			defer close(m.loaded)
			m.err = m.load()
		})
	})
}

// Load compiles the module and reports what is wrong with it.
func (m *Module) Load() error {
	m.startLoading()
	<-m.loaded
	return m.err
}

func (m *Module) await(p *proc.Process) error {
	select {
	case <-m.loaded:
		return m.err
	default:
	}
	m.startLoading()
	// Even an entry that looks filled may be damaged, and then the module is compiled.
	if m.host.Waiting != nil {
		defer m.host.Waiting(p)()
	}
	select {
	case <-m.loaded:
		return m.err
	case <-p.Context().Done():
		return p.Err()
	}
}

// Run runs a command of the module as p and returns its status. A built-in
// module picks the command by the base name of Args[0].
func (m *Module) Run(p *proc.Process, cmd proc.Command) int {
	status, err := 0, m.await(p)
	if err != nil && p.Err() == nil {
		p.Warn(fmt.Sprintf("%s: its module cannot be loaded: %v", cmd.Args[0], err))
		return proc.StatusRefused
	}
	if err == nil {
		status, err = m.runLoaded(p, cmd)
	}
	if err == nil || p.Err() != nil {
		return status
	}
	reason, _, _ := strings.Cut(err.Error(), "\n") // wazero appends a stack trace
	if _, isLimit := errors.AsType[*proc.LimitError](err); isLimit {
		p.Warn(fmt.Sprintf("%s: %s", cmd.Args[0], reason))
		return proc.StatusLimit
	}
	p.Warn(fmt.Sprintf("%s: crashed: %s", cmd.Args[0], reason))
	return statusCrashed
}

func (m *Module) runLoaded(p *proc.Process, cmd proc.Command) (int, error) {
	g := newGuest(m, p, cmd)
	defer g.close()
	if m.Pooled {
		return m.runPooled(g)
	}
	return m.runOnce(g)
}

// Close frees all modules. No command may be running.
func (h *Host) Close() error {
	h.loading.Wait()
	var err error
	for _, m := range h.modules {
		m.pool.drain()
		err = errors.Join(err, m.closeRuntime())
	}
	return err
}

func (m *Module) closeRuntime() (err error) {
	if m.runtime != nil {
		err = m.runtime.Close(context.Background())
	}
	if m.cache != nil {
		err = errors.Join(err, m.cache.Close(context.Background()))
	}
	m.runtime, m.cache = nil, nil
	return err
}
