package xargs

import (
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// slot holds a running command.
type slot struct {
	process sys.Process
	name    string
	busy    bool
}

// runner starts commands, as many at once as it has slots.
type runner struct {
	call         *cli.Call
	slots        []slot
	running      int
	stdin        sys.File
	slotVariable string
	verbose      bool
}

func (r *runner) start(args []string) {
	if r.verbose {
		quoted := make([]string, len(args))
		for i, arg := range args {
			quoted[i] = cli.QuoteForShell(arg)
		}
		r.call.Stderrf("%s\n", strings.Join(quoted, " "))
	}
	free := slices.IndexFunc(r.slots, func(s slot) bool { return !s.busy })
	command := sys.NewCommand(args...)
	command.Files[0] = r.stdin
	if r.slotVariable != "" {
		command.Env = append(slices.Clone(command.Env), r.slotVariable+"="+strconv.Itoa(free))
	}
	p, err := command.Start()
	if err != nil {
		r.call.Warnf("%s: %v", args[0], err)
		r.call.Exit(cannotRun)
	}
	r.slots[free] = slot{p, args[0], true}
	r.running++
	if r.running == len(r.slots) && !r.wait() {
		r.call.Exit(r.call.Status)
	}
}

// wait frees one slot, and reports whether to start more commands.
func (r *runner) wait() bool {
	c := r.call
	r.running--
	exit, err := sys.AnyProcess.Wait(sys.Forever)
	if err != nil {
		c.Errorf("error waiting for child process: %v", err)
		return false
	}
	s := &r.slots[slices.IndexFunc(r.slots, func(s slot) bool { return s.busy && s.process == exit.Process })]
	switch s.busy = false; {
	case exit.NotStarted:
		c.Status = exit.Status
	case exit.Signal != 0:
		c.Warnf("%s: terminated by signal %d", s.name, exit.Signal)
		c.Status = killed
	case exit.Status == 255:
		c.Warnf("%s: exited with status 255; aborting", s.name)
		c.Status = refused
	default:
		if exit.Status != 0 && c.Status == 0 {
			c.Status = someFailed
		}
		return true
	}
	return false
}

func (r *runner) waitForAll() {
	for r.running > 0 {
		r.wait()
	}
}
