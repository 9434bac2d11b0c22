package engine

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/leash/leash/engine/internal/bridge"
	"github.com/leash/leash/engine/internal/capability"
	"github.com/leash/leash/engine/internal/gate"
	"github.com/leash/leash/engine/internal/shell"
	"github.com/leash/leash/internal/printable"
	"github.com/leash/leash/policies"
	"github.com/leash/leash/wasmbin"
)

const maxModuleSize = 256 << 20

// catalogue collects the programs, by name.
type catalogue map[string]*gate.Program

// addOwn adds a user's program, which may replace a standard command but nothing else.
func (c catalogue) addOwn(program *gate.Program) error {
	const longestName = 200
	name := program.Name
	invalid := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("_-.+", r)
	}
	switch old := c[name]; {
	case name == "" || len(name) > longestName || strings.ContainsAny(name[:1], "-.") || strings.ContainsFunc(name, invalid):
		return fmt.Errorf("%q is not a command name: use letters, digits, underscores, hyphens and periods", name)
	case slices.Contains(shell.Builtins(), name) || (old != nil && !old.Kind.Replaceable()):
		return fmt.Errorf("the command name %q is already taken", name)
	}
	program.Description = oneLine(program.Description)
	c[name] = program
	return nil
}

func oneLine(description string) string {
	const longest = 160
	line, _, _ := strings.Cut(strings.TrimSpace(description), "\n")
	if runes := []rune(line); len(runes) > longest {
		line = string(runes[:longest]) + "..."
	} else if line == "" {
		line = "(no description)"
	}
	return printable.Line(strings.TrimSpace(line))
}

func (e *Engine) gatherPrograms(config Config) (catalogue, error) {
	programs := catalogue{
		"bash":       {Name: "bash", Kind: gate.Shell, Can: capability.Commands, Run: shell.Main},
		"sh":         {Name: "sh", Kind: gate.Shell, Can: capability.Commands, Run: shell.Main},
		"changes":    {Name: "changes", Kind: gate.Control, Description: "list, diff, revert or apply the edits to mounted files", Run: runChanges, Help: changesHelp},
		"leash-help": {Name: "leash-help", Kind: gate.Control, Description: "describe this sandbox, or one command", Run: runHelp, Help: helpHelp},
	}
	if err := e.addBuiltIn(programs); err != nil {
		return nil, err
	}
	if err := e.addAddOns(programs, config.AddOns); err != nil {
		return nil, err
	}
	for _, command := range config.Commands {
		if command.Run == nil {
			return nil, fmt.Errorf("command %q has no Run function", command.Name)
		}
		if err := programs.addOwn(command.program(e.policy.Custom)); err != nil {
			return nil, err
		}
	}
	for _, module := range e.policy.Modules {
		if err := e.addModule(programs, module); err != nil {
			return nil, fmt.Errorf("modules: %s (%s): %w", module.Name, module.Path, err)
		}
	}
	for _, script := range e.policy.Scripts {
		if err := e.addScript(programs, script); err != nil {
			return nil, fmt.Errorf("scripts: %s (%s): %w", script.Name, script.Path, err)
		}
	}
	e.addServers(programs)
	e.checkAllowlist(programs)
	return programs, nil
}

// allows reports whether allowed_binaries lets a command run that needs an entry there.
func (e *Engine) allows(name string) bool {
	allowed, _ := gate.Verdict(e.policy.AllowedBinaries, name)
	return allowed
}

// checkAllowlist forbids what the list takes away, even where that needs no entry, and notes the entries that have no effect.
func (e *Engine) checkAllowlist(programs catalogue) {
	list, builtins := e.policy.AllowedBinaries, shell.Builtins()
	names := slices.AppendSeq(slices.Clone(builtins), maps.Keys(programs))
	for _, entry := range list {
		glob, takesAway := strings.CutPrefix(entry, "!")
		covers := func(name string) bool { return gate.Listed([]string{glob}, name) }
		switch {
		case glob == "*":
		case !slices.ContainsFunc(names, covers):
			e.notices = append(e.notices, fmt.Sprintf("allowed_binaries: leash has no command %q", glob))
		case takesAway && slices.Contains(builtins, glob):
			e.notices = append(e.notices, fmt.Sprintf("allowed_binaries: %q leaves the shell's builtin; put %s in blocked_patterns", entry, glob))
		}
	}
	for name, program := range programs {
		if _, takenAway := gate.Verdict(list, name); takenAway {
			program.Forbidden = "allowed_binaries"
		}
	}
}

