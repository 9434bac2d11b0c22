package shell

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
)

const (
	// maxDepth bounds commands and expansions inside one another. A function
	// that calls itself takes about three levels a call.
	maxDepth = 20000
	// levelBytes is what a level may cost in Go stack, which grows by doubling.
	levelBytes = 2048
	// shellLevels is how many levels a nested shell counts for.
	shellLevels = 100
	// scratchStep is how much scratch memory is charged at a time. The first step
	// is free, so that a shell at its limit can still run unset.
	scratchStep = 16 << 10
)

// memory is the shell's share of the script's budget, apart from its variables.
type memory struct {
	scratch  int // held by the commands that are running
	reserved int // charged for that
	kept     int // charged until the shell ends
	deepest  int // the depth that the stack has been charged for
	argsCost int
	sources  map[*source]int // how many functions keep each text alive
	aborted  bool
}

// exceeded stops the whole script at a limit.
func (sh *shell) exceeded(message string) { sh.stop(&proc.LimitError{Message: message}) }

func (sh *shell) stop(cause error) {
	sh.aborted = true
	sh.proc.Abort(cause)
	panic(exitShell)
}

// charge takes bytes from the budget, or returns them if negative.
func (sh *shell) charge(bytes int) {
	if bytes < 0 {
		sh.proc.Memory().Release(int64(-bytes))
	} else if err := sh.proc.Memory().Charge(int64(bytes)); err != nil && !sh.aborted {
		sh.stop(err)
	}
}

// keep charges for something that lasts beyond the command.
func (sh *shell) keep(bytes int) {
	bytes = max(bytes, -sh.kept)
	sh.charge(bytes)
	sh.kept += bytes
}

// hold charges for memory that the current command is about to use.
func (sh *shell) hold(bytes int) {
	if sh.scratch += bytes; sh.scratch > sh.reserved+scratchStep {
		sh.poll()
		sh.charge(sh.scratch - sh.reserved)
		sh.reserved = sh.scratch
	}
}

// release returns what was held since scratch stood at mark.
func (sh *shell) release(mark int) {
	if sh.scratch = mark; sh.reserved > mark+scratchStep {
		sh.charge(mark - sh.reserved)
		sh.reserved = mark
	}
}

// ensureRoom checks that bytes would fit, and that the shell is to go on.
func (sh *shell) ensureRoom(bytes int) {
	sh.poll()
	if err := sh.proc.Memory().Check(int64(bytes)); err != nil && bytes > scratchStep {
		sh.stop(err)
	}
}

func (sh *shell) descend() {
	if sh.depth++; sh.depth > sh.deepest {
		sh.deepen()
	}
}

func (sh *shell) ascend() { sh.depth-- }

// freeLevels is how deep a shell goes before its stack is charged.
const freeLevels = 64

func (sh *shell) deepen() {
	if sh.depth > maxDepth {
		sh.exceeded(fmt.Sprintf("nesting depth limit exceeded: the limit is %d levels of commands; is a recursion endless?", maxDepth))
	}
	sh.keep(freeLevels * levelBytes)
	sh.deepest = min(sh.deepest+freeLevels, maxDepth)
}

// releaseAll returns all that the shell has charged, but for its variables.
func (sh *shell) releaseAll() {
	sh.charge(-sh.reserved - sh.kept)
	sh.scratch, sh.reserved, sh.kept = 0, 0, 0
}

// setArgs replaces the positional parameters.
func (sh *shell) setArgs(args []string) {
	cost := 0
	for _, arg := range args {
		cost += len(arg) + fieldBytes
	}
	sh.keep(cost - sh.argsCost)
	sh.args, sh.argsCost = make([]string, len(args)), cost
	for i, arg := range args {
		sh.args[i] = strings.Clone(arg)
	}
}

// keepInherited charges a subshell that runs alongside its parent for the texts
// that it keeps alive after the parent has let them go.
func (sh *shell) keepInherited() {
	bytes := len(sh.lastArg) + len(sh.name)
	lists := [][]string{sh.args, sh.history.lines, sh.dirStack, slices.Collect(maps.Values(sh.aliases.entries)), slices.Collect(maps.Values(sh.parentTraps))}
	for _, f := range sh.frames {
		lists = append(lists, f.args)
	}
	for _, list := range lists {
		for _, text := range list {
			bytes += len(text)
		}
	}
	sources := map[*source]bool{sh.source: true}
	for _, f := range sh.functions.entries {
		sources[f.source] = true
	}
	for src := range sources {
		bytes += len(src.text)
	}
	sh.keep(bytes)
}
