package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/internal/errno"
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
	sub := &shell{inherited: sh.inherited, proc: child, vars: sh.vars.Fork(), subshell: true, tracing: sh.tracing}
	sub.frames, sub.pipeStatus = slices.Clone(sh.frames), slices.Clone(sh.pipeStatus)
	sub.dirStack, sub.jobs = slices.Clip(sh.dirStack), slices.Clone(sh.jobs)
	sub.deepest = min(sub.depth+freeLevels, maxDepth)
	sub.hashed.cost = 0
	sub.subshells++
	sub.vars.SetMeter(sub.charge)
	sub.inheritTraps(sh)
	if prepare != nil {
		prepare(child)
	}
	child.Start(func(*proc.Process) int {
		defer sub.vars.Release()
		return sub.live(func() {
			sub.keep(len(sub.frames) * frameBytes)
			body(sub)
		})
	})
	return child
}

// await waits for a process in the foreground, where traps wait too.
func (sh *shell) await(child *proc.Process) int {
	for {
		select {
		case <-child.Done():
			status, killer := child.Status()
			sh.poll()
			sh.childEnded(child, killer)
			return status
		case <-sh.proc.Context().Done():
			panic(exitShell)
		case <-sh.proc.Signaled():
			sh.collectSignals()
		}
	}
}

// childEnded tells the CHLD trap, and the user if a signal ended the child.
func (sh *shell) childEnded(child *proc.Process, killer proc.Signal) {
	if sh.hasTrap(proc.SIGCHLD) && !sh.running[proc.SIGCHLD] {
		sh.runTrap(proc.SIGCHLD)
	}
	switch killer {
	case 0, proc.SIGINT, proc.SIGPIPE:
	case proc.SIGTERM:
		sh.proc.Warn(signalDescription(killer))
	default:
		sh.errorf("%5d %s", child.PID, signalDescription(killer))
	}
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
		sh.stop(err)
	}
	return r, w
}

func isSimple(cmd *parse.Command) bool {
	_, ok := cmd.Body.(*parse.Simple)
	return ok
}

// startStages starts the commands of a pipeline. With open, the last one writes
// to a pipe too, which is returned.
func (sh *shell) startStages(commands []*parse.Command, open bool, prepare func(*proc.Process)) (stages []*proc.Process, output *proc.File) {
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
			if prepare != nil {
				prepare(p)
			}
			if input != nil {
				p.SetFile(0, input)
			}
			if sink != nil {
				p.SetFile(1, sink)
			}
			input, next, sink = next, nil, nil
		}, func(sub *shell) {
			if sub.stdinRedirected = sub.stdinRedirected || i > 0; simple {
				if len(commands) > 1 {
					sub.subshells--
				}
				delete(sub.traps, trapDebug)
			} else {
				sub.loops = 0
			}
			sub.forkedFor = cmd
			sub.command(cmd, true)
		}))
	}
	return stages, input.Retain()
}

func (sh *shell) runStages(commands []*parse.Command) {
	final := len(commands) - 1
	here := sh.opts[optLastPipe] && !sh.opts[optMonitor]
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
	for i, stage := range stages {
		statuses[i] = sh.await(stage)
	}
	sh.status, sh.pipeStatus = pipelineStatus(statuses, sh.opts[optPipeFail]), statuses
}

func pipelineStatus(statuses []int, pipefail bool) int {
	for _, status := range slices.Backward(statuses) {
		if status != 0 || !pipefail {
			return status
		}
	}
	return 0
}

// fileToRead returns the redirection of $(<file).
func fileToRead(body parse.List) *parse.Redirect {
	if len(body) != 1 || len(body[0].Pipelines) != 1 || len(body[0].Pipelines[0].Commands) != 1 {
		return nil
	}
	cmd := body[0].Pipelines[0].Commands[0]
	if c, ok := cmd.Body.(*parse.Simple); ok && len(c.Words)+len(c.Assigns) == 0 && len(cmd.Redirects) == 1 {
		if r := cmd.Redirects[0]; r.Op == "<" && r.Descriptor() == 0 {
			return r
		}
	}
	return nil
}

func (sh *shell) commandSubstitution(c *parse.CommandSub) (text string) {
	switch r := fileToRead(c.Body); {
	case c.Err != nil:
		sh.syntaxError(&source{label: "command substitution"}, c.Err)
	case r != nil:
		text = sh.substituteFile(r)
	case len(c.Body) == 0:
		return ""
	default:
		text = sh.capture(func(sub *shell) { sub.list(c.Body, true) })
	}
	sh.substituted = true
	if strings.Contains(text, "\x00") {
		sh.errorf("warning: command substitution: ignored null byte in input")
		text = strings.ReplaceAll(text, "\x00", "")
	}
	return strings.TrimRight(text, "\n")
}

