package shell

import (
	"strconv"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/internal/errno"
)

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
		text, err = sh.readFile(name)
		if err != nil {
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
		sub.opts[option.ErrExit] = sub.opts[option.ErrExit] && sub.opts[option.InheritErrExit]
		sub.opts[option.Verbose] = false
		sub.traceLevel++
		body(sub)
	})
	sh.status = sh.awaitQuietly(child)
	text, err := output.Wait()
	if err != nil {
		panic(exitShell)
	}
	sh.memory.Hold(len(text))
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
		p.SetFile(theirFD, theirs.Retain())
		if c.Output {
			p.Linger()
		}
	}, func(sub *shell) {
		sub.keepInherited()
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
	}, func(sub *shell) {
		sub.keepInherited()
		sub.command(c.Body, true)
	})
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
