package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/hostpath"
	"github.com/leash/leash/internal/printable"
	"github.com/leash/leash/vfs"
	"github.com/spf13/cobra"
)

type diffFlags struct {
	stat, idOnly bool
	call         int
}

func diffCommand(o *options) *cobra.Command {
	var flags diffFlags
	var cmd *cobra.Command
	cmd = changesAction(o, "diff [--stat] [--id] [--call N | PATH...]", "Print the changes as a patch for git apply", func(r *changesRun) error {
		if cmd.Flags().Changed("call") {
			return r.diffCall(flags)
		}
		return r.diff(flags)
	})
	cmd.Flags().BoolVar(&flags.stat, "stat", false, "only count the lines")
	cmd.Flags().BoolVar(&flags.idOnly, "id", false, "only print the id that `apply --expect` takes")
	cmd.Flags().IntVar(&flags.call, "call", 0, "show what call `N` of the log changed")
	cmd.MarkFlagsMutuallyExclusive("id", "call")
	return cmd
}

func (r *changesRun) diffCall(flags diffFlags) error {
	if len(r.args) > 0 {
		return errors.New("--call takes no path")
	}
	patch, err := r.sandbox.CallPatch(r.ctx, flags.call)
	if err != nil {
		return err
	}
	return show(patch, flags.stat)
}

func (r *changesRun) diff(flags diffFlags) error {
	review, err := r.sandbox.Review(r.ctx, r.paths()...)
	if err != nil {
		return err
	}
	if flags.idOnly {
		return printLines([]string{review.ID})
	}
	err = show(review.Patch, flags.stat)
	warn(strings.Join(review.Warnings(), "\n"))
	if len(review.Patch.Changes) == 0 {
		return err
	}
	if !flags.stat {
		r.rememberShown(review.ID)
	}
	if isTerminal(os.Stderr) {
		again := strings.TrimSpace("leash changes apply --expect " + review.ID + " " + printable.Command(r.args))
		warn(fmt.Sprintf("the id of this diff is %s; `%s` applies just this", review.ID, again))
	}
	return err
}

// show reads the whole patch first, so that what a slow pager gets is of one moment.
func show(patch *vfs.Patch, stat bool) error {
	var text strings.Builder
	if stat {
		err := patch.WriteStat(&text)
		_, printErr := fmt.Print(text.String())
		return errors.Join(err, printErr)
	}
	err := patch.Write(&text)
	return errors.Join(err, printPatch(text.String()))
}

// shownFile keeps the id of the last diff. That is the person's own, so it is no part of the state.
func (r *changesRun) shownFile() string {
	folders := hostpath.StateFolders()
	if len(folders) == 0 {
		return ""
	}
	const keyBytes = 12
	sum := sha256.Sum256([]byte(r.sandbox.StateFile()))
	return filepath.Join(folders[0], fmt.Sprintf("%x.shown", sum[:keyBytes]))
}

func (r *changesRun) rememberShown(id string) {
	// If this fails, a later apply only goes without its question.
	if file := r.shownFile(); file != "" && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
		_ = os.WriteFile(file, []byte(id), 0o600)
	}
}

func (r *changesRun) forgetShown() { _ = os.Remove(r.shownFile()) } // there may be none

func applyCommand(o *options) *cobra.Command {
	var options engine.ApplyOptions
	var cmd *cobra.Command
	cmd = changesAction(o, "apply [--merge] [--expect ID] [PATH...]", "Write the changes to the host; protected paths only if named", func(r *changesRun) (err error) {
		options.Paths = r.paths()
		if cmd.Flags().Changed("expect") && options.Expect == "" {
			return errors.New("--expect needs the id that `leash changes diff` printed")
		}
		if options.Expect == "" && r.console.attended() {
			options.Expect, err = r.confirmIfChanged(options.Paths)
			if err != nil {
				return err
			}
		}
		return r.apply(options)
	})
	cmd.Flags().BoolVar(&options.Merge, "merge", false, "merge the host's edits first, and leave out what still conflicts")
	cmd.Flags().StringVar(&options.Expect, "expect", "", "refuse unless the edits are still those of the diff with this `ID`")
	return cmd
}

// confirmIfChanged asks if the edits are no longer those of the last diff. It returns the id of what may be applied, or "" for anything.
func (r *changesRun) confirmIfChanged(paths []string) (id string, err error) {
	shown, err := os.ReadFile(r.shownFile())
	if err != nil {
		return "", nil // no diff was shown
	}
	review, err := r.sandbox.Review(r.ctx, paths...)
	if err != nil {
		return "", err
	}
	if review.ID == string(shown) || len(review.Patch.Changes) == 0 {
		return review.ID, nil
	}
	if len(paths) > 0 {
		if all, err := r.sandbox.Review(r.ctx); err == nil && all.ID == string(shown) {
			return review.ID, nil
		}
	}
	warn("the edits have changed since the last diff. They are now:\n  " + strings.Join(review.Patch.Summary(), "\n  "))
	if answer, _ := readAnswer(r.ctx, r.console.keyboard, "Apply them all the same? [y/N] "); !isYes(answer) {
		return "", errors.New("nothing was applied")
	}
	return review.ID, nil
}

func (r *changesRun) apply(options engine.ApplyOptions) error {
	applied, err := r.sandbox.ApplyWith(r.ctx, options)
	warnOf("left out ", applied.LeftOut)
	if err := printAll(applied.Changes, err); err != nil {
		return err
	}
	if len(options.Paths) == 0 {
		r.forgetShown()
	}
	switch {
	case len(options.Paths) > 0 && len(applied.Changes) == 0 && len(applied.LeftOut) > 0:
		return errors.New("nothing was applied")
	case len(applied.Unresolved) > 0:
		return engine.ExitStatus(1)
	}
	return nil
}