// builtInCapabilities is what package sys, and so each of leash's own modules, needs.
const builtInCapabilities = capability.Files | capability.Commands | capability.ExactPaths | capability.Delegate

// moreCapabilities is what a built-in module has besides, by its name.
var moreCapabilities = map[string]capability.Set{"net": capability.Network, "git": capability.Git}

// builtInNotes tell an agent where a familiar command is not what it expects.
var builtInNotes = map[string]string{
	"git": "commits, branches and the index stay in the sandbox (a person takes commits with `leash changes branch NAME`); " +
		"no merge, rebase, push, fetch, hooks or editor",
}

func (e *Engine) addBuiltIn(programs catalogue) error {
	sources, err := wasmbin.Modules()
	builtins := shell.Builtins()
	for _, source := range sources {
		module := e.host.BuiltIn(source, builtInCapabilities|moreCapabilities[source.Name])
		if source.Name == "core" {
			e.everyday = module
		}
		for _, name := range source.Commands {
			if programs[name] != nil {
				continue
			}
			programs[name] = &gate.Program{Name: name, Kind: gate.Standard, Can: module.Can, Run: module.Run, Description: builtInNotes[name]}
			// echo and the like need no entry in a script, so they need none under xargs.
			if !e.allows(name) && !slices.Contains(builtins, name) {
				programs[name].Forbidden = "allowed_binaries"
			}
		}
	}
	return err
}

// readAtMost reads one of the host's files that the policy names.
func readAtMost(name string, limit policies.Size) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(data) > int(limit) {
		err = fmt.Errorf("it is larger than %v", limit)
	}
	return data, errors.Join(err, file.Close())
}

func (e *Engine) addModule(programs catalogue, spec policies.Module) error {
	binary, err := readAtMost(spec.Path, maxModuleSize)
	if err != nil {
		return err
	}
	if sum := fmt.Sprintf("%x", sha256.Sum256(binary)); sum != spec.SHA256 {
		return fmt.Errorf("its sha256 is %s, but the policy pins %s", sum, spec.SHA256)
	}
	module := e.host.Foreign("user-"+spec.SHA256[:8], spec.SHA256, granted(spec.Capabilities), func() ([]byte, error) { return binary, nil })
	if err := module.Check(); err != nil {
		return fmt.Errorf("it is not a usable WASI preview 1 module: %w", err)
	}
	return programs.addOwn(&gate.Program{Name: spec.Name, Kind: gate.Module, Can: module.Can, Description: spec.Description, Run: module.Run})
}

func granted(asked policies.Capabilities) (can capability.Set) {
	for some, wanted := range map[capability.Set]bool{
		capability.Files: asked.Files, capability.Commands: asked.Commands, capability.ExactPaths: asked.ExactPaths, capability.Linux: asked.POSIX,
	} {
		if wanted {
			can |= some
		}
	}
	return can
}

// addServers connects to all servers at once. One that fails costs only its own commands.
func (e *Engine) addServers(programs catalogue) {
	var connecting sync.WaitGroup
	for _, spec := range e.policy.MCPServers {
		server := bridge.NewServer(spec, e.policy.Secrets, e.log.ServerFailed)
		e.servers = append(e.servers, server)
		connecting.Go(func() { server.Discover(startupWait) })
	}
	connecting.Wait()
	for _, server := range e.servers {
		for _, problem := range server.Problems {
			e.notices = append(e.notices, "mcp_servers: "+problem)
		}
		for _, tool := range server.Tools {
			program := &gate.Program{Name: tool.Command, Kind: gate.Bridged, Description: tool.Description, Help: tool.Help(), Run: tool.Run}
			if !tool.AutoApproved {
				program.Confirm = "mcp_servers.auto_approve"
			}
			if err := programs.addOwn(program); err != nil {
				e.notices = append(e.notices, "mcp_servers: "+err.Error())
			}
		}
	}
}

// startupWait keeps a slow server from using up the time that an MCP host gives leash to start.
const startupWait = 15 * time.Second

func (e *Engine) unavailable(name string) string {
	for _, server := range e.servers {
		if reason := server.WhyMissing(name); reason != "" {
			return reason
		}
	}
	return whyNoAddOn(name)
}
