package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/internal/errno"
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
		return nil, 127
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
	return nil, sh.failf(127, "pid %d is not a child of this shell", pid)
}

// ownJobs leaves out the jobs of a subshell's parent, which it can only list.
func (sh *shell) ownJobs() []*job {
	return slices.DeleteFunc(slices.Clone(sh.jobs), func(j *job) bool { return sh.children[j.pid()] != j })
}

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
		if j, status = sh.findChild(arg); j != nil && opts.has('n') {
			jobs = append(jobs, j)
		} else if j != nil {
			if status = sh.reap([]*job{j}, opts.value('p')); len(sh.pending) > 0 {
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
		return 127
	}
	return sh.reap(jobs, opts.value('p'))
}

// reap waits for one of jobs, and puts its process id in variable unless that is empty.
func (sh *shell) reap(jobs []*job, variable string) int {
	j := sh.awaitAny(jobs, nil, true)
	if j == nil {
		return 128 + int(sh.pending[0])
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
	if sh.unlist(j); variable != "" {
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
		case opts.has('s') || !running && opts.has('r'):
		case !running && sh.invocation == "c": // bash then forgets the job without a word
			ended = append(ended, j)
		case opts.has('p'):
			sh.printf("%d\n", j.processes[0].PID)
		default:
			if sh.printJob(j, running, opts.has('l')); !running {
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
		if state, suffix = "Done", ""; killer != 0 {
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

func builtinKill(sh *shell, args []string) (status int) {
	if len(args) > 0 && (args[0] == "-l" || args[0] == "-L") {
		return sh.translateSignals(args[1:])
	}
	name := "TERM"
	switch {
	case len(args) == 0 || args[0] == "--":
	case args[0] == "-s" || args[0] == "-n":
		if len(args) == 1 {
			return sh.failf(1, "%s: option requires an argument", args[0])
		}
		name, args = args[1], args[2:]
	case strings.HasPrefix(args[0], "-s") || strings.HasPrefix(args[0], "-n"):
		name, args = args[0][2:], args[1:]
	case len(args[0]) > 1 && args[0][0] == '-':
		name, args = args[0][1:], args[1:]
	}
	signal, ok := parseSignal(name)
	if !ok || signal > lastSignal {
		return sh.failf(1, "%s: invalid signal specification", name)
	}
	if args = skipDashes(args); len(args) == 0 {
		return sh.usage()
	}
	status = 1
	for _, target := range args {
		if sh.kill(target, signal) {
			status = 0
		}
	}
	return status
}

func (sh *shell) kill(target string, signal proc.Signal) bool {
	var processes []*proc.Process
	pid, err := strconv.Atoi(target)
	switch {
	case strings.HasPrefix(target, "%"):
		j := sh.findJob(target)
		if j == nil {
			return false
		}
		processes, pid = j.processes, j.pid()
	case err != nil:
		sh.failf(1, "%s: arguments must be process or job IDs", target)
		return false
	case pid == 0:
		processes = append(processes, sh.proc.Find(proc.RootPID))
	default:
		processes = append(processes, sh.proc.Find(max(pid, -pid)))
	}
	for _, p := range processes {
		if p == nil {
			err = errno.ESRCH
		} else if pid <= 0 {
			err = p.SignalTree(signal)
		} else {
			err = p.Signal(signal)
		}
	}
	if err != nil {
		sh.failf(1, "(%d) - %s", pid, errno.Text(err))
	}
	return err == nil
}

func (sh *shell) translateSignals(args []string) (status int) {
	if len(args) == 0 && sh.opts[optPosix] {
		sh.print(strings.Join(namedSignals(), " ") + "\n")
		return 0
	}
	if len(args) == 0 {
		return sh.listSignals()
	}
	for _, arg := range args {
		n, numeric := parseInteger(arg)
		if n > 128 {
			n -= 128
		}
		if name := signalName(proc.Signal(n)); numeric && name != "" && n <= int64(lastSignal) {
			sh.print(name + "\n")
		} else if s, ok := parseSignal(arg); ok && !numeric {
			sh.printf("%d\n", s)
		} else {
			status = sh.failf(1, "%s: invalid signal specification", arg)
		}
	}
	return status
}

// builtinFg is bg too. No job is ever suspended, so there is none to resume.
func builtinFg(sh *shell, args []string) int {
	if !sh.opts[optMonitor] {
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
