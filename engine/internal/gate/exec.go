package gate

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/leash/leash/engine/internal/capability"
	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/printable"
)

// maxInterpreters bounds scripts whose interpreters are scripts, as Linux does.
const maxInterpreters = 4

// Exec screens, finds and runs a command.
func (g *Gate) Exec(p *proc.Process, cmd proc.Command) int {
	p.NotStarted = true
	words := cmd.Args
	if cmd.Path != "" {
		words = append([]string{cmd.Path}, cmd.Args[1:]...)
	}
	if status := g.Screen(p, words); status != 0 {
		return status
	}
	program, args, status := g.resolve(p, words, cmd)
	if program == nil {
		return status
	}
	if len(args) == 2 && args[1] == "--help" && program.Help != "" {
		program = &Program{Name: program.Name, Kind: Control, Run: printing(program.Help)}
	}
	if status := g.admitProgram(p, program, args); status != 0 {
		return status
	}
	// A built-in module picks the command by its first argument, so only a shell or an add-on may be given another.
	// Python finds its virtual environment by the name that it was started under.
	if (program.Kind == Shell || program.Kind == AddOn) && args[0] == words[0] && len(args) == len(words) {
		args = cmd.Args
	} else if program.Kind != AddOn && path.Base(args[0]) != program.Name {
		args = append([]string{program.Name}, args[1:]...)
	}
	if p.Err() != nil {
		return proc.StatusLimit
	}
	p.NotStarted = false
	p.SetTitle(path.Base(words[0]), args)
	if program.Kind == Shell {
		p.RunsWith(nil)
	} else {
		p.RunsWith(args)
	}
	if program.Can.Has(capability.Git) {
		p.ActAsGit()
	}
	started := time.Now()
	status = program.Run(p, proc.Command{Args: args, Env: cmd.Env})
	g.logged(p, g.Log.Command(words, p.Outcome(status), time.Since(started), ""))
	return status
}

func printing(text string) func(*proc.Process, proc.Command) int {
	return func(p *proc.Process, _ proc.Command) int {
		if p.WriteString(1, strings.TrimRight(text, "\n")+"\n") != nil {
			return 1
		}
		return 0
	}
}

func (g *Gate) admitProgram(p *proc.Process, program *Program, args []string) int {
	if program.Forbidden != "" {
		return g.missing(p, []string{program.Name}, "")
	}
	if program.Confirm != "" {
		if status := g.confirm(p, append([]string{program.Name}, args[1:]...), program.Confirm); status != 0 {
			return status
		}
	}
	refusal := g.Rules.perCommand[program.Name].take()
	if refusal == "" && program.Kind.counted() {
		refusal = g.Rules.global.take()
	}
	if refusal != "" {
		return g.Refuse(p, args, proc.StatusRefused, refusal)
	}
	return 0
}

// resolve finds the program behind a command, through links and #! lines, and the arguments to give it.
func (g *Gate) resolve(p *proc.Process, args []string, cmd proc.Command) (*Program, []string, int) {
	for depth := range maxInterpreters + 1 {
		found := locate(p, args[0], cmd)
		file, err := found.File, found.Err
		cmd.Lookup = nil // an interpreter is searched for afresh
		if errors.Is(err, errno.ENOENT) && strings.Contains(args[0], "/") {
			if other := g.standIn(p, args[0], depth > 0); other != "" {
				// It is screened as an interpreter is, under its own name.
				args = append([]string{other}, args[1:]...)
				continue
			}
		}
		if errors.Is(err, errno.ENOENT) && (!strings.Contains(args[0], "/") || depth > 0 || inProgramFolder(args[0])) {
			return nil, nil, g.missing(p, args, cmd.Origin)
		}
		resolved := file
		if err == nil && !inProgramFolder(file) {
			resolved, err = p.Realpath(file)
		}
		if program := g.Rules.programs[path.Base(resolved)]; err == nil && program != nil && inProgramFolder(resolved) {
			// Under another name, or as an interpreter, it has not been screened as what it is.
			if depth > 0 || path.Base(args[0]) != program.Name {
				if status := g.Screen(p, append([]string{program.Name}, args[1:]...)); status != 0 {
					return nil, nil, status
				}
			}
			return program, args, 0
		}
		var interpreter []string
		if err == nil {
			interpreter, err = readInterpreter(p, file)
		}
		if err != nil {
			return nil, nil, g.cannotRun(p, args, cmd.Origin, err)
		}
		args = slices.Concat(interpreter, []string{file}, args[1:])
	}
	return nil, nil, g.cannotRun(p, args, cmd.Origin, errno.ELOOP)
}

var errBinary = errors.New("cannot execute binary file: only shell scripts and the sandbox's own commands run here")

func (g *Gate) cannotRun(p *proc.Process, args []string, origin string, err error) int {
	if err == errBinary {
		return g.Refuse(p, args, proc.StatusRefused, err.Error())
	}
	status := proc.StatusRefused
	if errors.Is(err, errno.ENOENT) {
		status = proc.StatusNotFound
	}
	g.logged(p, g.Log.Command(args, status, 0, errno.Text(err)))
	p.Warn(cmp.Or(origin, "bash") + ": " + printable.Line(args[0]) + ": " + errno.Text(err))
	return status
}

func inProgramFolder(file string) bool {
	dir, _ := path.Split(file)
	return slices.Contains(ProgramFolders, strings.TrimSuffix(dir, "/"))
}

// locate finds the executable file of a command, unless its caller has searched already.
func locate(p *proc.Process, name string, cmd proc.Command) proc.Lookup {
	if cmd.Lookup != nil {
		return *cmd.Lookup
	}
	search := proc.DefaultPath
	for _, pair := range cmd.Env {
		if value, isPath := strings.CutPrefix(pair, "PATH="); isPath {
			search = value
		}
	}
	return p.FindProgram(name, search)
}

// readInterpreter returns the words that go before a script's name: those of its #! line, or else bash.
func readInterpreter(p *proc.Process, file string) ([]string, error) {
	f, err := p.Open(file, proc.ReadOnly, 0)
	if err != nil {
		return nil, err
	}
	defer f.Release()
	head := make([]byte, 256)
	n, err := p.Read(f, head)
	if err != nil && err != io.EOF {
		return nil, err
	}
	first, _, _ := bytes.Cut(head[:n], []byte("\n"))
	if bytes.IndexByte(first, 0) >= 0 {
		return nil, errBinary
	}
	line, named := strings.CutPrefix(strings.TrimPrefix(string(first), "\ufeff"), "#!")
	words := strings.Fields(line)
	if !named || len(words) == 0 {
		return []string{"/bin/bash"}, nil
	}
	// Taking the usual `env NAME` as read lets a script run under a policy without env.
	if len(words) == 2 && path.Base(words[0]) == "env" && words[1][0] != '-' && !strings.Contains(words[1], "=") {
		return words[1:], nil
	}
	if argument := strings.TrimSpace(strings.TrimSpace(line)[len(words[0]):]); argument != "" {
		return []string{words[0], argument}, nil
	}
	return words, nil
}
