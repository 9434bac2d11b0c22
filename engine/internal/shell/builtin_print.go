package shell

import (
	"strings"
	"time"

	"github.com/leash/leash/engine/internal/shell/printf"
	"github.com/leash/leash/engine/internal/shell/quote"
)

func builtinEcho(sh *shell, args []string) int {
	newline, escapes := true, sh.opts[optXpgEcho]
	hasOptions := !escapes || !sh.opts[optPosix]
	for ; hasOptions && len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == ""; args = args[1:] {
		newline = newline && !strings.Contains(args[0], "n")
		if i := strings.LastIndexAny(args[0], "eE"); i >= 0 {
			escapes = args[0][i] == 'e'
		}
	}
	for i, arg := range args {
		if i > 0 {
			sh.print(" ")
		}
		stopped := false
		if escapes {
			sh.ensureRoom(2 * len(arg))
			arg, stopped = quote.Decode(arg, quote.Echo)
		}
		if sh.print(arg); stopped {
			return 0
		}
	}
	if newline {
		sh.print("\n")
	}
	return 0
}

// printfEnv lets printf reach the shell.
type printfEnv struct{ sh *shell }

// Reserve charges twice, since the output is copied once it is complete.
func (e printfEnv) Reserve(bytes int)              { e.sh.hold(2 * bytes) }
func (e printfEnv) Complain(message string)        { e.sh.failf(1, "%s", message) }
func (e printfEnv) Assign(name, value string) bool { return e.sh.set(name, value) }
func (e printfEnv) Quote(text string) string       { return e.sh.inLocale(quote.Backslashed)(text) }
func (e printfEnv) Zone() string                   { return e.sh.zone() }
func (e printfEnv) Started() time.Time             { return e.sh.started }

func builtinPrintf(sh *shell, args []string) int {
	opts, args, ok := sh.parseOptions(args, "v:")
	switch {
	case !ok:
		return 2
	case opts.has('v') && !isReference(opts.value('v')):
		return sh.failf(2, "%v", identifierError(opts.value('v')))
	case len(args) == 0:
		return sh.usage()
	}
	out, ok := printf.Format(printfEnv{sh}, args[0], args[1:])
	if opts.has('v') {
		text, _, _ := strings.Cut(string(out), "\x00")
		return statusOf(sh.set(opts.value('v'), text) && ok)
	}
	if _, err := sh.proc.Write(sh.proc.File(1), out); len(out) > 0 {
		sh.outErr = err
	}
	return statusOf(ok)
}
