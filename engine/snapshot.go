package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/leash/leash/engine/internal/history"
	"github.com/leash/leash/engine/internal/shell"
	"github.com/leash/leash/vfs"
)

// Snapshot is a sandbox's overlay and shell state at one moment. It shares the
// files' content with the sandbox, and does not freeze the mounts' sources.
type Snapshot struct {
	of      *Sandbox
	fs      *vfs.FS
	session *shell.Session
}

// Snapshot saves the sandbox's state, for [Sandbox.Restore].
func (s *Sandbox) Snapshot(ctx context.Context) (snapshot *Snapshot, err error) {
	err = s.withTurn(ctx, func() error {
		snapshot = &Snapshot{s, s.fs.Clone(), s.session.Clone()}
		return nil
	})
	return snapshot, err
}

// Restore goes back to one of the sandbox's snapshots. What was applied to the host since stays there.
func (s *Sandbox) Restore(ctx context.Context, snapshot *Snapshot) error {
	if snapshot == nil || snapshot.of != s {
		return errors.New("the snapshot is not of this sandbox")
	}
	return s.withTurn(ctx, func() error {
		return s.asEntry(&history.Call{Text: "(a snapshot was restored)"}, func() error {
			s.fs.Restore(snapshot.fs)
			s.session = snapshot.session.Clone()
			return s.mountAll()
		})
	})
}

// Fork returns an independent sandbox with the same files, mounts and shell state, and no state file or history.
func (s *Sandbox) Fork(ctx context.Context) (fork *Sandbox, err error) {
	err = s.withTurn(ctx, func() error {
		fork = &Sandbox{
			engine: s.engine, fs: s.fs.Clone(), mounts: slices.Clone(s.mounts), secrets: s.secrets, approve: s.approve,
			turn: make(chan struct{}, 1), session: s.session.Clone(), limits: s.limits,
			spilled: slices.Clone(s.spilled), scripts: s.scripts, privateFiles: s.privateFiles,
			rules: s.rules, log: s.log, reserve: s.reserve, who: s.who, loans: make(chan chan struct{}),
		}
		fork.startLedger()
		for _, m := range fork.mounts {
			m.users.Add(1)
		}
		return nil
	})
	return fork, err
}
