package shell

import (
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/ledger"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/vars"
	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/printable"
)

// Bash passes an exported function as a variable named so.
const functionPrefix, functionSuffix = "BASH_FUNC_", "%%"

// A Session is what lasts from one script to the next: variables, functions,
// aliases, the directory and the umask. It runs one script at a time.
type Session struct {
	vars       *vars.Store
	functions  cowMap[*function]
	aliases    cowMap[string]
	foreignEnv []string // what is not named like a variable, and is passed on as it is
	dir        string
	umask      fs.FileMode
	dropped    []string // variables that were too large to keep
}

// A Script is a text to run.
type Script struct {
	Text string
	Name string // $0; "" means as bash -c
	Args []string
	File bool   // it was read from a file, not given by -c
	Dir  string // if set, it runs there, and leaves the session's directory as it was
}

// NewSession returns a session with the exported variables env, in dir.
func NewSession(env []string, dir string) *Session {
	s := &Session{vars: startingVariables().Clone(), dir: dir, umask: 0o022}
	export := func(name, value string) {
		v := s.vars.Edit(name)
		v.Attr |= vars.Exported
		v.Set(vars.Key{}, value)
	}
	for _, entry := range env {
		switch name, value, _ := strings.Cut(entry, "="); {
		case !parse.IsName(name):
			s.foreignEnv = append(s.foreignEnv, entry)
		case name != "IFS" && name != "OPTIND" && !s.vars.Get(name).Has(vars.Dynamic|vars.ReadOnly):
			export(name, value)
		}
	}
	text, _ := s.vars.Get("SHLVL").Scalar()
	level, _ := strconv.Atoi(text)
	export("SHLVL", strconv.Itoa(max(level+1, 0)))
	export("PWD", dir)
	s.vars.Edit("OLDPWD").Attr |= vars.Exported
	return s
}

var startingVariables = sync.OnceValue(func() *vars.Store {
	store := vars.New()
	for name, value := range map[string]string{
		"BASH": "/usr/bin/bash", "BASH_VERSION": version, "SHELL": "/bin/bash", "HOSTNAME": hostName,
		"HOSTTYPE": "x86_64", "OSTYPE": "linux-gnu", "MACHTYPE": machine, "PATH": proc.DefaultPath, "TERM": "dumb",
		"IFS": defaultIFS, "PS4": "+ ", "OPTIND": "1", "OPTERR": "1", "COMP_WORDBREAKS": " \t\n\"'@><=;|&(:", "UID": userID, "EUID": userID,
	} {
		store.Edit(name).Set(vars.Key{}, value)
	}
	store.Edit("OPTIND").Attr = vars.Integer
	store.Edit("UID").Attr = vars.Integer | vars.ReadOnly
	store.Edit("EUID").Attr = vars.Integer | vars.ReadOnly
	info := store.Edit("BASH_VERSINFO")
	info.Attr = vars.Indexed | vars.ReadOnly
	for i, value := range []string{"5", "2", "15", "1", "release", machine} {
		info.Set(vars.Key{Index: int64(i)}, value)
	}
	for name, attr := range dynamicVariables {
		v := store.Edit(name)
		v.MakeArray(attr & vars.Array)
		v.Attr = attr | vars.Dynamic
	}
	return store
})

// Clone returns an independent copy.
func (s *Session) Clone() *Session {
	clone := *s
	clone.vars = s.vars.Clone()
	clone.functions = cowMap[*function]{entries: maps.Clone(s.functions.entries)}
	clone.aliases = cowMap[string]{entries: maps.Clone(s.aliases.entries)}
	return &clone
}

// Dir returns the working directory.
func (s *Session) Dir() string { return s.dir }

// Home returns the value of HOME.
func (s *Session) Home() string {
	home, _ := s.vars.Get("HOME").Scalar()
	return home
}

// Defined returns the names of the functions and aliases, and those of the variables.
func (s *Session) Defined() (commands, variables []string) {
	return append(s.functions.names(), s.aliases.names()...), s.vars.Names()
}

// Run runs a script as p, a fresh root process, and returns its status.
func (s *Session) Run(p *proc.Process, script Script) int {
	p.StartIn(s.dir)
	if script.Dir != "" {
		goBack, err := s.visit(p, script.Dir)
		if err != nil {
			p.Warn("leash: nothing ran, because the directory " + printable.Path(script.Dir) + " cannot be entered: " + errno.Text(err))
			return proc.StatusRefused
		}
		defer goBack()
	}
	p.Umask = s.umask
	sh := s.newShell(p)
	sh.startedAs = "/usr/bin/bash"
	defer s.save(sh)
	return sh.live(func() {
		if len(s.dropped) > 0 {
			p.Warn("bash: unset after the last script was stopped, to free memory: " + strings.Join(s.dropped, " "))
			s.dropped = nil
		}
		sh.start()
		sh.runScript(script, false)
	})
}

