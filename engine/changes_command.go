package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/policies"
	"github.com/leash/leash/vfs"
	"github.com/spf13/pflag"
)

const changesHelp = `Usage: changes ACTION [PATH...]
Work with the edits to mounted files, which stay in the sandbox until they are applied.

  list             print A (added), M (modified) or D (deleted) and the path of each
  diff             print them as a patch for git apply
    --stat         only count the lines
    --call N       show what call N of the log changed
  log              list the calls that changed mounted files
  undo [N]         take back the last call, or call N and all after it
  revert           give the edits up, so that the host's files show again
  merge            bring in what the host has changed in the same files
  apply            write the edits to the host, if the policy or a person allows it
    --merge        merge first, and leave out what still conflicts`

// changesRun is one run of the changes command inside the sandbox.
type changesRun struct {
	desk
	call    *call
	process *proc.Process
	args    []string
	which   vfs.Selection

	stat, withMerge bool
	number          int
}

// usageError makes the status 2.
type usageError struct{ error }

func (c *call) desk(ctx context.Context) desk {
	return desk{c.sandbox, c.sandbox.fs.WithContext(ctx), c.Log, false}
}

// runChanges is the changes command inside the sandbox.
func runChanges(p *proc.Process, cmd proc.Command) int {
	c := callOf(p)
	r := &changesRun{desk: c.desk(p.Context()), call: c, process: p, args: cmd.Args}
	action, err := r.parse()
	if err == nil {
		err = action()
	}
	if status, isStatus := errors.AsType[ExitStatus](err); isStatus || err == nil {
		return int(status)
	}
	r.warn(withoutHostText(err))
	if errors.As(err, new(usageError)) {
		p.Warn(changesHelp)
		return 2
	}
	return 1
}

func (r *changesRun) parse() (action func() error, err error) {
	name, rest := "list", []string(nil)
	if len(r.args) > 1 {
		name, rest = r.args[1], r.args[2:]
	}
	flags := pflag.NewFlagSet(name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	switch name {
	case "list":
		action = r.list
	case "diff":
		action = r.diff
		flags.BoolVar(&r.stat, "stat", false, "")
		flags.IntVar(&r.number, "call", 0, "")
	case "log":
		action = r.showLog
	case "undo":
		action = r.undoCalls
	case "revert":
		action = r.revertEdits
	case "merge":
		action = r.mergeEdits
	case "apply":
		action = r.apply
		flags.BoolVar(&r.withMerge, "merge", false, "")
	default:
		return nil, usageError{fmt.Errorf("%q is not supported", name)}
	}
	err = flags.Parse(rest)
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		err = fmt.Errorf("%q is not supported", flagSpelling(unknown))
	}
	if err == nil {
		err = r.takeOperands(name, flags)
	}
	if err != nil {
		return nil, usageError{err}
	}
	return action, nil
}

func flagSpelling(unknown *pflag.NotExistError) string {
	if unknown.GetSpecifiedShortnames() != "" {
		return "-" + unknown.GetSpecifiedName()
	}
	return "--" + unknown.GetSpecifiedName()
}

func (r *changesRun) takeOperands(action string, flags *pflag.FlagSet) (err error) {
	operands, numbered := flags.Args(), flags.Changed("call")
	if action == "undo" && len(operands) > 0 {
		r.number, _ = strconv.Atoi(operands[0]) // what is no number is refused as 0 is
		operands, numbered = operands[1:], true
	}
	switch {
	case numbered && r.number < 1:
		return errors.New("a call is given by its number, as `changes log` shows it")
	case len(operands) > 0 && (numbered || action == "log"):
		return fmt.Errorf("%q: this takes no path", operands[0])
	}
	r.which = selection(r.process.FS(), r.process.Dir(), operands)
	return nil
}

func (r *changesRun) warn(lines ...string) {
	for _, text := range lines {
		r.process.Warn("changes: " + strings.ReplaceAll(text, "\n", "\nchanges: "))
	}
}

func (r *changesRun) print(lines []string) error {
	if len(lines) == 0 {
		return nil
	}
	return r.process.WriteString(1, strings.Join(lines, "\n")+"\n")
}

func (r *changesRun) list() error {
	changes, err := r.fs.Changes(r.which)
	if err != nil {
		return err
	}
	conflicts, err := r.fs.Conflicts(r.which)
	r.warn(conflictLines(conflicts)...)
	return errors.Join(err, r.print(texts(changes)))
}

func (r *changesRun) diff() (err error) {
	var patch *vfs.Patch
	if r.number > 0 {
		patch, err = r.callPatch(r.number)
	} else {
		var review *Review
		review, err = r.review(r.which)
		if err == nil {
			patch = review.Patch
			r.warn(review.Warnings()...)
		}
	}
	switch {
	case err != nil:
		return err
	case r.stat:
		return patch.WriteStat(r.process.Stream(1))
	}
	return patch.Write(r.process.Stream(1))
}

func (r *changesRun) showLog() error {
	calls, err := r.calls()
	return errors.Join(err, r.print(texts(calls)))
}

func (r *changesRun) undoCalls() error {
	undone, err := r.undo(r.number)
	if err != nil {
		return err
	}
	r.finalNotice(r.process.Stream(2))
	return r.print([]string{undone.String()})
}

func (r *changesRun) revertEdits() error {
	reverted, err := r.revert(r.which)
	if len(reverted) == 0 {
		return err
	}
	const mostListed = 20
	lines := texts(reverted[:min(len(reverted), mostListed)])
	if len(reverted) > mostListed {
		lines = append(lines, fmt.Sprintf("and %d more", len(reverted)-mostListed))
	}
	r.warn("reverted " + strings.Join(lines, ", "))
	r.finalNotice(r.process.Stream(2))
	return err
}

func (r *changesRun) mergeEdits() error {
	merged, err := r.merge(r.which)
	r.warn(problemLines("", merged.Unresolved)...)
	err = errors.Join(err, r.print(texts(merged.Changes)))
	if err == nil && len(merged.Unresolved) > 0 {
		return ExitStatus(1)
	}
	return err
}

func (r *changesRun) apply() error {
	c := r.call
	refuse := func(reason string) error { return ExitStatus(c.Refuse(r.process, r.args, proc.StatusRefused, reason)) }
	plan, err := r.prepare(r.which, ApplyOptions{Merge: r.withMerge})
	if errors.Is(err, ErrApplyForbidden) {
		return refuse(err.Error() + "; `changes diff` prints a patch to hand over")
	} else if err != nil {
		return err
	}
	if len(plan.Changes) > 0 && r.limits.Apply != policies.ApplyAlways {
		if err := c.approvePlan(r.process.Context(), plan); err != nil {
			return refuse(fmt.Sprintf("applying needs approval (apply: ask): %v; %s", err, howToApply))
		}
	}
	own, err := r.fs.Changes(vfs.Selection{Since: c.since, Paths: r.which.Paths})
	if err == nil {
		err = plan.Apply()
	}
	if err != nil {
		return err
	}
	c.appliedMu.Lock()
	c.applied = mergeChanges(c.applied, own)
	c.appliedMu.Unlock()
	r.warn(leftOutLines(plan.LeftOut)...)
	if err := r.print(texts(plan.Changes)); err != nil || len(plan.Unresolved) == 0 {
		return err
	}
	return ExitStatus(1)
}
