package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/hostpath"
	"github.com/leash/leash/policies"
	"github.com/spf13/cobra"
)

// options are the flags that all commands share.
type options struct {
	policy, state, name, timeout, auditLog string
	mounts, env                            []string
}

func (o *options) declare(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVarP(&o.policy, "policy", "p", "", "a shipped policy's name, or a file (default $LEASH_POLICY, or \"default\")")
	flags.StringArrayVar(&o.mounts, "mount", nil, "mount a folder: `SRC[:DEST[:MODE]]`, at /work by default; MODE is ro, overlay or rw")
	flags.StringVar(&o.state, "state", "", "keep the overlay in this `FILE` between runs, or none (mcp and changes have a default)")
	flags.StringVar(&o.name, "name", "", "give this agent a default state of its own, under this `NAME`")
	flags.StringVar(&o.timeout, "timeout", "", "replace the policy's max_duration and max_requested_duration with this `DURATION`")
	flags.StringArrayVar(&o.env, "env", nil, "set a variable, `NAME[=VALUE]`; without a value, pass the host's through")
	flags.StringVarP(&o.auditLog, "audit-log", "A", "", "append the audit log to this `FILE`, or - for stderr (default $LEASH_AUDIT_LOG)")
	// An MCP host starts leash without a shell.
	root.PersistentPreRun = func(*cobra.Command, []string) { o.state = hostpath.ExpandHome(o.state) }
	// It fails only for a flag that does not exist.
	_ = root.RegisterFlagCompletionFunc("policy", cobra.FixedCompletions(policies.Names(), cobra.ShellCompDirectiveDefault))
}

func (o *options) policyName() string { return cmp.Or(o.policy, os.Getenv("LEASH_POLICY"), "default") }

func (o *options) auditName() string {
	return hostpath.ExpandHome(cmp.Or(o.auditLog, os.Getenv("LEASH_AUDIT_LOG")))
}

func (o *options) loadPolicy() (*policies.Policy, error) {
	policy, err := policies.Load(o.policyName())
	if err == nil && o.timeout != "" {
		if err := policy.Execution.MaxDuration.UnmarshalText([]byte(o.timeout)); err != nil {
			return nil, fmt.Errorf("--timeout: %w", err)
		}
		policy.Execution.MaxRequestedDuration = policy.Execution.MaxDuration
	}
	return policy, err
}

// parseMount reads SRC[:DEST[:MODE]], where SRC may start with a drive letter.
func parseMount(text string) (engine.Mount, error) {
	drive := ""
	if hasDrive(text) {
		drive, text = text[:2], text[2:]
	}
	parts := append(strings.Split(text, ":"), "", "")
	m := engine.Mount{Source: hostpath.ExpandHome(drive + parts[0]), Target: parts[1], Mode: policies.Mode(parts[2])}
	switch {
	case m.Source == "" || len(parts) > 5:
		return m, fmt.Errorf("--mount %s: expected SRC[:DEST[:MODE]]", drive+text)
	case m.Target != "" && m.Target[0] != '/':
		return m, fmt.Errorf("--mount %s: DEST must be an absolute path, as in %s:/work:ro", drive+text, m.Source)
	}
	return m, nil
}

// hasDrive tells C:\proj and, on Windows, C:/proj from a folder named C that is mounted at /proj.
func hasDrive(text string) bool {
	isLetter := len(text) > 2 && text[0]|0x20 >= 'a' && text[0]|0x20 <= 'z'
	return isLetter && text[1] == ':' && (text[2] == '\\' || (text[2] == '/' && os.PathSeparator == '\\'))
}

// usage is what a command needs of a sandbox.
type usage struct {
	defaultState, defaultAudit bool
	approve                    engine.Approver
	// stderr, if set, stands for standard error as the audit log.
	stderr io.Writer
	// copyAudit, if set, also receives the audit log.
	copyAudit io.Writer
	// who goes into the history. It is "terminal" unless it is set.
	who string
	// found, if set, takes the place of the flags' state and mounts.
	found *engine.SandboxConfig
}