// visit changes the directory for one script.
func (s *Session) visit(p *proc.Process, dir string) (goBack func(), err error) {
	if dir == "~" || strings.HasPrefix(dir, "~/") {
		dir = s.Home() + dir[1:]
	}
	if err := p.Chdir(dir); err != nil {
		return nil, err
	}
	moveTo := func(dir string) {
		s.dir = dir
		s.vars.Edit("PWD").Set(vars.Key{}, dir)
	}
	before := s.dir
	previous, hadPrevious := s.vars.Get("OLDPWD").Scalar()
	moveTo(p.Dir())
	return func() {
		moveTo(before)
		if hadPrevious {
			s.vars.Edit("OLDPWD").Set(vars.Key{}, previous)
		} else {
			s.vars.Remove("OLDPWD", 0)
			s.vars.Edit("OLDPWD").Attr |= vars.Exported
		}
	}, nil
}

func (s *Session) newShell(p *proc.Process) *shell {
	now := time.Now()
	sh := &shell{proc: p, memory: ledger.New(p, leaveShell), vars: s.vars, inherited: inherited{
		functions: s.functions, aliases: s.aliases, foreignEnv: s.foreignEnv, dir: s.dir, opts: option.Defaults,
		name: "bash", lastArg: "bash", pid: p.PID, ppid: p.ParentPID(), started: now, clockBase: now, depth: p.Nesting,
	}}
	sh.history = sh.history.Fork(&sh.memory)
	sh.deepest = sh.depth + freeLevels
	return sh
}

// start charges what the shell begins with, and takes in exported functions.
func (sh *shell) start() {
	sh.memory.Charge(sh.vars.Charged())
	sh.vars.SetMeter(sh.memory.Charge)
	for _, f := range sh.functions.entries {
		sh.retain(f, 1)
	}
	for name, value := range sh.aliases.entries {
		sh.memory.Keep(aliasCost(name, value))
	}
	sh.foreignEnv = slices.DeleteFunc(slices.Clone(sh.foreignEnv), sh.importFunction)
}

func (s *Session) save(sh *shell) {
	// The script's jobs may still run, so its budget stays right, but nothing is refused any more.
	s.vars.SetMeter(func(bytes int) { sh.proc.Memory().Release(int64(-bytes)) })
	defer s.vars.SetMeter(nil)
	for s.vars.Depth() > 0 {
		s.vars.Pop()
	}
	s.functions, s.aliases, s.foreignEnv, s.dir, s.umask = sh.functions, sh.aliases, sh.foreignEnv, sh.dir, sh.proc.Umask
	if sh.proc.Err() != nil {
		s.shrink(int(sh.proc.Memory().Limit() / 4))
	}
}

// shrink drops the largest variables of a runaway script, which would leave the
// next one no memory to run in.
func (s *Session) shrink(limit int) {
	if s.vars.Charged() <= limit {
		return
	}
	names := s.vars.Names()
	slices.SortStableFunc(names, func(a, b string) int { return s.vars.Get(b).Size() - s.vars.Get(a).Size() })
	const mostNamed = 10
	for i, name := range names {
		if s.vars.Charged() <= limit {
			break
		}
		s.vars.Remove(name, 0)
		if i < mostNamed {
			s.dropped = append(s.dropped, name)
		} else if i == mostNamed {
			s.dropped = append(s.dropped, "and more")
		}
	}
}

// runScript runs a shell's main text. With last, its final command may take over the process.
func (sh *shell) runScript(script Script, last bool) {
	if script.Name != "" {
		sh.name = script.Name
	}
	sh.args, sh.firstArgs = script.Args, script.Args
	src := &source{text: parse.Normalize(script.Text), file: sh.name, line: 1, saved: true}
	if script.File {
		sh.frames = []frame{{name: "main", file: sh.name}}
	} else if sh.invocation == "" {
		sh.invocation, sh.script = "c", script.Text
		src.label, src.file = "-c", "environment"
	}
	if sh.invocation == "s" {
		src.file = "main"
		sh.runInput(src)
		return
	}
	sh.runSource(src, last && !script.File)
}

// Incomplete reports whether text stops in the middle of a command.
func Incomplete(text string) bool { return parse.Incomplete(text) }

// Builtins returns the names of the builtin commands, sorted.
func Builtins() []string { return slices.Sorted(maps.Keys(builtins)) }
