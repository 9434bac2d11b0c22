package shell

import (
	"slices"
	"strconv"

	"github.com/leash/leash/engine/internal/proc"
)

func builtinWait(sh *shell, args []string) (status int) {
	opts, args, ok := sh.parseOptions(args, "fnp:")
	if !ok {
		return 2
	}
	if name := opts.value('p'); opts.has('p') {
		if !isReference(name) {
			return sh.failf(1, "%v", identifierError(name))
		}
		sh.unset(name, false)
	}
	if len(args) == 0 && !opts.has('n') {
		return sh.waitForAll()
	}
	var jobs []*job
	for _, arg := range args {
		var j *job
		j, status = sh.findChild(arg)
		if j != nil && opts.has('n') {
			jobs = append(jobs, j)
		} else if j != nil {
			status = sh.reap([]*job{j}, opts.value('p'))
			if len(sh.pending) > 0 {
				break
			}
		}
	}
	if !opts.has('n') {
		return status
	}
	if len(args) == 0 {
		jobs = sh.ownJobs()
	}
	if len(jobs) == 0 {
		return proc.StatusNotFound
	}
	return sh.reap(jobs, opts.value('p'))
}

// reap waits for one of jobs, and puts its process id in variable unless that is empty.
func (sh *shell) reap(jobs []*job, variable string) int {
	j := sh.awaitAny(jobs, nil, true)
	if j == nil {
		return proc.StatusKilled + int(sh.pending[0])
	}
	status, killer := j.status()
	if killer == proc.SIGTERM {
		killer = 0 // bash keeps quiet about the usual way to end a job
	}
	if slices.Contains(sh.jobs, j) {
		sh.childEnded(j.processes[0], killer)
	}
	if j.pid() == sh.coproc.pid {
		sh.closeCoproc()
	}
	sh.unlist(j)
	if variable != "" {
		sh.set(variable, strconv.Itoa(j.pid()))
	}
	return status
}

func (sh *shell) waitForAll() int {
	jobs := sh.ownJobs()
	if j := sh.children[sh.lastJob]; j != nil && j.statement == nil {
		jobs = append(jobs, j)
	}
	for _, j := range jobs {
		if status := sh.reap([]*job{j}, ""); len(sh.pending) > 0 {
			return status
		}
		sh.forget(j)
	}
	return 0
}
