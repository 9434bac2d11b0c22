package wasi

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/leash/leash/internal/wasm"
	"github.com/tetratelabs/wazero"
)

// wazero validates every function of a module before it looks for native code, which is half of a start. So the cache
// keeps a built-in module as an outline, in which each function only traps, with the real code under the outline's name.
// If wazero does not take that code, it compiles the outline. That traps as it initialises, and the real module is compiled.

const outlineFile = "outline"

func outlineOf(binary []byte) ([]byte, error) {
	module, err := wasm.Decode(binary)
	if err != nil {
		return nil, err
	}
	const noLocals = 0
	_, err = module.Rewrite(wasm.CodeSection, func(r *wasm.Reader, out []byte) []byte {
		r.Sized()
		return wasm.AppendSized(out, []byte{noLocals, wasm.Unreachable, wasm.End})
	})
	return module.Encode(), err
}

// loadPooled starts a built-in module from its outline, or else compiles it and stores one.
func (m *Module) loadPooled() error {
	outline := m.entry.readChecked(outlineFile)
	if m.entry.filled && outline != nil && m.compile(outline, m.entry.dir) == nil {
		return nil
	}
	m.announce()
	binary, err := m.Binary()
	if err != nil {
		return err
	}
	scratch := m.entry.scratchFolder()
	if scratch == "" {
		return m.compile(binary, "")
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if m.compile(binary, scratch) != nil {
		return m.compile(binary, "") // the disk may be full
	}
	_ = m.entry.storeOutline(binary, scratch) // the cache only saves time
	return nil
}

// scratchFolder returns a new folder beside the entry, or "".
func (e cacheEntry) scratchFolder() string {
	if e.dir == "" {
		return ""
	}
	// With this name, one that a killed process leaves behind is removed as stale.
	dir, _ := os.MkdirTemp(filepath.Dir(e.dir), filepath.Base(e.dir)+".")
	return dir
}

// storeOutline takes the code that wazero has just put in scratch. It has wazero compile the outline too, to learn its name.
func (e cacheEntry) storeOutline(binary []byte, scratch string) error {
	outline, err := outlineOf(binary)
	if err != nil {
		return err
	}
	ctx, other := context.Background(), filepath.Join(scratch, outlineFile)
	cache, err := wazero.NewCompilationCacheWithDir(other)
	if err != nil {
		return err
	}
	runtime := wazero.NewRuntimeWithConfig(ctx, compilerConfig().WithCompilationCache(cache))
	_, err = runtime.CompileModule(ctx, outline)
	code, codeErr := os.ReadDir(filepath.Join(scratch, codeFolder()))
	named, namedErr := os.ReadDir(filepath.Join(other, codeFolder()))
	folder := filepath.Join(e.dir, codeFolder())
	err = errors.Join(err, codeErr, namedErr, runtime.Close(ctx), cache.Close(ctx), os.MkdirAll(folder, 0o700))
	if err != nil || len(code) != 1 || len(named) != 1 {
		return err
	}
	e.writeChecked(outlineFile, outline)
	return os.Rename(filepath.Join(scratch, codeFolder(), code[0].Name()), filepath.Join(folder, named[0].Name()))
}
