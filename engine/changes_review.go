package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/leash/leash/vfs"
)

// Review is a set of changes, frozen for a person to read. Use it before the sandbox is closed.
type Review struct {
	// Patch holds the changes, with those that an apply would leave out.
	Patch *vfs.Patch
	// ID names exactly these changes, in any process.
	ID string
	// Conflicts would stop a plain apply, or hold conflict markers.
	Conflicts []vfs.Problem
	// LeftOut is what else an apply of the same paths would leave pending.
	LeftOut []vfs.Problem

	// notes say what to know before giving the patch to `git apply`.
	notes   []string
	sandbox *Sandbox
	paths   []string
}

// Review freezes the changes, with the other half of each move.
func (s *Sandbox) Review(ctx context.Context, paths ...string) (review *Review, err error) {
	err = s.read(ctx, func(d desk) error {
		review, err = d.review(s.selection(paths))
		return err
	})
	return review, err
}

// Apply applies what was reviewed as [Sandbox.Apply] does, or else nothing: if the edits have changed since, the error is [ErrChanged].
func (r *Review) Apply(ctx context.Context) (Applied, error) {
	return r.sandbox.ApplyWith(ctx, ApplyOptions{Paths: r.paths, Expect: r.ID})
}

// Warnings returns a line for each conflict, each path that is left out, and each note.
func (r *Review) Warnings() []string {
	return slices.Concat(conflictLines(r.Conflicts), problemLines("apply would leave out ", r.LeftOut), r.notes)
}

func conflictLines(conflicts []vfs.Problem) []string {
	if len(conflicts) == 0 {
		return nil
	}
	return append(problemLines("", conflicts), howToResolve)
}

func (d desk) review(which vfs.Selection) (*Review, error) {
	plan, err := d.fs.Plan(vfs.PlanOptions{Selection: which, PersonNamedPaths: d.forPerson, SkipConflicts: true})
	if err != nil {
		return nil, err
	}
	r := &Review{Patch: plan.Selected(), Conflicts: plan.Unresolved, sandbox: d.Sandbox, paths: which.Paths}
	r.ID = r.Patch.ID()
	conflicting := map[string]bool{}
	for _, problem := range r.Conflicts {
		conflicting[problem.Path] = true
	}
	r.LeftOut = slices.DeleteFunc(d.explained(plan.LeftOut), func(problem vfs.Problem) bool { return conflicting[problem.Path] })
	if len(r.LeftOut) > 0 {
		// The plan has not looked at these.
		r.Conflicts, err = d.fs.Conflicts(which)
		if err != nil {
			return nil, err
		}
	}
	for _, m := range d.mounts {
		changed := slices.ContainsFunc(r.Patch.Changes, func(c vfs.Change) bool { return d.mountHolding(c.Path) == m })
		if !changed || m.Source == "" {
			continue
		}
		if subfolder := subfolderOfRepository(m.Source); subfolder != "" {
			r.notes = append(r.notes, d.subfolderNote(m.Target, subfolder))
		}
	}
	return r, nil
}

func (d desk) subfolderNote(target, subfolder string) string {
	option := "--directory"
	if d.forPerson {
		option += "=" + subfolder
	}
	return fmt.Sprintf("%s is a subfolder of a git repository, where `git apply` skips this patch unless it is given %s", target, option)
}
