package shell

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/quote"
)

// The conditions that can be trapped besides signals.
const (
	trapExit   proc.Signal = 0
	lastSignal proc.Signal = 64
	trapDebug  proc.Signal = 65
	trapErr    proc.Signal = 66
	trapReturn proc.Signal = 67
)

// fatalSignals are those after which bash still runs its EXIT trap.
var fatalSignals = []proc.Signal{1, 2, 6, 10, 12, 13, 14, 15}

type trapState struct {
	traps       map[proc.Signal]string
	parentTraps map[proc.Signal]string // what trap shows in a subshell that has set none
	pending     []proc.Signal
	running     [trapReturn + 1]bool
	inTrap      int
	trapStatus  int // $? when the running trap began
	// awaiting is set while an interrupt is left to the foreground's processes, and interrupted once one has come.
	awaiting, interrupted bool
}

func (sh *shell) hasTrap(s proc.Signal) bool { return sh.traps != nil && sh.traps[s] != "" }

func (sh *shell) inheritTraps(parent *shell) {
	sh.parentTraps, sh.running = parent.parentTraps, parent.running
	sh.inTrap, sh.trapStatus = parent.inTrap, parent.trapStatus
	if parent.traps == nil {
		return
	}
	sh.running[trapExit], sh.parentTraps = false, maps.Clone(parent.traps)
	for s, action := range parent.traps {
		if action == "" || (s == trapErr && sh.opts[option.ErrTrace]) || ((s == trapDebug || s == trapReturn) && sh.opts[option.FuncTrace]) {
			if sh.traps == nil {
				sh.traps = map[proc.Signal]string{}
			}
			sh.traps[s] = action
		}
	}
}

// hideTraps takes away the traps that a function does not inherit.
func (sh *shell) hideTraps(traced bool) (hidden [3]string) {
	if sh.traps == nil {
		return hidden
	}
	traced = traced || sh.opts[option.FuncTrace]
	for i, inherits := range [...]bool{traced, sh.opts[option.ErrTrace], traced} {
		if s := trapDebug + proc.Signal(i); !inherits && sh.hasTrap(s) {
			hidden[i] = sh.traps[s]
			delete(sh.traps, s)
		}
	}
	return hidden
}

func (sh *shell) showTraps(hidden [3]string) {
	for i, action := range hidden {
		if s := trapDebug + proc.Signal(i); action != "" && !sh.hasTrap(s) {
			sh.traps[s] = action
		}
	}
}

// runTrap runs an action without disturbing $?, and returns its status.
func (sh *shell) runTrap(s proc.Signal) int {
	action := sh.traps[s]
	if action == "" || (sh.running[s] && (s > lastSignal || s == trapExit)) {
		return 0
	}
	status, pipeStatus, lastArg, outerStatus := sh.status, slices.Clone(sh.pipeStatus), sh.lastArg, sh.trapStatus
	flow, line := sh.flow, 1
	if s > lastSignal {
		line = sh.line
	}
	if s == trapExit {
		sh.traceLevel--
	}
	sh.running[s], sh.trapStatus, sh.flow = true, status, proceed
	sh.inTrap++
	defer func() {
		sh.running[s], sh.trapStatus = false, outerStatus
		sh.inTrap--
	}()
	sh.eval(action, "trap", line)
	result := sh.status
	if sh.flow == proceed {
		sh.flow, sh.status = flow, status
	}
	sh.pipeStatus, sh.lastArg = pipeStatus, lastArg
	return result
}

// collectSignals queues the signals that have traps. One that was caught only for
// the sake of the EXIT trap ends the shell.
func (sh *shell) collectSignals() {
	for s := sh.proc.TakeSignal(); s != 0; s = sh.proc.TakeSignal() {
		switch {
		case s == proc.SIGINT && sh.awaiting:
			sh.interrupted = true
		case !sh.hasTrap(s):
			sh.dieOf(s)
		case !slices.Contains(sh.pending, s):
			sh.pending = append(sh.pending, s)
		}
	}
}

func (sh *shell) handleSignals() {
	if sh.traps == nil {
		return
	}
	for sh.collectSignals(); len(sh.pending) > 0; {
		s := sh.pending[0]
		sh.pending = sh.pending[1:]
		sh.runTrap(s)
	}
}

func (sh *shell) ignoredFromStart(s proc.Signal) bool {
	_, known := sh.traps[s]
	return !known && s != trapExit && s <= lastSignal && sh.proc.Ignores(s) && !sh.subshell
}

