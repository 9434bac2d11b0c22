package shell

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/errno"
)

type builtin struct {
	run     func(sh *shell, args []string) int
	usage   string
	special bool // in POSIX's sense
}

// builtins is filled in init, because they refer to it.
var builtins map[string]builtin

func init() {
	const declareUsage = "[-aAfFgiIlnprtux] [name[=value] ...]"
	const mapfileUsage = "[-d delim] [-n count] [-O origin] [-s count] [-t] [-u fd] [-C callback] [-c quantum] [array]"
	succeed := func(*shell, []string) int { return 0 }
	builtins = map[string]builtin{
		".":         {builtinSource, "filename [arguments]", true},
		":":         {succeed, "", true},
		"[":         {builtinBracket, "arg... ]", false},
		"alias":     {builtinAlias, "[-p] [name[=value] ... ]", false},
		"bg":        {builtinFg, "[job_spec ...]", false},
		"bind":      {lacks("line editing is not supported in this shell"), "", false},
		"break":     {builtinBreak, "[n]", true},
		"builtin":   {builtinBuiltin, "[shell-builtin [arg ...]]", false},
		"caller":    {builtinCaller, "[expr]", false},
		"cd":        {builtinCd, "[-L|[-P [-e]]] [dir]", false},
		"command":   {builtinCommand, "[-pVv] command [arg ...]", false},
		"compgen":   {builtinCompgen, "[-abcdefjkuv] [-A action] [-G globpat] [-W wordlist] [-F function] [-X filterpat] [-P prefix] [-S suffix] [word]", false},
		"complete":  {builtinComplete, "[-pr] [options] [name ...]", false},
		"compopt":   {lacks("not currently executing completion function"), "", false},
		"continue":  {builtinBreak, "[n]", true},
		"declare":   {builtinDeclare, declareUsage, false},
		"dirs":      {builtinDirs, "[-clpv] [+N] [-N]", false},
		"disown":    {builtinDisown, "[-h] [-ar] [jobspec ... | pid ...]", false},
		"echo":      {builtinEcho, "[-neE] [arg ...]", false},
		"enable":    {builtinEnable, "[-anps] [name ...]", false},
		"eval":      {builtinEval, "[arg ...]", true},
		"exec":      {builtinExec, "[-cl] [-a name] [command [argument ...]] [redirection ...]", true},
		"exit":      {builtinExit, "[n]", true},
		"export":    {builtinExport, "[-fn] [name[=value] ...] or export -p", true},
		"false":     {func(*shell, []string) int { return 1 }, "", false},
		"fc":        {builtinFc, "-l [-nr] [first] [last]", false},
		"fg":        {builtinFg, "[job_spec]", false},
		"getopts":   {builtinGetopts, "optstring name [arg ...]", false},
		"hash":      {builtinHash, "[-lr] [-p pathname] [-dt] [name ...]", false},
		"help":      {builtinHelp, "[-s] [pattern ...]", false},
		"history":   {builtinHistory, "[-c] [-d offset] [n] or history -anrw [filename] or history -s arg [arg...]", false},
		"jobs":      {builtinJobs, "[-lprs] [jobspec ...] or jobs -x command [args]", false},
		"kill":      {builtinKill, "[-s sigspec | -n signum | -sigspec] pid | jobspec ... or kill -l [sigspec]", false},
		"let":       {builtinLet, "arg [arg ...]", false},
		"local":     {builtinDeclare, declareUsage, false},
		"logout":    {lacks("not login shell: use `exit'"), "[n]", false},
		"mapfile":   {builtinMapfile, mapfileUsage, false},
		"popd":      {builtinPopd, "[-n] [+N | -N]", false},
		"printf":    {builtinPrintf, "[-v var] format [arguments]", false},
		"pushd":     {builtinPushd, "[-n] [+N | -N | dir]", false},
		"pwd":       {builtinPwd, "[-LP]", false},
		"read":      {builtinRead, "[-ers] [-a array] [-d delim] [-i text] [-n nchars] [-N nchars] [-p prompt] [-t timeout] [-u fd] [name ...]", false},
		"readarray": {builtinMapfile, mapfileUsage, false},
		"readonly":  {builtinExport, "[-aAf] [name[=value] ...] or readonly -p", true},
		"return":    {builtinReturn, "[n]", true},
		"set":       {builtinSet, "[-abefhkmnptuvxBCEHPT] [-o option-name] [--] [-] [arg ...]", true},
		"shift":     {builtinShift, "[n]", true},
		"shopt":     {builtinShopt, "[-pqsu] [-o] [optname ...]", false},
		"source":    {builtinSource, "filename [arguments]", true},
		"suspend":   {lacks("cannot suspend: no job control"), "", false},
		"test":      {builtinTest, "[expr]", false},
		"times":     {builtinTimes, "", true},
		"trap":      {builtinTrap, "[-lp] [[arg] signal_spec ...]", true},
		"true":      {succeed, "", false},
		"type":      {builtinType, "[-afptP] name [name ...]", false},
		"typeset":   {builtinDeclare, declareUsage, false},
		"ulimit":    {builtinUlimit, "[-SHacdefilmnpqrstuvxR] [limit]", false},
		"umask":     {builtinUmask, "[-p] [-S] [mode]", false},
		"unalias":   {builtinUnalias, "[-a] name [name ...]", false},
		"unset":     {builtinUnset, "[-f] [-v] [-n] [name ...]", true},
		"wait":      {builtinWait, "[-fn] [-p var] [id ...]", false},
	}
}