func (sh *shell) substituteFile(r *parse.Redirect) (text string) {
	name, err := sh.redirectTarget(r)
	if err == nil {
		if text, err = sh.readFile(name); err != nil {
			err = fileError(name, err)
		}
	}
	sh.status = statusOf(sh.check(err))
	return text
}

// capture runs body in a subshell, sets the status and returns the output.
func (sh *shell) capture(body func(sub *shell)) string {
	sh.poll()
	output, sink := sh.proc.NewCapture()
	defer func() { sink.Release() }()
	child := sh.spawn(func(p *proc.Process) {
		p.SetFile(1, sink)
		sink = nil
	}, func(sub *shell) {
		sub.opts[optErrExit] = sub.opts[optErrExit] && sub.opts[optInheritErrExit]
		sub.opts[optVerbose] = false
		sub.traceLevel++
		body(sub)
	})
	sh.status = sh.await(child)
	text, err := output.Wait()
	if err != nil {
		panic(exitShell)
	}
	sh.hold(len(text))
	return text
}

// highDescriptor returns a free descriptor that a script is unlikely to name.
func (sh *shell) highDescriptor() int {
	const highest, lowest = 63, 10
	for fd := highest; fd >= lowest; fd-- {
		if sh.proc.File(fd) == nil {
			return fd
		}
	}
	fd, err := sh.proc.FreeFD(highest)
	if err != nil {
		sh.abortf("cannot make pipe: %s", errno.Text(err))
	}
	return fd
}

func (sh *shell) processSubstitution(c *parse.ProcessSub) string {
	fd, theirFD := sh.highDescriptor(), 1
	ours, theirs := sh.pipe()
	if c.Output {
		ours, theirs, theirFD = theirs, ours, 0
	}
	defer func() {
		ours.Release()
		theirs.Release()
	}()
	child := sh.spawn(func(p *proc.Process) {
		for _, other := range sh.substitutions {
			p.SetFile(other, nil)
		}
		if p.SetFile(theirFD, theirs.Retain()); c.Output {
			p.Linger()
		}
	}, func(sub *shell) {
		sub.traceLevel++
		sub.stdinRedirected = sub.stdinRedirected || c.Output
		sub.list(c.Body, true)
	})
	sh.remember(&job{processes: []*proc.Process{child}})
	sh.proc.SetFile(fd, ours.Retain())
	sh.substitutions = append(sh.substitutions, fd)
	return "/dev/fd/" + strconv.Itoa(fd)
}

func (sh *shell) runCoproc(c *parse.Coproc) {
	if !parse.IsName(c.Name) {
		sh.status = statusOf(sh.check(identifierError(c.Name)))
		return
	}
	sh.awaitJobSlot()
	var ends [4]*proc.File
	defer func() {
		for _, end := range ends {
			end.Release()
		}
	}()
	ends[0], ends[1] = sh.pipe()
	ends[2], ends[3] = sh.pipe()
	child := sh.spawn(func(p *proc.Process) {
		p.SetFile(1, ends[1].Retain())
		p.SetFile(0, ends[2].Retain())
	}, func(sub *shell) { sub.command(c.Body, true) })
	sh.addJob(&parse.Statement{Pipelines: []*parse.Pipeline{{Commands: []*parse.Command{c.Body}}}}, child)
	var fds [4]int
	for i, end := range ends {
		fds[i] = sh.highDescriptor()
		sh.proc.SetFile(fds[i], end.Retain())
	}
	sh.proc.SetFile(fds[1], nil)
	sh.proc.SetFile(fds[2], nil)
	sh.coproc = coprocess{c.Name, child.PID, map[int]*proc.File{fds[0]: ends[0], fds[3]: ends[3]}}
	sh.status = statusOf(sh.setArray(c.Name, strconv.Itoa(fds[0]), strconv.Itoa(fds[3])) && sh.set(c.Name+"_PID", strconv.Itoa(child.PID)))
}

type coprocess struct {
	name  string
	pid   int
	files map[int]*proc.File
}

// closeCoproc closes what the script has left open of a coprocess that it waited for.
func (sh *shell) closeCoproc() {
	for fd, f := range sh.coproc.files {
		if sh.proc.File(fd) == f {
			sh.proc.SetFile(fd, nil)
		}
	}
	sh.unset(sh.coproc.name, false)
	sh.unset(sh.coproc.name+"_PID", false)
	sh.coproc = coprocess{}
}
