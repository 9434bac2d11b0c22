package main

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/vfs"
)

// review goes through the changes one by one. Each is applied as it was shown, or shown again.
func (r *changesRun) review() error {
	if !r.console.attended() {
		return errors.New("review needs a terminal; elsewhere use `leash changes diff` and `leash changes apply --expect ID`")
	}
	paths, done := r.paths(), map[string]bool{}
	for {
		all, err := r.sandbox.Review(r.ctx, paths...)
		if err != nil {
			return err
		}
		left := slices.DeleteFunc(all.Patch.Parts(), func(part []string) bool { return done[part[0]] })
		if len(left) == 0 {
			break
		}
		// Deciding on files may leave their folder as a change of its own, so the list is made again.
		for i, part := range left {
			done[part[0]] = true
			quit, err := r.reviewPart(part, fmt.Sprintf("(%d/%d)", i+1, len(left)))
			if quit || err != nil {
				return err
			}
		}
	}
	if len(done) == 0 {
		warn("no edits are pending")
	}
	r.forgetShown()
	return nil
}

// reviewPart asks about the changes to some paths, and asks again after a merge or if they change meanwhile.
func (r *changesRun) reviewPart(paths []string, progress string) (quit bool, err error) {
	for {
		review, err := r.sandbox.Review(r.ctx, paths...)
		if err != nil || len(review.Patch.Changes) == 0 {
			return false, err
		}
		r.present(review, progress)
		prompt, letters := "[a]pply, [s]kip, [r]evert or [q]uit? ", "asrq"
		if len(review.Conflicts) > 0 {
			prompt, letters = "[m]erge, [s]kip, [r]evert or [q]uit? ", "msrq"
		}
		switch r.console.choose(r.ctx, prompt, letters) {
		case 'a':
			var applied engine.Applied
			applied, err = review.Apply(r.ctx)
			warnOf("left out ", applied.LeftOut)
			if errors.Is(err, engine.ErrChanged) {
				warn("it has changed meanwhile, so here it is again")
				continue
			}
		case 'm':
			var merged vfs.Merged
			merged, err = r.sandbox.Merge(r.ctx, paths...)
			if err == nil {
				warnOf("", merged.Unresolved)
				continue
			}
		case 'r':
			err = r.revertShown(review, paths)
			if errors.Is(err, engine.ErrChanged) {
				warn("it has changed meanwhile, so here it is again")
				continue
			}
		case 's':
		default:
			return true, nil
		}
		if errors.As(err, new(vfs.Problem)) {
			warn(err.Error()) // the other files can still be decided on
			return false, nil
		}
		return false, err
	}
}

func (r *changesRun) revertShown(shown *engine.Review, paths []string) error {
	now, err := r.sandbox.Review(r.ctx, paths...)
	if err != nil {
		return err
	}
	if now.ID != shown.ID {
		return engine.ErrChanged
	}
	_, err = r.sandbox.Revert(r.ctx, paths...)
	return err
}

func (r *changesRun) present(review *engine.Review, progress string) {
	fmt.Printf("\n%s %s\n", progress, strings.Join(review.Patch.Summary(), "\n"))
	var text strings.Builder
	err := review.Patch.WriteEdits(&text)
	err = errors.Join(err, printPatch(text.String()))
	if err != nil {
		warn(err.Error())
	}
	warnOf("", review.Conflicts)
	warnOf("apply would leave out ", review.LeftOut)
	for _, change := range review.Patch.Changes {
		if r.sandbox.FS().Protected(path.Clean(change.Path)) {
			fmt.Fprintf(os.Stderr, "leash: careful: %s is protected, because the host may run or trust it unasked\n", change.String()[len("M "):])
		}
	}
}
