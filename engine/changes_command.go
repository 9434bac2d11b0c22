package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/policies"
	"github.com/leash/leash/vfs"
)

const changesHelp = `Usage: changes list|diff|revert|apply [PATH...]
Work with the edits to mounted files, which stay in the sandbox until they are applied.

  list     print A (added), M (modified) or D (deleted) and the path of each
  diff     print them as a patch for git apply
  revert   give them up, so that the host's files show again
  apply    write them to the host, if the policy or a person allows it`

// runChanges is the changes command inside the sandbox.
func runChanges(p *proc.Process, cmd proc.Command) int {
	c, s := callOf(p), callOf(p).sandbox
	action, paths := "list", []string(nil)
	if len(cmd.Args) > 1 {
		action, paths = cmd.Args[1], cmd.Args[2:]
	}
	if len(paths) > 0 && paths[0] == "--" {
		paths = paths[1:]
	} else if i := slices.IndexFunc(paths, func(arg string) bool { return strings.HasPrefix(arg, "-") }); i >= 0 {
		action = paths[i]
	}
	which := selection(p.Dir(), paths)
	var changes []vfs.Change
	var err error
	switch action {
	case "list":
		changes, err = s.fs.Changes(which)
	case "diff":
		err = s.fs.Diff(p.Stream(1), which)
	case "revert":
		_, err = s.revert(which)
	case "apply":
		var refusal string
		if changes, refusal, err = c.applyForScript(p, which); refusal != "" {
			return c.Refuse(p, cmd.Args, proc.StatusRefused, refusal)
		}
	default:
		p.Warn(fmt.Sprintf("changes: %q is not supported\n%s", action, changesHelp))
		return 2
	}
	if err == nil && len(changes) > 0 {
		err = p.WriteString(1, strings.Join(texts(changes), "\n")+"\n")
	}
	if err != nil {
		p.Warn("changes: " + strings.ReplaceAll(withoutHostText(err), "\n", "\nchanges: "))
		return 1
	}
	return 0
}

func (c *call) applyForScript(p *proc.Process, which vfs.Selection) (applied []vfs.Change, refusal string, err error) {
	s := c.sandbox
	plan, err := s.plan(vfs.PlanOptions{Selection: which})
	if errors.Is(err, ErrApplyForbidden) {
		return nil, err.Error() + "; `changes diff` prints a patch to hand over", nil
	} else if err != nil {
		return nil, "", err
	}
	if len(plan.Changes) > 0 && s.limits.Apply != policies.ApplyAlways {
		if err := c.approvePlan(p.Context(), plan); err != nil {
			return nil, fmt.Sprintf("applying needs approval (apply: ask): %v; %s", err, howToApply), nil
		}
	}
	own, err := s.fs.Changes(vfs.Selection{Since: c.since, Paths: which.Paths})
	if err == nil {
		err = s.carryOut(plan, c.Log)
	}
	if err != nil {
		return nil, "", err
	}
	c.appliedMu.Lock()
	defer c.appliedMu.Unlock()
	c.applied = mergeChanges(c.applied, own)
	for _, line := range leftOutLines(plan.LeftOut) {
		p.Warn("changes: " + line)
	}
	return plan.Changes, "", nil
}
