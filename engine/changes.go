package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/audit"
	"github.com/leash/leash/policies"
	"github.com/leash/leash/vfs"
)

// ErrApplyForbidden is the error of [Sandbox.Apply] under `apply: never`.
var ErrApplyForbidden = errors.New("nothing may be applied to the host: the policy, or the one that the state file was made under, says `apply: never`")

// Applied is the outcome of an apply.
type Applied struct {
	Changes []vfs.Change
	// LeftOut lists what stays pending, such as hidden and protected paths.
	LeftOut []vfs.Problem
}

// selection takes paths in the sandbox, relative to dir. None selects everything.
func selection(dir string, paths []string) vfs.Selection {
	var which vfs.Selection
	for _, name := range paths {
		if !path.IsAbs(name) {
			name = path.Join(dir, name)
		}
		which.Paths = append(which.Paths, path.Clean(name))
	}
	return which
}

// Changes lists how the mounts differ from their sources, at and below the
// paths. Here and below, paths are the sandbox's, relative to where scripts start, and none means all.
func (s *Sandbox) Changes(ctx context.Context, paths ...string) (changes []vfs.Change, err error) {
	err = s.withTurn(ctx, func() error {
		changes, err = s.fs.Changes(selection(s.engine.workDir(), paths))
		return err
	})
	return changes, err
}

// Diff writes the changes as a patch for `git apply`.
func (s *Sandbox) Diff(ctx context.Context, w io.Writer, paths ...string) error {
	return s.withTurn(ctx, func() error { return s.fs.Diff(w, selection(s.engine.workDir(), paths)) })
}

// Revert gives up the changes, and returns them.
func (s *Sandbox) Revert(ctx context.Context, paths ...string) (reverted []vfs.Change, err error) {
	err = s.withTurn(ctx, func() error {
		reverted, err = s.revert(selection(s.engine.workDir(), paths))
		return err
	})
	return reverted, err
}

func (s *Sandbox) revert(which vfs.Selection) ([]vfs.Change, error) {
	if err := s.checkPaths(which); err != nil {
		return nil, err
	}
	return s.fs.Revert(which.Paths...)
}

// checkPaths catches a mistyped path, which would otherwise select nothing without a word.
func (s *Sandbox) checkPaths(which vfs.Selection) error {
	for _, name := range which.Paths {
		if _, err := s.fs.Info(name, false); err == nil {
			continue
		}
		if changes, err := s.fs.Changes(vfs.Selection{Paths: []string{name}}); err == nil && len(changes) == 0 {
			return vfs.Problem{Path: name, Reason: "there is no such file and no such change"}
		}
	}
	return nil
}

// Apply writes the changes to the mounts' sources. The caller stands for the
// person, so nobody is asked, and a protected path is applied if it is named.
// On a conflict nothing is written, and the error joins a [vfs.Problem] for each.
func (s *Sandbox) Apply(ctx context.Context, paths ...string) (applied Applied, err error) {
	err = s.withTurn(ctx, func() error {
		plan, err := s.plan(vfs.PlanOptions{Selection: selection(s.engine.workDir(), paths), PersonNamedPaths: true})
		if err == nil {
			err = s.carryOut(plan, s.engine.log.For("", s.secrets))
		}
		if err == nil {
			applied = Applied{plan.Changes, plan.LeftOut}
		}
		return err
	})
	return applied, err
}

func (s *Sandbox) plan(options vfs.PlanOptions) (*vfs.Plan, error) {
	if s.limits.Apply != policies.ApplyAsk && s.limits.Apply != policies.ApplyAlways {
		return nil, ErrApplyForbidden
	}
	if err := errors.Join(s.Ready(), s.checkPaths(options.Selection)); err != nil {
		return nil, err
	}
	plan, err := s.fs.Plan(options)
	if err != nil {
		return nil, fmt.Errorf("%w\nnothing was applied; `changes revert PATH` gives up one edit, so that it can be made again", err)
	}
	return plan, nil
}

func (s *Sandbox) carryOut(plan *vfs.Plan, log *audit.Log) error {
	if len(plan.Changes) == 0 {
		return plan.Apply()
	}
	if err := log.ApplyStarted(texts(plan.Changes)); err != nil {
		return err
	}
	err := plan.Apply()
	return errors.Join(err, log.ApplyFinished(texts(plan.Changes), leftOutLines(plan.LeftOut), err))
}

func leftOutLines(problems []vfs.Problem) []string {
	var lines []string
	for _, problem := range problems {
		lines = append(lines, "left out "+problem.Error())
	}
	return lines
}

// applyWritable applies what this script changed in rw mounts, and reports
// whether that worked. What an interrupted script left behind stays pending.
func (c *call) applyWritable(ctx context.Context, stderr io.Writer) bool {
	s := c.sandbox
	options := vfs.PlanOptions{Selection: vfs.Selection{Since: c.since}}
	for _, m := range s.mounts {
		if s.limits.mode(m) == policies.ReadWrite {
			options.Mounts = append(options.Mounts, m.Target)
		}
	}
	if len(options.Mounts) == 0 {
		return true
	}
	plan, err := s.plan(options)
	if err == nil && plan.Deletes() && s.limits.Apply != policies.ApplyAlways {
		if refusal := c.approvePlan(ctx, plan); refusal != nil {
			say(stderr, fmt.Sprintf("deleting files on the host needs approval (apply: ask): %v; %s", refusal, howToApply))
			options.NoDeletions = true
			plan, err = s.plan(options)
		}
	}
	if err == nil {
		err = s.carryOut(plan, c.Log)
	}
	if err != nil {
		say(stderr, withoutHostText(err))
		return false
	}
	say(stderr, strings.Join(leftOutLines(plan.LeftOut), "\n"))
	return true
}

const howToApply = "the changes stay pending, and a person can apply them with `leash changes apply` if a state file keeps them"

// withoutHostText words an error for a script. Only the audit log's can name a path of the host.
func withoutHostText(err error) string {
	if errors.As(err, new(*audit.Error)) {
		return "the audit log cannot be written"
	}
	return err.Error()
}

func mergeChanges(earlier, later []vfs.Change) []vfs.Change {
	merged := append(append([]vfs.Change{}, earlier...), later...)
	slices.SortStableFunc(merged, func(a, b vfs.Change) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(merged, func(a, b vfs.Change) bool { return a.Path == b.Path })
}
