package shell

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/vars"
)

const machine = "x86_64-pc-linux-gnu"

// dynamicVariables are computed each time they are read, until they are unset.
var dynamicVariables = map[string]vars.Attr{
	"_": 0, "BASH_ARGV0": 0, "BASH_COMMAND": 0, "BASH_EXECUTION_STRING": 0, "BASH_SUBSHELL": 0,
	"EPOCHREALTIME": 0, "EPOCHSECONDS": 0, "LINENO": 0,
	"BASHPID": vars.Integer, "HISTCMD": vars.Integer, "RANDOM": vars.Integer, "SECONDS": vars.Integer, "SRANDOM": vars.Integer,
	"PPID": vars.Integer | vars.ReadOnly, "BASHOPTS": vars.ReadOnly, "SHELLOPTS": vars.ReadOnly,
	"BASH_ARGC": vars.Indexed, "BASH_ARGV": vars.Indexed, "BASH_LINENO": vars.Indexed, "BASH_SOURCE": vars.Indexed,
	"DIRSTACK": vars.Indexed, "FUNCNAME": vars.Indexed, "GROUPS": vars.Indexed, "PIPESTATUS": vars.Indexed,
	"BASH_ALIASES": vars.Assoc, "BASH_CMDS": vars.Assoc,
}

func (sh *shell) computed(name string, v *vars.Var) *vars.Var {
	attr := v.Attr &^ vars.Dynamic
	switch {
	case name == "FUNCNAME" && sh.localScope == 0, name == "BASH_EXECUTION_STRING" && sh.invocation != "c":
		return &vars.Var{Attr: attr &^ vars.Assoc}
	case dynamicVariables[name]&vars.Array != 0:
		return vars.Computed(attr, sh.computedList(name)...)
	}
	return vars.Computed(attr, sh.computedText(name))
}

func (sh *shell) computedText(name string) string {
	switch name {
	case "_":
		return sh.lastArg
	case "BASH_ARGV0":
		return sh.name
	case "BASH_COMMAND":
		if sh.current == nil {
			return ""
		}
		return parse.FormatCommand(sh.current)
	case "BASH_EXECUTION_STRING":
		return sh.script
	case "BASHOPTS":
		return sh.opts.Names(option.OfShopt)
	case "SHELLOPTS":
		return sh.opts.Names(option.OfSet)
	case "EPOCHREALTIME":
		now := time.Now()
		return fmt.Sprintf("%d.%06d", now.Unix(), now.Nanosecond()/1000)
	}
	return strconv.FormatInt(sh.computedNumber(name), 10)
}

func (sh *shell) computedNumber(name string) int64 {
	switch name {
	case "BASH_SUBSHELL":
		return int64(sh.subshells)
	case "BASHPID":
		return int64(sh.proc.PID)
	case "PPID":
		return int64(sh.ppid)
	case "EPOCHSECONDS":
		return time.Now().Unix()
	case "LINENO":
		return int64(sh.line)
	case "RANDOM":
		return sh.random.next()
	case "SRANDOM":
		return int64(rand.Uint32())
	case "SECONDS":
		return int64(time.Since(sh.clockBase) / time.Second)
	}
	return 0
}

func (sh *shell) computedList(name string) (values []string) {
	switch name {
	case "DIRSTACK":
		return sh.directories()
	case "GROUPS":
		return []string{userID}
	case "PIPESTATUS":
		for _, status := range sh.pipeStatus {
			values = append(values, strconv.Itoa(status))
		}
	case "BASH_ALIASES":
		for _, alias := range sh.aliases.names() {
			values = append(values, alias, sh.aliases.entries[alias])
		}
	case "BASH_CMDS":
		for _, program := range sh.hashed.names() {
			values = append(values, program, sh.findProgram(program))
		}
	default:
		for _, f := range slices.Backward(sh.frames) {
			values = sh.appendFrame(values, name, f)
		}
		if strings.HasPrefix(name, "BASH_ARG") && sh.invocation != "" && (len(sh.frames) == 0 || sh.opts[option.ExtDebug]) {
			values = appendArguments(values, name, sh.firstArgs)
		}
	}
	return values
}

func (sh *shell) appendFrame(values []string, name string, f frame) []string {
	switch {
	case name == "FUNCNAME":
		return append(values, f.name)
	case name == "BASH_SOURCE":
		return append(values, f.file)
	case name == "BASH_LINENO":
		return append(values, strconv.Itoa(f.callLine))
	case !sh.opts[option.ExtDebug]:
		return values
	}
	sh.memory.Hold(len(f.args) * fieldBytes)
	return appendArguments(values, name, f.args)
}

func appendArguments(values []string, name string, args []string) []string {
	if name == "BASH_ARGC" {
		return append(values, strconv.Itoa(len(args)))
	}
	for _, arg := range slices.Backward(args) {
		values = append(values, arg)
	}
	return values
}

// assignDynamic acts on an assignment to a dynamic variable. Most ignore it.
func (sh *shell) assignDynamic(r ref, value string) {
	n, _ := strconv.ParseInt(value, 10, 64)
	switch r.name {
	case "RANDOM":
		sh.random = generator{seed: uint32(n), seeded: true}
	case "SECONDS":
		sh.clockBase = time.Now().Add(-time.Duration(n) * time.Second)
	case "BASH_SUBSHELL":
		sh.subshells = int(n)
	case "BASH_ARGV0":
		sh.name = value
	case "BASH_ALIASES":
		sh.setAlias(r.key.Name, value)
	case "BASH_CMDS":
		sh.hashAs(r.key.Name, hashEntry{path: value})
	case "DIRSTACK":
		if i := len(sh.dirStack) - int(r.key.Index); r.key.Index > 0 && i >= 0 {
			sh.memory.Keep(len(value))
			sh.dirStack = slices.Clone(sh.dirStack)
			sh.dirStack[i] = strings.Clone(value)
		}
	}
}

// changed acts on the new value of a variable that steers the shell.
func (sh *shell) changed(name string) {
	switch name {
	case "OPTIND":
		sh.getoptsAt = 0
	case "PATH", "EXECIGNORE":
		sh.clearHashed()
	case "GLOBIGNORE":
		if ignore, set := sh.vars.Get(name).Scalar(); ignore != "" || !set {
			sh.opts[option.DotGlob] = set
		}
	case "BASH_COMPAT":
		if level, _ := sh.vars.Get(name).Scalar(); level != "" && level != "52" && level != "5.2" {
			sh.errorf("BASH_COMPAT: %s: only the behaviour of 5.2 is supported in this shell", level)
		}
	case "POSIXLY_CORRECT":
		sh.check(sh.setOption(option.Find(option.OfSet, "posix"), sh.vars.Get(name).IsSet()))
	}
}

// A generator makes $RANDOM, and for a given seed the same numbers as bash:
// Park and Miller's minimal standard, folded to 15 bits.
type generator struct {
	seed   uint32
	last   int64
	seeded bool
}

func (g *generator) next() int64 {
	if !g.seeded {
		g.seed, g.seeded = rand.Uint32N(1<<31), true
	}
	for last := g.last; g.last == last; {
		if g.seed == 0 {
			g.seed = 123459876
		}
		g.seed = uint32(uint64(g.seed) * 16807 % (1<<31 - 1))
		g.last = int64((g.seed>>16 ^ g.seed) & 0x7fff)
	}
	return g.last
}
