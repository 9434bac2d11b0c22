package main

import (
	"fmt"
	"strconv"

	"github.com/leash/leash/engine"
	"github.com/spf13/cobra"
)

func branchCommand(o *options) *cobra.Command {
	var repository string
	const summary = "Put the sandbox's commits, those of its HEAD or of its branch FROM, on a new branch of the host"
	cmd := changesAction(o, "branch NAME [FROM]", summary, func(r *changesRun) error {
		name, options := r.args[0], engine.BranchOptions{From: append(r.args, "")[1], Dir: repository}
		if dir, mounted := r.sandbox.PathOf(repository); mounted && repository != "" {
			options.Dir = dir
		}
		delivered, err := r.sandbox.Branch(r.ctx, name, options)
		if err != nil {
			return err
		}
		for _, path := range delivered.Protected {
			warn("these commits change the protected path " + strconv.Quote(path) + "; read that before you check the branch out")
		}
		count := len(delivered.Commits)
		return printLines([]string{fmt.Sprintf("made the branch %s at %s, with %d of the sandbox's commits", name, delivered.Commits[count-1], count)})
	})
	cmd.Args = cobra.RangeArgs(1, 2)
	cmd.Flags().StringVar(&repository, "repository", "", "use the repository of this `FOLDER`, and not the one where scripts start")
	return cmd
}
