package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/history"
	"github.com/leash/leash/policies"
	"github.com/leash/leash/vfs"
)

var (
	// ErrApplyForbidden is the error of [Sandbox.Apply] under `apply: never`.
	ErrApplyForbidden = errors.New("nothing may be applied to the host: the policy, or the one that the state file was made under, says `apply: never`")
	// ErrChanged is the error for an apply whose changes are no longer those that were reviewed.
	ErrChanged = errors.New("the edits have changed since that diff, so nothing was applied; review them again")
)

// Applied is the outcome of an apply.
type Applied struct {
	Changes []vfs.Change
	// LeftOut lists what stays pending, such as hidden and protected paths.
	LeftOut []vfs.Problem
	// Unresolved lists those of them that conflict or hold conflict markers.
	Unresolved []vfs.Problem
}

// ApplyOptions says what to apply, and how.
type ApplyOptions struct {
	Paths []string
	// Merge merges the host's edits first. What still conflicts then is left out, and stops nothing else.
	Merge bool
	// Expect, if set, is the [Review.ID] of the same paths. If the edits have changed since, the error is [ErrChanged].
	Expect string
}

// Apply writes the changes to the mounts' sources. The caller stands for the
// person, so nobody is asked, and a protected path is applied if it is named.
// On a conflict nothing is written, and the error joins a [vfs.Problem] for each.
func (s *Sandbox) Apply(ctx context.Context, paths ...string) (applied Applied, err error) {
	return s.ApplyWith(ctx, ApplyOptions{Paths: paths})
}

// ApplyWith is [Sandbox.Apply] with options.
func (s *Sandbox) ApplyWith(ctx context.Context, options ApplyOptions) (applied Applied, err error) {
	err = s.edit(ctx, func(d desk) error {
		plan, err := d.prepare(s.selection(options.Paths), options)
		if err == nil {
			err = plan.Apply()
		}
		if err == nil {
			applied = Applied{plan.Changes, s.explained(plan.LeftOut), plan.Unresolved}
		}
		return err
	})
	return applied, err
}

// prepare checks what is expected, merges if that is asked for, and plans.
func (d desk) prepare(which vfs.Selection, options ApplyOptions) (*vfs.Plan, error) {
	if !d.mayApply() {
		return nil, ErrApplyForbidden
	}
	expect := strings.ToLower(options.Expect)
	if options.Merge {
		if err := d.checkID(which, expect); err != nil {
			return nil, err
		}
		if _, err := d.merge(which); err != nil {
			return nil, err
		}
		expect = ""
	}
	plan, err := d.plan(vfs.PlanOptions{Selection: which, PersonNamedPaths: d.forPerson, SkipConflicts: options.Merge})
	if err == nil && expect != "" && plan.Selected().ID() != expect {
		return nil, ErrChanged
	}
	return plan, err
}

func (d desk) checkID(which vfs.Selection, expect string) error {
	if expect == "" {
		return nil
	}
	patch, err := d.fs.Patch(which)
	if err == nil && patch.ID() != expect {
		return ErrChanged
	}
	return err
}

func (s *Sandbox) mayApply() bool {
	return s.limits.Apply == policies.ApplyAsk || s.limits.Apply == policies.ApplyAlways
}

const howToResolve = "`changes merge` brings the host's edits into the sandbox, `changes apply --merge` does that and applies what is clean, " +
	"and `changes revert PATH` gives up one edit"

func (d desk) plan(options vfs.PlanOptions) (*vfs.Plan, error) {
	if !d.mayApply() {
		return nil, ErrApplyForbidden
	}
	if err := d.checkPaths(options.Selection); err != nil {
		return nil, err
	}
	plan, err := d.fs.Plan(options)
	switch {
	case errors.As(err, new(vfs.Problem)):
		return nil, fmt.Errorf("%w\nnothing was applied; %s", err, howToResolve)
	case err != nil:
		return nil, err
	case len(plan.Changes) == 0 && d.Ready() != nil:
		return nil, d.Ready()
	}
	return plan, nil
}

// explained says what to do about the paths that are left out because only the state file names their folder.
func (s *Sandbox) explained(leftOut []vfs.Problem) []vfs.Problem {
	leftOut = slices.Clone(leftOut)
	for i, problem := range leftOut {
		if m := s.mountHolding(problem.Path); m != nil && m.remembered {
			leftOut[i].Reason = fmt.Sprintf("only the state file names its folder, %q; apply it from there, or pass that as --mount", m.Source)
		}
	}
	return leftOut
}

// guardApply stands before every apply of the sandbox's filesystem, however the plan was made.
func (s *Sandbox) guardApply(plan *vfs.Plan, write func(save func() error) error) error {
	if !s.mayApply() {
		return ErrApplyForbidden
	}
	l := &s.ledger
	l.mu.Lock()
	log := l.log
	s.closeEntry()
	l.mu.Unlock()
	if log == nil {
		log = s.log.For("", s.secrets)
	}
	if len(plan.Changes) == 0 {
		return write(s.saveState)
	}
	if err := log.ApplyStarted(texts(plan.Changes)); err != nil {
		return err
	}
	err := write(s.saveState)
	if err == nil {
		l.mu.Lock()
		s.enter(&history.Call{Text: "changes apply", Changes: plan.Changes, Applied: true})
		l.mu.Unlock()
	}
	return errors.Join(err, log.ApplyFinished(texts(plan.Changes), leftOutLines(plan.LeftOut), err))
}

func leftOutLines(problems []vfs.Problem) []string { return problemLines("left out ", problems) }

// applyWritable applies what this script changed in rw mounts, and reports
// whether that worked. What an interrupted script left behind stays pending.
func (c *call) applyWritable(ctx context.Context, stderr io.Writer) bool {
	d := c.desk(ctx)
	options := vfs.PlanOptions{Selection: vfs.Selection{Since: c.since}}
	for _, m := range d.mounts {
		if d.limits.mode(m) == policies.ReadWrite {
			options.Mounts = append(options.Mounts, m.Target)
		}
	}
	if len(options.Mounts) == 0 {
		return true
	}
	plan, err := d.plan(options)
	if err == nil && plan.Deletes() && d.limits.Apply != policies.ApplyAlways {
		if refusal := c.approvePlan(ctx, plan); refusal != nil {
			say(stderr, fmt.Sprintf("deleting files on the host needs approval (apply: ask): %v; %s", refusal, howToApply))
			options.NoDeletions = true
			plan, err = d.plan(options)
		}
	}
	if err == nil {
		err = plan.Apply()
	}
	if err != nil {
		say(stderr, withoutHostText(err))
		return false
	}
	say(stderr, strings.Join(leftOutLines(plan.LeftOut), "\n"))
	return true
}

const howToApply = "the changes stay pending, and a person can apply them with `leash changes apply` if a state file keeps them"
