package shell

import (
	"strconv"
	"strings"

	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/vars"
)

// treeGrowth is how much larger than its source a function's tree is taken to be.
const treeGrowth = 64

// A function never changes: declare -f replaces it by a copy.
type function struct {
	*parse.Function
	source *source
	line   int
	attr   vars.Attr
}

// A frame is a call of a function, or a file that is being run.
type frame struct {
	name     string // the function's, or source or main
	file     string
	callLine int
	args     []string

	isFunction bool
	bound      bool        // the scope outside its own holds the assignments before its name
	options    *option.Set // to restore, after local -
}

// functionFrame returns the index of the running function's frame.
func (sh *shell) functionFrame() int {
	i := len(sh.frames) - 1
	for !sh.frames[i].isFunction {
		i--
	}
	return i
}

// retain charges for one more function, or refunds for one less.
func (sh *shell) retain(f *function, change int) {
	if f == nil || (change < 0 && sh.sources[f.source] == 0) {
		return
	}
	if sh.sources == nil {
		sh.sources = map[*source]int{}
	}
	cost := (f.Size + 8) * treeGrowth
	sh.sources[f.source] += change
	if sh.sources[f.source] == max(change, 0) {
		cost += len(f.source.text)
	}
	if sh.sources[f.source] == 0 {
		delete(sh.sources, f.source)
	}
	sh.memory.Keep(change * cost)
}

func (sh *shell) defineFunction(c *parse.Function, line int) int {
	name := c.Name.Text
	if strings.ContainsAny(name, "$`'\"\\") || (sh.opts[option.Posix] && !parse.IsName(name)) {
		sh.errorf("%v", identifierError(name))
		return 1
	}
	if sh.opts[option.Posix] && builtins[name].special {
		sh.errorf("`%s': is a special builtin", name)
		sh.exit(2)
	}
	f := &function{Function: c, source: sh.source, line: line}
	old := sh.functions.entries[name]
	if old != nil {
		f.attr = old.attr
		if f.attr&vars.ReadOnly != 0 {
			sh.errorf("%s: readonly function", name)
			return 1
		}
	}
	if sh.opts[option.AllExport] {
		f.attr |= vars.Exported
	}
	sh.retain(f, 1)
	sh.retain(old, -1)
	sh.functions.edit(sh)[name] = f
	return 0
}

// importFunction defines the function that an entry of the environment holds, if
// it holds one and nothing else.
func (sh *shell) importFunction(entry string) bool {
	variable, body, _ := strings.Cut(entry, "=")
	name, prefixed := strings.CutPrefix(variable, functionPrefix)
	name, suffixed := strings.CutSuffix(name, functionSuffix)
	if !prefixed || !suffixed || !strings.HasPrefix(body, "() {") || strings.Contains(name, "/") {
		return false
	}
	src := &source{text: name + " " + body, file: "environment"}
	if lines, status := sh.survey(src); status == 0 && len(lines) == 1 && len(lines[0].List) == 1 {
		if s := lines[0].List[0]; len(s.Pipelines) == 1 && len(s.Pipelines[0].Commands) == 1 {
			if c, ok := s.Pipelines[0].Commands[0].Body.(*parse.Function); ok && c.Name.Text == name {
				f := &function{Function: c, source: src, attr: vars.Exported}
				sh.retain(f, 1)
				sh.functions.edit(sh)[name] = f
				return true
			}
		}
	}
	sh.proc.Warn(sh.name + ": error importing function definition for `" + name + "'")
	return true
}

func (sh *shell) formatFunction(name string, f *function) string {
	sh.memory.EnsureRoom(f.Size * treeGrowth)
	text := parse.FormatFunction(name, f.Body)
	sh.memory.Hold(len(text))
	return text
}

func (sh *shell) checkFuncNest(name string) {
	limit, _ := strconv.Atoi(sh.value("FUNCNEST"))
	if limit <= 0 {
		return
	}
	calls := 0
	for _, f := range sh.frames {
		if f.isFunction {
			calls++
		}
	}
	if calls >= limit {
		sh.abortf("%s: maximum function nesting level exceeded (%d)", name, limit)
	}
}

func (sh *shell) callFunction(f *function, args []string) int {
	sh.checkFuncNest(args[0])
	outerArgs, argsCost, scope, loops, line, src := sh.args, sh.argsCost, sh.localScope, sh.loops, sh.line, sh.source
	hidden := sh.hideTraps(f.attr&vars.Trace != 0)
	getoptsAt := sh.getoptsAt
	sh.frames = append(sh.frames, frame{name: args[0], file: f.source.file, callLine: line, args: args[1:], isFunction: true, bound: sh.boundForCall})
	sh.boundForCall = false
	sh.args, sh.argsCost, sh.localScope, sh.loops, sh.source = args[1:], 0, sh.vars.Push(), 0, f.source
	defer func() {
		if sh.vars.At("OPTIND", sh.localScope) != nil {
			sh.getoptsAt = getoptsAt
		}
		sh.vars.Pop()
		sh.memory.Keep(-sh.argsCost)
		if saved := sh.frames[len(sh.frames)-1].options; saved != nil {
			for _, o := range option.OfSet {
				sh.opts[o.ID] = saved[o.ID]
			}
		}
		sh.frames = sh.frames[:len(sh.frames)-1]
		sh.args, sh.argsCost, sh.localScope, sh.loops, sh.line, sh.source = outerArgs, argsCost, scope, loops, line, src
		sh.showTraps(hidden)
	}()
	if sh.hasTrap(trapDebug) {
		sh.line = f.Body.Line
		sh.runTrap(trapDebug)
	}
	if sh.command(f.Body, false) && sh.status != 0 && sh.errExitIgnored == 0 && sh.flow == proceed {
		sh.failed(f.Body.Line, sh.hasTrap(trapErr))
	}
	if sh.flow != returning {
		sh.line = f.Body.Line
	}
	sh.finishCall()
	return sh.status
}

// finishCall settles a return, and runs the RETURN trap.
func (sh *shell) finishCall() {
	status := sh.status
	if sh.flow == returning {
		sh.flow, sh.status = proceed, sh.beforeReturn
	}
	if sh.hasTrap(trapReturn) {
		sh.runTrap(trapReturn)
		if sh.flow == returning {
			sh.flow, status = proceed, sh.status
		}
	}
	sh.status = status
}

// sourceText runs a file's text in the current shell.
func (sh *shell) sourceText(file, text string, args []string) int {
	outerArgs := sh.args
	if len(args) > 0 {
		sh.args = args
	}
	debug, hadDebug := sh.traps[trapDebug]
	hadDebug = hadDebug && !sh.opts[option.FuncTrace]
	if hadDebug {
		delete(sh.traps, trapDebug)
	}
	sh.frames = append(sh.frames, frame{name: "source", file: file, callLine: sh.line, args: args})
	sh.traceLevel++
	func() {
		defer func() {
			sh.frames = sh.frames[:len(sh.frames)-1]
			sh.traceLevel--
			// Parameters that the file set for itself stay, outside a function.
			unchanged := len(sh.args) == 0 || (len(args) > 0 && &sh.args[len(sh.args)-1] == &args[len(args)-1])
			if len(args) > 0 && (unchanged || sh.localScope > 0) {
				sh.args = outerArgs
			}
			if hadDebug && !sh.hasTrap(trapDebug) {
				sh.traps[trapDebug] = debug
			}
		}()
		sh.runSource(&source{text: parse.Normalize(text), file: file, line: 1, saved: true}, false)
	}()
	sh.finishCall()
	return sh.status
}