func lacks(reason string) func(*shell, []string) int {
	return func(sh *shell, _ []string) int { return sh.failf(1, "%s", reason) }
}

func (sh *shell) findBuiltin(name string) (builtin, bool) {
	b, ok := builtins[name]
	return b, ok && !sh.disabled.entries[name]
}

func (sh *shell) callBuiltin(b builtin, args []string) int {
	if status := sh.proc.Gate().Screen(sh.proc, args); status != 0 {
		return status
	}
	outer := sh.builtin
	sh.builtin = args[0]
	var status int
	if len(args) > 1 && args[1] == "--help" && !strings.Contains(" : [ echo false test true ", " "+args[0]+" ") {
		sh.printHelp(args[0])
		status = 2
	} else {
		status = b.run(sh, args[1:])
	}
	sh.flush()
	if sh.outErr != nil {
		err := sh.outErr
		sh.outErr = nil
		sh.collectSignals()
		sh.poll()
		status = sh.failf(1, "write error: %s", errno.Text(err))
	}
	sh.builtin = outer
	return status
}

// outputBytes is how much a builtin's output is gathered before it is written.
const outputBytes = 16 << 10

func (sh *shell) print(text string) {
	if len(sh.out)+len(text) > outputBytes {
		sh.flush()
	}
	if len(text) <= outputBytes {
		sh.out = append(sh.out, text...)
	} else if err := sh.proc.WriteString(1, text); err != nil {
		sh.outErr = err
	}
}

func (sh *shell) printf(format string, args ...any) { sh.print(fmt.Sprintf(format, args...)) }

func (sh *shell) flush() {
	if len(sh.out) > 0 {
		if _, err := sh.proc.Write(sh.proc.File(1), sh.out); err != nil {
			sh.outErr = err
		}
		sh.out = sh.out[:0]
	}
}

// usage shows how to call the running builtin, and returns the status for a wrong call.
func (sh *shell) usage() int {
	sh.proc.Warn(sh.builtin + ": usage: " + sh.builtin + " " + builtins[sh.builtin].usage)
	return 2
}

// flags are a builtin's options, in the order given.
type flags []flag

type flag struct {
	letter byte
	plus   bool
	value  string
}

func (f flags) find(letter byte, plus bool) *flag {
	for i := len(f) - 1; i >= 0; i-- {
		if f[i].letter == letter && f[i].plus == plus {
			return &f[i]
		}
	}
	return nil
}

func (f flags) has(letter byte) bool { return f.find(letter, false) != nil }

func (f flags) value(letter byte) string {
	if found := f.find(letter, false); found != nil {
		return found.value
	}
	return ""
}

// last returns which of the letters was given last, or 0.
func (f flags) last(letters string) (letter byte) {
	for _, given := range f {
		if strings.IndexByte(letters, given.letter) >= 0 {
			letter = given.letter
		}
	}
	return letter
}

// parseOptions reads options as getopt's spec describes them. A spec that starts
// with + allows +x too. It reports a bad one.
func (sh *shell) parseOptions(args []string, spec string) (opts flags, rest []string, ok bool) {
	spec, allowPlus := strings.CutPrefix(spec, "+")
	for len(args) > 0 && len(args[0]) > 1 && (args[0][0] == '-' || (allowPlus && args[0][0] == '+')) {
		arg := args[0]
		args = args[1:]
		if arg == "--" {
			break
		}
		for i := 1; i < len(arg); i++ {
			f := flag{letter: arg[i], plus: arg[0] == '+'}
			at := strings.IndexByte(spec, f.letter)
			switch {
			case at < 0 || f.letter == ':':
				sh.failf(2, "%c%c: invalid option", arg[0], f.letter)
				return nil, nil, sh.usage() == 0
			case !strings.HasPrefix(spec[at+1:], ":"):
			case i+1 < len(arg):
				f.value, i = arg[i+1:], len(arg)
			case len(args) > 0:
				f.value, args = args[0], args[1:]
			default:
				sh.failf(2, "-%c: option requires an argument", f.letter)
				return nil, nil, sh.usage() == 0
			}
			sh.memory.Hold(fieldBytes)
			opts = append(opts, f)
		}
	}
	return opts, args, true
}

func skipDashes(args []string) []string {
	if len(args) > 0 && args[0] == "--" {
		return args[1:]
	}
	return args
}

// parseInteger reads a decimal number, which may have blanks around it.
func parseInteger(text string) (int64, bool) {
	n, err := strconv.ParseInt(strings.TrimRight(strings.TrimLeft(text, " \t\n\v\f\r"), " \t"), 10, 64)
	return n, err == nil
}
