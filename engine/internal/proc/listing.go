package proc

import "time"

// Title is what a process shows to ps. A child starts with its parent's.
type Title struct {
	Name string
	Args []string
	// Group is the process that leads its job, or the script's shell.
	Group int
}

// SetTitle names the program that the process has become.
func (p *Process) SetTitle(name string, args []string) {
	p.title.Store(&Title{name, args, p.title.Load().Group})
}

// LeadGroup makes the process the leader of a job.
func (p *Process) LeadGroup() {
	title := *p.title.Load()
	title.Group = p.PID
	p.title.Store(&title)
}

// Listed is a running process.
type Listed struct {
	Title
	PID, Parent int
	Started     time.Time
}

// settlingTime lets a job that was just started become its program, as it would have before a real ps had loaded.
const settlingTime = 25 * time.Millisecond

// Processes lists those of the script, in order of id. One whose parent has ended has the parent 1.
func (p *Process) Processes() ([]Listed, error) {
	var youngest time.Time
	for _, other := range p.system.running() {
		if other != p {
			youngest = other.started
		}
	}
	if err := p.Sleep(settlingTime - time.Since(youngest)); err != nil {
		return nil, err
	}
	var list []Listed
	alive := map[int]bool{}
	for _, other := range p.system.running() {
		if other.ctx.Err() != nil {
			continue
		}
		entry := Listed{*other.title.Load(), other.PID, other.ParentPID(), other.started}
		if !alive[entry.Parent] {
			entry.Parent = 1
		}
		list, alive[other.PID] = append(list, entry), true
	}
	return list, nil
}
