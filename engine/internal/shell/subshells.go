package shell

import (
	"slices"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/ledger"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
)

// frameBytes is what a subshell pays for its copy of each frame and scope.
const frameBytes = 128

func (sh *shell) forkProcess() *proc.Process {
	sh.proc.Nesting = sh.depth
	child, err := sh.proc.Fork()
	if err != nil {
		panic(exitShell)
	}
	return child
}

// spawn starts a subshell. Prepare, unless nil, sets its process up first.
func (sh *shell) spawn(prepare func(*proc.Process), body func(sub *shell)) *proc.Process {
	child := sh.forkProcess()
	sh.functions.shared, sh.aliases.shared, sh.hashed.shared, sh.disabled.shared = true, true, true, true
	sh.completions.shared = true
	sub := &shell{inherited: sh.inherited, proc: child, memory: ledger.New(child, leaveShell), vars: sh.vars.Fork(), subshell: true, tracing: sh.tracing}
	sub.frames, sub.pipeStatus = slices.Clone(sh.frames), slices.Clone(sh.pipeStatus)
	sub.dirStack, sub.jobs = slices.Clip(sh.dirStack), slices.Clone(sh.jobs)
	sub.deepest = min(sub.depth+freeLevels, maxDepth)
	sub.hashed.cost, sub.history = 0, sh.history.Fork(&sub.memory)
	sub.subshells++
	sub.vars.SetMeter(sub.memory.Charge)
	sub.inheritTraps(sh)
	if prepare != nil {
		prepare(child)
	}
	child.Start(func(*proc.Process) int {
		defer sub.vars.Release()
		return sub.live(func() {
			sub.memory.Keep(len(sub.frames) * frameBytes)
			body(sub)
		})
	})
	return child
}

func (sh *shell) runSubshell(cmd *parse.Command, c *parse.Subshell) {
	if sh.inTrap == 0 {
		sh.current = cmd
	}
	if sh.forkedFor == cmd {
		sh.forkedFor, sh.jobs = nil, nil
		sh.list(c.Body, true)
		return
	}
	sh.status = sh.await(sh.spawn(nil, func(sub *shell) {
		sub.loops, sub.jobs = 0, nil
		sub.list(c.Body, true)
	}))
}

func (sh *shell) pipe() (r, w *proc.File) {
	r, w, err := sh.proc.Pipe()
	if err != nil {
		sh.memory.Stop(err)
	}
	return r, w
}

func isSimple(cmd *parse.Command) bool {
	_, ok := cmd.Body.(*parse.Simple)
	return ok
}

// startStages starts the commands of a pipeline. With open, the last one writes
// to a pipe too, which is returned. Detach sets up a stage in the background.
func (sh *shell) startStages(commands []*parse.Command, open bool, detach func(*proc.Process)) (stages []*proc.Process, output *proc.File) {
	var input, next, sink *proc.File
	defer func() {
		input.Release()
		next.Release()
		sink.Release()
	}()
	for i, cmd := range commands {
		simple := isSimple(cmd)
		if simple {
			sh.announce(cmd)
		}
		if open || i < len(commands)-1 {
			next, sink = sh.pipe()
		}
		stages = append(stages, sh.spawn(func(p *proc.Process) {
			if detach != nil {
				detach(p)
			}
			if input != nil {
				p.SetFile(0, input)
			}
			if sink != nil {
				p.SetFile(1, sink)
			}
			input, next, sink = next, nil, nil
		}, func(sub *shell) {
			sub.stdinRedirected = sub.stdinRedirected || i > 0
			if simple {
				if len(commands) > 1 {
					sub.subshells--
				}
				delete(sub.traps, trapDebug)
			} else {
				sub.loops = 0
			}
			sub.forkedFor = cmd
			if detach != nil {
				sub.keepInherited()
			}
			sub.command(cmd, true)
		}))
	}
	return stages, input.Retain()
}

func (sh *shell) runStages(commands []*parse.Command) {
	final := len(commands) - 1
	here := sh.opts[option.LastPipe] && !sh.opts[option.Monitor]
	if !here {
		final++
	}
	stages, output := sh.startStages(commands[:final], here, nil)
	statuses := make([]int, len(commands))
	if here {
		func() {
			saved := redirections{stdinRedirected: sh.stdinRedirected}
			defer sh.restore(&saved)
			sh.replace(0, output, &saved)
			sh.command(commands[final], false)
		}()
		statuses[final] = sh.status
	}
	sh.awaitAll(stages, statuses, true)
	sh.status, sh.pipeStatus = pipelineStatus(statuses, sh.opts[option.PipeFail]), statuses
}

func pipelineStatus(statuses []int, pipefail bool) int {
	for _, status := range slices.Backward(statuses) {
		if status != 0 || !pipefail {
			return status
		}
	}
	return 0
}