// setTrap sets an action, or with "-" the default.
func (sh *shell) setTrap(s proc.Signal, action string) {
	if sh.ignoredFromStart(s) {
		return
	}
	sh.parentTraps = nil
	if sh.traps == nil {
		sh.traps = map[proc.Signal]string{}
	}
	sh.memory.Keep(len(action) - max(len(sh.traps[s]), len("-")))
	sh.traps[s] = strings.Clone(action)
	if action == "-" {
		delete(sh.traps, s)
	}
	if s == trapExit {
		for _, fatal := range fatalSignals {
			if !sh.proc.Ignores(fatal) {
				sh.updateDisposition(fatal)
			}
		}
	} else if s <= lastSignal {
		sh.updateDisposition(s)
	}
}

func (sh *shell) updateDisposition(s proc.Signal) {
	switch action, trapped := sh.traps[s]; {
	case trapped && action == "":
		sh.proc.SetDisposition(s, proc.Ignore)
	case trapped || (sh.hasTrap(trapExit) && slices.Contains(fatalSignals, s)):
		sh.proc.SetDisposition(s, proc.Catch)
	default:
		sh.proc.SetDisposition(s, proc.Default)
	}
}

func builtinTrap(sh *shell, args []string) int {
	opts, args, ok := sh.parseOptions(args, "lp")
	switch {
	case !ok:
		return 2
	case opts.has('l'):
		return sh.listSignals()
	case opts.has('p') || len(args) == 0:
		return sh.printTraps(args)
	}
	action := "-"
	if _, isSignal := parseSignal(args[0]); !isSignal || (len(args) > 1 && !isNumber(args[0])) {
		action, args = args[0], args[1:]
		if len(args) == 0 {
			return sh.usage()
		}
	}
	return sh.eachSignal(args, func(s proc.Signal) { sh.setTrap(s, action) })
}

func (sh *shell) eachSignal(names []string, f func(proc.Signal)) (status int) {
	for _, name := range names {
		if s, ok := parseSignal(name); ok {
			f(s)
		} else {
			status = sh.failf(1, "%s: invalid signal specification", name)
		}
	}
	return status
}

func (sh *shell) printTraps(names []string) int {
	traps := sh.traps
	if sh.parentTraps != nil {
		traps = sh.parentTraps
	}
	show := func(s proc.Signal) {
		if action, ok := traps[s]; ok || sh.ignoredFromStart(s) {
			name := signalName(s)
			if s != trapExit && s <= lastSignal && !sh.opts[option.Posix] {
				name = "SIG" + name
			}
			sh.print("trap -- " + sh.quoted(quote.Single, action) + " " + name + "\n")
		}
	}
	if len(names) == 0 {
		for s := range trapReturn + 1 {
			show(s)
		}
	}
	return sh.eachSignal(names, show)
}

var signalNames = strings.Fields(`EXIT HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM
	STKFLT CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS`)

// signalName returns "" for a number that has no name.
func signalName(s proc.Signal) string {
	const firstRealTime, middle = 34, 49
	switch {
	case s < 0 || s > trapReturn:
	case int(s) < len(signalNames):
		return signalNames[s]
	case s > lastSignal:
		return [...]string{"DEBUG", "ERR", "RETURN"}[s-trapDebug]
	case s > middle:
		return strings.TrimSuffix("RTMAX-"+strconv.Itoa(int(lastSignal-s)), "-0")
	case s >= firstRealTime:
		return strings.TrimSuffix("RTMIN+"+strconv.Itoa(int(s-firstRealTime)), "+0")
	}
	return ""
}

func parseSignal(text string) (proc.Signal, bool) {
	if n, ok := parseInteger(text); ok {
		return proc.Signal(n), 0 <= n && n <= int64(lastSignal)
	}
	text = strings.ToUpper(text)
	for s := trapExit; s <= trapReturn; s++ {
		if name := signalName(s); name != "" && (text == name || (text == "SIG"+name && s != trapExit && s <= lastSignal)) {
			return s, true
		}
	}
	return 0, false
}

var signalDescriptions = map[proc.Signal]string{
	1: "Hangup", 2: "Interrupt", 3: "Quit", 6: "Aborted", 9: "Killed", 10: "User defined signal 1", 11: "Segmentation fault",
	12: "User defined signal 2", 13: "Broken pipe", 14: "Alarm clock", 15: "Terminated", 25: "File size limit exceeded",
}

func signalDescription(s proc.Signal) string {
	if text, ok := signalDescriptions[s]; ok {
		return text
	}
	return "Signal " + strconv.Itoa(int(s))
}

func (sh *shell) listSignals() int {
	column := 0
	for s := proc.Signal(1); s <= lastSignal; s++ {
		if name := signalName(s); name != "" {
			column++
			sh.printf("%2d) SIG%s%c", s, name, "\n\t\t\t\t"[column%5])
		}
	}
	sh.print("\n")
	return 0
}

func namedSignals() (names []string) {
	for s := proc.Signal(1); s <= lastSignal; s++ {
		if name := signalName(s); name != "" {
			names = append(names, name)
		}
	}
	return names
}
