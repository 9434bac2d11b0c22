package wasi

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/leash/leash/engine/internal/capability"
	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/internal/meter"
	"github.com/leash/leash/vfs"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var anyHash = strings.Repeat("0", 64)

const nop, trap = "\x01", "\x00"

// reactor returns a module whose _initialize is one instruction.
func reactor(instruction string) ([]byte, error) {
	return meter.Rewrite([]byte("\x00asm\x01\x00\x00\x00\x01\x04\x01\x60\x00\x00\x03\x02\x01\x00\x05\x03\x01\x00\x01"+
		"\x07\x0f\x01\x0b_initialize\x00\x00\x0a\x05\x01\x03\x00"+instruction+"\x0b"), true)
}

// loadReactor returns the file of a sound module's code, and whether compiling it was announced.
func loadReactor(t *testing.T, cacheDir string) (code string, compiled bool, err error) {
	host := &Host{CacheDir: cacheDir, Compiling: func(string) { compiled = true }}
	m := host.Add(Spec{Name: "m", Hash: anyHash, Pooled: true, Binary: func() ([]byte, error) { return reactor(nop) }})
	err = m.Load()
	must(t, host.Close())
	files, _ := filepath.Glob(filepath.Join(m.entry.dir, codeFolder(), "*"))
	return strings.Join(files, " "), compiled, err
}

func TestCodeThatFailsAtInitialisationIsReplaced(t *testing.T) {
	cache := t.TempDir()
	code, _, err := loadReactor(t, cache)
	must(t, err)
	if code == "" {
		t.Fatal("wazero's folder is not", codeFolder())
	}
	// Code that traps stands in for damage that wazero's own checks miss.
	failing := &Module{host: &Host{}}
	binary, err := reactor(trap)
	must(t, err)
	other := t.TempDir()
	must(t, failing.compile(binary, other))
	must(t, failing.closeRuntime())
	damaged, _ := filepath.Glob(filepath.Join(other, codeFolder(), "*"))
	must(t, os.Rename(damaged[0], code))
	if _, _, err := loadReactor(t, cache); err != nil {
		t.Error(err)
	}
}

func TestAnotherVersionsCodeDoesNotCount(t *testing.T) {
	cache := t.TempDir()
	var compiled []bool
	for run := range 3 {
		code, did, err := loadReactor(t, cache)
		must(t, err)
		compiled = append(compiled, did)
		if run == 1 {
			must(t, os.Rename(filepath.Dir(code), filepath.Dir(code)+"-other"))
		}
	}
	if !slices.Equal(compiled, []bool{true, false, true}) {
		t.Errorf("compiling was announced %v", compiled)
	}
}

func TestTheMeteredFormIsKeptUnlessDamaged(t *testing.T) {
	cache := t.TempDir()
	var reads []int
	for run := range 3 {
		host := &Host{CacheDir: cache}
		m := host.Foreign("m", anyHash, capability.Files, func() ([]byte, error) {
			reads = append(reads, run)
			return importing("fstat"), nil
		})
		must(t, m.Load())
		must(t, host.Close())
		if run == 1 {
			must(t, os.Truncate(filepath.Join(m.entry.dir, meteredFile), 20))
		}
	}
	if !slices.Equal(reads, []int{0, 2}) {
		t.Errorf("the module was read in the runs %v", reads)
	}
}

func TestInterpretingIsSaidOnce(t *testing.T) {
	for interprets, want := range map[bool]int{false: 0, true: 1} {
		host := &Host{interprets: interprets}
		m := host.Foreign("m", anyHash, capability.Files, func() ([]byte, error) { return importing("fstat"), nil })
		var said strings.Builder
		system := proc.NewSystem(t.Context(), proc.Config{FS: vfs.New(1 << 20), MaxMemory: 64 << 20})
		stdout, stderr := proc.FromWriters(&said, &said)
		system.Root("/", nil, stdout, stderr).Run(func(p *proc.Process) int {
			return m.Run(p, proc.Command{Args: []string{"m"}}) + m.Run(p, proc.Command{Args: []string{"m"}})
		})
		must(t, host.Close())
		if strings.Count(said.String(), "interpreted") != want {
			t.Errorf("interpreting: %v, and it said %q", interprets, said.String())
		}
	}
}

func TestACachedBuiltInModuleIsNotUnpackedAgain(t *testing.T) {
	cache := t.TempDir()
	var unpacked []int
	for run := range 4 {
		host := &Host{CacheDir: cache}
		m := host.Add(Spec{Name: "m", Hash: anyHash, Pooled: true, Binary: func() ([]byte, error) {
			unpacked = append(unpacked, run)
			return reactor(nop)
		}})
		must(t, m.Load())
		must(t, host.Close())
		// As on another processor, wazero then finds no code under the outline's name.
		if code, _ := filepath.Glob(filepath.Join(m.entry.dir, codeFolder(), "*")); run == 1 {
			must(t, os.Rename(code[0], code[0]+"0"))
		}
	}
	if !slices.Equal(unpacked, []int{0, 2}) {
		t.Errorf("the module was unpacked in the runs %v", unpacked)
	}
}
