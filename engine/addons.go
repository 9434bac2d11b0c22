package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/leash/leash/engine/internal/capability"
	"github.com/leash/leash/engine/internal/gate"
	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell"
	"github.com/leash/leash/engine/internal/wasi"
	"github.com/leash/leash/internal/addon"
	"github.com/leash/leash/vfs"
	"github.com/spf13/afero"
)

// InstalledAddOns returns the folders where the leash program looks for add-ons, for [Config.AddOns]:
// LEASH_ADDON_DIR, or else the user's data folder and the folder addons beside the running program.
func InstalledAddOns() []string { return addon.Folders() }

// addOn is an add-on that an engine has open.
type addOn struct {
	*addon.AddOn
	modules []*wasi.Module
	allowed bool // whether the policy allows any of its commands
}

// addAddOns offers the commands of the add-ons at some paths. Of two with one name, the first counts.
func (e *Engine) addAddOns(programs catalogue, paths []string) error {
	files, err := addon.Find(paths)
	if err != nil {
		return fmt.Errorf("add-ons: %w", err)
	}
	for _, file := range files {
		if err := e.addAddOn(programs, file); err != nil {
			return fmt.Errorf("add-on %s: %w", file, err)
		}
	}
	return nil
}

func (e *Engine) addAddOn(programs catalogue, file string) error {
	opened, err := addon.Open(file)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(e.addOns, func(other *addOn) bool { return other.Name == opened.Name }) {
		return opened.Close()
	}
	a := &addOn{AddOn: opened}
	e.addOns = append(e.addOns, a)
	for _, spec := range a.Modules {
		can, err := capability.Parse(spec.Capabilities)
		if err != nil {
			return err
		}
		module := e.host.Foreign(a.Name, spec.SHA256, can, func() ([]byte, error) { return opened.Binary(spec) })
		a.modules = append(a.modules, module)
		for _, command := range spec.Commands {
			if err := e.addCommand(programs, a, module, command); err != nil {
				return err
			}
		}
	}
	stamp, err := a.Stamp()
	if err != nil {
		return err
	}
	return e.host.CheckOnce("checked-"+a.Name, stamp, a.verify)
}

func (a *addOn) verify() error {
	for _, module := range a.modules {
		if err := module.Check(); err != nil {
			return err
		}
	}
	return a.VerifyLibrary()
}

func (e *Engine) addCommand(programs catalogue, a *addOn, module *wasi.Module, command addon.Command) error {
	if programs[command.Name] != nil || slices.Contains(shell.Builtins(), command.Name) {
		return fmt.Errorf("the command name %q is already taken", command.Name)
	}
	program := &gate.Program{Name: command.Name, Kind: gate.AddOn, Can: module.Can, Run: module.Run}
	if len(command.Args) > 0 {
		program.Run = func(p *proc.Process, cmd proc.Command) int {
			cmd.Args = slices.Concat(command.Args, cmd.Args[1:])
			return module.Run(p, cmd)
		}
	}
	if !e.allows(command.Name) {
		program.Forbidden = "allowed_binaries"
	} else if !a.allowed {
		a.allowed, program.Description = true, oneLine(a.Description)
	}
	programs[command.Name] = program
	return nil
}

// CompileAddOns compiles the add-ons' modules into the cache, which would otherwise happen when each is first used.
func (e *Engine) CompileAddOns() error {
	for _, a := range e.addOns {
		for _, module := range a.modules {
			if err := module.Load(); err != nil {
				return fmt.Errorf("add-on %s: %w", a.Path, err)
			}
		}
	}
	return nil
}

func (e *Engine) closeAddOns() (err error) {
	for _, a := range e.addOns {
		err = errors.Join(err, a.Close())
	}
	e.addOns = nil
	return err
}

// mountLibraries shows the add-ons' files, except where a mount of the user's has taken the place.
func (s *Sandbox) mountLibraries() (err error) {
	for _, a := range s.engine.addOns {
		if !a.allowed || a.Library == nil {
			continue
		}
		for _, target := range a.Library.Mounts {
			overlaps := func(m *mounted) bool { return within(target, m.Target) || within(m.Target, target) }
			if !slices.ContainsFunc(s.mounts, overlaps) {
				err = errors.Join(err, s.fs.Mount(vfs.Mount{Target: target, Source: afero.FromIOFS{FS: a.Folder(target)}, ReadOnly: true}))
			}
		}
	}
	return err
}

// knownAddOns gives, for each command of leash's own add-ons, the add-on's name.
var knownAddOns = map[string]string{
	"python": "python", "python3": "python", "python3.13": "python", "pytest": "python", "py.test": "python", "pip": "python", "pip3": "python",
	"sqlite3": "sqlite3", "yq": "yq",
}

// whyNoAddOn explains a command that is missing because its add-on is.
func whyNoAddOn(command string) string {
	name, known := knownAddOns[command]
	if !known {
		return ""
	}
	return fmt.Sprintf("command not found: it comes with leash's %s add-on, which is not installed. "+
		"A person can get %[1]s.zip from a leash release or `make addons`, and run `leash addon install %[1]s.zip` outside the sandbox", name)
}
