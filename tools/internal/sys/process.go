package sys

import (
	"strconv"
	"strings"
	"time"
)

// Who and where every command is. All files belong to this user and its group of the same name.
const (
	UserName = "agent"
	UserID   = 1000
	HostName = "leash"
)

// IsUser reports whether a name or number is that of the user and its group.
func IsUser(name string) bool { return name == UserName || name == strconv.Itoa(UserID) }

var environ []string

// Args returns the command line.
func Args() []string { return hostArgs() }

// Environ returns the environment as NAME=value strings. Do not modify it.
func Environ() []string {
	if environ == nil {
		environ = hostEnviron()
	}
	return environ
}

// LookupEnv returns a variable's value and whether it is set.
func LookupEnv(name string) (string, bool) {
	for _, pair := range Environ() {
		if len(pair) > len(name) && pair[len(name)] == '=' && strings.HasPrefix(pair, name) {
			return pair[len(name)+1:], true
		}
	}
	return "", false
}

// Getenv returns a variable's value, or "" if it is not set.
func Getenv(name string) string {
	value, _ := LookupEnv(name)
	return value
}

// UTF8 reports whether the locale reads text as UTF-8 rather than as bytes.
func UTF8() bool {
	for _, name := range [...]string{"LC_ALL", "LC_CTYPE", "LANG"} {
		if locale := strings.ToLower(Getenv(name)); locale != "" {
			return strings.HasSuffix(locale, "utf-8") || strings.HasSuffix(locale, "utf8")
		}
	}
	return false
}

// Sleep pauses the command. Use time.Now to read the clock.
func Sleep(d time.Duration) { hostSleep(d) }

// Random fills p with random bytes. Seed generators from it: the runtime's own
// seed is part of the memory that every run starts from.
func Random(p []byte) { hostRandom(p) }

// MemoryLimit returns the memory that the whole sandbox may use, in bytes.
func MemoryLimit() int64 { return hostMemoryLimit() }

// Pipe returns the two ends of a new pipe.
func Pipe() (r, w File, err error) {
	r, w, e := hostPipe()
	return r, w, e.orNil()
}

// Command is a process to start. It passes the same gate as a command in the script.
type Command struct {
	Args []string
	Env  []string
	Dir  string // "" is the working directory
	// Files are the child's standard streams. It inherits the shell's higher descriptors too.
	Files [3]File
}

// NewCommand returns a command that inherits the environment and the standard streams.
func NewCommand(args ...string) Command {
	return Command{Args: args, Env: Environ(), Files: [3]File{Stdin, Stdout, Stderr}}
}

// Process is a started command.
type Process int32

// AnyProcess waits for whichever child ends first.
const AnyProcess Process = -1

// Forever makes [Process.Wait] wait without a limit.
const Forever time.Duration = -1

// Exit tells how a process ended.
type Exit struct {
	Process Process
	Status  int // as the shell reports it: 128+N after signal N
	Signal  int // the signal that ended it, or 0
	// NotStarted is set if the command was missing or refused. Status is then
	// 126 or 127, and the reason is already on the command's stderr.
	NotStarted bool
}

// Start starts the command. Flush buffered output first.
func (c Command) Start() (Process, error) {
	if c.Dir == "" {
		c.Dir = Getwd()
	}
	c.Dir = abs(c.Dir)
	p, e := hostSpawn(c)
	return p, e.orNil()
}

// Run starts the command and waits for it.
func (c Command) Run() (Exit, error) {
	p, err := c.Start()
	if err != nil {
		return Exit{}, err
	}
	return p.Wait(Forever)
}

// Exec runs a command in this very process, and returns the status to end with. Flush buffered output first.
func Exec(args, env []string) (int, error) {
	c := NewCommand(args...)
	c.Env, c.Dir = env, Getwd()
	status, e := hostExec(c)
	return status, e.orNil()
}

// Wait waits for the process. It fails with ETIMEDOUT once limit has passed.
func (p Process) Wait(limit time.Duration) (Exit, error) {
	exit, e := hostWait(p, limit)
	return exit, e.orNil()
}

// Kill sends a signal, by its Linux number, to the process and those it started.
func (p Process) Kill(signal int) error { return hostKill(p, signal).orNil() }

// Running reports whether any process of this script has the id.
func (p Process) Running() bool { return p.Kill(0) == nil }

// IgnoreHangUp makes this process and those it starts ignore SIGHUP.
func IgnoreHangUp() { hostIgnore(1) }

// IgnoreBrokenPipes makes a write that nobody reads fail with EPIPE, not end the command.
func IgnoreBrokenPipes() { hostIgnore(13) }

// Delegate runs the current command afresh in another built-in module, and
// returns its status. It keeps a rarely used engine out of a small module.
func Delegate(module string) (int, error) {
	status, e := hostDelegate(module)
	return status, e.orNil()
}
