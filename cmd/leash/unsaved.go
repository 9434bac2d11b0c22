package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/printable"
	"github.com/leash/leash/vfs"
)

// unsavedChanges returns the edits that closing the sandbox would drop.
func unsavedChanges(sandbox *engine.Sandbox) []vfs.Change {
	if sandbox.StateFile() != "" {
		return nil
	}
	changes, _ := sandbox.Changes(context.Background()) // what cannot be listed cannot be offered
	return changes
}

func someOf(changes []vfs.Change) string {
	const mostListed = 5
	var names []string
	for _, change := range changes[:min(len(changes), mostListed)] {
		names = append(names, change.String())
	}
	if len(changes) > mostListed {
		names = append(names, fmt.Sprintf("and %d more", len(changes)-mostListed))
	}
	return strings.Join(names, ", ")
}

// warnOfDiscarded tells a person at a terminal that edits are about to be dropped. Any other stderr is the script's alone.
func warnOfDiscarded(sandbox *engine.Sandbox) {
	if !isTerminal(os.Stderr) {
		return
	}
	if changes := unsavedChanges(sandbox); len(changes) > 0 {
		warn("these edits were not applied, and are discarded: " + someOf(changes) +
			"\nto keep edits, end the script with `changes apply`, or pass --state FILE")
	}
}

// offerToKeep asks what is to become of the edits when a person leaves the prompt.
func offerToKeep(ctx context.Context, term *console, sandbox *engine.Sandbox) error {
	run := &changesRun{ctx: ctx, sandbox: sandbox, console: term}
	for {
		changes := unsavedChanges(sandbox)
		if len(changes) == 0 {
			return nil
		}
		warn("these edits are not applied: " + someOf(changes))
		var err error
		switch term.choose(ctx, "[v]iew, [a]pply, [s]ave to a file, or [d]iscard? ", "vasd") {
		case 'v':
			var review *engine.Review
			review, err = sandbox.Review(ctx)
			if err == nil {
				err = show(review.Patch, false)
			}
		case 'a':
			err = run.apply(engine.ApplyOptions{})
		case 's':
			var saved bool
			saved, err = saveAs(ctx, term, sandbox)
			if saved {
				return nil
			}
		default:
			warn("the edits are discarded")
			return nil
		}
		_ = failure(err) // it is shown, and the question is put again
	}
}

func saveAs(ctx context.Context, term *console, sandbox *engine.Sandbox) (saved bool, err error) {
	const usualName = "leash-edits.tar"
	name, answered := readAnswer(ctx, term.keyboard, "File ["+usualName+"]: ")
	if !answered {
		return false, nil
	}
	if name == "" {
		name = usualName
	}
	if err := exportTo(ctx, sandbox, name); err != nil {
		return false, err
	}
	flag := "leash --state " + printable.Command([]string{name})
	warn(fmt.Sprintf("saved; go on with `%s repl`, or `%s changes review`", flag, flag))
	return true, nil
}
