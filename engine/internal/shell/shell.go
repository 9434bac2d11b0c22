// Package shell interprets bash 5.2 on a [proc.Process], its only way to files,
// pipes and other programs.
//
// Each subshell is a copy of the shell that runs as a forked process in its own
// goroutine. Where bash jumps out of a command, on an error in an expansion or
// to exit, the shell panics with an unwind, which stops at [shell.catch].
// Break, continue and return are common and only set a flag.
package shell

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/arith"
	"github.com/leash/leash/engine/internal/shell/history"
	"github.com/leash/leash/engine/internal/shell/ledger"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/vars"
	"github.com/leash/leash/internal/glob"
)

const (
	userName      = "agent"
	userID        = "1000"
	hostName      = "leash"
	homeDirectory = "/home/agent"
	version       = "5.2.15(1)-release"
)

// inherited is what a subshell gets a copy of.
type inherited struct {
	functions cowMap[*function]
	aliases   cowMap[string]
	hashed    hashTable
	disabled  cowMap[bool] // builtins
	opts      option.Set

	name        string // $0
	args        []string
	firstArgs   []string // those that the shell started with
	startedAs   string   // $_ in the environment
	invocation  string   // the end of $-
	interactive bool
	script      string // the text of -c
	foreignEnv  []string
	pid, ppid   int
	lastJob     int
	lastArg     string
	status      int
	pipeStatus  []int
	dir         string // as cd was told it, links and all
	dirStack    []string
	started     time.Time
	clockBase   time.Time // when SECONDS was 0
	getoptsAt   int       // the offset of the next option letter in its argument

	frames     []frame
	localScope int // of the running function, or 0
	line       int
	current    *parse.Command
	source     *source

	depth           int
	loops           int
	subshells       int
	traceLevel      int
	errExitIgnored  int
	stdinRedirected bool
	jobs            []*job

	history     history.List
	linesRead   int // from standard input
	completions cowMap[string]
}

type shell struct {
	inherited
	proc     *proc.Process
	vars     *vars.Store
	memory   ledger.Ledger // all but the variables, which have their own account
	deepest  int           // the depth that the stack has been charged for
	argsCost int
	sources  map[*source]int // how many functions keep each text alive
	trapState
	ending

	subshell     bool
	forkedFor    *parse.Command  // the stage of a pipeline, or the job, that this subshell is
	timed        *parse.Pipeline // the subshell that is about to be timed
	flow         flow
	flowLeft     int // loops that a break or continue has yet to leave
	beforeReturn int // the status that the RETURN trap sees
	random       generator
	children     map[int]*job // by process id
	coproc       coprocess

	builtin       string // the one running, for messages
	out           []byte // its output
	outErr        error
	boundForCall  bool // the innermost scope holds the assignments before a function's name
	keepRedirects bool // exec has made them last
	viaCommand    int  // above 0 under the command builtin, which makes no error fatal
	deferred      map[string]*deferredArray
	substituted   bool  // the command had a command substitution
	substitutions []int // descriptors of process substitutions
	arithDepth    int
	tracing       bool

	patterns   map[patternKey]*glob.Pattern
	regexes    map[regexKey]*meteredRegex
	delimiters *delimiters
	spans      [][2]int // spare space for an expander
	readSpace  []byte
}

// A cowMap is shared with subshells until one of them writes.
type cowMap[V any] struct {
	entries map[string]V
	shared  bool
	owner   *shell // has been charged for the table
}

func (m *cowMap[V]) edit(sh *shell) map[string]V {
	if m.shared {
		if sh.subshell && m.owner != sh {
			sh.memory.Keep(len(m.entries) * fieldBytes)
			m.owner = sh
		}
		m.entries, m.shared = maps.Clone(m.entries), false
	}
	if m.entries == nil {
		m.entries = map[string]V{}
	}
	return m.entries
}

func (m *cowMap[V]) names() []string { return slices.Sorted(maps.Keys(m.entries)) }

// An unwind is a panic that leaves the running command.
type unwind int

const (
	discardLine unwind = iota + 1 // go on with the next line of the script
	exitShell
)

