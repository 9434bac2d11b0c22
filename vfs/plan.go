package vfs

import (
	"errors"
	"io"
	"path"
	"slices"

	"github.com/leash/leash/internal/printable"
)

// PlanOptions says which changes to apply. The other half of a selected move is selected too.
type PlanOptions struct {
	Selection
	// PersonNamedPaths lets protected paths through, where Paths names them or a protected folder above them.
	// It also has LeftOut name the hidden files that stay behind in a folder.
	PersonNamedPaths bool
	// NoDeletions leaves out whatever would remove an entry of the source.
	NoDeletions bool
	// SkipConflicts leaves out what conflicts, where otherwise that stops the whole plan.
	SkipConflicts bool
}

// Plan is a set of changes, frozen so that what a person reviews is what is applied.
type Plan struct {
	// Changes is what Apply writes.
	Changes []Change
	// LeftOut stays pending in the overlay.
	LeftOut []Problem
	// Unresolved lists those of LeftOut that conflict or hold conflict markers.
	Unresolved []Problem

	fs        *FS
	forPerson bool
	// all holds every selected difference, and steps those that are not left out.
	all, steps []*difference
}

// Problem is a path, and why it is not applied.
type Problem struct{ Path, Reason string }

func (p Problem) Error() string { return printable.Path(p.Path) + ": " + p.Reason }

// Plan works out what applying would do, without writing. If a source changed
// after the overlay read it, or cannot hold a name, the error joins a [Problem] for each such path.
func (f *FS) Plan(options PlanOptions) (*Plan, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.refresh()
	found, err := f.differencesWithMoves(options.Selection)
	if err == nil {
		err = f.findAllLinks(found)
	}
	if err != nil {
		return nil, err
	}
	plan, x := &Plan{fs: f, forPerson: options.PersonNamedPaths, all: found}, newExclusions(found)
	var excluded []*difference
	for _, d := range found {
		if reason := f.exclusion(d, options); reason != "" {
			x.reasons[d], excluded = reason, append(excluded, d)
		}
		if x.reasons[d] == reasonMarkers {
			plan.Unresolved = append(plan.Unresolved, Problem{d.path, reasonMarkers})
		}
	}
	for {
		for _, d := range excluded {
			x.spread(d)
		}
		plan.divide(x)
		problems, err := plan.check()
		if err != nil || len(problems) == 0 || !options.SkipConflicts {
			return plan, errors.Join(err, joined(problems))
		}
		plan.Unresolved, excluded = append(plan.Unresolved, problems...), nil
		for _, problem := range problems {
			d := x.byPath[problem.Path]
			x.reasons[d], excluded = problem.Reason, append(excluded, d)
		}
	}
}

// divide sorts the differences into those that are applied and those that are left out.
func (p *Plan) divide(x *exclusions) {
	var leftOut []*difference
	p.steps, p.LeftOut = nil, nil
	for _, d := range p.all {
		if x.reasons[d] == "" {
			p.steps = append(p.steps, d)
		} else {
			leftOut = append(leftOut, d)
		}
	}
	for _, c := range summarise(leftOut) {
		p.LeftOut = append(p.LeftOut, Problem{c.Path, x.reasons[x.byPath[path.Clean(c.Path)]]})
	}
	p.Changes = summarise(p.steps)
}

func joined(problems []Problem) error {
	all := make([]error, len(problems))
	for i, problem := range problems {
		all[i] = problem
	}
	return errors.Join(all...)
}

// Deletes reports whether applying would remove anything from a source.
func (p *Plan) Deletes() bool { return slices.ContainsFunc(p.steps, (*difference).deletes) }

// Patch returns exactly what the plan would apply.
func (p *Plan) Patch() *Patch { return p.fs.patchOf(p.steps) }

// Selected returns all that the plan was asked for, with what it leaves out. It is what [FS.Patch] gives for the same selection.
func (p *Plan) Selected() *Patch { return p.fs.patchOf(p.all) }

// Diff is [FS.Diff] for exactly what the plan would apply.
func (p *Plan) Diff(w io.Writer) error { return p.Patch().Write(w) }
