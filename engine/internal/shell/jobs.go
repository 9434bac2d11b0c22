package shell

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
)

const (
	// maxRemembered is how many ended children wait can still tell the status of.
	maxRemembered = 4096
	// jobBytes is what remembering one costs.
	jobBytes = 1024
	// slotPatience is how long & waits for one of too many jobs to end.
	slotPatience = 2 * time.Second

	sigQuit proc.Signal = 3
)

// A job is the processes of one & or process substitution. It never changes.
type job struct {
	number    int
	statement *parse.Statement
	processes []*proc.Process
	pipefail  bool
}

func (j *job) pid() int { return j.processes[len(j.processes)-1].PID }

// running returns a process of the job that has not ended, or nil.
func (j *job) running() *proc.Process {
	for _, p := range j.processes {
		select {
		case <-p.Done():
		default:
			return p
		}
	}
	return nil
}

// status is for a job that has ended.
func (j *job) status() (status int, killer proc.Signal) {
	statuses := make([]int, len(j.processes))
	for i, p := range j.processes {
		statuses[i], killer = p.Status()
	}
	return pipelineStatus(statuses, j.pipefail), killer
}

func (sh *shell) background(s *parse.Statement) {
	sh.awaitJobSlot()
	detach := func(p *proc.Process) {
		if sh.opts[option.Monitor] {
			p.LeadGroup()
			return
		}
		p.SetDisposition(proc.SIGINT, proc.Ignore)
		p.SetDisposition(sigQuit, proc.Ignore)
		if !sh.stdinRedirected {
			p.SetFile(0, proc.FromReader(nil))
		}
	}
	if p := s.Pipelines[0]; len(s.Pipelines) == 1 && !p.Negated && !p.Timed {
		stages, _ := sh.startStages(p.Commands, false, detach)
		sh.addJob(s, stages...)
	} else {
		sh.addJob(s, sh.spawn(detach, func(sub *shell) {
			sub.keepInherited()
			sub.loops, sub.jobs = 0, nil
			sub.statement(s, true)
		}))
	}
	sh.status = 0
}

// awaitJobSlot holds a loop that starts many short jobs to the policy's number at once.
func (sh *shell) awaitJobSlot() {
	limit := sh.proc.MaxBackgroundJobs()
	if len(sh.jobs) < limit {
		return
	}
	running := slices.DeleteFunc(slices.Clone(sh.jobs), func(j *job) bool { return j.running() == nil })
	if len(running) < limit {
		return
	}
	timer := time.NewTimer(slotPatience)
	defer timer.Stop()
	if limit == 0 || sh.awaitAny(running, timer.C, false) == nil {
		sh.exceeded(fmt.Sprintf("too many background jobs: the limit is %d at once (execution.max_background_jobs)", limit))
	}
}

func (sh *shell) addJob(s *parse.Statement, processes ...*proc.Process) {
	j := &job{number: 1, statement: s, processes: processes, pipefail: sh.opts[option.PipeFail]}
	if n := len(sh.jobs); n > 0 {
		j.number += sh.jobs[n-1].number
	}
	sh.jobs = append(sh.jobs, j)
	sh.remember(j)
}

// remember lets wait find j, which becomes $!.
func (sh *shell) remember(j *job) {
	if sh.children == nil {
		sh.children = map[int]*job{}
	}
	if len(sh.children) >= 2*maxRemembered {
		for pid, old := range sh.children {
			if pid < j.pid()-maxRemembered && old.running() == nil {
				sh.forget(old)
			}
		}
	}
	sh.memory.Keep(jobBytes * len(j.processes))
	sh.lastJob = j.pid()
	sh.children[j.pid()] = j
}

func (sh *shell) forget(j *job) {
	if sh.children[j.pid()] != nil {
		delete(sh.children, j.pid())
		sh.memory.Keep(-jobBytes * len(j.processes))
	}
	sh.unlist(j)
}

// unlist takes j out of what jobs shows.
func (sh *shell) unlist(j *job) {
	if i := slices.Index(sh.jobs, j); i >= 0 {
		sh.jobs = slices.Delete(sh.jobs, i, i+1)
	}
}

// awaitAny returns the first of jobs to end. It returns nil at the deadline or,
// if interruptible, once a trapped signal is pending.
func (sh *shell) awaitAny(jobs []*job, deadline <-chan time.Time, interruptible bool) *job {
	for {
		cases := []reflect.SelectCase{receive(deadline), receive(sh.proc.Context().Done()), receive(sh.proc.Signaled())}
		sh.collectSignals()
		if interruptible && len(sh.pending) > 0 {
			return nil
		}
		for _, j := range jobs {
			p := j.running()
			if p == nil {
				return j
			}
			cases = append(cases, receive(p.Done()))
		}
		if chosen, _, _ := reflect.Select(cases); chosen == 0 {
			return nil
		}
		sh.poll()
	}
}

func receive[T any](channel <-chan T) reflect.SelectCase {
	return reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(channel)}
}
