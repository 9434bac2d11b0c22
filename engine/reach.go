package engine

import (
	"slices"

	"github.com/leash/leash/engine/internal/capability"
	"github.com/leash/leash/engine/internal/gate"
	"github.com/leash/leash/internal/printable"
	"github.com/leash/leash/policies"
	"github.com/leash/leash/vfs"
)

// Reach says what a sandbox's scripts can affect, besides their scratch files.
type Reach struct {
	// Edits is set if they can edit a mount's files in the overlay.
	Edits bool
	// Host is set if those edits can be applied, with or without a person's approval.
	Host bool
	// World is set if a command works outside the sandbox: on the network, in a bridged server or in a Go function.
	World bool
}

// Reach says what scripts can affect under the policy.
func (s *Sandbox) Reach() Reach {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	edits := slices.ContainsFunc(s.mounts, func(m *mounted) bool { return s.limits.mode(m) != policies.ReadOnly })
	online := s.engine.network.Describe() != ""
	world := slices.ContainsFunc(s.engine.rules.Allowed(), func(program *gate.Program) bool {
		return (online && program.Can.Has(capability.Network)) || program.Kind == gate.Bridged || program.Kind == gate.Function
	})
	return Reach{Edits: edits, Host: edits && s.limits.Apply != policies.ApplyNever, World: world}
}

// strayWrite returns a warning if something was written after a version where the agent may take it for the host's, or else "".
func (s *Sandbox) strayWrite(since vfs.Version) string {
	if len(s.mounts) == 0 {
		return "" // the instructions say that there is no host
	}
	scratch := append(s.engine.volatile(), homeDir, s.engine.policy.Environment.Static["HOME"], s.engine.workDir(), "/var/tmp", "/var/cache")
	name := s.fs.FirstOutside(since, scratch...)
	if name == "" {
		return ""
	}
	var targets []string
	for _, m := range s.mounts {
		targets = append(targets, m.Target)
	}
	return printable.Path(name) + " is outside every mount, so it never reaches the host; the host's files are in " + alternatives(targets)
}
