package engine

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/audit"
	"github.com/leash/leash/engine/internal/history"
	"github.com/leash/leash/engine/internal/store"
	"github.com/leash/leash/vfs"
)

// desk is where a script or a person works on the changes, during a turn.
type desk struct {
	*Sandbox
	// fs stops when the script or the caller's context does.
	fs  *vfs.FS
	log *audit.Log
	// forPerson is false for a script, which may not learn of the host or of hidden files.
	forPerson bool
}

func (s *Sandbox) personsDesk(ctx context.Context) desk {
	return desk{s, s.fs.WithContext(ctx), s.log.For("", s.secrets), true}
}

// read and edit run one of the Go API's calls.
func (s *Sandbox) read(ctx context.Context, run func(desk) error) error {
	return orCause(ctx, s.reading(ctx, func() error { return run(s.personsDesk(ctx)) }))
}

func (s *Sandbox) edit(ctx context.Context, run func(desk) error) error {
	return orCause(ctx, s.withTurn(ctx, func() error { return run(s.personsDesk(ctx)) }))
}

// orCause adds why a context ended to the error that this may have caused.
func orCause(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil && !errors.Is(err, context.Cause(ctx)) {
		return errors.Join(context.Cause(ctx), err)
	}
	return err
}

// selection takes paths in the sandbox, relative to dir. None selects everything.
func selection(f *vfs.FS, dir string, paths []string) vfs.Selection {
	var which vfs.Selection
	for _, name := range paths {
		if !path.IsAbs(name) {
			name = path.Join(dir, name)
		}
		which.Paths = append(which.Paths, path.Clean(f.Respell(path.Clean(name))))
	}
	return which
}

func (s *Sandbox) selection(paths []string) vfs.Selection {
	return selection(s.fs, s.engine.workDir(), paths)
}

// Changes lists how the mounts differ from their sources, at and below the
// paths. Here and below, paths are the sandbox's, relative to where scripts start, and none means all.
func (s *Sandbox) Changes(ctx context.Context, paths ...string) (changes []vfs.Change, err error) {
	err = s.read(ctx, func(d desk) error {
		changes, err = d.fs.Changes(s.selection(paths))
		return err
	})
	return changes, err
}

// Conflicts lists the changes whose files the host has changed too, or that hold conflict markers.
func (s *Sandbox) Conflicts(ctx context.Context, paths ...string) (conflicts []vfs.Problem, err error) {
	err = s.read(ctx, func(d desk) error {
		conflicts, err = d.fs.Conflicts(s.selection(paths))
		return err
	})
	return conflicts, err
}

// Diff writes the changes as a patch for `git apply`, each against the content that its edit began from.
func (s *Sandbox) Diff(ctx context.Context, w io.Writer, paths ...string) error {
	return s.read(ctx, func(d desk) error { return d.fs.Diff(w, s.selection(paths)) })
}

// Export writes the overlay as a state file of format 1, a tar that every release of leash opens.
// That has no room for the history, for what edits began from, or for what git wrote.
func (s *Sandbox) Export(ctx context.Context, w io.Writer) error {
	return s.read(ctx, func(d desk) error {
		if err := s.Ready(); err != nil {
			return err
		}
		whole := s.note()
		note, err := json.Marshal(stateNote{Mounts: whole.Mounts, Restrictions: whole.Restrictions})
		if err != nil {
			return err
		}
		return d.fs.Save(w, note, s.engine.volatile()...)
	})
}

// Revert gives up the changes, and returns them. [Sandbox.Undo] brings them back.
func (s *Sandbox) Revert(ctx context.Context, paths ...string) (reverted []vfs.Change, err error) {
	err = s.edit(ctx, func(d desk) error {
		reverted, err = d.revert(s.selection(paths))
		return err
	})
	return reverted, err
}

func (d desk) revert(which vfs.Selection) (reverted []vfs.Change, err error) {
	if err := d.checkPaths(which); err != nil {
		return nil, err
	}
	err = d.asEntry(&history.Call{Text: commandText("revert", which)}, func() error {
		reverted, err = d.fs.Revert(which.Paths...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return reverted, d.log.Edited("changes reverted", d.who, texts(reverted))
}

// Merge brings what the host has changed in conflicting files into the sandbox's, three ways. It writes nothing to the host.
func (s *Sandbox) Merge(ctx context.Context, paths ...string) (merged vfs.Merged, err error) {
	err = s.edit(ctx, func(d desk) error {
		merged, err = d.merge(s.selection(paths))
		return err
	})
	return merged, err
}

func (d desk) merge(which vfs.Selection) (merged vfs.Merged, err error) {
	if err := d.checkPaths(which); err != nil {
		return merged, err
	}
	err = d.asEntry(&history.Call{Text: commandText("merge", which)}, func() error {
		merged, err = d.fs.Merge(which)
		return err
	})
	if err != nil || len(merged.Changes)+len(merged.Unresolved) == 0 {
		return merged, err
	}
	return merged, d.log.Edited("changes merged", d.who, append(texts(merged.Changes), problemLines("", merged.Unresolved)...))
}

func commandText(action string, which vfs.Selection) string {
	return strings.Join(append([]string{"changes", action}, which.Paths...), " ")
}

// checkPaths catches a mistyped path, which would otherwise select nothing without a word.
func (d desk) checkPaths(which vfs.Selection) error {
	for _, name := range which.Paths {
		if _, err := d.fs.Info(name, false); err == nil {
			continue
		}
		if changes, err := d.fs.Changes(vfs.Selection{Paths: []string{name}}); err == nil && len(changes) == 0 {
			return vfs.Problem{Path: name, Reason: "there is no such file and no such change"}
		}
	}
	return nil
}

func problemLines(prefix string, problems []vfs.Problem) []string {
	var lines []string
	for _, problem := range problems {
		lines = append(lines, prefix+problem.Error())
	}
	return lines
}

// withoutHostText words an error for a script. Only those of the audit log and the state file can name a path of the host.
func withoutHostText(err error) string {
	if errors.As(err, new(*audit.Error)) {
		return "the audit log cannot be written"
	}
	if failure, ok := errors.AsType[*saveError](err); ok {
		return failure.forScript()
	}
	if errors.Is(err, store.ErrDamaged) {
		return "the state file is damaged"
	}
	return err.Error()
}

func mergeChanges(earlier, later []vfs.Change) []vfs.Change {
	merged := append(append([]vfs.Change{}, earlier...), later...)
	slices.SortStableFunc(merged, func(a, b vfs.Change) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(merged, func(a, b vfs.Change) bool { return a.Path == b.Path })
}
