package main

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	stdlog "log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/engine/mcpserver"
	"github.com/leash/leash/internal/hostpath"
	"github.com/spf13/cobra"
)

func stdioCommand(o *options) *cobra.Command {
	return &cobra.Command{Use: "stdio", Short: "Serve the execute_shell tool on standard input and output", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			log := &privateLog{}
			defer log.close()
			stderr := mcpserver.GuardStderr(os.Stderr)
			stdlog.SetOutput(stderr)
			u := usage{defaultState: true, defaultAudit: true, stderr: stderr, copyAudit: log, who: o.serverName()}
			return o.withSandbox(u, func(e *engine.Engine, sandbox *engine.Sandbox) error {
				log.keepBeside(sandbox.StateFile())
				ctx, stop := interruptible(cmd.Context(), os.Interrupt, syscall.SIGTERM)
				defer stop()
				limitGarbage(int64(sandbox.Policy().Execution.MaxMemoryBytes) + stdioServerMemory)
				e.Precompile()
				return mcpserver.ServeStdio(ctx, sandbox, os.Stdin, os.Stdout)
			})
		}}
}

// serverName tells this server from others in the history, without giving scripts its process id.
func (o *options) serverName() string {
	const randomLetters = 4
	return "mcp:" + cmp.Or(o.name, strings.ToLower(rand.Text()[:randomLetters]))
}

// mcpHosts says where each host keeps its servers.
var mcpHosts = map[string]string{
	"claude-desktop": "claude_desktop_config.json (Settings, Developer, Edit Config)",
	"claude-code":    ".mcp.json in the project",
	"codex":          "~/.codex/config.toml",
	"gemini":         ".gemini/settings.json in the project",
	"cursor":         ".cursor/mcp.json in the project",
	"vscode":         ".vscode/mcp.json in the project",
}

type serverEntry struct {
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`

	longestCall time.Duration
}

func configCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use: "config [claude-desktop|claude-code|codex|cursor|gemini|vscode]", Short: "Print the entry for an MCP host, with the current flags",
		ValidArgs: slices.Sorted(maps.Keys(mcpHosts)), Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			host := strings.NewReplacer(" ", "-", "_", "-").Replace(strings.ToLower(append(args, "claude-desktop")[0]))
			host = strings.TrimSuffix(strings.Replace(host, "vs-code", "vscode", 1), "-cli")
			if mcpHosts[host] == "" {
				return fmt.Errorf("%q is not one of %s", args[0], strings.Join(cmd.ValidArgs, ", "))
			}
			entry, err := o.serverEntry()
			if err != nil {
				return err
			}
			key := "mcpServers"
			if host == "vscode" {
				key, entry.Type = "servers", "stdio"
			}
			if isTerminal(os.Stdout) {
				warn("add this to " + mcpHosts[host])
			}
			if host == "codex" {
				_, err := fmt.Print(codexEntry(entry))
				return err
			}
			encoder := json.NewEncoder(os.Stdout)
			encoder.SetIndent("", "  ")
			encoder.SetEscapeHTML(false)
			return encoder.Encode(map[string]map[string]serverEntry{key: {"leash": entry}})
		},
	}
}

// serverEntry repeats the flags with absolute paths, since a host starts servers in a folder of its own choice.
func (o *options) serverEntry() (entry serverEntry, err error) {
	policy, err := o.loadPolicy()
	if err != nil {
		return entry, err
	}
	config, err := o.sandboxConfig(usage{})
	if err != nil {
		return entry, err
	}
	// The name on PATH outlasts upgrades, where the file behind it may not.
	entry.Command, err = exec.LookPath(os.Args[0])
	if err != nil {
		entry.Command, err = os.Executable()
		if err != nil {
			return entry, err
		}
	}
	entry.Command, entry.longestCall = absolute(entry.Command), time.Duration(policy.Execution.LongestDuration())
	add := func(flag, value string) {
		if value != "" {
			entry.Args = append(entry.Args, flag, value)
		}
	}
	add("--policy", append(policy.Files, policy.Name)[0])
	for _, m := range policy.Mounts {
		if !filepath.IsAbs(m.Source) && !slices.ContainsFunc(config.Mounts, func(own engine.Mount) bool { return cmp.Or(own.Target, "/work") == m.Target }) {
			config.Mounts = append(config.Mounts, engine.Mount{Source: m.Source, Target: m.Target})
		}
	}
	for _, m := range config.Mounts {
		add("--mount", strings.TrimSuffix(absolute(m.Source)+":"+cmp.Or(m.Target, "/work")+":"+string(m.Mode), ":"))
	}
	for _, variable := range o.env {
		add("--env", variable)
	}
	add("--state", absolute(o.state))
	add("--name", o.name)
	add("--audit-log", absolute(o.auditName()))
	add("--timeout", o.timeout)
	entry.Args, entry.Env = append(entry.Args, "mcp", "stdio"), pinnedEnvironment()
	return entry, nil
}

// pinnedEnvironment makes a server use the folders that this terminal does, whatever its host passes on.
func pinnedEnvironment() map[string]string {
	env := map[string]string{}
	for _, name := range []string{"XDG_CACHE_HOME", "XDG_DATA_HOME", "LEASH_CACHE_DIR", "LEASH_ADDON_DIR"} {
		if value := os.Getenv(name); value != "" {
			env[name] = absolute(value)
		}
	}
	switch folders := hostpath.StateFolders(); {
	case len(folders) == 0:
	case filepath.Base(folders[0]) == "leash":
		env["XDG_STATE_HOME"] = filepath.Dir(folders[0])
	default:
		env["XDG_STATE_HOME"], env["LOCALAPPDATA"] = "", filepath.Dir(folders[0])
	}
	return env
}

// absolute leaves alone the words that flags take in place of a file.
func absolute(name string) string {
	if full, err := filepath.Abs(name); err == nil && name != "" && name != "-" && name != "none" {
		return full
	}
	return name
}
