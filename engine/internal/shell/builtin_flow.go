package shell

import (
	"errors"
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/internal/errno"
)

// numericArgument reads the one optional number of exit, shift and the like.
func (sh *shell) numericArgument(args []string, absent int64) (int64, bool) {
	args = skipDashes(args)
	if len(args) == 0 {
		return absent, true
	}
	n, ok := parseInteger(args[0])
	if !ok {
		sh.failf(2, "%s: numeric argument required", args[0])
	} else if len(args) > 1 {
		sh.status = sh.failf(1, "too many arguments")
		if sh.invocation == "c" {
			sh.exit(1)
		}
		panic(discardLine)
	}
	return n, ok
}

func builtinExit(sh *shell, args []string) int {
	status := sh.status
	if sh.running[trapExit] {
		status = sh.trapStatus
	}
	n, ok := sh.numericArgument(args, int64(status))
	if !ok {
		n = 2
	}
	if sh.localScope > 0 {
		sh.exitInPlace(int(n & 0xff))
	}
	sh.exit(int(n & 0xff))
	return sh.status
}

func builtinReturn(sh *shell, args []string) int {
	n, ok := sh.numericArgument(args, int64(sh.status))
	if !ok {
		n = 2
	}
	if sh.localScope == 0 && !slices.ContainsFunc(sh.frames, func(f frame) bool { return f.name == "source" }) {
		return sh.failSpecial(sh.failf(2, "can only `return' from a function or sourced script"))
	}
	sh.flow, sh.beforeReturn = returning, sh.status
	return int(n & 0xff)
}

// failSpecial returns the status of a special builtin's error, which is fatal in POSIX mode.
func (sh *shell) failSpecial(status int) int {
	if status != 0 && sh.opts[option.Posix] && sh.viaCommand == 0 {
		sh.exit(status)
	}
	return status
}

// builtinBreak is continue too.
func builtinBreak(sh *shell, args []string) int {
	if sh.loops == 0 {
		if sh.opts[option.Posix] {
			return 0
		}
		return sh.failf(0, "only meaningful in a `for', `while', or `until' loop")
	}
	n, ok := sh.numericArgument(args, 1)
	if !ok {
		sh.exit(sh.status | proc.StatusKilled)
	}
	sh.flow, sh.flowLeft = breaking, sh.loops
	if n <= 0 {
		return sh.failf(1, "%d: loop count out of range", n)
	}
	sh.flowLeft = int(min(n, int64(sh.loops)))
	if sh.builtin == "continue" {
		sh.flow = continuing
	}
	return 0
}

func builtinShift(sh *shell, args []string) int {
	switch n, ok := sh.numericArgument(args, 1); {
	case !ok:
		return 1
	case n < 0 || (n > int64(len(sh.args)) && sh.opts[option.ShiftVerbose]):
		return sh.failf(1, "%d: shift count out of range", n)
	case n > int64(len(sh.args)):
		return 1
	default:
		sh.args = sh.args[n:]
	}
	return 0
}

func builtinEval(sh *shell, args []string) int {
	_, args, ok := sh.parseOptions(args, "")
	if !ok {
		return 2
	}
	if !sh.eval(sh.join(args, " "), "eval", sh.line) {
		return sh.failSpecial(sh.status)
	}
	return sh.status
}

func builtinSource(sh *shell, args []string) int {
	_, args, ok := sh.parseOptions(args, "")
	if !ok {
		return 2
	}
	if len(args) == 0 {
		sh.failf(2, "filename argument required")
		return sh.usage()
	}
	file := args[0]
	if sh.opts[option.SourcePath] {
		if found := sh.searchPath(file, sh.value("PATH"), proc.Readable, false); len(found) > 0 {
			file = found[0]
		}
	}
	text, err := sh.readFile(file)
	switch {
	case errors.Is(err, errno.EISDIR):
		return sh.failf(1, "%s: is a directory", file)
	case err != nil:
		sh.errorf("%v", fileError(file, err))
		return sh.failSpecial(1)
	case isBinary(text):
		return sh.failf(proc.StatusRefused, "%s: cannot execute binary file", file)
	}
	return sh.sourceText(file, text, args[1:])
}

func builtinExec(sh *shell, args []string) int {
	opts, args, ok := sh.parseOptions(args, "cla:")
	if !ok {
		return 2
	}
	sh.keepRedirects = true
	if len(args) == 0 {
		return 0
	}
	cmd := proc.Command{Args: slices.Clone(args), Path: args[0], Origin: sh.position()}
	if opts.has('a') {
		cmd.Args[0] = opts.value('a')
	}
	if opts.has('l') {
		cmd.Args[0] = "-" + cmd.Args[0]
	}
	found := sh.findProgram(args[0])
	if !opts.has('c') {
		cmd.Env = sh.environment()
		if sh.startedAs != "" {
			cmd.Env = append(cmd.Env, "_="+sh.startedAs)
		}
	} else if found != "" {
		cmd.Path = found
	}
	if found != "" {
		for s, action := range sh.traps {
			if action != "" {
				sh.setTrap(s, "-")
			}
		}
	}
	status, started := sh.become(cmd)
	if started || !sh.opts[option.ExecFail] || sh.subshell {
		sh.exit(status)
	}
	return status
}

func builtinBuiltin(sh *shell, args []string) int {
	_, args, ok := sh.parseOptions(args, "")
	if !ok || len(args) == 0 {
		return 2 * statusOf(ok)
	}
	b, ok := sh.findBuiltin(args[0])
	if !ok {
		return sh.failf(1, "%s: not a shell builtin", args[0])
	}
	sh.descend()
	defer sh.ascend()
	return sh.callBuiltin(b, args)
}

func builtinLet(sh *shell, args []string) int {
	args = skipDashes(args)
	if len(args) == 0 {
		return sh.failf(1, "expression expected")
	}
	var n int64
	for _, arg := range args {
		var err error
		n, err = sh.evaluate(arg)
		if err != nil {
			sh.arithmeticFailed("let", err)
			return 1
		}
	}
	return statusOf(n != 0)
}

func builtinCaller(sh *shell, args []string) int {
	args = skipDashes(args)
	top := len(sh.frames) - 1
	if top < 0 {
		return 1
	}
	if len(args) == 0 {
		file := "NULL"
		if top > 0 {
			file = sh.frames[top-1].file
		}
		sh.printf("%d %s\n", sh.frames[top].callLine, file)
		return 0
	}
	n, ok := parseInteger(args[0])
	if !ok || strings.HasPrefix(args[0], "-") {
		sh.failf(2, "%s: invalid number", args[0])
		return sh.usage()
	}
	if n >= int64(top) {
		return 1
	}
	caller := sh.frames[top-int(n)-1]
	sh.printf("%d %s %s\n", sh.frames[top-int(n)].callLine, caller.name, caller.file)
	return 0
}
