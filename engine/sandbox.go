package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/audit"
	"github.com/leash/leash/engine/internal/gate"
	"github.com/leash/leash/engine/internal/shell"
	"github.com/leash/leash/internal/redact"
	"github.com/leash/leash/policies"
	"github.com/leash/leash/vfs"
)

// SandboxConfig describes a sandbox. The zero value has the policy's mounts and keeps nothing.
type SandboxConfig struct {
	// Mounts add to the policy's, or replace those with the same target.
	Mounts []Mount
	// Env adds variables: NAME=value, or NAME to pass the host's through.
	Env []string
	// StateFile keeps the overlay, less /tmp, between runs. Several processes may share one.
	StateFile string
	// DefaultState, where StateFile is empty, uses a private file for this set
	// of writable host folders, in the user's state folder.
	DefaultState bool
	// Name gives an agent a default state of its own, on folders that others use too.
	Name string
	// Who says in the history and the audit log whose the changes are, such as "terminal".
	Who string
	// Approve is asked whenever the policy wants a person's approval. If it is nil, the answer is no.
	Approve Approver
	// AuditFields are added to each of the sandbox's audit records.
	AuditFields map[string]string
	// OwnRateLimits gives the sandbox the policy's rates for itself. Otherwise an engine's sandboxes share them.
	OwnRateLimits bool
	// ReserveMemory, if set, lets many sandboxes share a cap. It is asked before a script's memory grows, and a
	// refusal ends the script as its own limit does. When the script ends, it is called with minus all that it granted.
	ReserveMemory func(bytes int64) (granted bool)

	movedFrom, movedTo string // see Engine.CarryOver
}

// Sandbox holds files and a shell's state. It is safe for concurrent use: calls run one after another.
type Sandbox struct {
	engine  *Engine
	fs      *vfs.FS
	mounts  []*mounted
	secrets *redact.Redactor
	rules   *gate.Rules
	log     *audit.Log
	reserve func(bytes int64) bool
	approve Approver
	notices []string
	who     string
	state   *state // nil if nothing is kept
	ledger  ledger
	// replaced holds the mounts that a state file's own have taken the place of.
	replaced []*mounted
	// privateFiles are the host paths of the state file, which scripts must not see.
	privateFiles []string

	// loans carries the turn to a reader while a script waits for a person. The reader closes what it receives.
	loans chan chan struct{}

	// turn is held by the call that is running, and guards the fields below.
	turn    chan struct{}
	closed  bool
	session *shell.Session
	limits  restrictions
	spilled []spillFile
	scripts int
}

// NewSandbox makes a sandbox. Mounting reads nothing, and loads no command.
func (e *Engine) NewSandbox(config SandboxConfig) (_ *Sandbox, err error) {
	s := &Sandbox{
		engine: e, approve: config.Approve, who: cmp.Or(config.Who, config.Name, "go"),
		turn: make(chan struct{}, 1), loans: make(chan chan struct{}), fs: vfs.New(int64(e.policy.Execution.MaxDiskBytes)),
	}
	s.rules, s.log, s.reserve = e.rules, e.log.With(config.AuditFields), config.ReserveMemory
	if config.OwnRateLimits {
		s.rules = e.rules.WithOwnRates(e.policy.RateLimits)
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.Close())
		}
	}()
	env, secrets, err := e.environment(config.Env)
	if err != nil {
		return nil, err
	}
	s.secrets, s.session = redact.New(secrets), shell.NewSession(env, e.workDir())
	if err := s.openMounts(config.Mounts); err != nil {
		return nil, err
	}
	if err := s.chooseState(config); err != nil {
		return nil, err
	}
	s.limits = s.ownRestrictions()
	if err := s.layOut(); err != nil {
		return nil, err
	}
	s.startLedger()
	if err := s.loadState(); err != nil {
		return nil, err
	}
	return s, nil
}

// environment returns the variables that a script starts with, and which values are the host's.
func (e *Engine) environment(extra []string) (env, secrets []string, err error) {
	values := map[string]string{"HOME": homeDir, "USER": "agent", "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "TZ": "UTC"}
	maps.Copy(values, e.policy.Environment.Static)
	secrets = slices.Concat(e.policy.Secrets, e.network.Secrets())
	for _, entry := range slices.Concat(e.policy.Environment.Passthrough, extra) {
		name, value, given := strings.Cut(entry, "=")
		if name == "" || strings.Contains(entry, "\x00") {
			return nil, nil, fmt.Errorf("%q is neither NAME=value nor NAME", entry)
		}
		if !given {
			value, given = os.LookupEnv(name)
			if given {
				secrets = append(secrets, value)
			}
		}
		if given {
			values[name] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		env = append(env, name+"="+values[name])
	}
	return env, secrets, nil
}

// FS returns the sandbox's files. What is written there reaches a state file with the next call, or at Close.
// A plan that is made there is applied under the policy, and audited.
func (s *Sandbox) FS() *vfs.FS { return s.fs }

// Policy returns the engine's policy, which must not be changed.
func (s *Sandbox) Policy() *policies.Policy { return s.engine.policy }

// Notices lists what was asked for and left out, such as a mount of the user's home.
func (s *Sandbox) Notices() []string { return slices.Clone(s.notices) }