// withSandbox builds the engine and a sandbox from the flags, and closes them after run.
func (o *options) withSandbox(u usage, run func(*engine.Engine, *engine.Sandbox) error) (err error) {
	policy, err := o.loadPolicy()
	if err != nil {
		return err
	}
	config, err := o.sandboxConfig(u)
	if err != nil {
		return err
	}
	if u.found != nil {
		config.StateFile, config.Mounts = u.found.StateFile, u.found.Mounts
		// The policy's "." is not the folder that the server was started in.
		policy.Mounts = slices.DeleteFunc(policy.Mounts, func(m policies.Mount) bool { return m.Mode != policies.ReadOnly })
	}
	log, closeLog, err := o.openAudit(u)
	if err != nil {
		return err
	}
	defer closeAfter(&err, closeLog)
	e, err := engine.New(engine.Config{Policy: policy, AuditLog: log, OnCompile: announceCompiling, AddOns: engine.InstalledAddOns()})
	if err != nil {
		return err
	}
	defer closeAfter(&err, e.Close)
	sandbox, err := e.NewSandbox(config)
	if err != nil {
		return err
	}
	defer closeAfter(&err, sandbox.Close)
	for _, notice := range e.Notices() {
		if strings.HasPrefix(notice, "mcp_servers:") && (u.defaultAudit || isTerminal(os.Stderr)) {
			warn(notice)
		}
	}
	warn(strings.Join(sandbox.Notices(), "\n"))
	return run(e, sandbox)
}

// closeAfter lets a failure to close replace a script's status, but not an earlier failure.
func closeAfter(err *error, closer func() error) {
	if failure := closer(); failure != nil && (*err == nil || errors.As(*err, new(engine.ExitStatus))) {
		*err = failure
	}
}

func (o *options) sandboxConfig(u usage) (engine.SandboxConfig, error) {
	config := engine.SandboxConfig{Env: o.env, Approve: u.approve, Name: o.name, Who: cmp.Or(u.who, "terminal")}
	if o.state != "none" {
		config.StateFile, config.DefaultState = o.state, u.defaultState || o.name != ""
	}
	for _, text := range o.mounts {
		m, err := parseMount(text)
		if err != nil {
			return config, err
		}
		config.Mounts = append(config.Mounts, m)
	}
	return config, nil
}

// auditWriter keeps a file's name with its copy, so that the engine can hide the file.
type auditWriter struct {
	io.Writer
	name string
}

func (a auditWriter) Name() string { return a.name }

func (o *options) openAudit(u usage) (log io.Writer, closeLog func() error, err error) {
	name, closeLog := o.auditName(), func() error { return nil }
	switch {
	case name == "-" || (name == "" && u.defaultAudit):
		name, log = "", cmp.Or(u.stderr, io.Writer(os.Stderr))
	case name == "":
		return u.copyAudit, closeLog, nil
	default:
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return nil, nil, fmt.Errorf("the audit log cannot be written: %w", err)
		}
		endLastLine(file)
		log, closeLog = file, file.Close
	}
	if u.copyAudit != nil {
		log = io.MultiWriter(log, u.copyAudit)
	}
	return auditWriter{log, name}, closeLog, nil
}

// endLastLine ends a record that a full disk cut short in an earlier run. A failure shows when the next record is written.
func endLastLine(log *os.File) {
	info, err := log.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return
	}
	reader, err := os.Open(log.Name())
	if err != nil {
		return
	}
	last := make([]byte, 1)
	if _, err := reader.ReadAt(last, info.Size()-1); err == nil && last[0] != '\n' {
		_, _ = log.WriteString("\n")
	}
	_ = reader.Close()
}

func announceCompiling(module string) {
	if isTerminal(os.Stderr) {
		warn("compiling the " + module + " commands; this happens once")
	}
}
