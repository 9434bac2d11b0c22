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
)

// exceeded stops the whole script at a limit.
func (sh *shell) exceeded(message string) { sh.memory.Stop(&proc.LimitError{Message: message}) }

func (sh *shell) descend() {
	sh.depth++
	if sh.depth > sh.deepest {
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
	sh.memory.Keep(freeLevels * levelBytes)
	sh.deepest = min(sh.deepest+freeLevels, maxDepth)
}

// setArgs replaces the positional parameters.
func (sh *shell) setArgs(args []string) {
	cost := 0
	for _, arg := range args {
		cost += len(arg) + fieldBytes
	}
	sh.memory.Keep(cost - sh.argsCost)
	sh.args, sh.argsCost = make([]string, len(args)), cost
	for i, arg := range args {
		sh.args[i] = strings.Clone(arg)
	}
}

// keepInherited charges a subshell that runs alongside its parent for the texts
// that it keeps alive after the parent has let them go.
func (sh *shell) keepInherited() {
	bytes := len(sh.lastArg) + len(sh.name)
	lists := [][]string{sh.args, sh.history.Lines(), sh.dirStack, slices.Collect(maps.Values(sh.aliases.entries)), slices.Collect(maps.Values(sh.parentTraps))}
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
	sh.memory.Keep(bytes)
}
