package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
)

// findJob resolves a job specification such as %1, %+ or %sleep, or says that it cannot.
func (sh *shell) findJob(spec string) *job {
	name := strings.TrimPrefix(spec, "%")
	for i, j := range slices.Backward(sh.jobs) {
		var found bool
		switch {
		case name == "" || name == "%" || name == "+":
			found = true
		case name == "-":
			found = i == max(len(sh.jobs)-2, 0)
		case isNumber(name):
			found = name == strconv.Itoa(j.number)
		case name[0] == '?':
			found = strings.Contains(parse.FormatStatement(j.statement), name[1:])
		default:
			found = strings.HasPrefix(parse.FormatStatement(j.statement), name)
		}
		if found {
			return j
		}
	}
	sh.failf(1, "%s: no such job", spec)
	return nil
}

// findChild resolves an argument of wait, or returns the status for a bad one.
func (sh *shell) findChild(arg string) (*job, int) {
	if strings.HasPrefix(arg, "%") {
		if j := sh.findJob(arg); j != nil && sh.children[j.pid()] == j {
			return j, 0
		}
		return nil, proc.StatusNotFound
	}
	pid, err := strconv.Atoi(arg)
	if err != nil || pid < 0 {
		return nil, sh.failf(1, "`%s': not a pid or valid job spec", arg)
	}
	if j := sh.children[pid]; j != nil {
		return j, 0
	}
	for _, j := range sh.children {
		if i := slices.IndexFunc(j.processes, func(p *proc.Process) bool { return p.PID == pid }); i >= 0 {
			return &job{processes: j.processes[i : i+1]}, 0
		}
	}
	return nil, sh.failf(proc.StatusNotFound, "pid %d is not a child of this shell", pid)
}

// ownJobs leaves out the jobs of a subshell's parent, which it can only list.
func (sh *shell) ownJobs() []*job {
	return slices.DeleteFunc(slices.Clone(sh.jobs), func(j *job) bool { return sh.children[j.pid()] != j })
}

// selectJobs resolves specs, or returns all jobs if there are none.
func (sh *shell) selectJobs(specs []string) (jobs []*job, status int) {
	if len(specs) == 0 {
		return slices.Clone(sh.jobs), 0
	}
	for _, spec := range specs {
		if j := sh.findJob(spec); j != nil {
			jobs = append(jobs, j)
		} else {
			status = 1
		}
	}
	return jobs, status
}

func builtinJobs(sh *shell, args []string) int {
	opts, args, ok := sh.parseOptions(args, "lprsx")
	if !ok {
		return 2
	}
	if opts.has('x') {
		return sh.runWithJobIDs(slices.Clone(args))
	}
	jobs, status := sh.selectJobs(args)
	var ended []*job
	for _, j := range jobs {
		running := j.running() != nil
		switch {
		case opts.has('s') || (!running && opts.has('r')):
		case !running && sh.invocation == "c": // bash then forgets the job without a word
			ended = append(ended, j)
		case opts.has('p'):
			sh.printf("%d\n", j.processes[0].PID)
		default:
			sh.printJob(j, running, opts.has('l'))
			if !running {
				ended = append(ended, j)
			}
		}
	}
	for _, j := range ended {
		sh.unlist(j)
	}
	return status
}

// runWithJobIDs is jobs -x, which puts process ids in place of job specifications.
func (sh *shell) runWithJobIDs(args []string) int {
	for i, arg := range args {
		if !strings.HasPrefix(arg, "%") {
			continue
		}
		if j := sh.findJob(arg); j != nil {
			args[i] = strconv.Itoa(j.processes[0].PID)
		}
	}
	if len(args) == 0 {
		return 0
	}
	sh.descend()
	defer sh.ascend()
	return sh.call(args, false)
}

func (sh *shell) printJob(j *job, running, withPID bool) {
	state, suffix, pid := "Running", " &", " "
	if !running {
		status, killer := j.status()
		state, suffix = "Done", ""
		if killer != 0 {
			state = signalDescription(killer)
		} else if status != 0 {
			state = fmt.Sprintf("Exit %d", status)
		}
	}
	if withPID {
		pid = fmt.Sprintf("%5d ", j.processes[0].PID)
	}
	mark := "+- "[min(len(sh.jobs)-1-slices.Index(sh.jobs, j), 2)]
	sh.printf("[%d]%c %s%-24s%s%s\n", j.number, mark, pid, state, parse.FormatStatement(j.statement), suffix)
}

func builtinDisown(sh *shell, args []string) int {
	opts, args, ok := sh.parseOptions(args, "ahr")
	if !ok {
		return 2
	}
	if len(args) == 0 && !opts.has('a') && !opts.has('r') {
		args = []string{"%+"}
	}
	for i, arg := range args {
		if pid, err := strconv.Atoi(arg); err == nil && sh.children[pid] != nil {
			args[i] = "%" + strconv.Itoa(sh.children[pid].number)
		}
	}
	jobs, status := sh.selectJobs(args)
	for _, j := range jobs {
		// With -h a job stays listed, and this shell sends no SIGHUP anyway.
		if !opts.has('h') && (!opts.has('r') || j.running() != nil) {
			sh.unlist(j)
		}
	}
	return status
}

// builtinFg is bg too. No job is ever suspended, so there is none to resume.
func builtinFg(sh *shell, args []string) int {
	if !sh.opts[option.Monitor] {
		return sh.failf(1, "no job control")
	}
	j, _ := sh.findChild("%" + strings.TrimPrefix(append(skipDashes(args), "+")[0], "%"))
	switch {
	case j == nil:
		return 1
	case sh.builtin == "bg":
		return sh.failf(0, "job %d already in background", j.number)
	}
	sh.print(parse.FormatStatement(j.statement) + "\n")
	sh.flush()
	return sh.reap([]*job{j}, "")
}
