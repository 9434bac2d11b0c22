// Package engine runs bash scripts in sandboxes, under a policy.
//
// An [Engine] holds a policy and the compiled commands. It makes any number of
// [Sandbox] values, each with its own files and shell state. Scripts run in
// this process, their commands run as WebAssembly, and no program of the host
// is ever started for them.
package engine

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/leash/leash/engine/internal/audit"
	"github.com/leash/leash/engine/internal/bridge"
	"github.com/leash/leash/engine/internal/gate"
	"github.com/leash/leash/engine/internal/network"
	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/wasi"
	"github.com/leash/leash/internal/hostpath"
	"github.com/leash/leash/policies"
	"github.com/spf13/afero"
)

// Config describes an engine. The zero value works.
type Config struct {
	// Policy must not change afterwards. Nil is the default policy without its mount.
	Policy *policies.Policy
	// Commands are offered to scripts beside the built-in ones, which they may replace.
	Commands []Command
	// AddOns are add-ons, or folders of them, whose commands scripts may use. There are none
	// by default; [InstalledAddOns] gives the user's. The paths are hidden in every mount.
	AddOns []string
	// AuditLog receives JSON lines. If a write fails, the script stops. If it has
	// a Name, as a file does, that path is hidden in every mount.
	AuditLog io.Writer
	// Hidden lists further paths of the host that are hidden in every mount.
	Hidden []string
	// CacheDir keeps compiled modules between runs. The default is
	// LEASH_CACHE_DIR, or else a folder in the user's cache.
	CacheDir string
	// OnCompile is called before a module is compiled, which takes seconds, once for each release.
	OnCompile func(module string)
}

// Engine holds a policy and the compiled commands. It is safe for concurrent use.
type Engine struct {
	policy   *policies.Policy
	rules    *gate.Rules
	log      *audit.Log
	host     *wasi.Host
	network  *network.Network
	everyday *wasi.Module
	addOns   []*addOn
	servers  []*bridge.Server
	notices  []string
	// ownFiles are host paths that scripts must neither see nor replace.
	ownFiles          []string
	programs, devices afero.Fs
}

// New makes an engine. It checks the policy's modules and connects to its MCP
// servers. The built-in commands are compiled when they are first used.
func New(config Config) (*Engine, error) {
	e := &Engine{policy: config.Policy, log: audit.New(config.AuditLog)}
	if e.policy == nil {
		var err error
		e.policy, err = policies.Parse([]byte("{extends: default, mounts: []}"))
		if err != nil {
			return nil, err
		}
	}
	if limits := e.policy.Execution; min(int64(limits.MaxDuration), int64(limits.MaxOutputBytes), int64(limits.MaxScriptBytes),
		int64(limits.MaxProcesses), int64(limits.MaxMemoryBytes), int64(limits.MaxDiskBytes)) <= 0 {
		return nil, errors.New("the policy lacks its limits: start from policies.Load or policies.Parse")
	}
	e.notices = slices.Clone(e.policy.Notices)
	var err error
	e.network, err = network.New(e.policy, network.ThisHost())
	if err != nil {
		return nil, err
	}
	e.host = &wasi.Host{
		CacheDir: cmp.Or(config.CacheDir, defaultCacheDir()), MaxMemory: int64(e.policy.Execution.MaxMemoryBytes),
		Compiling: config.OnCompile, Waiting: func(p *proc.Process) func() { return callOf(p).clock.pause() },
		Connect: e.connect,
	}
	e.ownFiles = slices.Concat(hostpath.StateFolders(), []string{e.host.CacheDir}, config.AddOns, config.Hidden)
	if file, ok := config.AuditLog.(interface{ Name() string }); ok {
		e.ownFiles = append(e.ownFiles, file.Name())
	}
	programs, err := e.gatherPrograms(config)
	if err != nil {
		return nil, errors.Join(err, e.Close())
	}
	e.rules = gate.NewRules(e.policy, cmp.Or(e.policy.Environment.Static["HOME"], homeDir), programs)
	e.rules.Unavailable = e.unavailable
	e.programs, e.devices = afero.FromIOFS{FS: e.rules.Folder()}, afero.FromIOFS{FS: proc.DeviceFolder()}
	return e, nil
}

func defaultCacheDir() string {
	if dir := os.Getenv("LEASH_CACHE_DIR"); dir != "" {
		return hostpath.ExpandHome(dir)
	}
	if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "leash")
	}
	return ""
}

// Commands returns the names of the commands that the policy allows, in order. The shell's builtins come on top.
func (e *Engine) Commands() []string {
	var names []string
	for _, program := range e.rules.Allowed() {
		names = append(names, program.Name)
	}
	return names
}

// Notices lists what the policy asks for that has no effect or is not available.
func (e *Engine) Notices() []string { return slices.Clone(e.notices) }

// Precompile starts compiling the everyday commands in the background, unless
// the cache has them. A server can call it as it starts.
func (e *Engine) Precompile() { e.everyday.Precompile() }

// Close stops the MCP servers and frees the compiled commands. Close the sandboxes first.
func (e *Engine) Close() error {
	for _, server := range e.servers {
		server.Close()
	}
	e.network.Close()
	return errors.Join(e.host.Close(), e.closeAddOns())
}