// catch runs f, and returns what it was left by, if anything.
func (sh *shell) catch(f func()) (left unwind) {
	depth, loops, ignored, arithDepth, scratch := sh.depth, sh.loops, sh.errExitIgnored, sh.arithDepth, sh.memory.Mark()
	defer func() {
		r := recover()
		if r == nil {
			return
		}
		var ok bool
		left, ok = r.(unwind)
		if !ok {
			panic(r)
		}
		sh.depth, sh.loops, sh.errExitIgnored, sh.arithDepth = depth, loops, ignored, arithDepth
		sh.flow, sh.builtin, sh.tracing = proceed, "", false
		sh.memory.Release(scratch)
	}()
	f()
	return 0
}

func leaveShell() { panic(exitShell) }

// poll ends the shell if its process was killed or the script stopped.
func (sh *shell) poll() { sh.memory.Poll() }

// origin names the file that is running, for messages.
func (sh *shell) origin() string {
	if n := len(sh.frames); n > 0 {
		return sh.frames[n-1].file
	}
	return sh.name
}

func (sh *shell) position() string { return sh.origin() + ": line " + strconv.Itoa(sh.line) }

func (sh *shell) errorf(format string, args ...any) {
	sh.flush()
	sh.proc.Warn(sh.position() + ": " + fmt.Sprintf(format, args...))
}

// abortf reports an error that abandons the current line.
func (sh *shell) abortf(format string, args ...any) {
	sh.errorf(format, args...)
	if sh.opts[option.Posix] {
		sh.die()
	}
	sh.status = 1
	if sh.opts[option.ErrExit] && sh.errExitIgnored == 0 {
		sh.exitInPlace(1)
	}
	panic(discardLine)
}

// abandonf is abortf for errors in arithmetic, which errexit overlooks.
func (sh *shell) abandonf(format string, args ...any) {
	sh.errExitIgnored++
	sh.abortf(format, args...)
}

// abort is abortf. Bad arithmetic in a subscript or for an integer variable
// abandons all the text of -c.
func (sh *shell) abort(err error) {
	sh.checkDepth(err)
	if _, ok := err.(*arith.Error); ok && sh.invocation == "c" {
		sh.errorf("%v", err)
		sh.exit(1)
	}
	sh.abortf("%v", err)
}

func (sh *shell) must(err error) {
	if err != nil {
		sh.abort(err)
	}
}

// checkDepth treats endless recursion in arithmetic like any other.
func (sh *shell) checkDepth(err error) {
	if e, ok := errors.AsType[*arith.Error](err); ok && e.TooDeep() {
		sh.exceeded(fmt.Sprintf("%s: the nesting depth limit of arithmetic is %d levels", e.Message, arith.MaxDepth))
	}
}

// fatalf reports an error that ends a shell which is not interactive.
func (sh *shell) fatalf(format string, args ...any) {
	sh.errorf(format, args...)
	sh.die()
}

func (sh *shell) die() {
	if sh.interactive && !sh.subshell && !sh.opts[option.ErrExit] {
		sh.status = 1
		panic(discardLine)
	}
	if sh.invocation == "c" && (!sh.subshell || sh.forkedFor == sh.current) && !sh.opts[option.ErrExit] {
		sh.exitInPlace(proc.StatusNotFound)
	}
	sh.exitInPlace(1)
}

// failf reports the running builtin's error and returns status.
func (sh *shell) failf(status int, format string, args ...any) int {
	sh.errorf("%s: %s", sh.builtin, fmt.Sprintf(format, args...))
	return status
}

// check reports err, if there is one, and whether all is well.
func (sh *shell) check(err error) bool {
	if err == nil {
		return true
	}
	sh.checkDepth(err)
	if _, ok := errors.AsType[identifierError](err); ok && sh.builtin != "" {
		sh.failf(1, "%v", err)
	} else {
		sh.errorf("%v", err)
	}
	return false
}

// statusOf turns a truth into an exit status.
func statusOf(ok bool) int {
	if ok {
		return 0
	}
	return 1
}
